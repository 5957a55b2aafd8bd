"""A lot's outline, its area, and the shapes that the maps are asked about. Positions are longitude, then latitude."""

import math
from functools import reduce
from typing import Any

import shapely
from shapely import affinity
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

MOST_CORNERS = 40  # so that the question fits in a web address
# Zones and heritage follow lot lines, and layers sit up to 1.5 m apart as their datums differ.
INSETS = (2, 1, 0.5)
_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137, 0.00669438  # of GRS 80


def read_shape(geometry: Any) -> BaseGeometry | None:
    """From ArcGIS's JSON or GeoJSON. None for anything that is not a shape in degrees, in or near Australia."""
    try:
        if "rings" in geometry:  # a ring inside another is a hole
            rings: list[BaseGeometry] = [shapely.make_valid(shapely.Polygon(ring)) for ring in geometry["rings"]]
            found = reduce(BaseGeometry.symmetric_difference, rings)
        else:
            found = shapely.Point(geometry["x"], geometry["y"]) if "x" in geometry else shape(geometry)
    except (AttributeError, LookupError, TypeError, ValueError, shapely.errors.ShapelyError):
        return None
    west, south, east, north = found.bounds
    return shapely.force_2d(found) if 110 < west <= east < 160 and -45 < south <= north < -9 else None


def _metres_in_a_degree(near: BaseGeometry) -> tuple[float, float]:
    latitude = math.radians(near.centroid.y)
    flattening = 1 - _ECCENTRICITY_SQUARED * math.sin(latitude) ** 2
    across = math.radians(_RADIUS) / math.sqrt(flattening)
    return across * math.cos(latitude), across * (1 - _ECCENTRICITY_SQUARED) / flattening


def square_metres(outline: BaseGeometry) -> float:
    return outline.area * math.prod(_metres_in_a_degree(outline))


def metres_between(one: BaseGeometry, other: BaseGeometry) -> float:
    east, north = _metres_in_a_degree(one)
    return math.hypot((one.centroid.x - other.centroid.x) * east, (one.centroid.y - other.centroid.y) * north)


def whole_and_inside(outline: BaseGeometry) -> tuple[BaseGeometry, BaseGeometry]:
    """A shape that holds all of the lot, for hazards, and one that touches no neighbour, for planning controls."""
    east, north = _metres_in_a_degree(outline)
    lot = affinity.scale(outline, east, north, origin=(0, 0)).buffer(0)
    insets = (_few_corners(lot.buffer(-inset, join_style="mitre"), -1) for inset in INSETS)
    inside = next((each for each in insets if not each.is_empty), lot.representative_point())
    whole, inside = (
        affinity.scale(each, 1 / east, 1 / north, origin=(0, 0)) for each in (_few_corners(lot, 1), inside)
    )
    return whole, inside


def _few_corners(exact: BaseGeometry, direction: int) -> BaseGeometry:
    """It errs only outwards, or only inwards, by its direction."""
    rough, slack = exact, 0.1
    while shapely.get_num_coordinates(rough) > MOST_CORNERS:
        rough = exact.buffer(direction * slack, join_style="mitre").simplify(slack)
        slack *= 2
    return rough


def as_arcgis(asked: BaseGeometry) -> dict[str, str]:
    if isinstance(asked, shapely.Point):
        return {"geometry": f"{asked.x:.7f},{asked.y:.7f}", "geometryType": "esriGeometryPoint"}
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(asked, exterior_cw=True)))
    corners = (",".join(f"[{x:.6f},{y:.6f}]" for x, y in ring.coords) for ring in rings)
    return {"geometry": f'{{"rings":[[{"],[".join(corners)}]]}}', "geometryType": "esriGeometryPolygon"}


def as_cql(asked: BaseGeometry) -> str:
    # Without the SRID it is read latitude first, and the reply is empty with no error.
    return f"INTERSECTS(geom,SRID=4326;{shapely.to_wkt(asked, rounding_precision=6).replace(' (', '(', 1)})"
