"""Telling apart the places of one name in one state, which publishers mark with a postcode or a council."""

import re
from collections.abc import Callable, Sequence

from properties.market.models import Place
from properties.market.places.distance import km_between, point_of
from properties.market.places.names import place_key

COUNCIL_REACH_KM = 70
_TITLES = re.compile(r"\b(greater|city|of|shire|regional|rural|council|north|south|east|west)\b", re.I)


def pick_twin(twins: Sequence[Place], qualifier: str, seat: Callable[[str, str], Place | None]) -> Place | None:
    """The twin with that postcode, or the one nearest the town that the council is named after."""
    if qualifier.isdecimal():
        return next((twin for twin in twins if twin.has_postcode(qualifier)), None)
    reaches = []
    for twin in twins:
        town = seat(twin.state, place_key(qualifier)) or seat(twin.state, place_key(_TITLES.sub("", qualifier)))
        if town and (centre := point_of(town)) and (point := point_of(twin)):
            reaches.append((km_between(centre, point), twin.id, twin))
    return min(reaches)[2] if reaches and min(reaches)[0] <= COUNCIL_REACH_KM else None
