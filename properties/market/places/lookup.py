"""Finding a place from what someone typed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import QuerySet

from properties.lib.files.cells import Cell, read_postcode
from properties.market.models import Import, Place
from properties.market.places.builtin import ensure_places
from properties.market.places.distance import Point, point_of
from properties.market.places.names import ends_in_state, other_keys, place_key, qualifier_of
from properties.market.places.twins import pick_twin
from properties.states import read_state

MOST_CANDIDATES = 12


@dataclass
class PlaceMatch:
    """One place; or the places that share the name; or, if `misspelt`, those that may have been meant."""

    place: Place | None = None
    candidates: list[Place] = field(default_factory=list)
    misspelt: bool = False


def places() -> QuerySet[Place]:
    ensure_places()
    return Place.objects.all()


def largest_first(found: Iterable[Place]) -> list[Place]:
    return sorted(found, key=lambda place: (-(place.population or 0), place.name, place.state, place.twin))


def split_place(text: str) -> tuple[str, str | None, str | None]:
    """The name, state and postcode in "Richmond, Vic 3121". A name that is only a state stays a name."""
    words = text.replace(",", " ").split()[:20]
    state: str | None = None
    postcode = None
    while words:
        last = words[-1].strip("().")
        length = next((n for n in (3, 2, 1) if len(words) > n and read_state(" ".join(words[-n:]).strip("()"))), 0)
        if not postcode and last.isdecimal() and (postcode := read_postcode(last)):
            words.pop()
        elif not state and length:
            state = read_state(" ".join(words[-length:]).strip("()"))
            del words[-length:]
        elif len(words) > 1 and last.lower() == "australia":
            words.pop()
        else:
            break
    return " ".join(words), state, postcode


def find_place(name: str = "", state: str | None = None, postcode: Cell = None, *, suggest: bool = True) -> PlaceMatch:
    """`name` may hold the state and postcode too, or be only a postcode. A misspelling is never taken as a match."""
    bare, named_state, named_postcode = split_place(name)
    state = read_state(state or "")
    code = read_postcode(postcode) or named_postcode
    if not bare:
        return _one_of(_in_postcode(code, state or named_state) if code else [])
    # Mount Victoria is in New South Wales.
    whole = _named(re.sub(r"\d+\W*$", "", name), state, exact=True) if named_state and "(" not in name else []
    found = [place for place in whole if not ends_in_state(place.name, place.state)]
    state = state or (None if found else named_state)
    found = found or _named(bare, state)
    if not found:
        return PlaceMatch(candidates=_similar(bare, state) if suggest else [], misspelt=True)
    if code and len(found) > 1:
        found = [place for place in found if place.has_postcode(code)] or _in_states_of(code, found) or found
    if len(found) > 1 and (council := qualifier_of(name)) and (twin := pick_twin(found, council)):
        found = [twin]
    # In one state, a town outweighs its namesakes that are too small to have a population on record.
    towns = [place for place in found if place.population]
    if len(towns) > 1 and Import.objects.filter(source="postcodes", status=Import.Status.PUBLISHED).exists():
        towns = [place for place in towns if place.postcode] or towns
    if len(towns) == 1 and len({place.state for place in found}) == 1:
        found = towns
    return _one_of(found)


def locate(name: str = "", state: str | None = None, postcode: Cell = None) -> Place | None:
    """The one place that is meant, or None. Quick, because it looks for no misspellings."""
    return find_place(name, state, postcode, suggest=False).place


def point_in(postcode: str, state: str) -> Point | None:
    """Somewhere in that postcode, for a place whose own position is not known."""
    neighbour = postcode and places().filter(postcode=postcode, state=state, latitude__isnull=False).first()
    return point_of(neighbour) if neighbour else None


def _one_of(found: list[Place]) -> PlaceMatch:
    return (
        PlaceMatch(place=found[0]) if len(found) == 1 else PlaceMatch(candidates=largest_first(found)[:MOST_CANDIDATES])
    )


def _named(name: str, state: str | None, exact: bool = False) -> list[Place]:
    within = places().filter(state=state) if state else places()
    return list(within.filter(key=place_key(name))) or ([] if exact else list(within.filter(key__in=other_keys(name))))


def _in_postcode(postcode: str, state: str | None) -> list[Place]:
    within = places().filter(state=state) if state else places()
    return list(within.filter(postcode=postcode) or within.filter(other_postcodes__contains=postcode))


# Australia Post's ranges. They only choose between places of one name: a few postcodes cross a border.
_USUAL_STATES = {"0": "NT ACT", "1": "NSW", "2": "NSW ACT", "3": "VIC", "4": "QLD", "5": "SA", "6": "WA", "7": "TAS"}


def _in_states_of(postcode: str, found: list[Place]) -> list[Place]:
    states = {place.state for place in _in_postcode(postcode, None)} or _USUAL_STATES.get(postcode[0], "").split()
    return [place for place in found if place.state in states]


def _similar(name: str, state: str | None) -> list[Place]:
    from rapidfuzz import fuzz, process

    key = place_key(name)
    if state and (elsewhere := _named(name, None, exact=True)):
        return largest_first(elsewhere)[:MOST_CANDIDATES]
    within = places().filter(state=state) if state else places()
    keys = list(within.values_list("key", flat=True).distinct())
    scores = {near: score for near, score, _ in process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=82, limit=5)}
    if not scores and len(key) >= 5:
        scores = dict.fromkeys([each for each in keys if each.startswith(key)][:5], 0)
    return sorted(largest_first(within.filter(key__in=scores)), key=lambda place: -scores[place.key])[:6]
