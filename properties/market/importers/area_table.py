"""A plain table of median prices or rents by statistical area or council, for figures that come in no regular file."""

import re
from collections.abc import Iterator

from django.utils import timezone

from properties.lib.files.cells import Cell, heading, read_date, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table, find_tables
from properties.market.areas import NOT_AN_AREA, coded_area
from properties.market.importers.intake import Intake
from properties.market.periods import last_day, year_to_june

_COLUMNS = {
    "code": ["SA2 code", "SA2 code 2021", "LGA code"],
    "name": ["SA2 name", "SA2 name 2021", "LGA name"],
    "dwelling": ["Dwelling", "Dwelling type", "Property type", "Class"],
    "year": ["Year", "Year ended"],
    "month": ["Period ended"],
    "price": ["Median price", "Median"],
    "rent": ["Median weekly rent", "Median rent"],
    "sales": ["Sales", "Transfers"],
    "bonds": ["Bonds"],
}
_DWELLING = re.compile(r"(?:([1-9])bed(?:room)?s?)?(?:(house)|unit|flat|apartment)s?")


def area_tables(document: Document) -> Iterator[Table]:
    for table in find_tables(document, _COLUMNS, ("code", "dwelling")):
        if table.columns.keys() & {"year", "month"} and table.columns.keys() & {"price", "rent"}:
            yield table


def _period(table: Table, year: Cell, month: Cell) -> str | None:
    if found := re.fullmatch(r"FY ?(20\d\d)|(20\d\d)[-–/](?:1[3-9]|[2-9]\d)", text_of(year), re.I):
        return year_to_june(int(found[1]) if found[1] else int(found[2]) + 1)
    if re.fullmatch(r"20\d\d", text_of(year)):
        return text_of(year)
    if (end := table.date(year)) and end.month in (6, 12):
        return year_to_june(end.year) if end.month == 6 else str(end.year)
    end = end or table.date(month) or read_date(f"1 {text_of(month)}")
    return f"{end:%Y-%m}" if end else None


def read_area_table(table: Table, intake: Intake) -> None:
    for _, cells in table:
        if not (area := coded_area(text_of(cells["code"]), text_of(cells.get("name")))):
            intake.skip(NOT_AN_AREA)
        elif not (kind := _DWELLING.fullmatch(heading(cells["dwelling"]))):
            intake.skip("Neither houses nor units")
        elif not (period := _period(table, cells.get("year"), cells.get("month"))):
            intake.skip("No period")
        elif last_day(period) > timezone.localdate():
            intake.skip("A period that has not ended")
        else:
            of = ("house" if kind[2] else "unit", int(kind[1]) if kind[1] else None)
            kept = []
            for measure, counted in (("price", "sales"), ("rent", "bonds")):
                value, count = table.number(cells.get(measure)), table.number(cells.get(counted))
                thin = counted in cells and not count
                kept.append(intake.observe(area, measure, period, value, *of, count, thin))
            intake.count(any(kept))
