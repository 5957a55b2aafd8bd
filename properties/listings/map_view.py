"""Where each client's map is and what it shows. The user and the agents both set it, and both can read it."""

from dataclasses import asdict
from typing import Annotated, Any, Literal
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from pydantic import Field

from properties.changes import announce
from properties.lib.errors import Problem
from properties.listings.grid import Bounds
from properties.listings.models import MapView, Status
from properties.listings.search import ADVANCED, SIDES, Filters
from properties.market.models import Place
from properties.market.places.distance import box_around, km_between, point_of
from properties.market.places.lookup import find_place, places
from properties.shapes import Money, Result
from properties.states import STATE_NAMES, State, read_state

SUBURB_KM, CITY_KM = 2.5, 30
CITY_POPULATION = 100_000
MOST_HIGHLIGHTS = 25
PlaceName = Annotated[str, Field(max_length=120)]
_STATE_BOUNDS = {
    "NSW": Bounds(-37.5, -28.2, 141.0, 153.7),
    "VIC": Bounds(-39.2, -34.0, 141.0, 150.0),
    "QLD": Bounds(-29.2, -10.6, 138.0, 153.6),
    "SA": Bounds(-38.1, -26.0, 129.0, 141.0),
    "WA": Bounds(-35.2, -13.7, 112.9, 129.0),
    "TAS": Bounds(-43.7, -39.5, 143.8, 148.5),
    "NT": Bounds(-26.0, -10.9, 129.0, 138.0),
    "ACT": Bounds(-35.95, -35.1, 148.75, 149.4),
}


class MapFilters(Filters):
    colour_by: Literal["yield", "growth", "price", "supply", "population", "none"] = "yield"


class MapChange(MapFilters):
    suburb: PlaceName | None = None
    city: PlaceName | None = None
    state: State | None = None
    highlight: list[PlaceName] | None = Field(None, max_length=MOST_HIGHLIGHTS, description='As "Blakeview SA".')
    reset: bool = Field(False, description="Clear the filters first.")
    clear: list[Literal["property_type", "min_price", "max_price", "min_bedrooms"]] = Field(
        [], json_schema_extra=ADVANCED
    )


class MapState(Result):
    place: str | None = None
    south: float | None = None
    north: float | None = None
    west: float | None = None
    east: float | None = None
    property_type: str | None = None
    min_price: Money | None = None
    max_price: Money | None = None
    min_bedrooms: int | None = None
    status: str = "for_sale"
    colour_by: str = "yield"
    highlight: list[str] = []


def stored_view(user_id: int, client_id: UUID) -> dict[str, Any]:
    view = MapView.objects.filter(user_id=user_id, client_id=client_id).first()
    return view.filters | {"set_by": view.set_by} if view and view.filters else {}


def current_filters(user_id: int, client_id: UUID) -> dict[str, Any]:
    """A few plain values for an agent's briefing. It is empty until someone has set something."""
    view = {name: round(each, 3) if name in SIDES else each for name, each in stored_view(user_id, client_id).items()}
    if highlight := view.pop("highlight", None):
        view["highlight"] = [each["name"] for each in highlight]
    return view


def _view_of(user: User, client_id: UUID) -> MapView:
    return MapView.objects.select_for_update().get_or_create(user=user, client_id=client_id)[0]


@transaction.atomic
def set_by_hand(user: User, client_id: UUID, filters: MapFilters, keep_highlight: bool) -> None:
    """Nothing is announced: the map that the user is holding already shows it."""
    view = _view_of(user, client_id)
    kept = {"highlight": view.filters["highlight"]} if keep_highlight and "highlight" in view.filters else {}
    view.filters = filters.model_dump(mode="json", exclude_defaults=True) | kept
    if filters.bounds and (place := _landmark(filters.bounds)):
        view.filters["place"] = f"around {place.name} {place.state}"
    view.set_by = "user"
    view.save()


def _landmark(box: Bounds) -> Place | None:
    """What a person would say that the map shows: close up, the suburb in the middle; further out, the city."""
    if box.north - box.south > 4:
        return None
    inside = places().filter(latitude__range=(box.south, box.north), longitude__range=(box.west, box.east))
    if box.north - box.south < 0.15:
        middle = ((box.south + box.north) / 2, (box.west + box.east) / 2)
        return min(inside, key=lambda place: km_between(middle, point_of(place) or middle), default=None)
    return inside.filter(population__isnull=False).order_by("-population").first()


@transaction.atomic
def change_map(user: User, client_id: UUID, change: MapChange) -> MapState:
    view = _view_of(user, client_id)
    given = change.model_dump(mode="json", include=set(MapFilters.model_fields), exclude_unset=True)
    state = {} if change.reset else {name: value for name, value in view.filters.items() if name not in change.clear}
    state |= given
    if state.get("min_price", 0) > state.get("max_price", float("inf")):
        del state["min_price" if "max_price" in given else "max_price"]  # the newer limit wins
    said, marked = [], []
    if change.highlight is not None:
        marked = [place for name in change.highlight if (place := _marked(name, change.state))]
        state["highlight"] = [{"name": f"{each.name} {each.state}", "at": point_of(each)} for each in marked]
    if move := _destination(change, marked):
        name, bounds = move
        state = {key: value for key, value in state.items() if key != "place"} | asdict(bounds)
        state |= {"place": name} if name else {}
        said.append(f"The map now shows {name or ('the highlighted suburbs' if marked else 'that area')}.")
    view.filters, view.set_by = state, "agent"
    view.save()
    announce(user.pk, "filters", view.client_id)

    filters = MapFilters.model_validate({name: state.get(name) for name in MapFilters.model_fields})
    names = [each["name"] for each in state.get("highlight", [])]
    said.append(f"Listings shown: {', '.join([Status(filters.status).label.lower(), *filters.in_words()])}.")
    said += [f"Suburbs are coloured by {filters.colour_by}."] * (filters.colour_by != "none")
    said += [f"Highlighted: {', '.join(names)}."] * bool(names)
    if unplaced := len(change.highlight or []) - len(marked):
        said.append(f"Not highlighted, for want of one known position: {unplaced}.")
    return MapState(summary=" ".join(said), place=state.get("place"), highlight=names, **filters.model_dump())


def _marked(name: str, state: str | None) -> Place | None:
    place = find_place(name, suggest=False).place or find_place(name, state, suggest=False).place
    return place if place and point_of(place) else None


def _destination(change: MapChange, marked: list[Place]) -> tuple[str, Bounds] | None:
    if box := change.bounds:
        if box.south > box.north or box.west > box.east:  # a side that is left out is Australia's
            raise Problem("That area is outside Australia. Check south, north, west and east.")
        return "", box
    name = change.suburb or change.city
    if marked and not change.suburb:
        return "", _around([point for each in marked if (point := point_of(each))], SUBURB_KM * 2)
    if name and not read_state(name):
        place = _one_place("suburb" if change.suburb else "city", name, change.state)
        if not (point := point_of(place)):
            raise Problem(
                f"suburb: the position of {place} is not known. Import the GeoNames postcodes on the Market data page."
            )
        large = (place.population or 0) >= CITY_POPULATION
        return f"{place.name} {place.state}", _around([point], CITY_KM if large else 8 if change.city else SUBURB_KM)
    state = read_state(name or "") or change.state
    return (STATE_NAMES[state], _STATE_BOUNDS[state]) if state else None


def _one_place(field: str, name: str, state: str | None) -> Place:
    match = find_place(name, state)
    if match.place:
        return match.place
    shared = [] if match.misspelt else match.candidates
    if shared and (shared[0].population or 0) >= CITY_POPULATION:
        return shared[0]  # Perth means the city, and not the town in Tasmania
    choices = ", ".join(map(str, match.candidates))
    if shared:
        raise Problem(f"{field}: several places have that name. Which one? {choices}.")
    raise Problem(f"{field}: no such place is known." + (f" Did you mean {choices}?" if choices else ""))


def _around(points: list[tuple[float, float]], km: float) -> Bounds:
    boxes = [box_around(point, km) for point in points]
    latitudes = [max(-90, min(side, 90)) for box in boxes for side in box["latitude__range"]]
    longitudes = [max(-180, min(side, 180)) for box in boxes for side in box["longitude__range"]]
    return Bounds(*(round(side, 5) for side in (min(latitudes), max(latitudes), min(longitudes), max(longitudes))))
