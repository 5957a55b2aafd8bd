"""What files said of each property last time, so that only what has changed since counts as news."""

import json
import zlib
from collections import defaultdict
from decimal import Decimal

from django.contrib.auth.models import User

from properties.listings.identity import KeyedRecord, digest
from properties.listings.models import ImportedRow
from properties.listings.records import TOPICS, Record
from properties.market.bulk import insert, update

FILES_REMEMBERED = 12


def key_of(claim: KeyedRecord) -> str:
    return claim.key or digest(claim.record.external_id)


def _marks(record: Record) -> dict[str, str]:
    """A checksum of what the record says on each topic. The same said on a later date is news."""
    marks = {}
    for topic in record.topics():
        values = (getattr(record, name) for name in ("date", *TOPICS[topic]))
        said = repr([topic, *(float(each) if isinstance(each, Decimal) else each for each in values)])
        marks[topic] = f"{zlib.crc32(said.encode()):x}"
    return marks


class Rereading:
    """Some rows of one file, by their names, against what was imported before."""

    def __init__(self, name: str, content: str, claims: dict[str, KeyedRecord]) -> None:
        self.name, self.content = digest(name)[:8], content[:12]
        self.marks = {where: _marks(claim.record) for where, claim in claims.items()}
        said = defaultdict[str, set[str]](set)
        for where, claim in claims.items():
            said[key_of(claim)].update(self.marks[where].values())
        self.said = {key: " ".join(sorted(marks)) for key, marks in said.items()}
        self.rows: dict[str, ImportedRow] = {}

    def load(self, user: User) -> None:
        self.rows = {row.key: row for row in ImportedRow.objects.filter(user=user, key__in=self.said)}

    def news(self, where: str, claim: KeyedRecord) -> list[str]:
        before = self._last_time(self.rows.get(key_of(claim))).split()
        return [topic for topic, mark in self.marks[where].items() if mark not in before]

    def _last_time(self, row: ImportedRow | None) -> str:
        """What this file said, known by its content or else its name. A new file is set against the latest."""
        files: list[list[str]] = row.files[::-1] if row else []
        same = [each for each in files if each[1] == self.content] or [each for each in files if each[0] == self.name]
        return next((marks for _, _, marks in same or files), "")

    def remember(self, user: User, listing_ids: dict[str, int]) -> None:
        new, changed = [], []
        for key, listing_id in listing_ids.items():
            row, this = self.rows.get(key), [self.name, self.content, self.said[key]]
            if not row:
                new.append([user.pk, key, listing_id, json.dumps([this])])
            elif row.listing_id != listing_id or this[1:] not in [each[1:] for each in row.files]:
                files = [*(each for each in row.files if each[0] != self.name), this][-FILES_REMEMBERED:]
                changed.append([listing_id, json.dumps(files), row.pk])
        insert(ImportedRow, ["user_id", "key", "listing_id", "files"], new)
        update(ImportedRow, ["listing_id", "files"], changed)
