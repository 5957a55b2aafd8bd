"""A user's own table of suburbs or postcodes, such as vacancy rates that they have paid for."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date
from itertools import product
from statistics import median
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from properties.formats import counted, listed
from properties.lib.edits import lock
from properties.lib.errors import Problem
from properties.lib.files.cells import Cell, heading, read_date, read_postcode, text_of
from properties.lib.files.documents import Document, check_size
from properties.lib.files.tables import Table, find_tables
from properties.lib.files.uploads import LARGEST_UPLOADS
from properties.lib.text import title_of
from properties.market.bulk import insert
from properties.market.models import OwnRow, OwnTable, Place
from properties.market.periods import last_day
from properties.market.places.lookup import places, split_place
from properties.market.places.names import other_keys, place_key
from properties.numbers.numerals import typed_number
from properties.states import read_state

LARGEST_TABLE = LARGEST_UPLOADS["/data/tables"]
MOST_ROWS = 50_000
MOST_TABLES = 20


class OwnMeasure(NamedTuple):
    label: str
    unit: str  # %, $ or none
    lowest: float
    highest: float
    headings: list[str]
    fractions_below: float = 0  # a column whose median is under this holds 0.012 for 1.2%


MEASURES = {
    "vacancy": OwnMeasure("Vacancy rate", "%", 0, 100, ["Vacancy rate", "Vacancy", "Rental vacancy rate", "VR"], 0.1),
    "days_on_market": OwnMeasure("Days on market", "", 0, 3650, ["Days on market", "Days on the market", "DOM"]),
    "stock_on_market": OwnMeasure("Listings for sale", "", 0, 1e5, ["Total listings", "Listings", "Listings for sale"]),
    "vendor_discount": OwnMeasure("Vendor discount", "%", -50, 50, ["Vendor discount", "Vendor discounting"], 0.15),
    "clearance": OwnMeasure(
        "Auction clearance", "%", 0, 100, ["Auction clearance rate", "Clearance rate", "ACR"], 1.01
    ),
    "price": OwnMeasure("Median price", "$", 10_000, 1e8, ["Median price", "Median sale price", "Median value"]),
    "rent": OwnMeasure(
        "Median weekly rent", "$", 20, 10_000, ["Median weekly rent", "Median rent", "Median asking rent"]
    ),
}
_COLUMNS = {
    "suburb": ["Suburb", "Suburb name", "Locality", "Town"],
    "state": ["State", "State/Territory"],
    "postcode": ["Postcode"],
    "dwelling": ["Dwelling", "Dwelling type", "Property type", "Type"],
    "date": ["Date", "As at", "As of", "Period", "Month", "Quarter", "Year"],
} | {
    name: list(map(" ".join, product(("", "median", "average", "avg"), measure.headings, ("", "pct", "percent", "pw"))))
    for name, measure in MEASURES.items()
}
# A table with any of these is about single properties.
_OF_A_PROPERTY = re.compile(r".*address.*|street.*|url|link|listingid")
_DWELLINGS = {"all": "|all.*|total|combined|dwellings?", "house": "h|houses?", "unit": "u|(unit|apartment|flat)s?"}


def area_of(place: Place) -> str:
    return f"{place.state} {place.key} {place.twin}"


def _tables(document: Document) -> list[Table]:
    return [
        replace(table, groups=("suburb", "state", "postcode", "dwelling", "date"))
        for table in find_tables(document, _COLUMNS, ())
        if table.columns.keys() & {"suburb", "postcode"}
        and table.columns.keys() & MEASURES.keys()
        and not any(_OF_A_PROPERTY.fullmatch(heading(cell)) for cell in table.header)
    ]


def is_own_table(document: Document) -> bool:
    return bool(_tables(document))


def import_own_table(user: User, document: Document) -> str:
    """Replaces the user's table of the same name, and says what was read."""
    check_size(document.name, document.size, LARGEST_TABLE)
    if not (tables := _tables(document)):
        raise Problem(
            f"{document.name} is not a table of suburbs. It needs a Suburb or Postcode column, no address column, and "
            f"one of: {listed([measure.label for measure in MEASURES.values()], 'or')}."
        )
    reader = _Reader(document.name)
    for table in tables:
        reader.read(table)
    notes = " ".join([*reader.notes, *(f"{reason}: {_some(rows)}." for reason, rows in reader.skipped.items())])
    if not reader.rows:
        raise Problem(f"{document.name} has no rows that can be used. {notes}".strip())
    name = title_of(document.name)
    with transaction.atomic():
        replaced = lock(user).suburb_tables.filter(name=name).delete()[0]
        if user.suburb_tables.count() >= MOST_TABLES:
            raise Problem(
                f"You have {MOST_TABLES} suburb tables, which is the limit. Delete one on the Market data page."
            )
        saved = OwnTable.objects.create(user=user, name=name)
        rows = [(saved.id, *where, *figures) for where, figures in reader.rows.items()]
        insert(OwnRow, ["table_id", "area", "dwelling", "as_at", *MEASURES], rows)
    done = f"{'Replaced' if replaced else 'Saved as'} your table “{name}”: {counted(len(rows), 'row')}"
    return f"{done}, seen only by you. {notes}".strip()


def _some(rows: list[int]) -> str:
    more = f" and {len(rows) - 5:,} more" * (len(rows) > 5)
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"


class _Reader:
    def __init__(self, name: str) -> None:
        self.name, self.seen = name, 0
        self.rows: dict[tuple[str, str, str | None], list[float | None]] = {}
        self.notes: dict[str, None] = {}
        self.skipped = defaultdict[str, list[int]](list)
        self.named = defaultdict[str, list[Place]](list)
        for place in places().only("key", "state", "twin", "postcode", "other_postcodes", "population"):
            self.named[place.key].append(place)

    def read(self, table: Table) -> None:
        rows = []
        for row in table:
            rows.append(row)
            if self.seen + len(rows) > MOST_ROWS:
                raise Problem(f"{self.name} has more than {MOST_ROWS:,} rows, which is the limit. Split it.")
        self.seen += len(rows)
        unused = [text_of(cell)[:40] for at, cell in enumerate(table.header) if at not in table.columns.values()]
        if unused := list(filter(None, unused))[:12]:
            self.notes[f"Columns not read: {', '.join(unused)}."] = None
        scales = {name: self._scale(table, name, [cells.get(name) for _, cells in rows]) for name in MEASURES}
        # A workbook may have a sheet for houses and one for units.
        usual = _dwelling(table.sheet.name) or "all"
        for number, cells in rows:
            area = self._area(cells)
            dwelling = _dwelling(cells["dwelling"]) if "dwelling" in cells else usual
            day = _date(table, cells.get("date"))
            if isinstance(area, Problem):
                self.skipped[str(area)].append(number)
            elif not dwelling:
                self.skipped["Left out, as neither houses, units nor all dwellings"].append(number)
            elif text_of(cells.get("date")) and not day:
                self.skipped["Left out, as the date cannot be read or is in the future"].append(number)
            elif set(figures := self._figures(table, number, cells, scales)) != {None}:
                if (where := (area, dwelling, day.isoformat() if day else None)) in self.rows:
                    self.skipped["Used in place of an earlier row for the same place and date"].append(number)
                self.rows[where] = figures
            else:
                self.skipped["No figures"].append(number)

    def _scale(self, table: Table, name: str, cells: list[Cell]) -> int:
        """A spreadsheet keeps a cell that shows 1.2% as 0.012."""
        sizes = [abs(number) for cell in cells if "%" not in str(cell) and (number := table.number(cell))]
        if not sizes or median(sizes) >= MEASURES[name].fractions_below:
            return 1
        self.notes[f"{MEASURES[name].label} was read as a fraction, so that 0.012 is 1.2%."] = None
        return 100

    def _figures(self, table: Table, row: int, cells: dict[str, Cell], scales: dict[str, int]) -> list[float | None]:
        figures = []
        for name, measure in MEASURES.items():
            cell = cells.get(name)
            bare = re.sub(r"(?i) ?(days|pw|p/w|/ ?w(ee)?k|(per|a) week)$", "", cell) if isinstance(cell, str) else cell
            number = table.number(bare)
            if number is None and measure.unit == "$":
                number = typed_number(text_of(bare))
            value = None if number is None else float(round(number * (1 if "%" in str(cell) else scales[name]), 2))
            if value is not None and not measure.lowest <= value <= measure.highest:
                self.skipped[f"{measure.label} left out as impossible"].append(row)
                value = None
            elif value is None and re.search(r"\d", text_of(cell)):
                self.skipped[f"{measure.label} left out as not a plain number"].append(row)
            figures.append(value)
        return figures

    def _area(self, cells: dict[str, Cell]) -> str | Problem:
        whole = text_of(cells.get("suburb"))
        # Mount Victoria is a whole name.
        is_whole = "(" not in whole and place_key(whole) in self.named
        name, state, postcode = (whole, None, None) if is_whole else split_place(whole)
        state = read_state(text_of(cells.get("state"))) or state
        postcode = read_postcode(cells.get("postcode")) or postcode
        if not name:
            return postcode or Problem("Left out, with no suburb or postcode")
        found: list[Place] = []
        for key in (place_key(name), *other_keys(name)):
            found = found or [place for place in self.named.get(key, []) if state in (None, place.state)]
        if postcode and len(found) > 1:
            found = [place for place in found if place.has_postcode(postcode)] or found
        towns = [place for place in found if place.population]
        if len(towns) == 1 and len({place.state for place in found}) == 1:
            found = towns
        if len(found) > 1:
            return Problem("Left out, as several suburbs have the name, so add a State or Postcode column")
        return area_of(found[0]) if found else Problem("Left out, as the suburb is not known")


def _dwelling(cell: Cell) -> str | None:
    return next((kind for kind, words in _DWELLINGS.items() if re.fullmatch(words, heading(cell))), None)


def _date(table: Table, cell: Cell) -> date | None:
    """A month, quarter or year is taken at its end, or today if it has not ended."""
    text, today = text_of(cell).upper(), timezone.localdate()
    if found := re.fullmatch(r"(20\d\d)(?:\W?(Q[1-4])|-(0[1-9]|1[0-2]))?|(Q[1-4])\W?(20\d\d)", text):
        year = found[1] or found[5]
        end = last_day("-".join(filter(None, (year, found[2], found[3], found[4]))))
        return min(end, today) if int(year) <= today.year else None
    day = table.date(cell) or read_date(f"1 {text}")
    return day if day and day <= today else None
