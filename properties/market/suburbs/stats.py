"""What is known about one suburb."""

from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from pydantic import Field

from properties.formats import listed, money, percent
from properties.lib.files.cells import read_postcode
from properties.market.models import Place
from properties.market.periods import in_words, last_day, the
from properties.market.places.in_messages import CAPITALS
from properties.market.places.lookup import split_place
from properties.market.series.area_rates import Evidence, evidence_of
from properties.market.series.census import People, people_of
from properties.market.series.coverage import UNPUBLISHED
from properties.market.series.own_figures import OwnFigure, own_figures
from properties.market.series.prices_and_rents import DwellingFigures, Median, figures_for
from properties.market.series.readings import Series, published, series_by_region, series_for, twins_of
from properties.market.sources import SOURCES
from properties.market.suburbs.which_suburb import AboutSuburb, SuburbInput, identity, is_none, question
from properties.shapes import Part
from properties.states import STATE_NAMES, read_state

OLD_DAYS = 550


class City(Part):
    name: str
    house: DwellingFigures
    unit: DwellingFigures


class SuburbStats(AboutSuburb):
    city: City | None = Field(None, exclude_if=is_none, description="For a capital's name. The rest is its centre's.")
    house: DwellingFigures | None = Field(None, exclude_if=is_none)
    unit: DwellingFigures | None = Field(None, exclude_if=is_none)
    all_dwellings: DwellingFigures | None = Field(None, exclude_if=is_none)
    people: People | None = Field(None, exclude_if=is_none)
    area: Evidence | None = Field(None, exclude_if=is_none, description="Of its statistical area or council.")
    own: list[OwnFigure] | None = Field(None, exclude_if=is_none, description="From the user's own tables.")
    latitude: float | None = Field(None, exclude_if=is_none)
    longitude: float | None = Field(None, exclude_if=is_none)
    missing: list[str] | None = Field(None, exclude_if=is_none, description="What is not held, and why.")

    def compact(self) -> dict[str, Any]:
        brief = self.model_dump(mode="json", exclude={"latitude", "longitude", "missing"})
        if area := brief.get("area"):
            brief["area"] = {name: each for name, each in area.items() if each}
        for figures in filter(None, map(brief.get, ("house", "unit", "all_dwellings"))):
            kept = ("years", "since", "period", "value", "total_percent", "area", "thin")
            figures["growth"] = [{name: growth[name] for name in kept} for growth in figures["growth"]]
        return brief


def suburb_stats(given: SuburbInput, user: User | None = None) -> SuburbStats:
    match = given.match()
    if not (place := match.place):
        return SuburbStats(**question(match))
    # Until the postcodes are imported, the one given is the only way to the tables by postcode. It is not saved.
    postcode = read_postcode(given.postcode) or split_place(given.suburb)[2] or ""
    place.postcode = place.postcode or postcode
    held = series_for(place)
    stats = stats_of(place, held, user)
    return _as_a_city(stats, held) if place.name in CAPITALS and not postcode else stats


def _as_a_city(stats: SuburbStats, held: list[Series]) -> SuburbStats:
    """Who says "Sydney" means the whole city, and not the few houses in the suburb of that name."""
    whole = [series for series in held if series.kind.level == "region"]
    house, unit = (figures_for(whole, dwelling) for dwelling in ("house", "unit"))
    if not (house.median_price and unit.median_price and str(stats.suburb) in house.median_price.area):
        return stats
    city = City(name=_region(house.median_price), house=house, unit=unit)
    summary = (
        f"Across {city.name}, the median is **{dollars(house.median_price)}** for houses and "
        f"**{dollars(unit.median_price)}** for units {_provenance(house.median_price, 'sales')}. "
        "I hold no rent for the city as a whole. Name a suburb, or ask me to rank them. "
        f"The suburb called {stats.suburb} is only the city's centre: give its postcode for that."
    )
    return stats.model_copy(update={"city": city, "summary": summary.replace(f"; {house.median_price.area}", "")})


def stats_of(place: Place, held: list[Series], user: User | None = None) -> SuburbStats:
    """With a user, their own tables' figures too."""
    house, unit, every = (figures_for(held, dwelling) for dwelling in ("house", "unit", "all"))
    people, missing = people_of(place), _missing(place, [house, unit, every])
    kinds = {"Houses": house, "Units": unit}
    if not (house.median_rent or unit.median_rent):
        kinds["All dwellings"] = every
    lines = [line for name, figures in kinds.items() if (line := _line(name, figures))]
    if not house.median_price:
        lines.append(_either_region(place.state))
    area, own = evidence_of(held, list(place.areas.all())), own_figures(user, place) if user else []
    if said := area.in_words() + area.notes:
        lines.append(f"- **The wider area.** {' '.join(said)}")
    if own:
        lines.append(f"- **Your own tables.** {' '.join(each.in_words() for each in own)}")
    paragraphs = [_headline(place, house, unit, every), "\n".join(lines), _about(people), " ".join(missing)]
    return SuburbStats(
        summary="\n\n".join(filter(None, paragraphs)),
        house=house,
        unit=unit,
        all_dwellings=every,
        people=people,
        area=area if said else None,
        own=own or None,
        latitude=place.latitude,
        longitude=place.longitude,
        missing=missing,
        **identity(place),
    )


def dollars(median: Median) -> str:
    return money(median.value, cents=median.value % 1 != 0)


def _local(median: Median | None) -> Median | None:
    return median if median and median.level != "region" else None


def _thin(figures: DwellingFigures) -> bool:
    return any(median.thin for median in (figures.median_price, figures.median_rent) if median)


def _headline(place: Place, house: DwellingFigures, unit: DwellingFigures, every: DwellingFigures) -> str:
    # In a suburb of flats, one sale of a house must not lead the answer.
    kinds = [("houses", house), ("units", unit), ("homes", every)]
    if house.median_price and house.median_price.thin and _local(unit.median_price) and not _thin(unit):
        del kinds[0]
    for name, figures in kinds:
        price, rent = _local(figures.median_price), figures.median_rent
        facts = []
        if price:
            when = f"sold in {the(price.period)}" if _is_old(price) else "sell"
            facts.append(f"{when} for {'an estimated' if price.estimate else 'a'} median **{dollars(price)}**")
        if rent:
            when = f"rented in {the(rent.period)}" if _is_old(rent) else "rent"
            kind = "an estimated " if rent.estimate else "" if price else "a median "
            facts.append(f"{when} for {kind}**{dollars(rent)} a week**")
        if facts:
            gross = f", a gross yield of **{percent(figures.gross_yield.value)}**" if figures.gross_yield else ""
            caution = " That rests on fewer than 10 sales or bonds, so it is a rough guide." * _thin(figures)
            return f"In {place}, {name} {' and '.join(facts)}{gross}.{_whose(price, rent)}{caution}"
    if regional := house.median_price:
        return (
            f"I hold no prices or rents for {place} itself. The regional median for houses in {_region(regional)} is "
            f"**{dollars(regional)}**, and the suburb may be far from that."
        )
    return f"I hold no prices or rents for {place}."


def _is_old(median: Median) -> bool:
    return (timezone.localdate() - last_day(median.period)).days > OLD_DAYS


def _whose(price: Median | None, rent: Median | None) -> str:
    """The first line is often all that is read, so it says when a figure is not the suburb's own."""
    wider = {name: each.area for name, each in (("price", price), ("rent", rent)) if each and each.level != "suburb"}
    if len(wider) == 2 and wider["price"] == wider["rent"]:
        return f" Both are for all of {wider['price']}."
    return "".join(f" The {name} is for all of {area}." for name, area in wider.items())


def _region(median: Median) -> str:
    return median.area.removesuffix(" (regional)").replace("Rest", "the rest")


def _either_region(state: str) -> str:
    """For a place whose position is unknown, so that neither region's price is passed off as its own."""
    prices = [price for held in series_by_region(state) if (price := figures_for(held, "house").median_price)]
    each = [f"{dollars(price)} in {_region(price)} ({in_words(price.period)}; {price.source})" for price in prices]
    return (
        f"- **Region.** I do not know where this place lies; its postcode may tell. The regional median for houses is "
        f"{listed(each)}."
    )


def _provenance(median: Median, counted: str) -> str:
    facts = [in_words(median.period), *([median.area] if median.level != "suburb" else [])]
    if median.bedrooms:
        facts.append(f"{median.bedrooms} bedrooms")
    if median.sample == 1:
        counted = counted.removesuffix("s")
    if median.thin:
        facts.append(f"thin: {f'only {median.sample}' if median.sample else 'fewer than 10'} {counted}")
    elif median.sample and median.level != "region":
        then = f" in {the(median.estimated_from.period)}" if median.estimated_from else ""
        facts.append(f"{median.sample:,} {counted}{then}")
    return f"({'; '.join([*facts, median.source])})"


def _background(median: Median) -> list[str]:
    said = [median.note] if median.estimate and median.note else []
    if wider := median.wider:
        said.append(f"For all of {wider.area} it is {money(wider.value)} ({in_words(wider.period)}).")
    return said


def _line(name: str, figures: DwellingFigures) -> str:
    sentences = []
    if price := figures.median_price:
        kind = "Regional median" if price.level == "region" else "Estimated median" if price.estimate else "Median"
        sentences.append(f"{kind} price {dollars(price)} {_provenance(price, 'sales')}.")
        sentences += _background(price)
    if rent := figures.median_rent:
        kind = "Estimated median" if rent.estimate else "Median"
        sentences.append(f"{kind} rent {dollars(rent)} a week {_provenance(rent, 'bonds')}.")
        sentences += _background(rent)
    if figures.why_no_yield:
        sentences.append(figures.why_no_yield)
    if gross := figures.gross_yield:
        sentences.append(f"Gross yield {percent(gross.value)}. {gross.note or ''}".strip())
    if sound := [growth for growth in figures.growth if not growth.thin and growth.level != "region"]:
        spans = [
            f"{percent(g.value, 1)} over {g.years} year{'s' * (g.years > 1)} to "
            + f"{the(g.period).removeprefix('the year to ')}"
            + f" ({g.area})" * (g.level != "suburb")
            for g in sound
        ]
        sentences.append(f"Past price growth a year: {'; '.join(spans)}.")
    return f"- **{name}.** {' '.join(sentences)}" if sentences else ""


def _about(people: People | None) -> str:
    if not people or not people.population:
        return ""
    facts = [f"{people.population:,} people"]
    if people.household_income:
        facts.append(f"median household income {money(people.household_income)} a week")
    if people.renters_percent is not None:
        facts.append(f"{percent(people.renters_percent, 1)} of homes rented")
    return f"At the 2021 Census: {', '.join(facts)}."


def why_missing(state: str) -> list[str]:
    """Why a state's suburbs may lack figures: nothing is published, or it is not imported yet."""
    reasons = []
    if lacking := UNPUBLISHED.get(state):
        reasons.append(f"{STATE_NAMES[read_state(state) or 'ACT']} publishes no free suburb {lacking}.")
        if not published().filter(source="abs-areas").exists():
            reasons.append(
                "The ABS's prices for its statistical areas can be fetched on the [Market data page](/data)."
            )
    sources = [name for name, source in SOURCES.items() if source.state == state]
    if sources and not published().filter(source__in=sources).exists():
        reasons.append(
            f"The {state} {'rents' if lacking else 'figures'} can be fetched on the [Market data page](/data)."
        )
    return reasons


def _missing(place: Place, kinds: list[DwellingFigures]) -> list[str]:
    missing = why_missing(place.state)
    if not missing:
        house, unit, every = kinds
        gaps = {
            "house price": not _local(house.median_price),
            "unit price": not _local(unit.median_price),
            "rent": not (house.median_rent or unit.median_rent or every.median_rent),
        }
        if absent := [name for name, gap in gaps.items() if gap]:
            missing.append(f"The data held has no {' or '.join(absent)} for this suburb.")
        if absent and place.state == "NSW" and not place.postcode:
            missing.append("NSW publishes by postcode: fetch the postcodes on the [Market data page](/data).")
    if others := [twin.postcode for twin in twins_of(place) if twin != place and twin.postcode]:
        missing.append(f"There is another {place.name} in {place.state}, in postcode {' and '.join(others)}.")
    return missing
