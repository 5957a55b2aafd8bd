"""What the map shades each boundary by."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from properties.market.areas import area_label
from properties.market.places.names import place_key
from properties.market.places.twins import own_area
from properties.market.publishing.memberships import Drawn, Named
from properties.market.suburbs.rows import SHADED, lines_of, past_growth

Figures = Mapping[str, Any]


def suburb_shapes(drawn: Sequence[Drawn], named: Named) -> Iterator[tuple[Drawn, int]]:
    """Each suburb's boundary, with its place's id."""
    by_key: dict[str, dict[str, Drawn]] = {}
    for each in drawn:
        if each.level == "suburb":
            by_key.setdefault(place_key(each.name), {})[each.name] = each
    for key, shapes in by_key.items():
        for place in named.get(key, []):
            inside = [name for name, each in shapes.items() if each.is_around(place)]
            if name := inside[0] if inside else own_area(place, named[key], dict.fromkeys(shapes, 1)):
                yield shapes[name], place.id


def shape_row(drawn: Drawn, figures: Figures) -> dict[str, Any] | None:
    """None where there is nothing to shade it by. `figures` has the columns of a suburb's summary."""
    values = {name: past_growth(figures)[0] if name == "growth" else figures[name] for name in SHADED.values()}
    if all(value is None for value in values.values()):
        return None
    name = f"{drawn.name} {figures['state']}" if drawn.level == "suburb" else area_label(drawn.level, drawn.name)
    where = {side: getattr(drawn, side) for side in ("level", "south", "north", "west", "east")}
    copied = {column: figures[column] for column in ("state", "dwelling", "place_id")}
    lines = "\n".join(lines_of(figures)).replace(f"; {name}", "")  # the heading names its own area
    return values | where | copied | {"boundary_id": drawn.id, "name": name, "lines": lines}
