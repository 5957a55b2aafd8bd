"""Recent single sales in a suburb: the NSW Valuer General's, and the user's own."""

import datetime
import re
from collections import Counter
from decimal import Decimal
from statistics import median
from typing import Any

from django.contrib.auth.models import User
from pydantic import Field

from properties.formats import money, rounded
from properties.listings.own_sales import COMPARABLE, own_sales
from properties.listings.provenance import BY_HAND
from properties.market.importers.intake import THIN
from properties.market.models import Place
from properties.market.periods import in_words
from properties.market.places.names import proper_name
from properties.market.series.sales import market_sales, sales_in
from properties.market.sources import SOURCES
from properties.market.suburbs.which_suburb import AboutSuburb, Dwelling, SuburbInput, identity, question
from properties.shapes import Money, Part, Price

WINDOW = datetime.timedelta(days=365)
_UNITS = {"unit", "townhouse"}


class ComparablesInput(SuburbInput):
    dwelling: Dwelling = "house"
    street: str | None = Field(None, max_length=80, description="Sales in this street come first.")
    land_area: float | None = Field(None, gt=0, le=1e9, title="Land area (m²)")
    bedrooms: int | None = Field(None, ge=0, le=20)
    price: Price | None = Field(None, description="An asking price, to set against the sales.")
    limit: int = Field(10, ge=1, le=50)


class Comparable(Part):
    address: str
    price: Money
    date: datetime.date
    bedrooms: int | None = None
    land_area: float | None
    source: str
    own: bool = Field(default=False, description="From the user's own records.")


class Comparables(AboutSuburb):
    count: int = Field(0, description="Sales in the latest year held, and your own since, before `limit`.")
    median_price: Money | None = None
    thin: bool = False
    results: list[Comparable] = Field(default_factory=list)
    # For a report, which asks for nothing and links nowhere.
    findings: str = Field("", exclude=True)
    sources: list[str] = Field(default_factory=list, exclude=True)


def find_comparables(given: ComparablesInput, user: User) -> Comparables:
    match = given.match()
    return comparables(match.place, given, user) if match.place else Comparables(**question(match))


def _official(place: Place, dwelling: str) -> list[Comparable]:
    if place.state != "NSW":
        return []
    rows = [row for row in market_sales(sales_in(place), "dwelling", "address", "land_area") if row[2] == dwelling]
    since = str(datetime.date.fromisoformat(max(row[1] for row in rows)) - WINDOW) if rows else ""
    credit = SOURCES["nsw-sales"].credit
    return [
        # A unit's area is its floor's, or its whole block's.
        Comparable(
            address=proper_name(address),
            price=price,
            date=day,
            land_area=area if kind == "house" else None,
            source=credit,
        )
        for price, day, kind, address, area in rows
        if day > since
    ]


def _own(place: Place, given: ComparablesInput, user: User) -> list[Comparable]:
    kinds = {"", *(_UNITS if given.dwelling == "unit" else ["house"])}
    fields = ("address", "price", "date", "bedrooms", "land_area", "source")
    return [
        Comparable(own=True, **{name: getattr(sale, name) for name in fields})
        for sale in own_sales(user, place.name, place.state)
        if sale.property_type in kinds and (given.bedrooms is None or sale.bedrooms in (None, given.bedrooms))
    ]


def _end_of_the_year(official: list[Comparable], own: list[Comparable]) -> datetime.date:
    """The year is that of the main body of sales. A few later ones count beside it, and never push it out."""
    sizes = Counter(sale.source for sale in own if sale.source not in (COMPARABLE, BY_HAND))
    return max(sale.date for sale in official or [sale for sale in own if sizes[sale.source] >= THIN] or own)


def comparables(place: Place, given: ComparablesInput, user: User, *, own_only: bool = False) -> Comparables:
    official, own = [] if own_only else _official(place, given.dwelling), _own(place, given, user)
    noted = {(*sale.address.lower().split()[:2], sale.price) for sale in own}
    sales = own + [sale for sale in official if (*sale.address.lower().split()[:2], sale.price) not in noted]
    if not sales:
        where = "Import the Valuer General's files on the [Market data page](/data)"
        if place.state != "NSW":
            where = (
                "Only NSW publishes them free. Import past results, or add sales to one of your [listings](/listings)"
            )
        return Comparables(
            summary=f"I hold no single sales of {given.dwelling}s in {place}. {where}.",
            findings=f"There are no single sales of {given.dwelling}s in {place} to show.",
            **identity(place),
        )

    # Likeness is never judged by price: that would only confirm the asking price.
    street = re.sub(r"^[\d/\s-]*(\d\w)?\s", "", f" {given.street or ''}".lower()).split()[:1]

    def unlikeness(sale: Comparable) -> tuple[Any, ...]:
        gap = abs(sale.land_area / given.land_area - 1) if sale.land_area and given.land_area else 9
        return not set(street) & set(sale.address.lower().split()), round(gap, 1), not sale.own, -sale.date.toordinal()

    latest = _end_of_the_year(official, own)
    recent = [sale for sale in sales if (latest - sale.date) < WINDOW]
    later = sum(sale.date > latest for sale in recent)
    middle, thin = rounded(median(Decimal(sale.price) for sale in recent)), len(recent) < THIN
    held = (
        f"{len(recent) - later:,} sale{'s' * (len(recent) - later > 1)} of {given.dwelling}s in {place} for the "
        f"year to {in_words(str(latest))}{f' and {later:,} of your own since' * bool(later)}, "
        f"with a median of **{money(middle)}**{', which is a thin sample' * thin}."
    )
    if given.price:
        held += f" {sum(sale.price < given.price for sale in recent):,} sold for less than {money(given.price)}."
    sources = [SOURCES["nsw-sales"].credit + " (it gives no bedrooms or condition)"] * bool(official)
    origin = f"From {' and '.join(sources + ['your own records'] * bool(own))}."
    results = sorted(sales, key=unlikeness)[: given.limit]
    return Comparables(
        summary=f"I hold {held} {origin} This is not a valuation.",
        findings=f"The records show {held.replace('of your own', 'more')} This is not a valuation.",
        sources=list(dict.fromkeys(sale.source for sale in [*official, *own]))[:6],
        count=len(recent),
        median_price=middle,
        thin=thin,
        results=results,
        **identity(place),
    )
