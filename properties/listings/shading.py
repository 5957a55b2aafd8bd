"""The suburbs in a map's view, shaded by one figure, and the towns that give bearings where there are no tiles."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from properties.formats import listed
from properties.listings.grid import AUSTRALIA, Bounds
from properties.listings.map_view import MapFilters
from properties.market.areas import LEVEL_NAMES
from properties.market.bulk import stream
from properties.market.places.lookup import places
from properties.market.suburbs.in_view import shapes_in, suburbs_in

TOWNS_ACROSS = 45
# Fixed steps, so that a colour means the same wherever the map is.
_SCALES: dict[str, tuple[str, Sequence[float]]] = {
    "price": ("Median price, {}s", (500_000, 750_000, 1_000_000, 1_500_000)),
    "yield": ("Gross yield, {}s", (3, 4, 5, 6)),
    "growth": ("Growth a year, {}s", (0, 3, 6, 9)),
    "supply": ("A year's approvals against dwellings", (0.5, 1, 2, 4)),
    "population": ("Population growth a year", (0, 1, 2, 3)),
}


def backdrop(filters: MapFilters) -> dict[str, Any]:
    box, measure = filters.bounds or AUSTRALIA, filters.colour_by
    drawn: dict[str, Any] = {"towns": _towns(box), "shapes": [], "suburbs": [], "title": "", "legend": []}
    if measure == "none":
        return drawn
    title, steps = _SCALES[measure]
    dwelling = "unit" if filters.property_type in ("unit", "townhouse") else "house"
    sides = (box.south, box.north, box.west, box.east)
    shapes = shapes_in(sides, dwelling, measure)
    points = suburbs_in(sides, dwelling, measure, shapes)
    if not (shapes or points):
        return drawn | {"title": f"No {measure} figures are held{f' for {dwelling}s' * ('{}' in title)} here."}
    for each in (*shapes, *points):
        each["shade"] = bisect(steps, each.pop("value"))
    levels = [name for level, name in LEVEL_NAMES.items() if any(shape["level"] == level for shape in shapes)]
    title = title.format(dwelling) + f", by {listed(levels, 'or')}" * bool(levels)
    return drawn | {"title": title, "legend": _legend(measure, steps), "shapes": shapes, "suburbs": points}


def _legend(measure: str, steps: Sequence[float]) -> list[str]:
    if measure == "price":
        marks = [f"${step / 1e6:g}m" if step >= 1e6 else f"${step / 1e3:g}k" for step in steps]
    else:
        marks = [f"{step:g}%" for step in steps]
    between = [f"{low.removesuffix('%')}–{high}" for low, high in pairwise(marks)]
    return [f"under {marks[0]}", *between, f"{marks[-1]}+"]


def _towns(box: Bounds) -> list[dict[str, Any]]:
    """The largest in each small square of the view, largest first. Together they trace the coast."""
    inside = places().filter(latitude__range=(box.south, box.north), longitude__range=(box.west, box.east))
    side = max(min(box.east - box.west, 60) / TOWNS_ACROSS, 1e-6)
    largest: dict[tuple[float, float], tuple[Any, ...]] = {}
    fields = ("name", "latitude", "longitude")
    for town in stream(inside.filter(population__isnull=False).order_by("-population").values_list(*fields)):
        largest.setdefault((town[1] // side, town[2] // side), town)
    return [dict(zip(fields, town, strict=True)) for town in largest.values()]
