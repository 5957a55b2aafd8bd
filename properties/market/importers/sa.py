"""South Australia: the Valuer-General's quarterly house medians, and the Private Rent Report."""

import re
from collections.abc import Iterator
from itertools import islice

from properties.lib.errors import Problem
from properties.lib.files.cells import heading, read_number, read_postcode, text_of
from properties.lib.files.documents import Document
from properties.lib.files.sheets import Row
from properties.lib.files.tables import Table, find_tables
from properties.market.importers.intake import Intake, postcode_area, suburb
from properties.market.periods import quarter_named
from properties.market.places.names import Locality

_QUARTER_COLUMN = re.compile(r"(sales|median)(?:([1-4])q|q([1-4]))(\d{4})")


def _quarter_columns(table: Table) -> dict[tuple[str, str], int]:
    named = ((at, _QUARTER_COLUMN.fullmatch(heading(cell))) for at, cell in enumerate(table.header))
    return {(found[1], f"{found[4]}-Q{found[2] or found[3]}"): at for at, found in named if found}


def sales_tables(document: Document) -> Iterator[Table]:
    tables = find_tables(document, {"suburb": ["Suburb"], "council": ["City"]}, ["suburb"])
    return islice(filter(_quarter_columns, tables), 1)


def read_sales(table: Table, intake: Intake) -> None:
    columns = _quarter_columns(table)
    seen = set()
    for _, row in table.rows():
        area = suburb(text_of(row[table.columns["suburb"]]))
        if not area.key or area.key.endswith("total"):
            intake.skip("Heading or total")
        elif area.key in seen:
            intake.skip("Suburb repeated for a second council")
        else:
            seen.add(area.key)
            numbers = {column: table.number(row[at]) for column, at in columns.items()}
            # No median is suppressed here, so one with no count may rest on a single sale.
            kept = [
                intake.observe(area, "price", period, price, "house", sample=sales, thin=not sales)
                for (kind, period), price in numbers.items()
                if kind == "median"
                for sales in [numbers.get(("sales", period))]
            ]
            intake.count(any(kept), "No sales")
            council = text_of(row[table.columns["council"]]) if "council" in table.columns else ""
            intake.localities.append(Locality(area.name, "SA", council=council))


def rent_tables(document: Document) -> Iterator[Table]:
    # Some editions leave out the heading "Row Labels", so the header is the row of counts and medians.
    for table in find_tables(document, {"count": ["Count"], "median": ["Median"]}):
        if re.search(r"(Suburb|Postcode)s? by dwelling type.*South Australia", table.sheet.top_text, re.I):
            yield table


def read_rents(table: Table, intake: Intake) -> None:
    title = table.sheet.top_text.lower().partition("by dwelling type")[2]
    above = [row for number, row in table.sheet.top if number < table.header_number][-2:]
    if not (period := quarter_named(title[:200])) or len(above) < 2:
        raise Problem(f"{table.name} does not say which quarter it covers.")
    columns = list(_rent_columns(above[0], above[1], table.header))
    by_postcode = bool(re.search("Postcodes? by dwelling", table.sheet.top_text, re.I))
    # A postcode that straddles the metropolitan boundary has two rows. Medians cannot be added, so take the larger.
    rows: dict[str, Row] = {}
    for _, row in table.rows():
        name = text_of(row[0])
        if not name or name in ("Metro", "Country") or name.endswith("Total"):
            intake.skip("Heading or total")
        elif by_postcode and not read_postcode(name):
            intake.skip("No postcode")
        elif name in rows:
            intake.skip("Smaller part of a divided area")
            rows[name] = max(rows[name], row, key=lambda each: read_number(each[columns[-1][0] - 1]) or 0)
        else:
            rows[name] = row
    for name, row in rows.items():
        area = postcode_area(name.zfill(4)) if by_postcode else suburb(name)
        kept = False
        for at, dwelling, bedrooms in columns:
            count, rent = table.number(row[at - 1]), table.number(row[at])
            kept |= intake.observe(area, "rent", period, rent, dwelling, bedrooms, count, thin=not count)
        intake.count(kept)
        if not by_postcode:
            intake.suburbs.add(name)


def _rent_columns(types: Row, sizes: Row, header: Row) -> Iterator[tuple[int, str, int | None]]:
    """Each median's column, dwelling and bedrooms. Its count is in the column before."""
    kind = size = ""
    for at, (type_cell, size_cell, cell) in enumerate(zip(types, sizes, header, strict=False)):
        kind, size = heading(type_cell) or kind, heading(size_cell) or size
        dwelling = {"flats": "unit", "house": "house", "total": "all"}.get(kind[:5])
        if dwelling and heading(type_cell).endswith("median"):
            yield at, dwelling, None
        elif dwelling and heading(cell) == "median" and size[:1].isdecimal():
            yield at, dwelling, int(size[0])
