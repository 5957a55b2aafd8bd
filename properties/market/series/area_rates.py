"""Population growth, new supply and unemployment, for the statistical area or council that a place lies in."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import Field

from properties.formats import percent, rounded
from properties.market.areas import WIDER_LEVELS, area_label
from properties.market.models import PlaceArea
from properties.market.periods import in_words, is_year, last_day, months_between, the, years_before
from properties.market.series.readings import Series
from properties.shapes import Part, Percent

# In a smaller area, such as an airport, a handful of people or homes would read as a boom.
FEWEST_RESIDENTS = 200
# A council's figure is preferred to a statistical area's once it is this much newer.
NEWER_MONTHS = 24


class AreaFigure(Part):
    period: str
    area: str
    source: str
    note: str = Field(description="Its period and basis, in words that follow the figure.")


class Count(AreaFigure):
    value: int


class AreaRate(AreaFigure):
    value: Percent


class Evidence(Part):
    population: Count | None = None
    population_growth: AreaRate | None = Field(None, description="A year, compounded.")
    approvals: Count | None = Field(None, description="Dwellings approved. Not all are built.")
    supply: AreaRate | None = Field(None, description="A year's approvals, against an estimate of the dwellings there.")
    unemployment: AreaRate | None = None
    notes: list[str] = Field(default_factory=list, description="Where the place's area is uncertain or split.")

    def in_words(self) -> list[str]:
        figures = {
            "Population": self.population,
            "Population growth": self.population_growth,
            "Dwellings approved": None if self.supply else self.approvals,
            "New supply": self.supply,
            "Unemployment": self.unemployment,
        }
        return [
            f"{name}: {percent(each.value, 1) if isinstance(each, AreaRate) else f'{each.value:,}'} {each.note} "
            f"({each.area}; {each.source})."
            for name, each in figures.items()
            if each
        ]


Found = TypeVar("Found", bound=AreaFigure)


def evidence_of(held: Sequence[Series], areas: Sequence[PlaceArea] = ()) -> Evidence:
    """`held` is every series of one place, or of one area."""
    homes = {area.level: area.homes_a_person for area in areas}
    levels = {level: [each for each in held if each.kind.level == level] for level in WIDER_LEVELS}

    def best(read: Callable[[Sequence[Series]], Found | None]) -> Found | None:
        found = [figure for each in levels.values() if (figure := read(each))]
        if len(found) == 2 and months_between(found[0].period, found[1].period) >= NEWER_MONTHS:
            return found[1]
        return found[0] if found else None

    return Evidence(
        population=best(_population),
        population_growth=best(_population_growth),
        approvals=best(_year_of_approvals) or best(_part_year_of_approvals),
        supply=best(lambda each: _supply(each, homes.get(each[0].kind.level)) if each else None),
        unemployment=best(_unemployment),
        notes=[note for area in areas if (note := _doubt(area, held))],
    )


def _doubt(area: PlaceArea, held: Sequence[Series]) -> str:
    label = area_label(area.level, area.name)
    if not any(series.kind.level == area.level for series in held):
        return ""
    if area.share is not None:
        split = f"The suburb is split: {percent(100 * area.share, 0)} of its people live in {label}."
        return split if area.share < 0.9 else ""
    return f"It is matched to {label} by its {'name' if area.matched_by == 'name' else 'rough position'}."


def _newest_first(held: Sequence[Series], measure: str) -> list[Series]:
    found = [series for series in held if series.kind.measure == measure]
    return sorted(found, key=lambda series: (last_day(series.latest.period), len(series.readings)), reverse=True)


def _origin(series: Series, period: str = "") -> dict[str, Any]:
    return {"period": period or series.latest.period, "area": series.area, "source": series.credit}


def _population(held: Sequence[Series]) -> Count | None:
    for series in _newest_first(held, "population"):
        note = f"in June {last_day(series.latest.period).year}"
        return Count(value=int(series.latest.value), note=note, **_origin(series))
    return None


def _population_growth(held: Sequence[Series]) -> AreaRate | None:
    for series in _newest_first(held, "population"):
        end = series.latest
        for years in (5, 1):
            start = series.readings.get(years_before(end.period, years))
            if start and min(start.value, end.value) >= FEWEST_RESIDENTS:
                yearly = rounded(100 * ((end.value / start.value) ** (1 / years) - 1), 1)
                span = f"a year over the {years} years" if years > 1 else "in the year"
                note = f"{span} to June {last_day(end.period).year}"
                return AreaRate(value=yearly, note=note, **_origin(series))
    return None


def _latest_months(series: Series) -> list[str]:
    """Up to twelve in a row, newest first."""
    months = sorted((period for period in series.readings if not is_year(period)), reverse=True)[:12]
    return [month for back, month in enumerate(months) if months_between(month, months[0]) == back]


def _approved(series: Series, periods: Sequence[str], when: str) -> Count:
    total = sum(series.readings[period].value for period in periods)
    return Count(value=int(total), note=when, **_origin(series, periods[0]))


def _year_of_approvals(held: Sequence[Series]) -> Count | None:
    found = []
    for series in _newest_first(held, "approvals"):
        if len(months := _latest_months(series)) == 12:
            found.append(_approved(series, months, f"in the year to {in_words(months[0])}"))
        if year := max(filter(is_year, series.readings), default=None):
            found.append(_approved(series, [year], f"in {the(year)}"))
    return max(found, key=lambda each: last_day(each.period), default=None)


def _part_year_of_approvals(held: Sequence[Series]) -> Count | None:
    for series in _newest_first(held, "approvals_so_far"):
        return _approved(series, [series.latest.period], f"from July to {in_words(series.latest.period)}")
    for series in _newest_first(held, "approvals"):
        months = _latest_months(series)
        span = f"the {len(months)} months to " * (len(months) > 1)
        return _approved(series, months, f"in {span}{in_words(months[0])}")
    return None


def _supply(held: Sequence[Series], homes_a_person: float | None) -> AreaRate | None:
    approvals, people = _year_of_approvals(held), _population(held)
    if not (approvals and people and homes_a_person) or people.value < FEWEST_RESIDENTS:
        return None
    dwellings = round(people.value * homes_a_person)
    note = f"of about {round(dwellings, -1):,} dwellings, with {approvals.value:,} approved {approvals.note}"
    source = f"Propure's estimate from {approvals.source}"
    value = rounded(Decimal(100 * approvals.value) / max(dwellings, 1), 1)
    return AreaRate(value=value, period=approvals.period, area=approvals.area, source=source, note=note)


def _unemployment(held: Sequence[Series]) -> AreaRate | None:
    for series in _newest_first(held, "unemployment"):
        end = series.latest
        note = f"over the year to {last_day(end.period):%B %Y}"
        if before := series.readings.get(years_before(end.period, 1)):
            note += f", from {percent(before.value, 1)} a year before"
        return AreaRate(value=rounded(end.value, 1), note=note, **_origin(series))
    return None
