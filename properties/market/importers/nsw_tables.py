"""The NSW Rent and Sales Report's tables by postcode. Its tables by council are not used."""

from collections.abc import Iterator
from itertools import islice

from properties.lib.errors import Problem
from properties.lib.files.cells import heading, read_postcode
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table, find_tables
from properties.market.importers.intake import Intake, postcode_area
from properties.market.periods import quarter_named

_COLUMNS = {
    "postcode": ["Postcode"],
    "dwelling": ["Dwelling Types", "Dwelling Type"],
    "bedrooms": ["Number of Bedrooms", "Bedroom Numbers"],
    "rent": ["Median Weekly Rent for New Bonds $"],
    "price": ["Median Sales Price $'000s"],
    "count": ["New Bonds Lodged No.", "Sales No."],
    "change": ["Annual change in Median"],
}
_DWELLINGS = {"total": "all", "house": "house", "nonstrata": "house", "flatunit": "unit", "strata": "unit"}


def postcode_tables(document: Document) -> Iterator[Table]:
    tables = find_tables(document, _COLUMNS, ["postcode", "dwelling", "count"])
    return islice((table for table in tables if {"rent", "price"} & set(table.columns)), 1)


def read_table(table: Table, intake: Intake) -> None:
    if not (period := quarter_named(table.sheet.top_text.lower().partition("reporting period")[2][:60])):
        raise Problem(f"{table.name} does not give its reporting period.")
    for _, cells in table:
        postcode, dwelling = read_postcode(cells["postcode"]), _DWELLINGS.get(heading(cells["dwelling"]))
        size = heading(cells.get("bedrooms", "total"))
        if not postcode:
            intake.skip("No postcode")
        elif not dwelling or not (size == "total" or size[:1].isdecimal()):
            intake.skip("Townhouse, bedsitter or unstated kind")
        else:
            # A withheld count ("s") beside a median is between 11 and 30, which is not thin.
            area, count = postcode_area(postcode), table.number(cells["count"])
            if "rent" in cells:
                bedrooms = None if size == "total" else int(size[0])
                kept = intake.observe(area, "rent", period, table.number(cells["rent"]), dwelling, bedrooms, count)
            else:
                thousands = table.number(cells["price"])
                kept = intake.observe(area, "price", period, thousands and thousands * 1000, dwelling, sample=count)
                change = table.number(cell := cells.get("change"))
                if kept and change is not None:
                    per_cent = change if isinstance(cell, str) and "%" in cell else change * 100
                    intake.observe(area, "price_change", period, per_cent, dwelling, sample=count)
            intake.count(kept, "Withheld by the publisher (10 or fewer)")
