"""Where the ABS's areas are: which of them each suburb lies in, and their boundaries as GeoJSON or TopoJSON."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from properties.lib.errors import Problem
from properties.lib.files.archives import MB
from properties.lib.files.cells import heading, text_of
from properties.lib.files.documents import Document, check_size
from properties.lib.files.tables import Table, find_tables
from properties.market.areas import NOT_AN_AREA, Area, coded_area
from properties.market.importers.intake import Intake
from properties.market.models import AreaShare, Boundary
from properties.market.outlines import outlines_of
from properties.market.places.names import Locality, place_key

# Parsed, JSON takes over ten times its size.
LARGEST_BOUNDARIES = 40 * MB
_SHARES = {
    "suburb_code": ["SAL_CODE_2021"],
    "suburb": ["SAL_NAME_2021"],
    "code": ["SA2_CODE_2021", *(f"LGA_CODE_{year}" for year in range(2021, 2040))],
    "name": ["SA2_NAME_2021", *(f"LGA_NAME_{year}" for year in range(2021, 2040))],
    "share": ["RATIO_FROM_TO"],
}
_LEVELS = {"sal": "suburb", "sa2": "sa2", "lga": "council"}
_CODE_FIELD = re.compile(r'"(?:(?:sal|sa2|lga)_?code[_0-9]*|code)"\s*:\s*"?[1-8][0-9]{4}', re.I)
Json = dict[str, Any]


def share_tables(document: Document) -> Iterator[Table]:
    """The ABS also publishes the reverse, from each area to its suburbs, under the same headings."""
    return (each for each in find_tables(document, _SHARES) if each.columns["suburb_code"] < each.columns["code"])


def read_shares(table: Table, intake: Intake) -> None:
    for _, cells in table:
        suburb = coded_area(text_of(cells["suburb_code"]), text_of(cells["suburb"]), "suburb")
        area, share = coded_area(text_of(cells["code"]), text_of(cells["name"])), table.number(cells["share"])
        if not (suburb and area and suburb.state == area.state):
            intake.skip(NOT_AN_AREA)
            continue
        intake.count(lived_in := bool(share and 0 < share <= 1), "Nobody lives in that part")
        if share and lived_in:
            intake.localities.append(Locality(suburb.name, suburb.state))
            where = (area.state, place_key(suburb.name), suburb.name, area.level, area.key, area.name)
            intake.add(AreaShare, [(intake.origin.id, *where, float(share))])


def is_boundaries(document: Document) -> bool:
    opening = document.opening if document.kind == "text" else ""
    if not (opening.startswith("{") and re.search(r'"type"\s*:\s*"(FeatureCollection|Topology)"', opening)):
        return False
    with document.open_text() as file:
        return document.size > LARGEST_BOUNDARIES or bool(_CODE_FIELD.search(file.read()))


def read_boundaries(document: Document, intake: Intake) -> None:
    check_size(document.name, document.size, LARGEST_BOUNDARIES)
    try:
        with document.open_text() as file:
            whole = json.loads(file.read().strip("\ufeff\x00\x1a"))
    except (ValueError, RecursionError) as error:
        raise Problem(f"{document.name} is cut off, or is not valid JSON.") from error
    features = list(_unfolded(whole)) if whole["type"] == "Topology" else whole["features"]
    for feature in features:
        if not (area := _area_of(feature.get("properties") or {}, document.name)):
            intake.skip("No code of an ABS suburb, statistical area or council")
        elif not (drawn := outlines_of(feature.get("geometry"))):
            intake.skip("No shape in Australia, by longitude and latitude")
        else:
            intake.count(True)
            intake.add(Boundary, [(intake.origin.id, area.state, area.level, area.key, area.name, *drawn)])


def _area_of(properties: Json, file_name: str) -> Area | None:
    """Fields are named as SAL_CODE21 or sal_code_2021. Under a bare `code`, five digits need the file's name."""
    fields = {re.sub(r"(20)?\d\d$", "", heading(name)): text_of(value) for name, value in properties.items()}
    if "sa1code" in fields or "mbcode" in fields:  # smaller areas, which name the SA2 that they are part of
        return None
    for prefix, level in _LEVELS.items():
        if code := fields.get(f"{prefix}code"):
            return coded_area(code, fields.get(f"{prefix}name", ""), level)
    named = re.search(r"(?<![a-z])(sal|lga)(?![a-z])", file_name.lower())
    return coded_area(fields.get("code", ""), fields.get("name", ""), _LEVELS[named[1] if named else "sa2"])


def _unfolded(topology: Json) -> Iterator[Json]:
    """TopoJSON's shapes share their edges, as arcs, which are kept as steps on a grid where there is a transform."""
    transform = topology.get("transform")

    def arc(index: int) -> list[tuple[float, ...]]:
        points = topology["arcs"][index if index >= 0 else ~index]
        axes: list[list[float]] = [[point[axis] for point in points] for axis in (0, 1)]
        if transform:
            scale, start = transform["scale"], transform["translate"]
            axes = [[start[axis] + scale[axis] * each for each in accumulate(axes[axis])] for axis in (0, 1)]
        return list(zip(*axes, strict=True))[:: 1 if index >= 0 else -1]

    for collection in topology["objects"].values():
        for shape in collection.get("geometries", [collection]):
            polygons = {"Polygon": [shape.get("arcs")], "MultiPolygon": shape.get("arcs")}.get(shape.get("type")) or []
            rings = [[[point for index in ring for point in arc(index)] for ring in each] for each in polygons]
            yield {"properties": shape.get("properties"), "geometry": {"type": "MultiPolygon", "coordinates": rings}}
