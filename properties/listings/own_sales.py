"""A user's own sales: the past results that they imported, and their comparable sales."""

import datetime
from dataclasses import dataclass
from decimal import Decimal

from django.contrib.auth.models import User
from django.utils import timezone

from properties.listings.models import ComparableSale, ListingPrice

COMPARABLE = "Your comparable sale"
MOST_SALES = 5000


@dataclass(frozen=True)
class OwnSale:
    address: str
    price: Decimal
    date: datetime.date
    property_type: str  # "" where it is unknown
    bedrooms: int | None
    land_area: float | None
    source: str


def own_sales(user: User, suburb: str, state: str) -> list[OwnSale]:
    """Newest first. Bids that did not buy, hidden prices and made-up examples are not sales."""
    here: dict[str, object] = {
        "listing__user": user,
        "listing__suburb": suburb,
        "listing__state": state,
        "listing__example": False,
    }
    here["date__lte"] = timezone.localdate()
    results = ListingPrice.objects.filter(kind=ListingPrice.Kind.SOLD, **here).select_related("listing")
    sales = {}
    for each in ComparableSale.objects.filter(**here).select_related("listing")[:MOST_SALES]:
        facts = (each.listing.property_type, each.bedrooms, each.land_area, COMPARABLE)
        sales[each.address.lower(), each.date] = OwnSale(each.address, each.price, each.date, *facts)
    for result in results.order_by("-date", "id")[:MOST_SALES]:
        if result.low:
            home = result.listing
            facts = (home.property_type, home.bedrooms, home.land_area, result.source)
            sale = OwnSale(home.address or "Address withheld", result.low, result.date, *facts)
            sales[home.address.lower() or home.key, result.date] = sale
    return sorted(sales.values(), key=lambda sale: sale.date, reverse=True)[:MOST_SALES]
