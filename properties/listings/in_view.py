"""The listings inside a box on the map, found cell by cell, so the work follows the view and not the table's size.

The SQL is written out because each planner must be held to one index seek for each cell, which the ORM cannot say.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Q

from properties.listings.grid import Bounds, cover
from properties.listings.models import Listing

MOST_COUNTED = 1000
MOST_IN_A_CELL = 100


class Spot(NamedTuple):
    id: int
    price: Any
    latitude: float
    longitude: float


class CellCount(NamedTuple):
    listings: int  # stops at MOST_IN_A_CELL
    latitude: float
    longitude: float


@dataclass
class InView:
    wanted: Q  # names the user and the status, with which every index begins
    bounds: Bounds

    def __post_init__(self) -> None:
        self.column, self.cells = cover(self.bounds)
        self.wanted &= Q(
            latitude__range=(self.bounds.south, self.bounds.north),
            longitude__range=(self.bounds.west, self.bounds.east),
        )
        self.sample = self._spots(Q(), MOST_COUNTED + 1)
        self.capped = len(self.sample) > MOST_COUNTED

    def cheapest(self, limit: int) -> list[int]:
        """Ids in order of price, those with no price last."""
        spots = self.sample
        if self.capped:
            # No cell holds `limit` listings under this price, and one holds that many at or under it.
            offset = f"ORDER BY price_low LIMIT 1 OFFSET {limit - 1:d}"
            prices = self._for_each_cell(f"SELECT price_low {{}} {offset}", Q(price_low__isnull=False))
            price = min(filter(None, prices), default=None)
            under, at = (
                (Q(price_low__lt=price), Q(price_low=price)) if price else (~Q(price_low=None), Q(price_low=None))
            )
            spots = self._spots(under, limit * len(self.cells)) + self._spots(at, limit)
        return [spot.id for spot in sorted(spots, key=lambda spot: (spot.price is None, spot.price, spot.id))[:limit]]

    def cell_counts(self) -> list[CellCount]:
        """How many each cell holds, and about where. A subquery gives one value, so the three come as one text."""
        some = f"SELECT latitude, longitude {{}} ORDER BY price_low LIMIT {MOST_IN_A_CELL}"
        texts = self._for_each_cell(
            f"SELECT count(*) || ' ' || avg(latitude) || ' ' || avg(longitude) FROM ({some}) few"
        )
        return [
            CellCount(int(count), float(north), float(east))
            for count, north, east in map(str.split, filter(None, texts))
        ]

    def _for_each_cell(self, select: str, also: Q | None = None) -> list[Any]:
        rows, values = self._rows_of_a_cell(also or Q())
        return [value for (value,) in self._run(f"SELECT ({select.format(f'FROM {rows}')}) FROM cells", values)]

    def _spots(self, also: Q, limit: int) -> list[Spot]:
        rows, values = self._rows_of_a_cell(also)
        select = "SELECT id, price_low, latitude, longitude FROM"
        if connection.vendor == "postgresql":
            rows = f"LATERAL ({select} {rows} ORDER BY price_low LIMIT {limit:d}) found"
        return list(map(Spot._make, self._run(f"{select} cells CROSS JOIN {rows} LIMIT {limit:d}", values)))

    def _rows_of_a_cell(self, also: Q) -> tuple[str, Any]:
        query = Listing.objects.filter(self.wanted, also).query
        where, values = query.get_compiler(connection=connection).compile(query.where)
        return f"{Listing._meta.db_table} WHERE {self.column} = cells.cell AND {where}", values

    def _run(self, sql: str, values: Any) -> list[Any]:
        if not self.cells:
            return []
        with connection.cursor() as cursor:
            cursor.execute(f"WITH cells(cell) AS (VALUES {','.join(f'({cell})' for cell in self.cells)}) {sql}", values)
            return list(cursor.fetchall())
