"""The suburbs around a suburb."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import Field

from properties.market.models import Place
from properties.market.places.distance import box_around, km_between, point_of
from properties.market.suburbs.rows import Row, SuburbRow, credits_of, suburb_row, summary_rows
from properties.market.suburbs.which_suburb import AboutSuburb, Dwelling, SuburbInput, identity, question


class NearbyInput(SuburbInput):
    within_km: float = Field(15, gt=0, le=200, title="Within (km)")
    dwelling: Dwelling = "house"
    limit: int = Field(10, ge=1, le=50)


class Nearby(AboutSuburb):
    dwelling: str = "house"
    results: list[SuburbRow] = Field(default_factory=list)
    sources: list[str] = Field(default_factory=list)


def find_nearby(given: NearbyInput) -> Nearby:
    match = given.match()
    if not match.place:
        return Nearby(**question(match))
    return nearby(match.place, given.within_km, given.dwelling, given.limit)


def _by_area(rows: Sequence[Row]) -> list[list[Row]]:
    """Suburbs that have only a wider area's figures take one row, under the nearest."""
    groups = defaultdict[object, list[Row]](list)
    for row in rows:
        if row.get("price") is not None:
            area = None if row["price_level"] == "suburb" else ("price", row["price_area"])
        else:
            area = ("rent", row["rent_area"]) if row.get("rent") else None
        groups[row["state"], area or row["place_id"]].append(row)
    return list(groups.values())


def nearby(place: Place, within_km: float = 15, dwelling: str = "house", limit: int = 10) -> Nearby:
    if place.estimated or not (centre := point_of(place)):
        summary = (
            f"It is not known exactly where {place} lies. "
            "Fetch the postcodes on the [Market data page](/data) to place it."
        )
        return Nearby(summary=summary, **identity(place))
    around = Place.objects.filter(estimated=False, **box_around(centre, within_km)).exclude(id=place.id)
    reach = [(km_between(centre, point), other.id, other) for other in around if (point := point_of(other))]
    held = {row["place_id"]: row for row in summary_rows(dwelling, **box_around(centre, within_km, "place__"))}
    rows = [
        held.get(other.id, {})
        | identity(other)
        | {"place_id": other.id, "dwelling": dwelling, "km": km}
        | {"latitude": other.latitude, "longitude": other.longitude}
        for km, _, other in sorted(reach)
        # The postcode list also names shopping centres and campuses, which have neither people nor figures.
        if km <= within_km and (other.population or other.id in held)
    ]
    groups = _by_area(rows)[:limit]
    results = [suburb_row(first, shared_with=[row["suburb"] for row in rest]) for first, *rest in groups]
    sources = credits_of([group[0] for group in groups])
    lines = [f"- **{row.label}**, {row.distance_km:g} km: {row.figures_in_words()}." for row in results[:10]]
    summary = f"I know of no other suburb within {within_km:g} km of {place}. Try a greater distance."
    if results:
        summary = f"The nearest suburbs to {place}, with their latest figures for {dwelling}s:\n\n" + "\n".join(lines)
        summary += f"\n\nSources: {'; '.join(sources)}." * bool(sources)
    return Nearby(summary=summary, dwelling=dwelling, results=results, sources=sources, **identity(place))
