"""From an address to its point, and from the point to its lot."""

import re
from dataclasses import dataclass, field

import httpx
from shapely.geometry.base import BaseGeometry

from properties.planning.geometry import metres_between, square_metres
from properties.planning.layers import Layer
from properties.planning.matching import Wanted
from properties.planning.services import MapReply, ask_all, url_where

ONE_SITE_METRES = 300  # points of one address that are further apart are different places
MOST_NEAR_MISSES = 5


@dataclass
class AddressMatch:
    address: str | None = None
    point: BaseGeometry | None = None
    building_only: bool = False
    failure: str = ""
    near_misses: list[str] = field(default_factory=list)


@dataclass
class Lot:
    name: str | None = None
    area: int | None = None
    outline: BaseGeometry | None = None


def find_address(client: httpx.Client, layer: Layer, wanted: Wanted) -> AddressMatch:
    terms, found = wanted.search_terms(), dict[str, list[BaseGeometry]]()
    for search in dict.fromkeys(each.format_map(terms) for each in layer.searches):
        [reply] = ask_all(client, [url_where(layer, search)]).values()
        if (reply := reply.of(layer)).failure:
            return AddressMatch(failure=f"the {layer.source} could not be searched, as {reply.failure}")
        for feature in reply.features:
            if point := feature.shape:
                found.setdefault(layer.words_for(feature.fields), []).append(point.centroid)
        if match := _best(wanted, found):
            return match
    nearest = sorted(found, key=lambda text: (wanted.street_in(text) is None, len(text), text))
    return AddressMatch(failure=f"the {layer.source} has no such address", near_misses=nearest[:MOST_NEAR_MISSES])


def _best(wanted: Wanted, found: dict[str, list[BaseGeometry]]) -> AddressMatch | None:
    """The very address, or else its building's. Another unit may stand on a lot of its own, so it will not do."""
    for street in dict.fromkeys([wanted.street, wanted.street._replace(unit="")]):
        same = [text for text in found if wanted.street_in(text) == street]
        same = [text for text in same if wanted.postcode and re.search(rf" {wanted.postcode}\b", text)] or same
        if points := [point for text in same for point in found[text]]:
            if any(metres_between(points[0], point) > ONE_SITE_METRES for point in points):
                return AddressMatch(failure="more than one place has that address", near_misses=same[:MOST_NEAR_MISSES])
            return AddressMatch(same[0], points[0], building_only=street != wanted.street)
    return None


def lot_in(reply: MapReply, layer: Layer) -> Lot:
    """Where strata lots are stacked at the point, the largest is the land."""
    lots = []
    for feature in reply.of(layer).features:
        outline = shape if (shape := feature.shape) and shape.area else None
        area = layer.number_in(feature.fields) or (square_metres(outline) if outline else None)
        lots.append(Lot(layer.words_for(feature.fields) or None, round(area) if area else None, outline))
    return max(lots, key=lambda lot: (lot.outline is not None, lot.area or 0), default=Lot())
