"""Where each fact of a listing came from, and which are the user's own."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from properties.formats import money
from properties.listings.models import Listing
from properties.listings.records import WORDS

BY_HAND, PASTED = "Entered by you", "Pasted text"
FACT_NAMES = {
    "address": "Address",
    "status": "Status",
    "price": "Price",
    "weekly_rent": "Weekly rent",
    "property_type": "Type",
    "bedrooms": "Bedrooms",
    "bathrooms": "Bathrooms",
    "car_spaces": "Car spaces",
    "land_area": "Land",
    "building_area": "Floor area",
    "year_built": "Year built",
    "new_dwelling": "New dwelling",
    "land_value": "Land value",
    "annual_strata": "Strata, a year",
    "annual_council_rates": "Council rates, a year",
    "annual_water": "Water, a year",
    "position": "Position",
    "headline": "Headline",
    "description": "Description",
    "url": "Link",
    "notes": "Notes",
}


@dataclass
class Fact:
    name: str
    label: str
    shown: str
    source: str
    date: date
    own: bool  # imports leave it alone


def shown(listing: Listing, fact: str) -> str:
    """Empty where the fact is unknown."""
    match fact:
        case "address":
            return ", ".join(filter(None, [listing.address, listing.suburb]))
        case "status":
            return listing.get_status_display()
        case "price":
            return listing.price_label if listing.price_low else listing.price_text
        case "position":
            return "" if listing.approximate else f"{listing.latitude:.4f}, {listing.longitude:.4f}"
    value = getattr(listing, fact)
    if value in (None, "") or fact in WORDS:
        return value or ""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, Decimal):
        return money(value)
    return f"{value:,.0f} m²" if isinstance(value, float) else str(value).capitalize()


def facts_of(listing: Listing) -> list[Fact]:
    """Those that are known, and those that the user emptied."""
    said = dict.fromkeys(["status", "price"], (listing.source, listing.as_of))
    for rent in (each for each in listing.prices.all() if each.kind == "rent"):
        said["weekly_rent"] = (rent.source, rent.date)
    for entry in sorted(listing.facts.all(), key=lambda entry: entry.pk):
        said |= dict.fromkeys(entry.values, (entry.source, entry.date))
    said |= {name: (BY_HAND, said[name][1]) for name in listing.edited if name in said}
    return [
        Fact(
            name, label, shown(listing, name), *said.get(name, ("Not recorded", listing.as_of)), name in listing.edited
        )
        for name, label in FACT_NAMES.items()
        if shown(listing, name) or name in listing.edited
    ]
