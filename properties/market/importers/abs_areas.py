"""The ABS's figures for statistical areas and councils: prices, building approvals and population."""

import re
from collections.abc import Iterator
from decimal import Decimal

from properties.lib.files.cells import heading, read_number, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table, find_tables
from properties.market.areas import NOT_AN_AREA, Area, coded_area
from properties.market.importers.intake import Intake
from properties.market.importers.sdmx import SdmxRow, figures
from properties.market.periods import year_to_june

_BY_REGION = ("ABS_REGIONAL_ASGS2021", "ABS_REGIONAL_LGA")
_APPROVALS = ("BA_SA2(", "BA_LGA")
_POPULATION = ("ABS_ANNUAL_ERP_ASGS2021", "ABS_ANNUAL_ERP_LGA")
_SALES_OF = {"HOUSES_3": ("house", "HOUSES_2"), "HOUSES_5": ("unit", "HOUSES_4")}
# Growth is given over five years, and each further year would be read at every import.
POPULATION_YEARS = 6


def _area(figure: SdmxRow) -> Area | None:
    """The same flows hold larger regions, some of whose codes have five digits too."""
    kind = figure.codes.get("region_type", "").upper()
    level = "sa2" if kind == "SA2" else "council" if "LGA" in (kind or figure.codes["flow"]) else "" if kind else "sa2"
    return coded_area(figure.codes["region"], figure.region_name, level) if level else None


def _year(figure: SdmxRow) -> str | None:
    """The ABS's 2024 is the year to 30 June 2024."""
    period = figure.codes["period"]
    return year_to_june(int(period)) if period.isdecimal() else None


def is_by_region(document: Document) -> bool:
    return any(figures(document, *_BY_REGION))


def read_by_region(document: Document, intake: Intake) -> None:
    held: dict[tuple[Area, str, str], Decimal] = {}
    for figure in figures(document, *_BY_REGION):
        measure, year = figure.codes["measure"], _year(figure)
        if measure not in ("HOUSES_2", "HOUSES_4", "BUILDING_4", "ERP_P_20", *_SALES_OF):
            intake.skip("Another measure")
        elif not (area := _area(figure)):
            intake.skip(NOT_AN_AREA)
        elif year and figure.value is not None:
            intake.count(True)
            held[area, year, measure] = figure.value
        else:
            intake.count(False)
    measures = {measure for _, _, measure in held}
    for (area, year, measure), value in held.items():
        if measure in _SALES_OF:
            dwelling, counted = _SALES_OF[measure]
            sales = held.get((area, year, counted))
            intake.observe(area, "price", year, value, dwelling, sample=sales, thin=counted in measures and not sales)
        elif measure == "BUILDING_4":
            intake.observe(area, "approvals", year, value)
        elif measure == "ERP_P_20":
            intake.observe(area, "population", year, value)


def is_approvals(document: Document) -> bool:
    return any(figures(document, *_APPROVALS)) or any(_approval_tables(document))


def read_approvals(document: Document, intake: Intake) -> None:
    held: dict[tuple[Area, str], Decimal] = {}
    for figure in figures(document, *_APPROVALS):
        codes = figure.codes
        of_homes = (codes["measure"], codes.get("sector"), codes.get("building")) == ("1", "9", "100")
        if not of_homes or codes.get("work") not in ("1", "TOT"):
            intake.skip("Not the count of all dwellings")
        elif not (area := _area(figure)):
            intake.skip(NOT_AN_AREA)
        elif figure.value is not None and re.fullmatch(r"\d{4}-\d\d", codes["period"]):
            intake.count(True)
            # All work is new dwellings and a few conversions.
            if codes["work"] == "TOT" or (area, codes["period"]) not in held:
                held[area, codes["period"]] = figure.value
        else:
            intake.count(False)
    for (area, month), value in held.items():
        intake.observe(area, "approvals", month, value)
    for table, level, period in _approval_tables(document):
        measure = "approvals" if int(period[5:]) > 12 else "approvals_so_far"
        for _, row in table.rows():
            if area := coded_area(text_of(row[0]), text_of(row[1]), level):
                intake.count(intake.observe(area, measure, period, table.number(row[table.columns["total"]])))
            else:
                intake.skip(NOT_AN_AREA)


def _approval_tables(document: Document) -> Iterator[tuple[Table, str, str]]:
    """Each with its level, and its year; or its last month, where the year had not ended when it was published."""
    for table in find_tables(document, {"total": ["Total dwellings"], "houses": ["New houses"]}):
        text = table.sheet.top_text
        title = re.search(r"\b(SA2|LGA) excel data cube,? (20\d\d)[-–]", text, re.I)
        edition = re.search(r"87310DO\d+_(20\d\d)(0[1-9]|1[0-2])", text, re.I)
        if title and edition and (year := year_to_june(int(title[2]) + 1)):
            month = f"{edition[1]}-{edition[2]}"
            whole = month >= f"{int(title[2]) + 1}-06"
            yield table, "sa2" if title[1].upper() == "SA2" else "council", year if whole else month


def _population_tables(document: Document) -> Iterator[tuple[Table, str, dict[int, int]]]:
    """Each with its level, and the year of each column of residents. The years are in the header or just above it."""
    for level, word in (("sa2", "SA2"), ("council", "LGA")):
        for table in find_tables(document, {"code": [f"{word} code"], "name": [f"{word} name"]}):
            if "estimatedresidentpopulation" not in heading(table.sheet.top_text[:2000]):
                continue
            for _, row in reversed([each for each in table.sheet.top if each[0] <= table.header_number]):
                years = {at: read_number(cell) for at, cell in enumerate(row) if at < len(table.header)}
                if found := {at: int(year) for at, year in years.items() if year and 1990 < year < 2100}:
                    yield table, level, found
                    break


def is_population(document: Document) -> bool:
    return any(figures(document, *_POPULATION)) or any(_population_tables(document))


def read_population(document: Document, intake: Intake) -> None:
    for figure in figures(document, *_POPULATION):
        area, year = _area(figure), _year(figure)
        if area and year and figure.codes["measure"] == "ERP":
            intake.count(intake.observe(area, "population", year, figure.value))
        else:
            intake.skip("Another measure, or a year before 2013" if area else NOT_AN_AREA)
    for table, level, years in _population_tables(document):
        since = max(years.values()) - POPULATION_YEARS
        periods = {at: period for at, year in years.items() if year > since and (period := year_to_june(year))}
        for _, row in table.rows():
            code, name = (text_of(row[table.columns[field]]) for field in ("code", "name"))
            if area := coded_area(code, name, level):
                kept = [intake.observe(area, "population", when, table.number(row[at])) for at, when in periods.items()]
                intake.count(any(kept))
            else:
                intake.skip(NOT_AN_AREA)
