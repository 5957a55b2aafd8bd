"""Naming a suburb in a tool's input, and asking which was meant when the name is shared or unknown."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from properties.formats import listed
from properties.market.models import Place
from properties.market.places.distance import box_around, km_between, point_of
from properties.market.places.lookup import PlaceMatch, find_place
from properties.market.series.readings import twins_of
from properties.shapes import Input, Part, Result
from properties.states import State

_KINDS = {"houses": "house", "units": "unit", "apartment": "unit", "apartments": "unit", "flat": "unit"}


def _as_dwelling(value: Any) -> Any:
    return _KINDS.get(value.lower(), value.lower()) if isinstance(value, str) else value


def is_none(value: object) -> bool:
    return value is None


Dwelling = Annotated[Literal["house", "unit"], BeforeValidator(_as_dwelling)]


class SuburbInput(Input):
    suburb: str = Field(min_length=1, max_length=120)
    state: State | None = None
    postcode: str | None = Field(None, pattern=r"^\s*(\d{3,4})?\s*$")

    def match(self) -> PlaceMatch:
        return find_place(self.suburb, self.state, self.postcode)


class Candidate(Part):
    suburb: str
    state: str
    postcode: str | None
    label: str = Field(description="Give this as `suburb` to mean this one.")
    url: str


class AboutSuburb(Result):
    """Holds either the place and what was asked about it, or only `candidates`."""

    suburb: str | None = Field(None, exclude_if=is_none)
    state: str | None = Field(None, exclude_if=is_none)
    postcode: str | None = Field("", exclude_if=lambda value: value == "")
    url: str | None = Field(None, exclude_if=is_none)
    candidates: list[Candidate] | None = Field(None, exclude_if=is_none)


def url_of(place_id: int, dwelling: str = "house") -> str:
    return f"/suburbs/{place_id}{'?dwelling=unit' * (dwelling == 'unit')}"


def identity(place: Place) -> dict[str, Any]:
    return {"suburb": place.name, "state": place.state, "postcode": place.postcode or None, "url": url_of(place.id)}


def label_of(place: Place) -> str:
    """A name that finds this place again. Namesakes with no postcode go by the largest town nearby."""
    if not place.postcode and (point := point_of(place)) and len(twins_of(place)) > 1:
        towns = Place.objects.filter(state=place.state, population__isnull=False, twin=0, **box_around(point, 45))
        for town in towns.exclude(key=place.key).order_by("-population")[:5]:
            if (centre := point_of(town)) and km_between(centre, point) < 60:
                return f"{place.name} ({town.name}) {place.state}"
    return str(place)


def question(match: PlaceMatch) -> dict[str, Any]:
    """The summary and candidates for a name that did not settle on one place."""
    candidates = [Candidate(label=label_of(place), **identity(place)) for place in match.candidates]
    labels = [candidate.label for candidate in candidates]
    choices = listed(labels, "or")
    if not candidates:
        summary = (
            "I cannot find that place. Check the spelling, or give its name with its state. "
            "Postcodes and small localities are known once they are fetched on the [Market data page](/data)."
        )
    elif match.misspelt:
        summary = f"I cannot find that place. Did you mean {choices}?"
    else:
        names = {candidate.suburb for candidate in candidates}
        summary = f"Which {names.pop() if len(names) == 1 else 'suburb'} do you mean: {choices}?"
    return {"summary": summary, "candidates": candidates}
