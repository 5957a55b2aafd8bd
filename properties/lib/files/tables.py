"""Finding a table by its column names, wherever its header row is, and reading it row by row."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from properties.lib.errors import Problem
from properties.lib.files.cells import NUMERIC_DATE, Cell, heading, read_date, read_number
from properties.lib.files.documents import Document
from properties.lib.files.sheets import Merges, Row, Sheet

Columns = Mapping[str, Sequence[str]]
_COMMA_DECIMAL = re.compile(r"[-$ ]*(\d[\d. ]*,(\d\d?|\d{4,})|\d{1,3}(\.\d{3}){2,})[ %]*")
_POINT_DECIMAL = re.compile(r"[-$ ]*(\d[\d, ]*\.(\d\d?|\d{4,})|\d{1,3}(,\d{3}){2,})[ %]*")
_UNCLEAR = re.compile(r"[.,]\d{3}\b")


@dataclass
class Table:
    name: str
    sheet: Sheet
    header_number: int
    header: Row
    columns: dict[str, int]
    groups: Collection[str] = ()  # fields whose cell may be merged down several rows, and then holds for each

    def rows(self) -> Iterator[tuple[int, Row]]:
        """The numbered rows below the header, padded to its width, without empty rows or repeats of the header."""
        return self._with_merged_cells() if self.groups and self._merges else self._as_stored()

    @cached_property
    def _merges(self) -> Merges:
        return self.sheet.merges()

    def _with_merged_cells(self) -> Iterator[tuple[int, Row]]:
        grouped = [at for field, at in self.columns.items() if field in self.groups]
        above: dict[int, tuple[int, Cell]] = {}
        for number, row in self._as_stored():
            above |= {at: (last, row[at]) for at in grouped if (last := self._merges.get((number, at)))}
            yield (
                number,
                [above[at][1] if at in above and number <= above[at][0] else row[at] for at in range(len(row))],
            )

    def _as_stored(self) -> Iterator[tuple[int, Row]]:
        width = len(self.header)
        last, short_rows = None, 0
        for number, row in self.sheet.rows():
            if number > self.header_number and row != self.header:
                last = number if len(row) < width else None
                short_rows += len(row) < width
                yield number, [*row, *[""] * (width - len(row))] if last else row
                filled = len(row)
        # Some programs leave off empty cells at the end of every row, and a footnote is one cell.
        if last and short_rows == 1 and filled > 1 and self.header[-1] != "" and self.sheet.ends_mid_line():
            raise Problem(f"{self.name} is cut off: row {last} stops after {filled} of {width} columns.")

    def __iter__(self) -> Iterator[tuple[int, dict[str, Cell]]]:
        """Each row's number, and its cells by field. A field with no column is left out."""
        for number, row in self.rows():
            yield number, {field: row[at] for field, at in self.columns.items()}

    def number(self, cell: Cell) -> Decimal | None:
        """Read a number, settling 1.234 by how the rest of the file writes them."""
        unclear = isinstance(cell, str) and _UNCLEAR.search(cell) is not None
        return read_number(cell, unclear and self.decimal_comma)

    def date(self, cell: Cell) -> date | None:
        """Read a date, day first unless the file's other dates can only be month first."""
        return read_date(cell, isinstance(cell, str) and bool(NUMERIC_DATE.match(cell.strip())) and self.month_first)

    def _texts(self) -> Iterator[str]:
        return (cell.strip() for _, row in self.rows() for cell in row if isinstance(cell, str) and len(cell) < 30)

    @cached_property
    def decimal_comma(self) -> bool:
        votes = (bool(_COMMA_DECIMAL.fullmatch(text)) - bool(_POINT_DECIMAL.fullmatch(text)) for text in self._texts())
        return sum(votes) > 0

    @cached_property
    def month_first(self) -> bool:
        dates = filter(None, map(NUMERIC_DATE.match, self._texts()))
        return sum((int(found[2]) > 12) - (int(found[1]) > 12) for found in dates) > 0


def table_in(name: str, sheet: Sheet, columns: Columns, required: Collection[str]) -> Table | None:
    """The table under the row that names the most of `columns`, if that row names every required field."""
    wanted = {field: [heading(spelling) for spelling in spellings] for field, spellings in columns.items()}
    best = None
    for (number, row), headings in zip(sheet.top, sheet.top_headings, strict=True):
        found = {}
        for field, spellings in wanted.items():
            if present := next((spelling for spelling in spellings if spelling in headings), None):
                found[field] = headings.index(present)
        if all(field in found for field in required) and len(found) > (len(best.columns) if best else 0):
            best = Table(name, sheet, number, row, found)
            if len(found) == len(wanted):
                break
    return best


def find_tables(document: Document, columns: Columns, required: Collection[str] | None = None) -> Iterator[Table]:
    """Each sheet's table. `columns` gives every field's spellings, best first; all are required unless told."""
    for sheet in document.sheets:
        if table := table_in(document.name, sheet, columns, columns if required is None else required):
            yield table
