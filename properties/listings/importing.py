"""Importing a file of listings or past results for one user: all of it, or none."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import IntegrityError

from properties.errors import Problem
from properties.files.archives import MB
from properties.files.documents import Document, check_size
from properties.listings import reaxml, spreadsheets
from properties.listings.records import lenient_record
from properties.listings.saving import RESULTS, Batch, UnknownListing

LARGEST_FILE = 25 * MB
MOST_ROWS = 50_000


@dataclass
class Report:
    name: str
    read: int = 0
    kept: int = 0
    past_results: int = 0
    added: int = 0
    changed: int = 0
    # Each reason, with the rows that it is about.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    cautions: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unread_columns: list[str] = field(default_factory=list)

    @property
    def headline(self) -> str:
        counts = f"{self.read:,} read, {self.kept:,} kept, {self.read - self.kept:,} skipped"
        past = f" Past results, not homes for sale: {self.past_results:,}." if self.past_results else ""
        return f"{self.name}: {counts}. Properties added: {self.added:,}; updated: {self.changed:,}.{past}"

    @property
    def details(self) -> list[str]:
        unread = ", ".join(self.unread_columns[:20]) + ", …" * (len(self.unread_columns) > 20)
        return [
            f"{verb} {len(rows):,} ({', '.join(rows[:5])}{', …' * (len(rows) > 5)}): {reason}."
            for verb, reasons in (("Skipped", self.skipped), ("Kept", self.cautions))
            for reason, rows in list(reasons.items())[:20]
        ] + [f"Columns not read: {unread}."] * bool(unread)

    @property
    def summary(self) -> str:
        return "\n".join([self.headline, *self.details])


def recognises(document: Document) -> bool:
    return reaxml.recognises(document) if document.kind == "xml" else spreadsheets.recognises(document)


def import_listings(user: User, document: Document) -> Report:
    check_size(document.name, len(document.content), LARGEST_FILE)
    document.check()
    try:
        return _import(user, document)
    except IntegrityError:
        # The same file was being imported at the same moment. Its rows are there now, so this is an update.
        return _import(user, document)


def _import(user: User, document: Document) -> Report:
    report, batch = Report(document.name), Batch(user, document.name)
    settled = []
    read = reaxml.read if document.kind == "xml" else spreadsheets.read
    for where, values in read(document, MOST_ROWS):
        report.read += 1
        try:
            if isinstance(values, Problem):
                raise values
            record, unread = lenient_record(values)
            settled.append((where, unread, batch.settle(record)))
        except Problem as problem:
            report.skipped[str(problem)].append(where)
    if document.kind != "xml":
        report.unread_columns = spreadsheets.unread_columns(document)
    if not settled:
        raise Problem(" ".join([f"{document.name} holds no listings that could be read.", *report.details]))

    batch.load([each for _, _, each in settled])
    for where, unread, (record, key) in settled:
        try:
            listing = batch.merge(record, key)
        except UnknownListing as problem:
            report.skipped[str(problem)].append(where)
            continue
        report.kept += 1
        report.past_results += record.status in RESULTS
        for name in dict.fromkeys(name.removesuffix("_low").removesuffix("_high") for name in unread):
            report.cautions[f"{name.replace('_', ' ')} could not be read, and was left out"].append(where)
        if listing.latitude is None:
            report.cautions["not on the map, as the suburb's position is not known; check its spelling"].append(where)
    report.added, report.changed = batch.write()
    return report
