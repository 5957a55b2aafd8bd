"""The tables that rankings and the map read. They hold only figures that are local, recent and not thin."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.db.models import Model, Q

from properties.market.areas import WIDER_LEVELS
from properties.market.models import Import, MapShape, Place, PlaceArea, SuburbSummary
from properties.market.periods import last_day, months_between
from properties.market.places.lookup import places
from properties.market.places.names import place_key
from properties.market.publishing.map_shapes import shape_row, suburb_shapes
from properties.market.publishing.memberships import Drawn, Named, boundaries, memberships
from properties.market.series.area_rates import evidence_of
from properties.market.series.census import Facts, facts_of, load_census, share
from properties.market.series.choice import (
    BROAD,
    DWELLINGS,
    GROWTH_YEARS,
    USUAL_BEDROOMS,
    choose,
    dates_differ,
    gross_yield,
    price_change,
    rent_for_yield,
)
from properties.market.series.readings import Series, area_series, load_series, local_series
from properties.market.suburbs.rows import AREA_RATES

# With fewer people, a place has too few sales for a wider area's price to say anything about it.
FEWEST_PEOPLE = 200
# How far a figure may trail the newest of its kind in the state.
STALE_MONTHS = 12


Sound = Callable[[Series | None], Series | None]
Row = dict[str, Any]


class Suburb(NamedTuple):
    place: Place
    held: list[Series]
    facts: Facts
    population: int | None
    areas: list[PlaceArea]


def summarise(state: str, origins: Sequence[Import]) -> dict[type[Model], list[Row]]:
    """A state's rows, as they will be once exactly these imports are published."""
    usual = Q(bedrooms=None)
    for dwelling, bedrooms in USUAL_BEDROOMS.items():
        usual |= Q(dwelling=dwelling, bedrooms=bedrooms)
    by_key = load_series(Q(state=state) & usual & ~Q(level="region"), origins)
    if not by_key:
        return {SuburbSummary: [], PlaceArea: [], MapShape: []}
    named = defaultdict[str, list[Place]](list)
    for place in places().filter(state=state).order_by("id"):
        named[place.key].append(place)
    drawn = boundaries(state, origins)
    areas = memberships(state, origins, named, drawn)
    sound, suburbs = _soundness(by_key), _suburbs(named, load_census(state, origins), by_key, areas)
    _count_homes(suburbs)
    rates, rows = _rates_by_place(suburbs), []
    for dwelling in DWELLINGS:
        of_kind = [each._replace(held=[s for s in each.held if s.kind.dwelling == dwelling]) for each in suburbs]
        for suburb, (price, ranked) in zip(of_kind, _prices(of_kind, dwelling, sound), strict=True):
            rent = sound(choose(suburb.held, "rent", dwelling))
            row = _figures(suburb.held, dwelling, price, rent, rates[suburb.place.id]) | _people(suburb)
            rows.append(row | {"place_id": suburb.place.id, "state": state, "dwelling": dwelling, "ranked": ranked})
    return {
        SuburbSummary: [row for row in rows if row["price"] or row["rent"]],
        PlaceArea: [vars(area) for area in areas],
        MapShape: _suburb_shapes(drawn, named, rows) + _area_shapes(state, drawn, by_key, areas, sound),
    }


def _soundness(by_key: dict[str, list[Series]]) -> Sound:
    def kind_of(series: Series) -> tuple[str, ...]:
        """The ABS's areas are published late, and for most of the country there is nothing newer to prefer."""
        kind = series.kind
        return kind.measure, kind.dwelling, kind.source + kind.table if kind.level in WIDER_LEVELS else ""

    ends = defaultdict[tuple[str, ...], set[str]](set)
    for each in by_key.values():
        for series in each:
            ends[kind_of(series)].add(series.latest.period)
    newest = {kind: max(periods, key=last_day) for kind, periods in ends.items()}

    def sound(series: Series | None) -> Series | None:
        if series is None or series.latest.thin:
            return None
        latest = series.latest.period
        return series if months_between(latest, newest.get(kind_of(series), latest)) <= STALE_MONTHS else None

    return sound


def _suburbs(
    named: Named, census: dict[str, dict[str, Facts]], by_key: dict[str, list[Series]], areas: list[PlaceArea]
) -> list[Suburb]:
    counted = any("population" in facts for each in census.values() for facts in each.values())
    areas_of, shared = defaultdict[int, list[PlaceArea]](list), {}
    for area in areas:
        areas_of[area.place_id].append(area)
        if area.key not in shared:
            shared[area.key] = area_series(area, by_key)
    suburbs = []
    for twins in named.values():
        for place in twins:
            wider = [series for area in areas_of[place.id] for series in shared[area.key]]
            if held := local_series(place, twins, by_key) + wider:
                facts = facts_of(place, twins, census)
                # What the census leaves out is a campus, a shopping centre or an empty locality.
                population = int(facts.get("population", 0)) or place.population or (0 if counted else None)
                suburbs.append(Suburb(place, held, facts, population, areas_of[place.id]))
    return suburbs


def _count_homes(suburbs: list[Suburb]) -> None:
    """A ratio holds up where only some of an area's suburbs are known, or one is split, as a total would not."""
    homes, people = defaultdict[str, float](float), defaultdict[str, float](float)
    for suburb in suburbs:
        for area in suburb.areas if suburb.facts.keys() >= {"dwellings", "population"} else ():
            homes[area.key] += suburb.facts["dwellings"] * (area.share or 1)
            people[area.key] += suburb.facts["population"] * (area.share or 1)
    for area in (area for suburb in suburbs for area in suburb.areas):
        if people[area.key] >= FEWEST_PEOPLE:
            area.homes_a_person = round(homes[area.key] / people[area.key], 4)


def _rates(held: list[Series], areas: list[PlaceArea]) -> Row:
    evidence = evidence_of(held, areas)
    found = {name: rate for name in AREA_RATES if (rate := getattr(evidence, name))}
    origins = {name: [rate.area, rate.period, rate.source] for name, rate in found.items()}
    return dict.fromkeys(AREA_RATES) | {name: float(rate.value) for name, rate in found.items()} | {"origins": origins}


def _rates_by_place(suburbs: list[Suburb]) -> dict[int, Row]:
    alike = {tuple(area.key for area in each.areas): each for each in suburbs}
    rates = {keys: _rates(each.held, each.areas) for keys, each in alike.items()}
    return {each.place.id: rates[tuple(area.key for area in each.areas)] for each in suburbs}


def _suburb_shapes(drawn: list[Drawn], named: Named, rows: list[Row]) -> list[Row]:
    held = {(row["place_id"], row["dwelling"]): row for row in rows}
    return [
        shape
        for boundary, place_id in suburb_shapes(drawn, named)
        for dwelling in USUAL_BEDROOMS
        if (row := held.get((place_id, dwelling))) and (shape := shape_row(boundary, row))
    ]


def _area_shapes(
    state: str, drawn: list[Drawn], by_key: dict[str, list[Series]], areas: list[PlaceArea], sound: Sound
) -> list[Row]:
    shapes, by_area = [], {area.key: area for area in areas}
    for boundary in (each for each in drawn if each.level != "suburb"):
        area = by_area.get(boundary.key) or PlaceArea(key=boundary.key, level=boundary.level, name=boundary.name)
        held = area_series(area, by_key)
        rates = _rates(held, [area])
        for dwelling in USUAL_BEDROOMS:
            price, rent = (sound(choose(held, measure, dwelling)) for measure in ("price", "rent"))
            row = _figures(held, dwelling, price, rent, rates)
            shapes.append(shape_row(boundary, row | {"state": state, "dwelling": dwelling, "place_id": None}))
    return list(filter(None, shapes))


def _prices(suburbs: list[Suburb], dwelling: str, sound: Sound) -> list[tuple[Series | None, bool]]:
    """Each suburb's price, and whether it is ranked on it.

    A wider area's price is ranked once, under its namesake or most populous suburb. Where that suburb is priced
    otherwise, or any has a sound price of its own, the area's sales are mostly theirs, and the rest have no price.
    """
    prices = [sound(choose(each.held, "price", dwelling)) for each in suburbs]
    members = defaultdict[tuple[str, str], list[int]](list)
    for at, suburb in enumerate(suburbs):
        for area in {(each.kind.level, each.kind.area) for each in suburb.held if each.kind.measure == "price"}:
            members[area].append(at)
    areas = [(price.kind.level, price.kind.area) if price else ("", "") for price in prices]
    leaders = {}
    for area, inside in members.items():
        names = {place_key(part) for part in area[1].split(" - ")}
        peopled = [at for at in inside if _has_a_market(suburbs[at])] or inside
        largest = max(peopled, key=lambda at: (suburbs[at].place.key in names, suburbs[at].population or 0))
        finer = {"suburb", "postcode", "sa2"} if area[0] == "council" else {"suburb"}
        if areas[largest] == area and not any(areas[at][0] in finer for at in inside):
            leaders[area] = largest
    found: list[tuple[Series | None, bool]] = []
    for at, (suburb, price, area) in enumerate(zip(suburbs, prices, areas, strict=True)):
        if area[0] == "suburb":
            found.append((price, True))
        elif area in leaders and _has_a_market(suburb):
            found.append((price, leaders[area] == at))
        else:
            found.append((None, False))
    return found


def _has_a_market(suburb: Suburb) -> bool:
    return suburb.population is None or suburb.population >= FEWEST_PEOPLE


def _people(suburb: Suburb) -> dict[str, Any]:
    return {
        "population": suburb.population or None,
        "household_income": suburb.facts.get("household_income"),
        "renters_percent": share(suburb.facts, "renting", "households"),
        "houses_percent": share(suburb.facts, "houses", "occupied"),
    }


def _figures(held: list[Series], dwelling: str, price: Series | None, rent: Series | None, rates: Row) -> Row:
    row: Row = rates | {
        "gross_yield": None,
        "origins": {**rates["origins"]},
        "price_level": price.kind.level if price else "",
    }
    if price and (alike := rent_for_yield(held, price, rent)) and not dates_differ(price, alike):
        rent, row["gross_yield"] = alike, float(gross_yield(price, alike))
    for years in GROWTH_YEARS:
        change, name = price_change(held, dwelling, years) if price else None, f"growth_{years}"
        row[name] = None
        if price and change and not change.thin and change.series.kind.level not in {*BROAD} - {price.kind.level}:
            row[name] = float(change.yearly_percent)
            row["origins"][name] = [change.series.area, change.end.period, change.series.credit]
    return row | _columns("price", "sales", price) | _columns("rent", "bonds", rent)


def _columns(name: str, counted: str, series: Series | None) -> dict[str, Any]:
    names = (name, counted, f"{name}_period", f"{name}_area", f"{name}_source", f"{name}_from")
    if series is None:
        return dict(zip(names, (None, None, "", "", "", ""), strict=True))
    latest, since = series.latest, series.moved.own.latest.period if series.moved else ""
    area = series.area + (f", {series.kind.bedrooms} bedrooms" if series.kind.bedrooms else "")
    return dict(zip(names, (latest.value, latest.sample, latest.period, area[:120], series.credit, since), strict=True))
