"""A place's price, rent, yield and growth for one kind of dwelling, each with its period and source."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from pydantic import Field

from properties.formats import money, percent, rounded
from properties.market.periods import in_words, months_between, years_before
from properties.market.series.choice import (
    BROAD,
    GROWTH_YEARS,
    PriceChange,
    choose,
    dates_differ,
    gross_yield,
    price_change,
    rent_for_yield,
    surrounding,
    unlike_its_area,
)
from properties.market.series.readings import Series
from properties.shapes import Money, Part, Percent


class Sourced(Part):
    period: str
    source: str
    area: str = Field(description="What the figure covers.")
    level: str = Field(description="suburb, group, postcode, sa2 (an ABS statistical area), council or region")
    sample: int | None = Field(description="Sales or bonds, where the publisher gives the count.")
    thin: bool = Field(description="Fewer than 10 sales or bonds.")
    note: str | None = None


class OtherMedian(Part):
    value: Money
    period: str
    area: str
    source: str


class Median(Sourced):
    value: Money
    bedrooms: int | None = None
    estimate: bool = Field(False, description="The suburb's own older median, moved by a wider area's change.")
    estimated_from: OtherMedian | None = Field(None, exclude_if=lambda value: value is None)
    wider: OtherMedian | None = Field(
        None, exclude_if=lambda value: value is None, description="Given where the suburb's own is thin or old."
    )


class Yield(Sourced):
    value: Percent


class Growth(Sourced):
    years: int
    since: str
    value: Percent = Field(description="A year, compounded.")
    total_percent: Percent


class BedroomRent(Part):
    bedrooms: int
    value: Money
    sample: int | None
    thin: bool


class DwellingFigures(Part):
    median_price: Median | None
    median_rent: Median | None
    gross_yield: Yield | None
    why_no_yield: str | None = Field(None, exclude_if=lambda value: value is None)
    growth: list[Growth]
    rent_by_bedrooms: list[BedroomRent] = Field(description="From the same table as `median_rent`.")


def figures_for(held: Sequence[Series], dwelling: str) -> DwellingFigures:
    price, rent = choose(held, "price", dwelling), choose(held, "rent", dwelling)
    changes = [change for years in GROWTH_YEARS if (change := price_change(held, dwelling, years))]
    # A region's growth is not set beside a suburb's price.
    level = price.kind.level if price else ""
    return DwellingFigures(
        median_price=_median(price, held) if price else None,
        median_rent=_median(rent, held) if rent else None,
        gross_yield=_yield(price, rent_for_yield(held, price, rent), rent),
        why_no_yield=_why_no_yield(held, price, rent),
        growth=[
            _growth(each) for each in changes if each.series.kind.level == level or each.series.kind.level not in BROAD
        ],
        rent_by_bedrooms=_by_bedrooms(held, rent) if rent else [],
    )


def _why_no_yield(held: Sequence[Series], price: Series | None, rent: Series | None) -> str | None:
    if not (price and rent and unlike_its_area(held, price, rent)):
        return None
    return f"No yield is given: the rent is for all of {rent.area}, whose prices are far from this suburb's."


def _origin(series: Series) -> dict[str, Any]:
    latest = series.latest
    where = {"source": series.credit, "area": series.area, "level": series.kind.level}
    return where | {"period": latest.period, "sample": latest.sample, "thin": latest.thin}


def _other(series: Series) -> OtherMedian:
    latest = series.latest
    return OtherMedian(value=Decimal(str(latest.value)), period=latest.period, area=series.area, source=series.credit)


def _median(series: Series, held: Sequence[Series]) -> Median:
    kind, latest, notes = series.kind, series.latest, []
    if moved := series.moved:
        was = moved.own.latest
        notes.append(
            f"An estimate: the suburb's own median of {money(Decimal(str(was.value)))} ({in_words(was.period)}), "
            f"moved by the change of {percent(moved.percent, 1)} in {moved.by.area}."
        )
    if kind.level == "region":
        notes.append("A regional figure, not the suburb's.")
    if kind.bedrooms:
        notes.append(f"For {kind.bedrooms} bedrooms: rents here are published only by bedrooms.")
    if kind.source == "vic-rents":
        notes.append("Covers the year to that quarter.")
    wider = surrounding(held, kind.measure, kind.dwelling) if kind.level == "suburb" else None
    weak = wider and (latest.thin or months_between(latest.period, wider.latest.period) >= 12)
    return Median(
        value=Decimal(str(latest.value)),
        bedrooms=kind.bedrooms,
        note=" ".join(notes) or None,
        estimate=moved is not None,
        estimated_from=_other(moved.own) if moved else None,
        wider=_other(wider) if wider and weak else None,
        **_origin(series),
    )


def _yield(price: Series | None, rent: Series | None, latest_rent: Series | None) -> Yield | None:
    if price is None or rent is None:
        return None
    notes, samples = [], [price.latest.sample, rent.latest.sample]
    if dates_differ(price, rent):
        dates = f"the price is for {in_words(price.latest.period)} and the rent for {in_words(rent.latest.period)}"
        notes.append(f"The dates are not alike: {dates}.")
    if rent is not latest_rent:
        then = f"{money(Decimal(str(rent.latest.value)))} a week ({in_words(rent.latest.period)})"
        notes.append(f"It uses the rent at the time of the price, {then}.")
    if price.moved or rent.moved:
        notes.append(f"The {'price' if price.moved else 'rent'} is an estimate.")
    if rent.kind.bedrooms:
        notes.append(f"The rent is for {rent.kind.bedrooms} bedrooms and the price is for all sizes.")
    same_area = price.area.lower() == rent.area.lower()
    return Yield(
        value=gross_yield(price, rent),
        period=price.latest.period,
        source=" and ".join(dict.fromkeys([price.credit, rent.credit])),
        area=price.area if same_area else f"{price.area} (price), {rent.area} (rent)",
        level=price.kind.level if price.kind.level != "suburb" else rent.kind.level,
        sample=None if None in samples else min(filter(None, samples)),
        thin=price.latest.thin or rent.latest.thin,
        note=" ".join(notes) or None,
    )


def _growth(change: PriceChange) -> Growth:
    origin = _origin(change.series)
    origin["thin"] = change.thin
    return Growth(
        years=change.years,
        since=years_before(change.end.period, change.years),
        value=change.yearly_percent,
        total_percent=rounded(change.total_percent, 1),
        **origin,
    )


def _by_bedrooms(held: Sequence[Series], rent: Series) -> list[BedroomRent]:
    rents = [
        BedroomRent(bedrooms=series.kind.bedrooms, value=Decimal(str(at.value)), sample=at.sample, thin=at.thin)
        for series in held
        if series.kind.bedrooms
        and series.kind._replace(bedrooms=rent.kind.bedrooms) == rent.kind
        and (at := series.readings.get(rent.latest.period))
    ]
    return sorted(rents, key=lambda each: each.bedrooms)
