"""Interest rates and inflation, the latest that are imported or built in."""

from decimal import Decimal

from django.db.models import Q
from django.utils import timezone

from properties.formats import percent, rounded
from properties.market.importers.national import NATION
from properties.market.periods import in_words, last_day, years_before
from properties.market.series.readings import PeriodFigure, Series, SeriesKind, load_series
from properties.shapes import Input, Part, Percent, Result

STALE_DAYS = 120
_RATES = {
    "cash_rate": ("Cash rate target", ("cash_rate", "cash_rate_monthly")),
    "investor_rate": ("New variable loans to investors", ("investor_rate",)),
    "owner_occupier_rate": ("New variable loans to owner-occupiers", ("owner_rate",)),
    "inflation": ("Inflation over the year (CPI)", ("inflation",)),
}
# Headline figures for a store with nothing newer, from reports of the RBA's and the ABS's releases (December 2026).
_BUILT_IN = [
    ("rba", "cash_rate", "2026-11-03", 4.85),
    ("rba", "investor_rate", "2026-08", 6.4),
    ("cpi", "inflation", "2026-10", 4.9),
]


class RatesInput(Input):
    pass


class Rate(Part):
    name: str
    value: Percent
    period: str
    source: str
    year_before: Percent | None


class Rates(Result):
    cash_rate: Rate | None
    investor_rate: Rate | None
    owner_occupier_rate: Rate | None
    inflation: Rate | None
    warnings: list[str]


def _inflation(index: Series) -> Series:
    """The yearly change of an index, for when the publisher's own rate is not held."""
    change = Series(index.kind._replace(measure="inflation", computed=True))
    for period, reading in index.readings.items():
        if (before := index.readings.get(years_before(period, 1))) and before.value:
            change.readings[period] = PeriodFigure(
                period, float(rounded(100 * reading.value / before.value - 100, 1)), None, False
            )
    return change


def _rate(name: str, held: list[Series]) -> Rate | None:
    if not held:
        return None
    series = max(held, key=lambda each: (last_day(each.latest.period), not each.kind.computed, each.kind.span))
    latest = series.latest
    earlier = [period for period in series.readings if years_before(latest.period, 1)[:7] <= period]
    before = max((period for period in earlier if period <= years_before(latest.period, 1)), default=None)
    return Rate(
        name=f"{name}, monthly average" if series.kind.measure == "cash_rate_monthly" else name,
        value=Decimal(str(latest.value)),
        period=latest.period,
        source=series.credit.replace("median of", "calculation from")
        + ", as reported" * (series.kind.level == "built-in"),
        year_before=Decimal(str(series.readings[before].value)) if before else None,
    )


def latest_rates() -> Rates:
    held = load_series(Q(state="", key=NATION.key)).get(NATION.key, [])
    held += [change for series in held if series.kind.measure == "cpi" and (change := _inflation(series)).readings]
    for source, measure, period, value in _BUILT_IN:
        kind = SeriesKind(source, False, "built-in", NATION.name, measure, "all", None, len(period))
        held.append(Series(kind, {period: PeriodFigure(period, value, None, False)}))
    rates = {
        field: _rate(name, [series for series in held if series.kind.measure in measures])
        for field, (name, measures) in _RATES.items()
    }
    known = list(filter(None, rates.values()))
    warnings = []
    if any((timezone.localdate() - last_day(rate.period)).days > STALE_DAYS for rate in known):
        warnings.append(
            "Some of these are months old, and rates may have moved. Fetch the latest on the Market data page."
        )
    if absent := [_RATES[field][0].lower() for field, rate in rates.items() if not rate]:
        warnings.append(f"Not imported: {'; '.join(absent)}.")
    lines = [f"- {rate.name}: **{percent(rate.value)}** ({in_words(rate.period)}; {rate.source})." for rate in known]
    summary = "\n\n".join(["The latest published figures that I hold:", "\n".join(lines), *warnings])
    return Rates(summary=summary, warnings=warnings, **rates)
