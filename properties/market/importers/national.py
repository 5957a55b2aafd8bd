"""The ABS's regional medians and CPI, as workbooks or as its API's CSV, and the Reserve Bank's rates."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from properties.lib.files.cells import Cell, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table, find_tables
from properties.market.areas import Area
from properties.market.importers import sdmx
from properties.market.importers.intake import Intake
from properties.market.periods import quarter
from properties.market.regions import REGIONS, Region

NATION = Area("nation", "australia", "Australia")
# Only the Bank's own series: the same tables hold others that it may not license.
_RBA_SERIES = {
    "FIRMMCRT": "cash_rate_monthly",
    "FIRMMCRTD": "cash_rate",
    "FLRHIFVA": "investor_rate",
    "FLRHOFVA": "owner_rate",
}


def _series_tables(document: Document) -> Iterator[tuple[Table, list[str]]]:
    """Each time-series table, with every column's title."""
    for table in find_tables(document, {"day": ["Series ID"]}):
        if table.columns["day"] == 0:
            yield table, [text_of(cell) for cell in table.sheet.top[0][1]]


def _dated_rows(table: Table, intake: Intake) -> Iterator[tuple[date, list[Decimal | None]]]:
    for _, row in table.rows():
        if day := table.date(row[0]):
            yield day, [table.number(cell) for cell in row]
        else:
            intake.skip("No date")


def _area(region: Region) -> Area:
    return Area("region", region.code, region.name, region.state)


def _transfers(title: Cell) -> tuple[str, str, Region] | None:
    found = re.match(
        r"(Median Price|Number) of (Established House|Attached Dwelling) Tr.*?; (.+?)\.? ?;", text_of(title)
    )
    region = next((each for each in REGIONS.values() if found and each.column == found[3].lower()), None)
    return (found[1], "house" if "House" in found[2] else "unit", region) if found and region else None


def is_medians(document: Document) -> bool:
    in_workbook = any(any(map(_transfers, titles)) for _, titles in _series_tables(document))
    return in_workbook or any(sdmx.figures(document, "RES_DWELL("))


def read_medians(document: Document, intake: Intake) -> None:
    figures: dict[tuple[str, str, Region, str], Decimal] = {}
    for table, titles in _series_tables(document):
        columns = {at: column for at, title in enumerate(titles) if (column := _transfers(title))}
        for day, values in _dated_rows(table, intake):
            intake.count(any(values[at] for at in columns))
            for at, (kind, dwelling, region) in columns.items():
                if value := values[at]:
                    figures[kind, dwelling, region, quarter(day.year, day.month)] = value * (kind == "Number" or 1000)
    for codes, _, value in sdmx.figures(document, "RES_DWELL("):
        known = bool(value) and codes["region"] in REGIONS and codes["measure"] in ("1", "2", "3", "4")
        intake.count(known)
        if known and value:
            kind = "Number" if codes["measure"] < "3" else "Median Price"
            dwelling = "house" if codes["measure"] in "13" else "unit"
            scale = codes.get("scale") or ("0" if kind == "Number" else "3")
            figures[kind, dwelling, REGIONS[codes["region"]], codes["period"]] = value * 10 ** int(scale[0])
    for (kind, dwelling, region, period), price in figures.items():
        if kind != "Number":
            sales = figures.get(("Number", dwelling, region, period))
            intake.observe(_area(region), "price", period, price, dwelling, sample=sales)


def _cpi_columns(titles: list[str]) -> dict[int, str]:
    return {
        at: "cpi" if title.startswith("Index") else "inflation"
        for at, title in enumerate(titles)
        if re.match(r"(Index Numbers|Percentage Change from Corresponding.*) ; All groups CPI ; Australia", title)
    }


def is_cpi(document: Document) -> bool:
    return any(_cpi_columns(titles) for _, titles in _series_tables(document)) or any(sdmx.figures(document, "CPI("))


def read_cpi(document: Document, intake: Intake) -> None:
    for table, titles in _series_tables(document):
        columns = _cpi_columns(titles)
        quarterly = "Frequency Quarter" in table.sheet.top_text
        for day, values in _dated_rows(table, intake):
            period = quarter(day.year, day.month) if quarterly else f"{day:%Y-%m}"
            kept = [intake.observe(NATION, measure, period, values[at]) for at, measure in columns.items()]
            intake.count(any(kept))
    for codes, _, value in sdmx.figures(document, "CPI("):
        measure = {"1": "cpi", "3": "inflation"}.get(codes["measure"], "")
        headline = (codes["region"], codes.get("index", "10001"), codes.get("adjustment", "10")) == (
            "50",
            "10001",
            "10",
        )
        intake.count(headline and bool(measure) and intake.observe(NATION, measure, codes["period"], value))


def rate_tables(document: Document) -> Iterator[Table]:
    return (table for table, _ in _series_tables(document) if _RBA_SERIES.keys() & map(text_of, table.header))


def read_rates(table: Table, intake: Intake) -> None:
    columns = {at: _RBA_SERIES[text_of(cell)] for at, cell in enumerate(table.header) if text_of(cell) in _RBA_SERIES}
    for day, values in _dated_rows(table, intake):
        kept = [
            intake.observe(NATION, measure, str(day) if measure == "cash_rate" else f"{day:%Y-%m}", values[at])
            for at, measure in columns.items()
        ]
        intake.count(any(kept))
