"""The 2021 Census and SEIFA, by suburb and locality (SAL)."""

import re
from collections.abc import Iterator

from properties.lib.files.cells import heading, read_number, text_of
from properties.lib.files.documents import Document
from properties.lib.files.sheets import Sheet
from properties.lib.files.tables import Table, find_tables
from properties.market.areas import STATE_DIGITS
from properties.market.importers.intake import Intake
from properties.market.places.names import Locality

_STATES = {digit: state for state, digit in STATE_DIGITS.items()}
_NOT_PLACES = re.compile("no usual address|migratory", re.I)

# Each table is known by a column of its own, since names like Total_Total are in dozens.
_TABLES = {
    "Median_tot_hhd_inc_weekly": {
        "median_age": "Median_age_persons",
        "household_income": "Median_tot_hhd_inc_weekly",
        "census_rent": "Median_rent_weekly",
        "monthly_mortgage": "Median_mortgage_repay_monthly",
    },
    "Age_yr_100_yr_over_P": {"population": "Tot_P"},
    "OPDs_Separate_house_Dwellings": {
        "houses": "OPDs_Separate_house_Dwellings",
        "occupied": "OPDs_Tot_OPDs_Dwellings",
        "dwellings": "Total_PDs_Dwellings",
    },
    "O_MTG_Total": {"renting": "R_Tot_Total", "households": "Total_Total"},
}
_NAMES = {"structure": ["ASGS_Structure"], "code": ["Census_Code_2021"], "name": ["Census_Name_2021"]}
_SEIFA_CSV = {"code": ["SAL_CODE_2021"], "name": ["SAL_NAME_2021"], "score": ["IRSAD_Score"]}


def _code(cell: str) -> int | None:
    found = re.fullmatch(r"(?:SAL)?([1-8]\d{4})", cell)
    return int(found[1]) if found else None


def fact_tables(document: Document) -> Iterator[Table]:
    for marker, facts in _TABLES.items():
        columns = {"code": ["SAL_CODE_2021"], "marker": [marker]} | {fact: [name] for fact, name in facts.items()}
        if table := next(find_tables(document, columns), None):
            yield table
            return


def read_facts(table: Table, intake: Intake) -> None:
    for _, cells in table:
        code = _code(text_of(cells.pop("code")))
        del cells["marker"]
        numbers = {fact: read_number(cell) for fact, cell in cells.items()}
        # A median of 0 means that there is none.
        facts = {fact: float(n) for fact, n in numbers.items() if n or (n == 0 and fact in ("renting", "houses"))}
        if code and facts:
            intake.census(code, "", facts)
        else:
            intake.skip("No figures" if code else "Outside the states and mainland territories")


def is_names(document: Document) -> bool:
    return any(find_tables(document, _NAMES))


def read_names(document: Document, intake: Intake) -> None:
    for table in find_tables(document, _NAMES):
        if "nonabs" in heading(table.sheet.name) or len(document.sheets) == 1:
            for _, cells in table:
                if cells["structure"] == "SAL":
                    _name(intake, text_of(cells["code"]), text_of(cells["name"]), {})
                else:
                    intake.skip("Not a suburb or locality")


def _name(intake: Intake, cell: str, name: str, facts: dict[str, float]) -> None:
    if not (code := _code(cell)) or not name or _NOT_PLACES.search(name):
        intake.skip("Not a place in the states and mainland territories")
        return
    intake.census(code, name, facts)
    intake.localities.append(Locality(name, _STATES[code // 10_000]))


def seifa_sheets(document: Document) -> list[tuple[Sheet, tuple[int, int, int]]]:
    """The sheet, and its columns for the code, the name and the score of advantage and disadvantage."""
    for table in find_tables(document, _SEIFA_CSV):
        return [(table.sheet, (table.columns["code"], table.columns["name"], table.columns["score"]))]
    for sheet in document.sheets:
        if heading(sheet.name) == "table1" and "SEIFA" in sheet.top_text and "(SAL)" in sheet.top_text:
            for _, row in sheet.top:
                for at, cell in enumerate(row):
                    if at > 1 and "advantageanddisadvantage" in heading(cell):
                        return [(sheet, (0, 1, at))]
    return []


def read_seifa(found: tuple[Sheet, tuple[int, int, int]], intake: Intake) -> None:
    sheet, columns = found
    for _, row in sheet.rows():
        code, name, score = (text_of(row[at]) if at < len(row) else "" for at in columns)
        if value := read_number(score):
            _name(intake, code, name, {"seifa": float(round(value))})
        else:
            intake.skip("Heading, or no score")
