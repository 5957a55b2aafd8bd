"""Lists of single rental bonds, from New South Wales, Western Australia and Tasmania."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from properties.lib.errors import Problem
from properties.lib.files.cells import heading, read_postcode, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table, find_tables
from properties.market.importers.intake import Intake, postcode_area, suburb
from properties.market.periods import quarter_named

# Outside these, a weekly rent is a car space or a slip of the keyboard.
LOWEST_RENT, HIGHEST_RENT = 20, 20_000

_NSW = {
    "day": ["Lodgement Date"],
    "postcode": ["Postcode"],
    "dwelling": ["Dwelling Type"],
    "bedrooms": ["Bedrooms"],
    "rent": ["Weekly Rent"],
}
_NSW_HELD = {"postcode": ["Postcode"], "held": ["Bonds Held"]}
_WA = {"day": ["Lodgement Date"], "suburb": ["Locality Name"], "postcode": ["Postcode"], "rent": ["Weekly Rent Amount"]}
_TAS = {
    "day": ["Bond Lodgement date"],
    "suburb": ["Suburb"],
    "postcode": ["Postcode"],
    "rent": ["Weekly Rent"],
    "bedrooms": ["Number of Bedrooms"],
    "dwelling": ["Dwelling / Premises Type"],
    "housing": ["Housing Type"],
}


def nsw_tables(document: Document) -> Iterator[Table]:
    return find_tables(document, _NSW)


def wa_tables(document: Document) -> Iterator[Table]:
    return find_tables(document, _WA)


def tas_tables(document: Document) -> Iterator[Table]:
    tables = find_tables(document, _TAS, ["day", "suburb", "postcode", "rent", "dwelling"])
    return (table for table in tables if len(document.sheets) == 1 or heading(table.sheet.name).startswith("active"))


@lru_cache(maxsize=64)
def _dwelling(kind: str) -> str:
    if kind == "h" or re.fullmatch("(separate|detached)?house", kind):
        return "house"
    return "unit" if kind == "f" or re.search("flat|unit|apartment", kind) else "all"


def read_bonds(table: Table, intake: Intake) -> None:
    for _, cells in table:
        day, rent = table.date(cells["day"]), table.number(cells["rent"])
        postcode = read_postcode(cells["postcode"]) or ""
        area = suburb(text_of(cells["suburb"]).upper()) if "suburb" in cells else postcode_area(postcode)
        if "housing" in cells and "private" not in heading(cells["housing"]):
            intake.skip("Not private housing")
        elif not day or day.year < 1980:
            intake.skip("No lodgement date")
        elif not area.key:
            intake.skip("No suburb or postcode")
        elif rent is None or not LOWEST_RENT <= rent <= HIGHEST_RENT:
            intake.skip("Rent unknown or implausible")
        else:
            size = text_of(cells.get("bedrooms"))
            bedrooms = min(int(size), 4) if size.isdecimal() and len(size) < 3 else None
            dwelling = _dwelling(heading(cells["dwelling"])) if "dwelling" in cells else "all"
            intake.bond(area, postcode, day, float(rent), dwelling, bedrooms or None)


def nsw_held_tables(document: Document) -> Iterator[Table]:
    return islice((table for table in find_tables(document, _NSW_HELD) if "NSW" in table.sheet.top_text), 1)


def read_nsw_held(table: Table, intake: Intake) -> None:
    if not (period := quarter_named(table.sheet.top_text)):
        raise Problem(f"{table.name} does not say when its bonds were counted.")
    for _, cells in table:
        postcode, held = read_postcode(cells["postcode"]), table.number(cells["held"])
        kept = postcode is not None and intake.observe(postcode_area(postcode), "bonds_held", period, held)
        intake.count(kept, "No postcode or count")
