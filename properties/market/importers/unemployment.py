"""Small Area Labour Markets: unemployment by statistical area or council, averaged over four quarters."""

import re
from collections.abc import Iterator

from properties.lib.files.cells import Cell, heading, read_date, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table, find_tables
from properties.market.areas import NOT_AN_AREA, coded_area
from properties.market.importers.intake import Intake
from properties.market.periods import quarter

# The latest, and the same quarter a year before.
QUARTERS_KEPT = 5


def rate_tables(document: Document) -> Iterator[tuple[Table, int]]:
    """Each with its column of codes, which follows the names."""
    for table in find_tables(document, {"item": ["Data Item"]}):
        for at, cell in enumerate(table.header):
            if at and re.match(r"(sa2|lga)code", heading(cell)) and "moothed" in table.sheet.top_text:
                yield table, at


def _quarter(cell: Cell) -> str | None:
    """Dec-25, or the date that a spreadsheet has made of it."""
    day = read_date(f"1-{text_of(cell)}") or read_date(cell)
    return quarter(day.year, day.month) if day else None


def read_unemployment(found: tuple[Table, int], intake: Intake) -> None:
    table, code = found
    dated = sorted((period, at) for at, cell in enumerate(table.header) if at > code and (period := _quarter(cell)))
    for _, row in table.rows():
        if "unemploymentrate" not in heading(row[table.columns["item"]]):
            intake.skip("A count, not the rate")
        elif area := coded_area(text_of(row[code]), text_of(row[code - 1])):
            rates = [(period, table.number(row[at])) for period, at in dated[-QUARTERS_KEPT:]]
            kept = [intake.observe(area, "unemployment", period, rate) for period, rate in rates]
            intake.count(any(kept))
        else:
            intake.skip(NOT_AN_AREA)
