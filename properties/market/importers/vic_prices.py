"""Valuer-General Victoria's medians by suburb, quarterly and yearly."""

import re
from statistics import median

from properties.errors import Problem
from properties.files.cells import read_number, text_of
from properties.files.documents import Document
from properties.files.sheets import Row
from properties.files.tables import Table, find_tables
from properties.market.intake import Intake, suburb
from properties.market.periods import quarter_named

# The sheets do not say whether they hold houses or units. In these suburbs the two are far apart.
_DEAR_SUBURBS = {"TOORAK", "BRIGHTON", "KEW", "MALVERN", "CANTERBURY", "ARMADALE", "HAWTHORN", "CAMBERWELL"}
_DEAREST_UNITS = 1_500_000


def _headings(table: Table) -> list[str]:
    """A column's heading is spread over as many as four rows."""
    at = table.columns["locality"]
    rows = [table.header]
    for number, row in table.sheet.top:
        if number > table.header_number:
            if at < len(row) and text_of(row[at]):
                break
            rows.append(row)
    return [
        " ".join(text_of(row[column]) for row in rows if column < len(row)).strip()
        for column in range(len(table.header))
    ]


def _periods(table: Table) -> dict[int, str]:
    periods = {}
    for at, text in enumerate(_headings(table)):
        if re.fullmatch(r"(19|20)\d\d", text):
            periods[at] = text
        elif re.fullmatch(r"[A-Za-z]{3,9} ?[-–] ?[A-Za-z]{3,9} +\d{4}", text) and (period := quarter_named(text)):
            periods[at] = period
    return periods


def _table(document: Document) -> Table | None:
    tables = find_tables(document, {"locality": ["Locality"]})
    return next((each for each in tables if len(_periods(each)) > 1 and "change" in each.sheet.top_text.lower()), None)


def is_prices(document: Document) -> bool:
    return _table(document) is not None


def _dwelling(table: Table, rows: list[Row], latest: int) -> str:
    title = " ".join(text_of(cell) for number, row in table.sheet.top if number < table.header_number for cell in row)
    for text in (title, table.sheet.name, table.name.rpartition(": ")[2]):
        named = set(re.findall(r"(?<![a-z])(house|unit|vacant)", text.lower()))
        if named == {"vacant"}:
            raise Problem(f"{table.name} holds prices of vacant land, which are not used.")
        if len(named) == 1:
            return str(named.pop())
    dear = [table.number(row[latest]) for row in rows if text_of(row[table.columns["locality"]]) in _DEAR_SUBURBS]
    if len(prices := [price for price in dear if price]) < 3:
        raise Problem(f'{table.name} does not say if it holds houses or units. Put "house" or "unit" in its name.')
    return "house" if median(prices) > _DEAREST_UNITS else "unit"


def read_prices(document: Document, intake: Intake) -> None:
    table = _table(document)
    assert table
    periods, headings = _periods(table), _headings(table)
    counts = {quarter_named(text): at for at, text in enumerate(headings) if text.lower().startswith("no. of sales")}
    rows = [row for _, row in table.rows() if text_of(row[table.columns["locality"]])]
    dwelling = _dwelling(table, rows, max(periods))
    for row in rows:
        name = text_of(row[table.columns["locality"]])
        if not name[0].isalpha() or len(name) > 60:
            intake.skip("Footnote")
            continue
        kept = False
        for at, period in periods.items():
            cell = text_of(row[at])
            flag = cell[-1:] + (text_of(row[at + 1]) if at + 1 < len(row) and not headings[at + 1] else "")
            # A star marks a quarter with no sales, whose figure was carried forward.
            price = None if "*" in flag else table.number(cell.rstrip("^"))
            sales = read_number(row[counts[period]]) if period in counts else None
            kept |= intake.observe(suburb(name), "price", period, price, dwelling, sample=sales, thin="^" in flag)
        intake.count(kept)
        if kept:
            intake.suburbs.add(name)
