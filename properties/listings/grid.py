"""Nested square cells. Each listing stores its cell at every size, so a map view is a few index seeks."""

from dataclasses import dataclass

# Degrees a side, from about 400 km down to 1.6 km. The keys are columns of `Listing`.
CELL_SIZES = {"cell_0": 4.0, "cell_1": 1.0, "cell_2": 1 / 4, "cell_3": 1 / 16, "cell_4": 1 / 64}
MOST_CELLS = 300


@dataclass(frozen=True)
class Bounds:
    south: float
    north: float
    west: float
    east: float

    def holds(self, latitude: float, longitude: float) -> bool:
        return self.south <= latitude <= self.north and self.west <= longitude <= self.east


# From the Cocos Islands to Norfolk Island. No listing lies outside it.
AUSTRALIA = Bounds(south=-44.5, north=-9.0, west=96.0, east=169.0)


def _row_and_column(latitude: float, longitude: float, size: float) -> tuple[int, int]:
    return int((latitude + 90) // size), int((longitude + 180) // size)


def _number(row: int, column: int) -> int:
    return row * 2**15 + column


def cells_at(latitude: float, longitude: float) -> dict[str, int]:
    return {name: _number(*_row_and_column(latitude, longitude, size)) for name, size in CELL_SIZES.items()}


def cover(bounds: Bounds) -> tuple[str, list[int], list[int]]:
    """The finest column that covers the bounds in few enough cells, the cells wholly inside, and those on the edge."""
    for name in reversed(CELL_SIZES):
        size = CELL_SIZES[name]
        bottom, left = _row_and_column(max(bounds.south, AUSTRALIA.south), max(bounds.west, AUSTRALIA.west), size)
        top, right = _row_and_column(min(bounds.north, AUSTRALIA.north), min(bounds.east, AUSTRALIA.east), size)
        rows, columns = range(bottom, top + 1), range(left, right + 1)
        if len(rows) * len(columns) <= MOST_CELLS:
            break
    inner = [_number(row, column) for row in rows[1:-1] for column in columns[1:-1]]
    return name, inner, sorted({_number(row, column) for row in rows for column in columns} - set(inner))
