"""Valuer-General Victoria's medians by suburb, quarterly and yearly."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from statistics import median

from properties.lib.errors import Problem
from properties.lib.files.cells import Cell, heading, read_number, text_of
from properties.lib.files.documents import Document
from properties.lib.files.sheets import Row
from properties.lib.files.tables import Table, find_tables
from properties.market.importers.intake import LOWEST_MEDIAN_PRICE, Intake, suburb
from properties.market.periods import quarter_named

# The sheets do not say whether they hold houses or units. In these suburbs the two are far apart.
_DEAR_SUBURBS = {"TOORAK", "BRIGHTON", "KEW", "MALVERN", "CANTERBURY", "ARMADALE", "HAWTHORN", "CAMBERWELL"}
_COUNT = re.compile(r"(no|num|number)?(of)?sales")
_DEAREST_UNITS = 1_500_000
# A digit too many or too few is a factor of ten. Medians of a handful of sales really do move by three.
_SLIP_FACTOR = 4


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


def price_tables(document: Document) -> Iterator[Table]:
    tables = find_tables(document, {"locality": ["Locality"]})
    return islice((each for each in tables if len(_periods(each)) > 1 and "change" in each.sheet.top_text.lower()), 1)


def _price(table: Table, cell: Cell) -> Decimal | None:
    """Its flag may come before or after it."""
    return table.number(text_of(cell).strip("^* "))


def _is_slip(period: str, prices: dict[str, Decimal]) -> bool:
    """Far from the suburb's prices in the periods around it."""
    periods = [each for each, price in prices.items() if price >= LOWEST_MEDIAN_PRICE or each == period]
    at = periods.index(period)
    around = [prices[periods[near]] for near in sorted(range(len(periods)), key=lambda near: abs(near - at))[1:5]]
    return len(around) > 2 and not 1 / _SLIP_FACTOR < prices[period] / median(around) < _SLIP_FACTOR


def _dwelling(table: Table, rows: list[Row], latest: int) -> str:
    title = " ".join(text_of(cell) for number, row in table.sheet.top if number < table.header_number for cell in row)
    for text in (title, table.sheet.name, table.name.rpartition(": ")[2]):
        named = set(re.findall(r"(?<![a-z])(house|unit|vacant)", text.lower()))
        if named == {"vacant"}:
            raise Problem(f"{table.name} holds prices of vacant land, which are not used.")
        if len(named) == 1:
            return str(named.pop())
    dear = [_price(table, row[latest]) for row in rows if text_of(row[table.columns["locality"]]) in _DEAR_SUBURBS]
    if len(prices := [price for price in dear if price]) < 3:
        raise Problem(f'{table.name} does not say if it holds houses or units. Put "house" or "unit" in its name.')
    return "house" if median(prices) > _DEAREST_UNITS else "unit"


def read_prices(table: Table, intake: Intake) -> None:
    periods, headings = _periods(table), _headings(table)
    counts = {quarter_named(text): at for at, text in enumerate(headings) if _COUNT.match(heading(text))}
    rows = [row for _, row in table.rows() if text_of(row[table.columns["locality"]])]
    dwelling = _dwelling(table, rows, max(periods))
    for row in rows:
        name = text_of(row[table.columns["locality"]])
        if not name[0].isalpha() or len(name) > 60:
            intake.skip("Footnote")
            continue
        flags = {
            period: text_of(row[at]) + (text_of(row[at + 1]) if at + 1 < len(row) and not headings[at + 1] else "")
            for at, period in periods.items()
        }
        # A star marks a quarter with no sales, whose figure was carried forward.
        prices = {
            period: price
            for at, period in periods.items()
            if "*" not in flags[period] and (price := _price(table, row[at]))
        }
        area, kept = suburb(name), False
        for period, price in prices.items():
            if _is_slip(period, prices):
                intake.leave_out(area, period, price)
                continue
            sales = read_number(row[counts[period]]) if period in counts else None
            thin = "^" in flags[period] or (period in counts and not sales)
            kept |= intake.observe(area, "price", period, price, dwelling, sample=sales, thin=thin)
        intake.count(kept)
        if kept:
            intake.suburbs.add(name)
