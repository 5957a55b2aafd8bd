"""Listings and past results in CSV or Excel, row by row."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any

from properties.lib.errors import Problem
from properties.lib.files.cells import Cell, heading, read_date, read_postcode, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table
from properties.listings.addresses import is_numbered, is_withheld
from properties.listings.columns import PRICES, RECURRING, in_dollars, listing_tables
from properties.listings.records import StatusName, read_type, square_metres
from properties.listings.rents import PER_AREA, doubt_about
from properties.listings.status_words import UNDER_OFFER, read_status
from properties.numbers.amounts import (
    SMALLEST_PRICE,
    amounts_asked,
    could_be_price,
    find_amounts,
    read_price,
    read_rent,
)
from properties.numbers.numerals import PER_YEAR, Period

_TEXTS = ("suburb", "state", "headline", "description", "notes", "url")
_NUMBERS = ("bedrooms", "bathrooms", "car_spaces", "year_built", "latitude", "longitude")
_AREAS = {"land_acres": "acre", "land_hectares": "ha", "land_area": "", "building_area": ""}
_BLANK = re.compile(r"[-–—?.]*|n/?a|#n/a|null|none|nan|nil|unknown|tba|tbc", re.I)
_PART = r"(?:unit|apartment|apt|flat|villa|townhouse|suite|shop|lot|no|u)\.? ?"
_PART_NUMBER = re.compile(rf"(?:{_PART})?#?([a-z]{{0,2}}\d{{1,5}}(?:\.\d\d?)?[a-z]?|[a-h])[/,]?", re.I)
_MONTH = re.compile(r"(\d\d?)[-/. ](\d{4})|([a-z]{3,9})[-/., ]*(\d{4}|\d\d)|(\d{4})[-/.](\d\d?)", re.I)
_TOTALS = r"(?:sub.?|grand )?totals?|averages?|avg|median"
_SUMMARY = re.compile(rf"(?:{_TOTALS})\b(?! (?:st|street|rd|road|ave?|avenue|dr|drive)\b).*|\D* (?:{_TOTALS})\W*", re.I)
_OUTCOME = re.compile(r"\W*(?:sold|withdrawn|leased|passed in|off.?(?:the )?market)\b", re.I)


def read(document: Document, limit: int) -> Iterator[tuple[str, dict[str, Any] | Problem]]:
    """Each row's name, and its values or why it has none."""
    tables = listing_tables(document)
    if sum(1 for _ in islice((row for table in tables for row in table.rows()), limit + 1)) > limit:
        raise Problem(f"{document.name} has more than {limit:,} rows, which is the limit. Split it.")
    for table in tables:
        sheet, subdivided = f"{table.sheet.name} " if len(tables) > 1 else "", _subdivided(table)
        for number, row in table.rows():
            cells = {field: row[at] for field, at in table.columns.items() if not _BLANK.fullmatch(text_of(row[at]))}
            try:
                if table.sheet.delimiter and any(map(text_of, row[len(table.header) :])):
                    raise Problem(
                        f'more cells than columns; put quotation marks round any that holds "{table.sheet.delimiter}"'
                    )
                yield f"{sheet}row {number}", _Row(table, cells).values(subdivided)
            except Problem as problem:
                yield f"{sheet}row {number}", problem


def _subdivided(table: Table) -> set[str]:
    """The addresses that have several lots. At any other, a lot number is only the title's."""
    lots = defaultdict[str, set[str]](set)
    for _, cells in table if "lot_number" in table.columns else ():
        lots[text_of(cells["address"]).lower()].add(text_of(cells["lot_number"]))
    return {address for address, numbers in lots.items() if len(numbers) > 1}


class _Row:
    """What cannot be read is passed on as its text, for the record to refuse and the report to name."""

    def __init__(self, table: Table, cells: dict[str, Cell]) -> None:
        self.table, self.cells = table, {field: in_dollars(table, field, cell) for field, cell in cells.items()}
        self.texts = {field: text_of(cell) for field, cell in self.cells.items()}
        self.cautions: list[str] = []

    def values(self, subdivided: set[str]) -> dict[str, Any]:
        table, cells, texts = self.table, self.cells, self.texts
        if "address" not in texts:
            raise Problem("no address")
        if _SUMMARY.fullmatch(texts["address"]):
            raise Problem("a total or an average, not a property")
        values: dict[str, Any] = {field: texts.get(field) for field in _TEXTS}
        values["address"] = self._address(subdivided)
        values["property_type"] = read_type(texts.get("property_type", ""))
        if "postcode" in texts:
            values["postcode"] = read_postcode(cells["postcode"]) or texts["postcode"]
        for field in filter(cells.__contains__, _NUMBERS):
            values[field] = _count(table, cells[field], whole=field == "bathrooms")
        for column in filter(cells.__contains__, _AREAS):
            values["land_area" if _AREAS[column] else column] = _area(table, cells[column], _AREAS[column])
        if "land_value" in cells:
            values["land_value"] = _yearly(table, cells["land_value"], "year")[0]
        for field in RECURRING.keys() - {"weekly_rent"}:
            values[field] = self._recurring(field, "year")[0]
        values |= self._offer()
        self._note_several_amounts()
        return values | self._rent(values) | {"cautions": self.cautions}

    def _note_several_amounts(self) -> None:
        for field, text in self.texts.items():
            recurs = field.split()[0] in RECURRING
            if (recurs or field in PRICES) and self.table.number(self.cells[field]) is None:
                amounts = [each for each in amounts_asked(text[:200]) if recurs or could_be_price(each)]
                if len({each.low for each in amounts}) > 1:
                    column = text_of(self.table.header[self.table.columns[field]])[:40]
                    self.cautions.append(f"{column} holds several amounts, and the first was used")

    def _address(self, subdivided: set[str]) -> str:
        texts = self.texts
        address, second = texts["address"], texts.get("second_line", "")
        if is_withheld(address):
            return address
        if re.match(rf"{_PART}\w+$", second, re.I):
            address = f"{second}, {address}"
        elif second[:1].isdigit() and not is_numbered(address):
            address = f"{address}, {second}"
        if "street_type" in texts and not address.lower().endswith(f" {texts['street_type'].lower()}"):
            address = f"{address} {texts['street_type']}"
        if "street_number" in texts and not is_numbered(address):
            address = f"{texts['street_number']} {address}"
        if re.match(rf"{_PART}[a-z]?\d|\w+ ?/", address, re.I):
            return address
        if unit := self._part("unit"):
            return f"{unit}/{address}" if address[0].isdigit() else f"Unit {unit}, {address}"
        if (not is_numbered(address) or texts["address"].lower() in subdivided) and (lot := self._part("lot")):
            return f"Lot {lot}, {address}" if address[0].isdigit() else f"Lot {lot} {address}"
        return address

    def _part(self, kind: str) -> str | None:
        text = self.texts.get(f"{kind}_number", "0")
        if not (found := _PART_NUMBER.fullmatch(re.sub(r"[.,]0+$", "", text))):
            self.cautions.append(f"{kind} number could not be read, and was left out")
        return found[1] if found and found[1] != "0" else None

    def _recurring(self, field: str, usual: Period) -> tuple[Decimal | str | None, bool]:
        """A year of it, and whether its column or its cell says how often it is paid."""
        for period in PER_YEAR:
            if (cell := self.cells.get(f"{field} {period}")) is not None:
                return _yearly(self.table, cell, period)[0], True
        return _yearly(self.table, self.cells[field], usual) if field in self.cells else (None, False)

    def _rent(self, values: dict[str, Any]) -> dict[str, Any]:
        yearly, stated = self._recurring("weekly_rent", "week")
        rent = values.get("weekly_rent") or (yearly / 52 if isinstance(yearly, Decimal) else yearly)
        if isinstance(rent, Decimal) and rent > 0 and (doubt := doubt_about(rent, values.get("price_low"), stated)):
            self.cautions.append(doubt)
            rent = None
        return {"weekly_rent": rent or None}

    def _offer(self) -> dict[str, Any]:
        table, status = self.table, self._status()
        column = "sold_price" if status == "sold" and "sold_price" in table.columns else "price"
        text = self.texts.get(column, "")[:200]
        values = _price(table, self.cells.get(column), text) if text else {}
        if column == "price" and isinstance(values.get("price_low"), Decimal):
            values |= self._top_of_range(values["price_low"])
        if PER_AREA.search(text) and not values.get("price_low"):
            self.cautions.append("the price is a rate for each square metre, and was left out")
        elif not values.get("price_low") and any(each.period for each in find_amounts(text)):
            values["weekly_rent"], status = read_rent(text), "leased" if status == "leased" else "for_rent"
        elif status in ("for_rent", "leased") and text and not isinstance(values.get("price_low"), Decimal):
            values = {"weekly_rent": read_rent(text)}
        # A row with no price and no status says nothing of whether the home is on the market.
        if status or text:
            under_offer = UNDER_OFFER.search(f"{self.texts.get('status')} {text}")
            values |= {
                "status": status or "for_sale",
                "under_offer": bool(under_offer),
            }
        if status in ("sold", "not_sold"):
            return values | self._day_of_result()
        return values | {"date": table.date(self.cells.get("date"))}

    def _top_of_range(self, low: Decimal) -> dict[str, Any]:
        top = self.cells.get("price_high")
        high = _price(self.table, top, text_of(top)[:200]).get("price_low") if top else None
        return {"price_high": max(high, low)} if isinstance(high, Decimal) else {}

    def _day_of_result(self) -> dict[str, Any]:
        if not (cell := self.cells.get("sold_on") or self.cells.get("date")):
            if "status" not in self.texts and {"sold_on", "date"} & set(self.table.columns):
                raise Problem("a past result needs a date that can be read")
            return {}
        day, month = self.table.date(cell), _first_of_month(text_of(cell))
        if not (day or month):
            raise Problem("a past result needs a date that can be read")
        if not day:
            self.cautions.append("only the month of the sale is given, so it is dated the 1st")
        return {"sold_on": day or month, "date": day or month, "month_only": not day}

    def _status(self) -> StatusName | None:
        table, texts = self.table, self.texts
        status, method = (read_status(texts.get(column, "")) for column in ("status", "method"))
        price = texts.get("price", "")
        outcome = read_status(price) if _OUTCOME.match(price) else None
        if sure := next((each for each in (status, method, outcome) if each not in (None, "for_sale")), status):
            return sure
        dated_sale = "date" in texts and price and heading(table.header[table.columns["price"]]) == "saleprice"
        sold = "status" not in texts and ("sold_price" in texts or "sold_on" in texts or dated_sale)
        if unknown := texts.get("status") or (None if method or sold else texts.get("method")):
            counted = "is not counted" if texts.get("status") else "counts"
            self.cautions.append(
                f'the status "{unknown[:40]}" is not one that Propure knows, so a new listing {counted} as for sale'
            )
        return "sold" if sold else "unknown" if texts.get("status") else None


def _first_of_month(text: str) -> date | None:
    if not (found := _MONTH.fullmatch(text)):
        return None
    return read_date(f"1 {found[1] or found[3] or found[6]} {found[2] or found[4] or found[5]}")


def _count(table: Table, cell: Cell, whole: bool) -> Decimal | str:
    text = text_of(cell).lower()
    if (number := table.number(cell)) is None:
        worded = re.fullmatch(r"(\d\d?) ?(?:(?:bed|br|bd|bath|car)\w*|\+ ?(?:\d|study)?)", text)
        return Decimal(0) if text == "studio" else worded[1] if worded else text
    return Decimal(int(number)) if whole else number  # two and a half bathrooms are two


def _area(table: Table, cell: Cell, unit: str) -> float | str | None:
    found = re.fullmatch(r"(.{1,20}?) ?(m2|m²|sq ?m|ha|hectares?|ac|acres?)?", text_of(cell), re.I)
    if not found or (size := table.number(found[1] if found[2] else cell)) is None:
        return text_of(cell)
    return square_metres(size, found[2] or unit) or None


def _yearly(table: Table, cell: Cell, period: Period) -> tuple[Decimal | str, bool]:
    """A year of it, and whether the cell names its own period."""
    text = text_of(cell)[:200]
    if not text.endswith("%") and (number := table.number(cell)) is not None:
        return number * PER_YEAR[period], False
    if PER_AREA.search(text) or not (amounts := amounts_asked(text)):
        return "unclear", False
    return amounts[0].low * PER_YEAR[amounts[0].period or period], bool(amounts[0].period)


def _price(table: Table, cell: Cell, text: str) -> dict[str, Any]:
    number = table.number(cell)
    if text.startswith("#"):  # a spreadsheet's error, such as #REF!
        return {"price_low": "unclear"}
    if number is None or (isinstance(cell, str) and re.match(r"0\d|\+|1[38]00 ", text)):  # not a telephone number
        quoted = read_price(text)
        quoted = None if quoted and PER_AREA.match(text, quoted.end) else quoted
        return {"price_text": text, "price_low": quoted and quoted.low, "price_high": quoted and quoted.high}
    if number and (number < SMALLEST_PRICE or not read_price(f"{number:f}")):
        return {"price_low": "unclear"}  # such as 650, which may be thousands or a rent
    return {"price_text": "", "price_low": number or None, "price_high": number or None}
