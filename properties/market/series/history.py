"""Charts of a place's prices and rents over time."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from properties.display.charts import bar_chart, line_chart
from properties.market.periods import is_year, last_day, year_to_june
from properties.market.series.choice import USUAL_BEDROOMS
from properties.market.series.readings import Series

_NAMES = {"house": "Houses", "unit": "Units", "all": "All dwellings"}
_TITLES = {"price": "Median price", "rent": "Median weekly rent"}


class HistoryChart(NamedTuple):
    chart: SafeString
    source: str
    thin: bool


def histories(held: Sequence[Series]) -> list[HistoryChart]:
    """One chart for each table. A wider area is drawn only where the suburb has no history of its own."""
    tables = defaultdict[tuple[str, str, str, int], dict[str, Series]](dict)
    for series in sorted(held, key=lambda each: each.kind.bedrooms is None):
        kind = series.kind
        if (
            kind.measure in _TITLES
            and len(series.readings) > 1
            and kind.bedrooms in (None, USUAL_BEDROOMS.get(kind.dwelling))
        ):
            tables[kind.measure, kind.level, kind.source + kind.table, kind.span][kind.dwelling] = series
    charts: list[HistoryChart] = []
    for measure in _TITLES:
        for levels in (("suburb", "group"), ("postcode",), ("sa2",), ("council",), ("region",)):
            if found := [table for key, table in tables.items() if key[0] == measure and key[1] in levels]:
                charts += map(_history, found)
                break
    return charts


def _history(table: dict[str, Series]) -> HistoryChart:
    lines = [table[dwelling] for dwelling in ("house", "unit") if dwelling in table] or [table["all"]]
    periods = sorted({period for series in lines for period in series.readings}, key=last_day)
    few = len(periods) <= 3
    if not few:
        periods = _without_gaps(periods)
    values = {
        _NAMES[series.kind.dwelling] + (f", {series.kind.bedrooms} bedrooms" if series.kind.bedrooms else ""): [
            reading.value if (reading := series.readings.get(period)) else None for period in periods
        ]
        for series in lines
    }
    first = lines[0]
    of = f" ({next(iter(values)).lower()})" if len(values) == 1 else ""
    title = f"{_TITLES[first.kind.measure]}{of}, {first.area}"
    thin = any(reading.thin for series in lines for reading in series.readings.values())
    return HistoryChart((bar_chart if few else line_chart)(title, periods, values), first.credit, thin)


def _without_gaps(periods: list[str]) -> list[str]:
    """Every period from the first to the last, so that time runs evenly."""
    if len(periods[0]) > 4 and is_year(periods[0]):
        ends = range(last_day(periods[0]).year, last_day(periods[-1]).year + 1)
        return [period for year in ends if (period := year_to_june(year))]
    endings = [""] if len(periods[0]) == 4 else [f"-Q{n}" for n in range(1, 5)]
    if "Q" not in periods[0] and len(periods[0]) > 4:
        endings = [f"-{month:02}" for month in range(1, 13)]
    years = range(int(periods[0][:4]), int(periods[-1][:4]) + 1)
    return [
        period for year in years for ending in endings if periods[0] <= (period := f"{year}{ending}") <= periods[-1]
    ]
