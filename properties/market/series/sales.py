"""Which published sales are market sales of one home."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import CharField, IntegerField, QuerySet
from django.db.models.functions import Cast

from properties.market.bulk import stream
from properties.market.licences import NSW_SALES
from properties.market.models import Place, Sale
from properties.market.series.readings import published, twins_of

# Below this, a transfer is a gift or a formality.
LOWEST_PRICE = 10_000


def sales_in(place: Place) -> QuerySet[Sale]:
    """The Valuer General's, less those of a namesake in another postcode."""
    origins = list(published().filter(source=NSW_SALES).values_list("id", flat=True))
    elsewhere = {twin.postcode for twin in twins_of(place)} - {place.postcode, ""}
    return Sale.objects.filter(key=place.key, origin__in=origins).exclude(postcode__in=elsewhere)


def market_sales(sales: QuerySet[Sale], *fields: str) -> Iterator[tuple[Any, ...]]:
    """Each sale once, as its price, its contract date in text, and then `fields`."""
    rows = sales.order_by("dealing", "published", "id").values_list(
        "dealing", "parcel", Cast("whole", IntegerField()), "price", Cast("contract_date", CharField()), *fields
    )
    for _, dealing in groupby(stream(rows), itemgetter(0)):
        parcels = list(dealing)
        for row in parcels if len(parcels) == 1 else _priced_apart(parcels):
            if row[2] and row[3] >= LOWEST_PRICE:
                yield row[3:]


def _priced_apart(rows: Iterable[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """The latest publication of each parcel, without those that repeat one price for the whole deal."""
    latest = {row[1]: row for row in rows}.values()
    prices = Counter(row[3] for row in latest)
    return [row for row in latest if prices[row[3]] == 1]
