"""A grid of cells, whether it came from a workbook or from delimited text."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from io import StringIO
from itertools import islice

from properties.lib.errors import Problem
from properties.lib.files.cells import Cell, heading, text_of

Row = Sequence[Cell]
Lines = Callable[[], Iterator[str]]
Merges = dict[tuple[int, int], int]  # the last row of each merged cell, by its first row and its column
TOP_ROWS = 40
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]', re.I)


@dataclass
class Sheet:
    name: str
    read: Callable[[], Iterator[tuple[int, Row]]]
    delimiter: str = ""
    ends_mid_line: Callable[[], bool] = lambda: False
    merges: Callable[[], Merges] = dict

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Each row that holds something, with its number as a spreadsheet would show it."""
        for number, row in self.read():
            for cell in row:
                if not isinstance(cell, str) or cell.strip():
                    yield number, row
                    break

    @cached_property
    def top(self) -> list[tuple[int, Row]]:
        """Enough rows to tell what the sheet is."""
        return list(islice(self.rows(), TOP_ROWS))

    @cached_property
    def top_headings(self) -> list[list[str]]:
        return [[heading(cell) if isinstance(cell, str) else "" for cell in row] for _, row in self.top]

    @cached_property
    def top_text(self) -> str:
        return " ".join(filter(None, (text_of(cell) for _, row in self.top for cell in row[:60])))


def text_sheet(name: str, lines: Lines) -> Sheet:
    sample = "".join(line[:30_000] for line in islice(lines(), 200))[:30_000]
    hint = _EXCEL_HINT.match(sample)
    delimiter = hint[1] if hint else max(",;\t|", key=partial(_regularity, sample))
    rows = partial(_rows, name, lines, delimiter, bool(hint))
    return Sheet("", rows, delimiter, lambda: not deque(lines(), 1)[0].endswith(("\n", "\r")))


def _regularity(sample: str, delimiter: str) -> tuple[int, int]:
    """The right delimiter splits the most lines into one same number of cells."""
    rows = islice(csv.reader(StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True), 60)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((lines * min(width, 6), width) for width, lines in widths.items()), default=(0, 0))


def _rows(name: str, source: Lines, delimiter: str, hinted: bool) -> Iterator[tuple[int, Row]]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from islice(source(), hinted, None)
        ended = True

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    start = 1 + hinted
    try:
        for number, row in enumerate(reader, start):
            # The reader asks past the last line before giving a row only when a quotation mark is still open.
            if ended:
                raise Problem(f"{name} is cut off, or a quotation mark opened on line {start} is never closed.")
            yield number, row
            start = reader.line_num + 1 + hinted
    except csv.Error as error:
        raise Problem(f"{name} cannot be read at line {start}: {error}.") from error
