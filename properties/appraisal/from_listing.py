"""What the user's own listing at an address adds to its appraisal."""

from typing import Any

from django.contrib.auth.models import User

from properties.appraisal.evidence import DWELLING_OF
from properties.listings.addresses import address_key, is_numbered
from properties.listings.models import Listing, Status, plain
from properties.market.models import Place
from properties.market.places.lookup import find_place


def listing_at(user: User, address: str, place: Place) -> Listing | None:
    key = address_key(address, place.name, place.state)
    return user.listings.filter(key=key).first() if is_numbered(address) else None


def place_of(listing: Listing) -> Place | None:
    return find_place(listing.suburb, listing.state, listing.postcode or None).place


def address_of(listing: Listing, street: bool = True) -> dict[str, Any]:
    """As the tools take it."""
    names = ("address", "suburb", "state", "postcode")
    return {name: getattr(listing, name) for name in names[not street :] if getattr(listing, name)}


def why_not_appraised(listing: Listing, place: Place | None) -> str:
    if listing.example:
        return "A made-up example is not appraised."
    if listing.property_type not in DWELLING_OF:
        return f"Only houses, townhouses and units are appraised, and this is listed as {listing.property_type}."
    if not place:
        return "It cannot be appraised, as its suburb is not one that Propure knows."
    return "" if listing.address else "It cannot be appraised without its street address."


def appraisal_inputs(listing: Listing) -> dict[str, Any]:
    dwelling = DWELLING_OF.get(listing.property_type) or None
    inputs = address_of(listing) | {
        "dwelling": dwelling,
        "land_area": (listing.building_area if dwelling == "unit" else None) or listing.land_area or None,
        "bedrooms": listing.bedrooms if (listing.bedrooms or 0) <= 20 else None,
        "asking_price": listing.price_low or None if listing.status == Status.FOR_SALE else None,
    }
    return {name: plain(value) for name, value in inputs.items() if value is not None}
