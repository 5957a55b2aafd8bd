"""Ranking suburbs on their summaries."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Annotated, Any, Literal

from django.contrib.auth.models import User
from django.utils import timezone
from pydantic import BeforeValidator, Field

from properties.formats import counted, money
from properties.lib.errors import Problem
from properties.market.bulk import stream
from properties.market.models import Place, SuburbSummary
from properties.market.periods import in_words, last_day, the
from properties.market.places.distance import Point, box_around, km_between, point_of
from properties.market.places.lookup import find_place
from properties.market.regions import is_regional, regions_in
from properties.market.series.choice import USUAL_BEDROOMS
from properties.market.series.own_figures import vacancies
from properties.market.series.readings import published
from properties.market.suburbs.fit import FIT_FIELDS, NO_SKILL, RECIPES, fit_of, fit_score
from properties.market.suburbs.gaps import Gaps, left_out
from properties.market.suburbs.limits import SuburbLimit
from properties.market.suburbs.rows import (
    AREA_RATES,
    Row,
    SuburbRow,
    credits_of,
    suburb_row,
    summary_rows,
)
from properties.market.suburbs.stats import OLD_DAYS, why_missing
from properties.market.suburbs.which_suburb import Dwelling, question
from properties.shapes import Input, Percent, Price, Result, Share
from properties.states import State, read_state

StrategyType = Annotated[
    Literal["CASH_FLOW", "CAPITAL_GROWTH", "RENOVATION_FLIP", "DEVELOPMENT", "SMSF", "COMMERCIAL"],
    BeforeValidator(lambda value: "_".join(value.upper().split()) if isinstance(value, str) else value),
]
_ORDERS = {"yield": "gross yield", "price": "lowest price", "fit": "fit for the strategy", "distance": "distance"}
_REGIONAL = re.compile(r"(?:regional|country|rural|rest of)(?: (.+))?", re.I)
_ADVANCED: dict[str, Any] = {"x-advanced": True}
_READ_FOR = {"yield": ["rent"], "price": [], "fit": FIT_FIELDS, "distance": []}


class RankingInput(Input):
    state: State | None = None
    near: str | None = Field(None, max_length=120, description="A city, a suburb, or such as “regional Victoria”.")
    within_km: float = Field(50, gt=0, le=2000, title="Within (km)")
    dwelling: Dwelling = "house"
    max_price: Price | None = Field(None, title="Highest median price")
    min_yield: Share | None = Field(None, title="Lowest gross yield")
    min_growth: Percent | None = Field(None, ge=-100, le=100, title="Lowest past growth", description="A year.")
    growth_years: int = Field(5, ge=1, le=10, description="1, 5 or 10.", json_schema_extra=_ADVANCED)
    min_population_growth: Percent | None = Field(
        None, ge=-100, le=100, title="Lowest population growth", description="A year.", json_schema_extra=_ADVANCED
    )
    max_supply: Share | None = Field(
        None, title="Highest new supply", description="A year's approvals per 100 homes.", json_schema_extra=_ADVANCED
    )
    max_unemployment: Share | None = Field(None, title="Highest unemployment", json_schema_extra=_ADVANCED)
    max_vacancy: Share | None = Field(
        None, title="Highest vacancy rate", description="Needs an imported table.", json_schema_extra=_ADVANCED
    )
    sort: Literal["yield", "price", "fit", "distance", "growth"] | None = Field(None, title="Order by")
    strategy: StrategyType | None = Field(None, description="Scores each suburb's fit for it.")
    limit: int = Field(10, ge=1, le=100, title="How many")

    def limits(self) -> list[SuburbLimit]:
        given = {
            "gross_yield": self.min_yield,
            f"growth_{self.growth_years}": self.min_growth,
            "population_growth": self.min_population_growth,
            "supply": self.max_supply,
            "unemployment": self.max_unemployment,
            "vacancy": self.max_vacancy,
        }
        return [SuburbLimit(column, value) for column, value in given.items() if value is not None]


class Ranking(Result):
    count: int = Field(description="Before `limit`.")
    dwelling: str
    sort: str
    results: list[SuburbRow]
    south: float | None
    north: float | None
    west: float | None
    east: float | None
    sources: list[str]
    warnings: list[str]

    def compact(self) -> dict[str, Any]:
        unneeded = {"url", "shared_with", "origins", "latitude", "longitude"}
        return self.model_dump(mode="json", exclude={"results": {"__all__": unneeded}}, exclude_none=True)


def rank_suburbs(
    given: RankingInput, states: Sequence[str] = (), notes: Sequence[str] = (), user: User | None = None
) -> Ranking:
    """`states` narrows a search that names no place, and `notes` join the warnings."""
    if given.growth_years not in (1, 5, 10):
        raise Problem("growth_years: choose 1, 5 or 10.")
    regional = _regional_state(given)
    state = regional or given.state or read_state(given.near or "")
    city = _city(given.near, state) if given.near and not regional and not read_state(given.near) else None
    states = [state] if state else [] if city else states
    sort, strategy, warnings = _order(given, city)
    priced = _candidates(given, sort, states, point_of(city) if city else None)
    if given.max_vacancy is not None:
        priced = _with_vacancy(priced, given.dwelling, user)
    if sort == "yield" and not given.sort and given.min_yield is None and _few_have_yields(priced):
        sort = "price"
        warnings.append(
            f"These are in order of price, since for most there is no rent for {given.dwelling}s from the time of the "
            "price to give a yield."
        )
    rows, gaps = _within_limits(given, sort, strategy, priced)
    best = _with_vacancy(_in_full(_in_order(rows, sort)[: given.limit], given.dwelling), given.dwelling, user)
    years = [given.growth_years] if given.min_growth is not None else [given.growth_years, 1]
    results = [
        suburb_row(row, years, shared_with=row["shared_with"], fit=strategy and fit_of(strategy, row)) for row in best
    ]
    sources, warnings = credits_of(best), [*notes, *warnings]
    if sort == "yield" and any(row["rent_area"].endswith("bedrooms") for row in best):
        warnings.append(
            f"Rents are for {USUAL_BEDROOMS[given.dwelling]} bedrooms and prices are for all sizes, "
            "so the yield is overstated where most sales are of smaller homes."
        )
    if any(row["price_from"] for row in best):
        warnings.append("An estimated price is the suburb's own older median, moved by the change in its wider area.")
    warnings += _old_prices(best)
    if (city or regional) and not published().filter(source="postcodes").exists():
        unplaced = summary_rows(
            given.dwelling, state=city.state if city else state, price__isnull=False, place__latitude=None
        )
        warnings += ["Some suburbs cannot be located, and are left out, until the postcodes are fetched."] * bool(
            unplaced
        )
    if results:
        summary = _summary(given, _where(given, city, states), sort, results, len(rows), sources)
        warnings += left_out(gaps, given.dwelling, strategy)
    else:
        searched = [city.state] if city and not states else states
        reasons = left_out(gaps, given.dwelling, strategy)
        summary = " ".join([_why_none(given, _where(given, city, states), searched, priced, gaps), *reasons])
    latitudes = [row.latitude for row in results if row.latitude is not None]
    longitudes = [row.longitude for row in results if row.longitude is not None]
    return Ranking(
        summary="\n\n".join([summary, *warnings]),
        count=len(rows),
        dwelling=given.dwelling,
        sort=sort,
        results=results,
        south=min(latitudes) - 0.02 if latitudes else None,
        north=max(latitudes) + 0.02 if latitudes else None,
        west=min(longitudes) - 0.02 if longitudes else None,
        east=max(longitudes) + 0.02 if longitudes else None,
        sources=sources,
        warnings=warnings,
    )


def _few_have_yields(priced: Sequence[Row]) -> bool:
    """As in Perth, whose bonds give no kind of dwelling, and Canberra, which publishes no rents."""
    return sum(row["gross_yield"] is not None for row in priced) < min(len(priced) / 3, 30)


def _with_vacancy(rows: Sequence[Row], dwelling: str, user: User | None) -> list[Row]:
    rates = vacancies(user, dwelling, (row["place_id"] for row in rows)) if user else {}
    found: list[Row] = []
    for row in rows:
        rate = rates.get(row["place_id"])
        origins = row.get("origins", {}) | ({"vacancy": [rate.area, rate.period, rate.source]} if rate else {})
        found.append({**row, "vacancy": float(rate.rate or 0) if rate else None, "origins": origins})
    return found


def _old_prices(best: Sequence[Row]) -> list[str]:
    periods = sorted({row["price_period"] for row in best}, key=last_day)
    if not periods or (timezone.localdate() - last_day(periods[0])).days <= OLD_DAYS:
        return []
    return [f"Prices from as long ago as {the(periods[0])} are the newest held, and today's may be far from them."]


def _regional_state(given: RankingInput) -> str | None:
    """The state whose capital is to be left out."""
    if not (named := _REGIONAL.fullmatch(given.near or "")):
        return None
    return read_state(named[1]) if named[1] else given.state


def _city(name: str, state: str | None) -> Place:
    match = find_place(name.removeprefix("Greater "), state)
    if match.misspelt and state:
        match = find_place(name)
    place = match.place
    # Perth and Newcastle mean the cities, whatever else shares the name.
    sizes = [candidate.population or 0 for candidate in match.candidates]
    if not match.misspelt and len(sizes) > 1 and sizes[0] > 10 * sizes[1]:
        place = match.candidates[0]
    if place is None:
        raise Problem(f"near: {question(match)['summary'].partition(' Postcodes and')[0]}")
    if place.latitude is None:
        raise Problem(f"near: it is not known where {place} lies. Name a larger town, or fetch the postcodes.")
    return place


def _order(given: RankingInput, city: Place | None) -> tuple[str, str | None, list[str]]:
    strategy: str | None = given.strategy
    sort: str = given.sort or ("fit" if strategy else "yield")
    warnings = []
    if sort == "distance" and not city:
        raise Problem("near: name a place to measure the distance from.")
    if sort == "fit" and not strategy:
        raise Problem("strategy: choose one to order by fit.")
    if sort == "growth":
        sort, strategy = "fit", strategy if strategy in RECIPES else "CAPITAL_GROWTH"
    if strategy and strategy not in RECIPES:
        warnings.append("Suburbs are not scored for super funds or commercial property. These are residential figures.")
        sort, strategy = "yield" if sort == "fit" else sort, None
    if strategy == "CAPITAL_GROWTH":
        warnings.append(f"{NO_SKILL} The fit for a growth strategy measures how easy a home is to hold and to resell.")
    elif given.sort == "growth" or given.min_growth is not None:
        warnings.append(NO_SKILL)
    return sort, strategy, warnings


def _candidates(given: RankingInput, sort: str, states: Sequence[str], centre: Point | None) -> Sequence[Row]:
    """Every suburb in the area that has a sound price, or stands for a wider area that has one."""
    box = box_around(centre, given.within_km, "place__") if centre else {}
    # Reading only what the order needs halves the time. The few that are shown are read in full afterwards.
    fields = ["place_id", "state", "price", "gross_yield", "population", *_READ_FOR[sort]]
    fields += [limit.column for limit in given.limits() if limit.column not in ("gross_yield", "vacancy")]
    regional = _regional_state(given)
    fields += ["place__latitude", "place__longitude"] if centre or regional else []
    chosen = {"ranked": True} | ({"state__in": states} if states else {}) | box
    held = SuburbSummary.objects.filter(dwelling=given.dwelling, **chosen).values_list(*fields)
    rows = [dict(zip(fields, row, strict=True)) for row in stream(held)]
    if regional:
        placed = [(row, (row["place__latitude"], row["place__longitude"])) for row in rows]
        return [row for row, point in placed if None not in point and is_regional(regional, point)]
    if not centre:
        return rows
    for row in rows:
        row["km"] = km_between(centre, (row["place__latitude"], row["place__longitude"]))
    return [row for row in rows if row["km"] <= given.within_km]


def _within_limits(
    given: RankingInput, sort: str, strategy: str | None, priced: Sequence[Row]
) -> tuple[list[Row], Gaps]:
    """Those that can be ranked, and those that break no limit but lack a figure that the ranking needs."""
    limits = given.limits()
    needed = [*(limit.column for limit in limits), *["gross_yield"] * (sort == "yield")]
    most = float(given.max_price or "inf")
    rows, gaps = [], defaultdict[str, list[Row]](list)
    for row in priced:
        if row["price"] > most or any(limit.is_broken(row) for limit in limits):
            continue
        if lacking := next((name for name in needed if row[name] is None), None):
            gaps[lacking].append(row)
        elif sort == "fit" and (score := fit_score(strategy or "", row)) is None:
            gaps["fit"].append(row)
        else:
            rows.append({**row, "score": score} if sort == "fit" else row)
    return rows, gaps


def _in_order(rows: Sequence[Row], sort: str) -> list[Row]:
    keys: dict[str, Callable[[Row], float]] = {
        "yield": lambda row: -row["rent"] / row["price"],
        "price": itemgetter("price"),
        "distance": itemgetter("km"),
        "fit": lambda row: -row["score"],
    }
    return sorted(rows, key=lambda row: (keys[sort](row), -(row["population"] or 0), row["place_id"]))


def _in_full(best: list[Row], dwelling: str) -> list[Row]:
    """Each with the other suburbs that it stands for. One that an import has just removed is left out."""
    whole = {row["place_id"]: row for row in summary_rows(dwelling, place__in=[row["place_id"] for row in best])}
    wider = {row["price_area"] for row in whole.values() if row["price_level"] != "suburb"}
    others = SuburbSummary.objects.filter(dwelling=dwelling, ranked=False, price_area__in=wider)
    names = defaultdict[tuple[str, str], list[str]](list)
    for state, area, name in others.order_by("place__name").values_list("state", "price_area", "place__name"):
        names[state, area].append(name)
    return [
        {**row, **full, "shared_with": names[full["state"], full["price_area"]]}
        for row in best
        if (full := whole.get(row["place_id"]))
    ]


def _where(given: RankingInput, city: Place | None, states: Sequence[str]) -> str:
    words = [f"within {given.within_km:g} km of {city.name}"] if city else [f"in {' or '.join(states)}"] * bool(states)
    if regional := _regional_state(given):
        words = [f"in {regional} outside {regions_in(regional)[0].name}"]
    limits = [f"a median up to {money(given.max_price)}"] * (given.max_price is not None)
    limits += [limit.words for limit in given.limits()]
    return " ".join([f"{given.dwelling}s", *words, *[f"with {' and '.join(limits)}"] * bool(limits)])


def _summary(given: RankingInput, where: str, sort: str, rows: list[SuburbRow], count: int, sources: list[str]) -> str:
    lines = [
        f"{at}. **{row.label}**: {f'fit {row.fit.score} of 100, ' if row.fit and row.fit.score is not None else ''}"
        f"{row.figures_in_words()}{row.rates_in_words(limit.column for limit in given.limits())}."
        for at, row in enumerate(rows[:10], 1)
    ]
    dates = []
    for name, periods in (("Prices", {r.price_period for r in rows}), ("Rents", {r.rent_period for r in rows})):
        if known := sorted(filter(None, periods), key=last_day):
            dates.append(f"{name}: {', '.join(map(in_words, known))}.")
    return (
        f"**{rows[0].label}** ranks first by {_ORDERS[sort]}, of {counted(count, 'suburb')} for {where}.\n\n"
        + "\n".join(lines)
        + f"\n\n{' '.join(dates)} Medians of fewer than 10 sales or bonds are left out. Sources: {'; '.join(sources)}."
    )


def _why_none(given: RankingInput, where: str, states: Sequence[str], priced: Sequence[Row], gaps: Gaps) -> str:
    if gaps:
        return f"No suburb with sound figures fits: {where}."
    if priced:
        cheapest = min(row["price"] for row in priced)
        if given.max_price and cheapest > given.max_price:
            return f"No suburb fits: {where}. The lowest median there is {money(cheapest)}. Try a higher price."
        eased = ["a higher price"] * bool(given.max_price) + ["a lower yield"] * bool(given.min_yield)
        eased += ["lower past growth"] * (given.min_growth is not None)
        eased += ["easing the other limits"] * any(each.column in (*AREA_RATES, "vacancy") for each in given.limits())
        return f"No suburb fits: {where}. Try {' or '.join(eased or ['again'])}."
    held = SuburbSummary.objects.filter(dwelling=given.dwelling, price__isnull=False)
    if not (held.filter(state__in=states) if states else held).exists():
        reasons = [reason for state in states for reason in why_missing(state)] or [
            "See the [Market data page](/data)."
        ]
        return " ".join([f"I cannot rank {where}: I hold no suburb prices for {given.dwelling}s there.", *reasons])
    if _regional_state(given):
        return f"I cannot rank {where}: I hold suburb prices only for the capital."
    why = f"I cannot rank {where}: no suburb that near has a price from 10 sales or more. Try a wider area."
    return " ".join([why, *(reason for state in states for reason in why_missing(state))])
