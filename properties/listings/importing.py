"""Importing a file of listings or past results for one user.

The whole file is read before any of it is saved, so one that is refused changes nothing. It is then saved in pieces,
as one long transaction would lock every other writer out. An import that is cut short is finished by running it again.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from tempfile import SpooledTemporaryFile
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from properties.lib.errors import Problem
from properties.lib.files.archives import MB
from properties.lib.files.documents import Document, check_size
from properties.listings import columns, reaxml, spreadsheets
from properties.listings.addresses import find_locality
from properties.listings.identity import FileRow, KeyedRecord, identify, keep_apart
from properties.listings.import_report import ImportReport
from properties.listings.merging import ListingDraft, Merge
from properties.listings.models import RESULTS, ImportedRow
from properties.listings.provenance import FACT_NAMES
from properties.listings.records import lenient_record
from properties.listings.rereading import Rereading, key_of
from properties.listings.saving import Batch, UnknownListing, changes, lock_listings
from properties.market.bulk import in_pieces

LARGEST_FILE = 25 * MB
MOST_ROWS = 50_000
Progress = Callable[[str], None]
ROWS_AT_ONCE = 1000
_REST = 0.1  # seconds between pieces, which is how often SQLite lets a waiting writer try again


def recognises(document: Document) -> bool:
    return reaxml.recognises(document) if document.kind == "xml" else bool(columns.tables_in(document))


def import_listings(user: User, document: Document, progress: Progress = lambda doing: None) -> ImportReport:
    check_size(document.name, document.size, LARGEST_FILE)
    document.check()
    with SpooledTemporaryFile(MB) as spool:
        report, rows = _read(document, spool, progress)
        _save(user, document, report, rows, progress)
    return report


def _save(user: User, document: Document, report: ImportReport, rows: list[FileRow], progress: Progress) -> None:
    # To upload a file when nothing from it is left is to ask for it back.
    known = ImportedRow.objects.filter(user=user, listing__isnull=False)
    leave_deleted = any(known.filter(key__in=[row.key for row in some]).exists() for some in in_pieces(rows))
    saving, done = _Saving(user, report, document.digest, leave_deleted), 0
    for piece in _pieces(rows):
        if done:
            progress(f"Saving {document.name}: {done:,} of {len(rows):,} rows")
            time.sleep(_REST)
        saving.save({row.where: row.unpacked() for row in piece})
        done += len(piece)


def _read(document: Document, spool: IO[bytes], progress: Progress) -> tuple[ImportReport, list[FileRow]]:
    report, rows, locality, today = ImportReport(document.name), [], cache(find_locality), timezone.localdate()
    read = reaxml.read if document.kind == "xml" else spreadsheets.read
    for where, values in read(document, MOST_ROWS):
        report.read += 1
        if report.read % ROWS_AT_ONCE == 0:
            progress(f"Reading {document.name}: {report.read:,} rows so far")
        try:
            if isinstance(values, Problem):
                raise values
            record, unread = lenient_record(values)
            if record.sold_on and record.sold_on > today:
                raise Problem("the date of the sale is in the future")
            rows.append(FileRow(where, identify(record, locality), spool))
        except Problem as problem:
            report.skipped[str(problem)].append(where)
            continue
        names = dict.fromkeys(name.removesuffix("_low").removesuffix("_high").replace("_", " ") for name in unread)
        for caution in (*record.cautions, *(f"{name} could not be read, and was left out" for name in names)):
            report.cautions[caution].append(where)
    if document.kind != "xml":
        report.unread_columns = columns.unread_columns(document)
    if not rows:
        raise Problem(" ".join([f"{document.name} holds no listings that could be read.", *report.details]))
    keep_apart(rows)
    return report, rows


def _pieces(rows: list[FileRow]) -> list[list[FileRow]]:
    """In the file's order, but with all the rows of one property in one piece, so that it is never half saved."""
    pieces, piece_of = defaultdict[int, list[FileRow]](list), dict[str, int]()
    for number, row in enumerate(rows):
        pieces[piece_of.setdefault(row.key or row.where, number // ROWS_AT_ONCE)].append(row)
    return list(pieces.values())


@dataclass
class _Saving:
    user: User
    report: ImportReport
    content: str  # the file's digest
    leave_deleted: bool
    first_rows: dict[str, str] = field(default_factory=dict)  # by the listing's key

    def save(self, claims: dict[str, KeyedRecord]) -> None:
        before, batch = Rereading(self.report.name, self.content, claims), Batch(self.user, self.report.name)
        merged: dict[str, ListingDraft] = {}
        with transaction.atomic():
            lock_listings(self.user)
            before.load(self.user)
            batch.load(list(claims.values()), [row.listing_id for row in before.rows.values() if row.listing_id])
            for where, claim in claims.items():
                try:
                    merge = self._merge(batch, claim, before.rows.get(key_of(claim)), before.news(where, claim))
                except UnknownListing as problem:
                    self.report.skipped[str(problem)].append(where)
                else:
                    merged[key_of(claim)] = merge.draft
                    self._account_for(where, claim, merge)
            for draft in batch.drafts:
                self.report.added += draft.stored is None
                if changes(draft) and draft.listing.key in self.first_rows:
                    self.report.updated.append(self.first_rows[draft.listing.key])
            batch.write()
            before.remember(self.user, {key: draft.listing.pk for key, draft in merged.items()})

    def _merge(self, batch: Batch, claim: KeyedRecord, row: ImportedRow | None, news: list[str]) -> Merge:
        draft = batch.find(claim)
        earlier = batch.by_pk.get(row.listing_id or 0) if row else None
        if not draft and earlier and ("address" in earlier.listing.edited or not news):
            draft = earlier  # under the address that it had before it was corrected
        if not draft and row and not news and self.leave_deleted:
            raise UnknownListing("you deleted this listing, and its row has not changed")
        return batch.merge(claim, draft, news if draft and draft.stored else claim.record.topics())

    def _account_for(self, where: str, claim: KeyedRecord, merge: Merge) -> None:
        report = self.report
        report.kept += 1
        report.past_results += claim.record.status in RESULTS
        if (first := self.first_rows.setdefault(merge.listing.key, where)) != where:
            report.merged.append(f"{where} with {first}")
        for fact in merge.withheld:
            report.cautions[f"what you entered for {FACT_NAMES[fact]} stays, though the file differs"].append(where)
        if claim.disputed:
            report.cautions["apart, as rows at one address describe different homes; add a Unit column"].append(where)
        if claim.vague:
            report.cautions["apart, for want of a street number; a row that changes will be added anew"].append(where)
        if merge.listing.latitude is None:
            report.cautions["not on the map, as the suburb's position is not known; check its spelling"].append(where)
