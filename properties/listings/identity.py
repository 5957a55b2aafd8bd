"""When two records are about one property: it takes a numbered address, a feed's id, a link or the same description.

Keys are stored, so a change to how one is made needs a migration.
"""

import hashlib
import json
import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO

from properties.listings.addresses import Whereabouts, address_key, is_numbered, is_withheld, split_address
from properties.listings.models import Listing
from properties.listings.records import Record

# What a building does not change from one row to the next.
_BUILT = ("property_type", "bedrooms", "bathrooms", "land_area", "building_area")
_DESCRIBED = ("address", "suburb", "state", "headline", "price_low", "weekly_rent", *_BUILT)
_LINK_WITH_AN_ID = re.compile(r"https?://(?:www\.)?([^#?]*\d{5}[^#?]*?)/?(?:[#?]|$)")


@dataclass(slots=True)
class KeyedRecord:
    """A record whose place is certain, and the key of its property ("" for a feed's news that has only an id)."""

    record: Record
    key: str
    vague: bool = False  # known only by its description
    disputed: bool = False  # another row gives its address to a different home


class FileRow:
    """A claim that waits for the rest of its file, with its record in a temporary file and not in memory."""

    __slots__ = ("disputed", "key", "offset", "spool", "vague", "where")

    def __init__(self, where: str, claim: KeyedRecord, spool: IO[bytes]) -> None:
        self.where, self.key, self.vague, self.disputed = where, claim.key, claim.vague, False
        self.spool, self.offset = spool, spool.tell()
        pickle.dump(claim.record, spool)

    def unpacked(self) -> KeyedRecord:
        """Only once every row has been written."""
        self.spool.seek(self.offset)
        return KeyedRecord(pickle.load(self.spool), self.key, self.vague, self.disputed)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


def identify(record: Record, locality: Callable[[str, str, str], Whereabouts]) -> KeyedRecord:
    if record.external_id and not record.address and not record.suburb:
        return KeyedRecord(record, "")
    street, suburb, state, postcode = split_address(record.address, record.suburb)
    where = locality(suburb, record.state or state, record.postcode or postcode)
    street = "" if is_withheld(street) else street
    record = record.model_copy(
        update={"address": street, "suburb": where.suburb, "state": where.state, "postcode": where.postcode}
    )
    if is_numbered(street):
        return KeyedRecord(record, address_key(street, where.suburb, where.state))
    if record.external_id:
        return KeyedRecord(record, address_key(record.external_id, where.suburb, where.state))
    if key := link_key(record):
        return KeyedRecord(record, key)
    return KeyedRecord(record, description_key(record), vague=True)


def link_key(described: Record | Listing) -> str | None:
    link = _LINK_WITH_AN_ID.match(described.url or "")
    return digest(link[1], described.suburb, described.state) if link else None


def description_key(described: Record | Listing) -> str:
    values = (getattr(described, name) or "" for name in _DESCRIBED)
    return digest(*(each.lower() if isinstance(each, str) else round(float(each)) for each in values))


def keep_apart(rows: Iterable[FileRow]) -> None:
    """Give keys of their own to the rows of one file that share a key, but may well be different homes."""
    sharing = defaultdict[str, list[FileRow]](list)
    for row in rows:
        sharing[row.key].append(row)
    for key, group in sharing.items():
        if group[0].vague:
            for number, row in enumerate(group[1:], 2):
                row.key = digest(key, number)
        elif key and len(group) > 1:
            _part_if_they_disagree(group)


def _part_if_they_disagree(group: list[FileRow]) -> None:
    """Most often they are the units of a block, or the lots of an estate, with their numbers left off."""
    by_date = defaultdict[object, list[tuple[FileRow, Record]]](list)
    for row in group:
        record = row.unpacked().record
        by_date[record.date].append((row, record))
    for same_day in by_date.values():
        if _disagree([record for _, record in same_day]):
            for row, record in same_day:
                row.key, row.disputed = digest(row.key, *(getattr(record, name) for name in _BUILT)), True


def _disagree(records: list[Record]) -> bool:
    if re.search(r"\d\w?\s?/|^(?:unit|apartment|apt|flat|u)\W{0,2}\d", records[0].address, re.I):
        return False
    return any(len({getattr(record, name) for record in records} - {None}) > 1 for name in _BUILT)
