"""The sales that bear on one home: the NSW Valuer General's, and the user's own anywhere."""

import datetime
from collections import defaultdict
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q

from properties.appraisal.street_address import StreetAddress, read_address
from properties.listings.own_sales import own_sales
from properties.market.models import Place
from properties.market.series.sales import LOWEST_PRICE, market_sales, sales_in
from properties.market.sources import SOURCES

NSW_SALES = SOURCES["nsw-sales"]
MOST_READ = 1500  # of a suburb's latest records. Its older ones are read only for the home's street.
MOST_WEIGHED = 240
DWELLING_OF = {"house": "house", "unit": "unit", "townhouse": "unit", "": ""}
# A unit's recorded area is its strata lot's, or else its whole block's. Outside these it is the block's, or an error.
_AREAS = {"house": (40, 1e8), "unit": (20, 400)}
# An agent and the Valuer General can date one sale weeks apart.
_ONE_SALE = datetime.timedelta(days=120)


class Subject(NamedTuple):
    where: StreetAddress
    dwelling: str  # house, unit, land or other; "" where it is unknown
    area: float | None = None
    bedrooms: int | None = None

    @property
    def is_one_home(self) -> bool:
        return self.where.number is not None and bool(self.where.unit or self.dwelling != "unit")


class PastSale(NamedTuple):
    address: str
    home: Subject
    price: float
    date: datetime.date
    source: str
    own: bool = False


def usable_area(area: float | None, dwelling: str) -> float | None:
    least, most = _AREAS.get(dwelling, _AREAS["house"])
    return area if area and least <= area <= most else None


def official_sales(place: Place, street: str, before: datetime.date) -> list[PastSale]:
    if place.state != "NSW":
        return []
    sales = sales_in(place).filter(contract_date__lt=before)
    for since in sales.order_by("-contract_date").values_list("contract_date", flat=True)[MOST_READ : MOST_READ + 1]:
        # The ending of its longest word, since the records may write O'Brien for Obrien.
        word = max(street.split()[:-1] or [street], key=len)
        sales = sales.filter(Q(contract_date__gte=since) | Q(address__icontains=word[1:] or word or "?"))
    return [
        PastSale(
            address,
            Subject(read_address(address), dwelling, usable_area(area, dwelling)),
            price,
            datetime.date.fromisoformat(day),
            NSW_SALES.credit,
        )
        for price, day, address, dwelling, area in market_sales(sales, "address", "dwelling", "land_area")
    ]


def users_sales(user: User, place: Place, before: datetime.date) -> list[PastSale]:
    found = []
    for sale in own_sales(user, place.name, place.state):
        if sale.date < before and sale.price >= LOWEST_PRICE:
            dwelling = DWELLING_OF.get(sale.property_type, "other")
            where = read_address(sale.address.partition(f", {place.name}")[0])
            home = Subject(where, dwelling, usable_area(sale.land_area, dwelling), sale.bedrooms)
            found.append(PastSale(sale.address, home, float(sale.price), sale.date, sale.source, own=True))
    return found


def each_once(own: list[PastSale], official: list[PastSale]) -> list[PastSale]:
    """Where both hold a sale, the user's record stands, as it may have the bedrooms. The other fills its gaps."""
    at_address = defaultdict[StreetAddress, list[int]](list)
    for at, sale in enumerate(own):
        at_address[sale.home.where].append(at)
    merged = list(own)
    for sale in official:
        for at in at_address.get(sale.home.where, ()):
            mine = merged[at]
            if abs(mine.date - sale.date) < _ONE_SALE and (sale.home.is_one_home or mine.price == sale.price):
                area, dwelling = mine.home.area or sale.home.area, mine.home.dwelling or sale.home.dwelling
                merged[at] = mine._replace(home=mine.home._replace(area=area, dwelling=dwelling))
                break
        else:
            merged.append(sale)
    return merged


def nearest(sales: list[PastSale], home: Subject) -> list[PastSale]:
    """As many as can be weighed quickly: the latest, the home's neighbours, and others of its neighbours' years."""
    latest = sorted(sales, key=lambda sale: sale.date, reverse=True)
    if len(latest) <= MOST_WEIGHED:
        return latest
    where = home.where

    def distance(sale: PastSale) -> tuple[bool, bool, float]:
        other, years = sale.home.where, (latest[0].date - sale.date).days / 365
        return (
            other != where,
            other.building != where.building,
            abs((other.number or 0) - (where.number or 0)) / 20 + years,
        )

    street = sorted((sale for sale in latest if where.street and sale.home.where.street == where.street), key=distance)
    chosen = dict.fromkeys(street[: MOST_WEIGHED // 2])
    # An old sale next door says nothing unless it is known what the rest of the suburb fetched then.
    years = {sale.date.year for sale in chosen} - {latest[MOST_WEIGHED // 4].date.year, latest[0].date.year}
    then = [sale for sale in latest if sale.date.year in years and sale not in chosen]
    chosen |= dict.fromkeys(then[:: len(then) // (MOST_WEIGHED // 8) + 1])
    return list(chosen | dict.fromkeys(latest))[:MOST_WEIGHED]
