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


class Pin(NamedTuple):
    id: int
    price: Any
    latitude: float
    longitude: float


class _Test(NamedTuple):
    sql: str
    values: tuple[Any, ...] = ()

    def also(self, sql: str, *values: Any) -> "_Test":
        return _Test(f"{self.sql} AND {sql}", (*self.values, *values))

    def within(self, sql: str, *values: Any) -> "_Test":
        """For a narrower limit on price: of two limits on one side, SQLite seeks by the first."""
        return _Test(f"{sql} AND {self.sql}", (*values, *self.values))


class CellCount(NamedTuple):
    listings: int  # stops at MOST_IN_A_CELL
    latitude: float
    longitude: float


@dataclass
class InView:
    wanted: Q  # names the user and the status, with which every index begins
    bounds: Bounds

    def __post_init__(self) -> None:
        box = self.bounds
        self.column, self.inner, self.edge = cover(box)
        # The ORM takes longer to write a test than the database takes to run it, so it writes only this one.
        query = Listing.objects.filter(self.wanted).query
        where, values = query.get_compiler(connection=connection).compile(query.where)
        self.anywhere = _Test(where, tuple(values))
        in_box = "latitude BETWEEN %s AND %s AND longitude BETWEEN %s AND %s"
        self.inside = self.anywhere.also(in_box, box.south, box.north, box.west, box.east)
        # An edge cell may hold a whole city that is just out of view, so each step reads those as little as it can.
        self.count = self._count(self.inner, MOST_COUNTED + 1)  # stops one past the cap
        on_edge = self._spots(self.edge, self.inside, room) if (room := MOST_COUNTED + 1 - self.count) else []
        self.capped = self.count + len(on_edge) > MOST_COUNTED
        # Every listing in view, unless there are too many.
        self.sample = [] if self.capped else self._spots(self.inner, self.anywhere, self.count) + on_edge
        self.count += len(on_edge)

    def cheapest(self, limit: int) -> list[int]:
        """Ids in order of price, those with no price last."""
        spots, cells = self.sample, self.inner + self.edge
        if self.capped:
            price = self._lowest_nth_price(self.inner, limit) or self._lowest_nth_price(self.edge, limit)
            if price:
                under, level = self.inside.within("price_low < %s", price), self.inside.also("price_low = %s", price)
            else:
                under, level = self.inside.also("price_low > 0"), self.inside.also("price_low IS NULL")
            spots = self._spots(cells, under)
            if len(spots) < limit:
                spots += self._spots(cells, level, limit)
        return [spot.id for spot in sorted(spots, key=lambda spot: (spot.price is None, spot.price, spot.id))[:limit]]

    def _lowest_nth_price(self, cells: list[int], n: int) -> Any:
        """A price that the view's `n` cheapest cannot be above, and that few listings are under."""
        select = f"SELECT price_low {{}} ORDER BY price_low LIMIT 1 OFFSET {n - 1:d}"
        return min(filter(None, self._for_each(cells, select, self.inside.also("price_low > 0"))), default=None)

    def cell_counts(self) -> list[CellCount]:
        """How many each whole cell holds, and about where. A subquery gives one value, so they come as one text."""
        some = f"SELECT latitude, longitude {{}} ORDER BY price_low LIMIT {MOST_IN_A_CELL}"
        select = f"SELECT count(*) || ' ' || avg(latitude) || ' ' || avg(longitude) FROM ({some}) few"
        counts = map(str.split, filter(None, self._for_each(self.inner + self.edge, select, self.anywhere)))
        return [CellCount(int(count), float(north), float(east)) for count, north, east in counts]

    def _for_each(self, cells: list[int], select: str, test: _Test) -> list[Any]:
        each = select.format(f"FROM {self._rows_of_a_cell(test)}")
        return [value for (value,) in _run(cells, f"SELECT ({each}) FROM cells", test.values)]

    def _spots(self, cells: list[int], test: _Test, limit: int = 2**31) -> list[Pin]:
        select = self._select("id, price_low, latitude, longitude", test, limit)
        return list(map(Pin._make, _run(cells, select, test.values))) if limit else []

    def _count(self, cells: list[int], limit: int) -> int:
        select = f"SELECT count(*) FROM ({self._select('price_low', self.anywhere, limit)}) few"
        return sum(count for (count,) in _run(cells, select, self.anywhere.values))

    def _select(self, columns: str, test: _Test, limit: int) -> str:
        rows = self._rows_of_a_cell(test)
        if connection.vendor == "postgresql":
            rows = f"LATERAL (SELECT {columns} FROM {rows} ORDER BY price_low LIMIT {limit:d}) found"
        return f"SELECT {columns} FROM cells CROSS JOIN {rows} LIMIT {limit:d}"

    def _rows_of_a_cell(self, test: _Test) -> str:
        index = f"INDEXED BY listing_by_{self.column}" if connection.vendor == "sqlite" else ""
        return f"{Listing._meta.db_table} {index} WHERE {self.column} = cells.cell AND {test.sql}"


def _run(cells: list[int], sql: str, values: Any) -> list[Any]:
    if not cells:
        return []
    with connection.cursor() as cursor:
        cursor.execute(f"WITH cells(cell) AS (VALUES {','.join(f'({cell})' for cell in cells)}) {sql}", values)
        return list(cursor.fetchall())
