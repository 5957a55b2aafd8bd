"""The column names that people ordinarily use for listings, and those that show a table to be something else."""

import re
from dataclasses import replace

from properties.formats import listed
from properties.lib.errors import Problem
from properties.lib.files.cells import Cell, heading, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table, find_tables
from properties.numbers.amounts import SMALLEST_PRICE

# Each field's spellings, best first. Case, spaces and punctuation do not matter.
_SPELLINGS = {
    "address": "address, street address, property address, full address, address line 1, address 1, addr, "
    "display address, address line, street, street name, property",
    "street_number": "street number, street no, house number, house no, st no, street num",
    "street_type": "street type, street suffix",
    "second_line": "address line 2, address 2",
    "unit_number": "unit number, unit no, unit, apartment number, apartment no, apartment, apt no, apt, flat number, "
    "flat no, flat, unit/apt, apt/unit, unit/apartment, unit num, villa, townhouse no, residence, suite, shop",
    "lot_number": "lot number, lot no, lot, lot num",
    "suburb": "suburb, suburb name, property suburb, locality, suburb/locality, locality/suburb, suburb/town, "
    "town/suburb, city/suburb, suburb/city, town, city",
    "state": "state, state/territory, state code",
    "postcode": "postcode, postal code, pcode, zip, zip code, pc",
    "price": "price, asking price, price guide, list price, listing price, listed price, advertised price, "
    "display price, asking, guide, price range, price aud, purchase price, sale price, price from, "
    "price low, min price, guide price, asking price aud, price guide aud, listing price aud, price text, price min",
    "price_high": "price to, price high, max price, price max",
    "sold_price": "sold price, sold for, price sold",
    "sold_on": "sold date, date sold, sale date, date of sale, sold on, contract date, purchase date, date purchased",
    "date": "date, as of, as at, updated, last updated",
    "method": "method, result, auction result",
    "status": "status, listing status, listing type, sale status, property status, availability",
    "property_type": "property type, type, dwelling type, category, dwelling",
    "bedrooms": "bedrooms, bedroom2, beds, bedroom, bed, br, bdrms, bed count, no of bedrooms, number of bedrooms, "
    "no of beds, num bedrooms, no bedrooms, no beds, num beds, number of beds, bedroom count, bdrm, bedrms, bds",
    "bathrooms": "bathrooms, baths, bathroom, bath, ba, no of bathrooms, number of bathrooms, "
    "no bathrooms, num bathrooms, bathroom count",
    "car_spaces": "car spaces, car space, cars, car, parking, car parks, parking spaces, garages, garage",
    "land_area": "land size, land area, land size m2, land size m², land size sqm, land area m2, land area m², "
    "land area sqm, land m2, land m², land sqm, lot size, block size, land",
    "land_hectares": "land ha, land size ha, land area ha, hectares, area ha",
    "land_acres": "land acres, land size acres, land area acres, acres, area acres",
    "building_area": "building area, floor area, building size, internal area, floor size, floor area m2",
    "year_built": "year built, built, build year",
    "land_value": "land value, site value, unimproved value",
    "latitude": "latitude, lattitude, lat",
    "longitude": "longitude, longtitude, lng, lon, long",
    "headline": "headline, title",
    "description": "description",
    "notes": "notes, note, comments",
    "url": "url, link, listing url, listing link",
}
_PERIODS = {
    "week": "weekly, pw, per week, week, wk, per wk",
    "fortnight": "fortnightly, pf, per fortnight",
    "month": "monthly, pcm, pm, per month, month",
    "quarter": "quarterly, pq, per quarter, quarter, qtr, per qtr",
    "year": "annual, yearly, pa, per year, per annum, year, yr, annually",
}
# Amounts that recur. Each has a column for every period, such as "annual_strata quarter", and one that names none.
RECURRING = {
    "weekly_rent": "rent, rental appraisal, rent appraisal, rental estimate, rent estimate, estimated rent, est rent, "
    "expected rent, current rent, rental, rental income",
    "annual_strata": "strata, strata fees, strata levies, strata levy, body corporate, body corp, body corporate fees, "
    "body corp fees, owners corporation, levies",
    "annual_council_rates": "council rates, rates, council",
    "annual_water": "water rates, water, water charges",
}
COLUMNS = {field: spellings.split(", ") for field, spellings in (_SPELLINGS | RECURRING).items()} | {
    f"{field} {period}": [
        spelling
        for name in names.split(", ")
        for word in words.split(", ")
        for spelling in (f"{word} {name}", f"{name} {word}", f"{word} {name} aud")
    ]
    for field, names in RECURRING.items()
    for period, words in _PERIODS.items()
}
PRICES = ("price", "price_high", "sold_price")
_SCALES = {"000": 1000, "000s": 1000, "k": 1000, "m": 1_000_000}  # as in "Price ($'000)"
COLUMNS |= {
    field: COLUMNS[field] + [f"{name} {scale}" for name in COLUMNS[field] for scale in _SCALES] for field in PRICES
}
_GROUPS = ("suburb", "state", "postcode", "property_type", "status")

_OF_A_LISTING = {"price", "sold_price", "bedrooms", "land_area", "land_hectares", "land_acres", "url"}
_OTHER_TABLES = {
    "a statement of rent and payments": re.compile(
        r"debits?|credits?|money(in|out)|balance|amount|paid(to|from|in|out)?|datepaid|arrears|invoice.*|receipts?.*|payee"
        r"|(management|mgmt|mgt|letting|admin)fees?|rent(received|paid|collected)|net(paid|toowner|amount|payment)?"
        r"|disburse.*|expenses?|income|gst|transaction.*|tenant(name)?"
    ),
    "a list of people": re.compile(r"(first|last|given|family|full|client|sur)name|e?mail(address)?|mobile|phone.*"),
}


class NotListings(Problem):
    """A table of addresses that is about something else."""


def tables_in(document: Document) -> list[Table]:
    """Those with an address and at least one other column that we know."""
    tables = find_tables(document, COLUMNS, ["address"])
    return [replace(table, groups=_GROUPS) for table in tables if len(table.columns) > 1 or _other(table)]


def in_dollars(table: Table, field: str, cell: Cell) -> Cell:
    """A price under a heading that says it is in thousands or millions."""
    if field in PRICES and (found := re.search(r"(000s?|(?<!fro)m|k)$", heading(table.header[table.columns[field]]))):
        number = table.number(cell)
        if number is not None and number < SMALLEST_PRICE:
            return int(number * _SCALES[found[1]])
    return cell


def _other(table: Table) -> str | None:
    """What the table seems to be, if it is not listings."""
    if not _OF_A_LISTING & table.columns.keys():
        for what, pattern in _OTHER_TABLES.items():
            if telling := [text_of(cell)[:40] for cell in table.header if pattern.fullmatch(heading(cell))]:
                return f"{what}: it has {listed(telling[:3])}, and no price, bedrooms or land size"
    return None


def listing_tables(document: Document) -> list[Table]:
    tables = tables_in(document)
    if wanted := [table for table in tables if not _other(table)]:
        return wanted
    if tables:
        raise NotListings(f"{document.name} is not recognised as listings. It looks like {_other(tables[0])}.")
    raise Problem(
        f"{document.name} is not a listings file. It needs a header row with Address, and columns such as "
        "Suburb, State, Postcode, Price and Bedrooms; or it can be REAXML."
    )


def unread_columns(document: Document) -> list[str]:
    """Named in the report, so that a price under an unusual heading is not lost without a word."""
    names = (
        text_of(cell)[:40]
        for table in listing_tables(document)
        for at, cell in enumerate(table.header)
        if at not in table.columns.values()
    )
    return list(dict.fromkeys(filter(None, names)))
