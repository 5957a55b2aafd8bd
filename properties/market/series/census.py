"""Who lives in a place, from the 2021 Census."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import Q
from pydantic import Field

from properties.formats import rounded
from properties.market.areas import STATE_DIGITS
from properties.market.models import CensusRow, Import, Place
from properties.market.places.twins import own_area
from properties.market.series.readings import published, twins_of
from properties.shapes import Money, Part, Percent

Facts = dict[str, float]


class People(Part):
    population: int | None
    median_age: int | None
    household_income: Money | None = Field(description="The median, a week.")
    census_rent: Money | None = Field(description="What sitting tenants paid a week in 2021: not a market rent.")
    renters_percent: Percent | None
    houses_percent: Percent | None
    seifa: int | None = Field(description="Advantage and disadvantage; 1000 is the national average.")
    period: str = "2021"
    source: str = "Based on Australian Bureau of Statistics data, 2021 Census"


def share(facts: Facts, part: str, whole: str) -> float | None:
    """The ABS perturbs small counts, so a share of fewer than 20 homes means little."""
    if part not in facts or facts.get(whole, 0) < 20:
        return None
    return float(rounded(min(100, 100 * facts[part] / facts[whole]), 1))


def load_census(state: str, origins: Iterable[Import], key: str = "") -> dict[str, dict[str, Facts]]:
    """The facts of a state's localities, or of those with one key, by key and then by the ABS's name."""
    ids = {origin.id for origin in origins if origin.source in ("census", "seifa")}
    if not ids:
        return {}
    first = STATE_DIGITS[state] * 10_000
    where = Q(code__range=(first, first + 9999))
    if key:
        codes = CensusRow.objects.filter(key=key).values_list("code", flat=True)
        where = Q(code__in=[code for code in codes if code // 10_000 == STATE_DIGITS[state]])
    facts, names = defaultdict[int, Facts](dict), {}
    rows = CensusRow.objects.filter(where).values_list("origin", "code", "key", "area", "facts")
    for origin, code, name_key, area, found in sorted(rows, key=lambda row: row[0]):
        if origin in ids:
            facts[code] |= found
            if name_key:
                names[code] = name_key, area
    by_key = defaultdict[str, dict[str, Facts]](dict)
    for code, (name_key, area) in names.items():
        by_key[name_key][area] = facts[code]
    return by_key


def facts_of(place: Place, twins: Sequence[Place], census: dict[str, dict[str, Facts]]) -> Facts:
    areas = census.get(place.key, {})
    own = own_area(place, twins, {area: facts.get("population", 0) for area, facts in areas.items()})
    return areas[own] if own else {}


def people_of(place: Place) -> People | None:
    census = load_census(place.state, published().filter(source__in=("census", "seifa")), place.key)
    if not (facts := facts_of(place, twins_of(place), census)):
        return None
    copied = ("population", "median_age", "household_income", "census_rent", "seifa")
    return People.model_validate(
        {name: facts.get(name) for name in copied}
        | {
            "renters_percent": share(facts, "renting", "households"),
            "houses_percent": share(facts, "houses", "occupied"),
        }
    )
