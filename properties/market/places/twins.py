"""Telling apart the places of one name in one state, which publishers mark with a postcode or a council."""

import re
from collections.abc import Mapping, Sequence

from properties.market.models import Place
from properties.market.places.distance import km_between, point_of
from properties.market.places.names import place_key, qualifier_of

COUNCIL_REACH_KM = 70
_TITLES = re.compile(r"\b(greater|city|of|shire|regional|rural|council|north|south|east|west)\b", re.I)


def pick_twin(twins: Sequence[Place], qualifier: str) -> Place | None:
    """The twin with that postcode, or the one nearest the town that the council is named after."""
    if qualifier.isdecimal():
        return next((twin for twin in twins if twin.has_postcode(qualifier)), None)
    reaches = [
        (km_between(centre, point), twin.id, twin)
        for seat in _seats(qualifier)
        for twin in twins
        if seat.state == twin.state and (centre := point_of(seat)) and (point := point_of(twin))
    ]
    return min(reaches)[2] if reaches and min(reaches)[0] <= COUNCIL_REACH_KM else None


def _seats(council: str) -> list[Place]:
    keys = {place_key(council), place_key(_TITLES.sub("", council))}
    return list(Place.objects.filter(key__in=keys, twin=0, population__isnull=False))


def main_twin(twins: Sequence[Place]) -> Place:
    """The one that a bare name means."""
    return max(twins, key=lambda twin: (bool(twin.postcode), twin.population or 0, -twin.twin))


def own_area(place: Place, twins: Sequence[Place], areas: Mapping[str, float]) -> str | None:
    """Which of a publisher's areas of this name is this place. Each comes with its size, to settle a doubt."""
    unplaced = []
    for area in sorted(areas, key=lambda area: -areas[area]):
        qualifier = qualifier_of(area)
        twin = pick_twin(twins, qualifier) if qualifier else None
        if twin == place:
            return area
        if not qualifier or (twin is None and not _is_elsewhere(place, qualifier)):
            unplaced.append(area)
    if not unplaced or place != main_twin(twins):
        return None
    # Only a place known to be large can be taken for the largest of several, and postcodes say nothing of size.
    sure = len(unplaced) == 1 or (place.population and not qualifier_of(unplaced[0]).isdecimal())
    return unplaced[0] if sure else None


def _is_elsewhere(place: Place, qualifier: str) -> bool:
    if qualifier.isdecimal():
        return bool(place.postcode)
    return place.latitude is not None and any(seat.state == place.state for seat in _seats(qualifier))
