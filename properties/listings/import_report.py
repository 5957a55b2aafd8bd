"""What an import did with each row, in words."""

from collections import defaultdict
from dataclasses import dataclass, field

_ROWS_NAMED, _REASONS_GIVEN = 5, 20


@dataclass
class ImportReport:
    name: str
    read: int = 0
    kept: int = 0
    past_results: int = 0
    added: int = 0
    updated: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    # Each reason, with the rows that it is about.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    cautions: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unread_columns: list[str] = field(default_factory=list)

    @property
    def changed(self) -> int:
        return len(self.updated)

    @property
    def headline(self) -> str:
        counts = f"{self.read:,} read, {self.kept:,} kept, {self.read - self.kept:,} skipped"
        past = f" Past results, not homes for sale: {self.past_results:,}." if self.past_results else ""
        return f"{self.name}: {counts}. Properties added: {self.added:,}; updated: {self.changed:,}.{past}"

    @property
    def details(self) -> list[str]:
        lines = [
            *_lines("Skipped", self.skipped),
            *_lines("Merged", {"one property, by its address, link or id": self.merged}),
            *_lines("Updated", {"a listing that you already had": self.updated}),
            *_lines("Kept", self.cautions),
        ]
        return lines + [f"Columns not read: {_some(self.unread_columns, 20)}."] * bool(self.unread_columns)

    @property
    def summary(self) -> str:
        return "\n".join([self.headline, *self.details])


def _some(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)


def _lines(verb: str, reasons: dict[str, list[str]]) -> list[str]:
    commonest = sorted((pair for pair in reasons.items() if pair[1]), key=lambda pair: -len(pair[1]))
    lines = [f"{verb} {len(rows):,} ({_some(rows, _ROWS_NAMED)}): {why}." for why, rows in commonest[:_REASONS_GIVEN]]
    others = sum(len(rows) for _, rows in commonest[_REASONS_GIVEN:])
    return lines + [f"{verb} {others:,} more, with other reasons."] * bool(others)
