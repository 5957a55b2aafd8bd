"""Which of several figures to give. Look-ups and rankings both choose here, so they agree."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from properties.formats import rounded
from properties.market.periods import is_year, last_day, months_between, years_before
from properties.market.series.readings import Moved, PeriodFigure, Series

DWELLINGS = ("house", "unit", "all")
USUAL_BEDROOMS = {"house": 3, "unit": 2}
GROWTH_YEARS = (1, 5, 10)
_NEARNESS = {"suburb": 0, "group": 1, "postcode": 1, "sa2": 1, "council": 2, "region": 3}
# Too wide for a price to be set against one suburb's rent.
BROAD = ("council", "region")
# A median that moves by more than this in a year has mostly changed in what was sold.
LARGEST_MOVE = 0.25
# A suburb that is this much cheaper or dearer than its postcode will not let for the postcode's rent.
LARGEST_GAP = 0.2


class PriceChange(NamedTuple):
    years: int
    series: Series
    end: PeriodFigure
    total_percent: float
    thin: bool

    @property
    def yearly_percent(self) -> Decimal:
        return rounded(100 * ((1 + self.total_percent / 100) ** (1 / self.years) - 1), 1)


def _freshness(series: Series) -> tuple[object, ...]:
    """Latest first; then the publisher's before ours, all bedrooms before some, and a quarter before a year."""
    kind = series.kind
    return last_day(series.latest.period), not kind.computed, kind.bedrooms is None, kind.span, len(series.readings)


def _of_kind(held: Sequence[Series], measure: str, dwelling: str) -> list[Series]:
    usual = (None, USUAL_BEDROOMS.get(dwelling))
    return [s for s in held if s.kind.measure == measure and s.kind.dwelling == dwelling and s.kind.bedrooms in usual]


def _nearest(found: Sequence[Series]) -> Series | None:
    if len(found) < 2:
        return found[0] if found else None
    return max(found, key=lambda series: (-_NEARNESS[series.kind.level], _freshness(series)))


def choose(held: Sequence[Series], measure: str, dwelling: str) -> Series | None:
    """The suburb's own, brought up to date where that can be done. A wider area's only where it has none."""
    best = _nearest(_of_kind(held, measure, dwelling))
    if best and best.kind.level == "suburb" and not best.latest.thin:
        return _brought_forward(best, held) or best
    return best


def surrounding(held: Sequence[Series], measure: str, dwelling: str) -> Series | None:
    """The sound figure of the suburb's postcode, group or statistical area."""
    found = _of_kind(held, measure, dwelling)
    return _nearest([each for each in found if _NEARNESS[each.kind.level] == 1 and not each.latest.thin])


def reading_near(series: Series, period: str, months: int) -> PeriodFigure | None:
    """The sound reading that ends nearest to the period's end, and within so many months of it."""
    gaps = [(abs(months_between(each.period, period)), each) for each in series.readings.values() if not each.thin]
    return min(gaps)[1] if gaps and min(gaps)[0] <= months else None


def _brought_forward(own: Series, held: Sequence[Series]) -> Series | None:
    """An estimate, where a surrounding area's figure is a year or more newer and its change since is known."""
    kind, last = own.kind, own.latest
    wider = _of_kind(held, kind.measure, kind.dwelling) + _of_kind(held, f"{kind.measure}_change", kind.dwelling)
    for series in sorted((each for each in wider if _NEARNESS[each.kind.level] == 1), key=_freshness, reverse=True):
        end = series.latest
        if end.thin or (months := months_between(last.period, end.period)) < 12:
            continue
        if series.kind.measure != kind.measure:
            ratio = 1 + end.value / 100 if months <= 18 else None
        else:
            ratio = end.value / start.value if (start := reading_near(series, last.period, 6)) else None
        if ratio and ratio > 0 and abs(ratio ** (12 / months) - 1) <= LARGEST_MOVE:
            step = 1000 if kind.measure == "price" else 5
            estimate = PeriodFigure(end.period, float(step * round(last.value * ratio / step)), last.sample, False)
            return Series(kind, {end.period: estimate}, Moved(own, series, 100 * (ratio - 1)))
    return None


def rent_for_yield(held: Sequence[Series], price: Series | None, rent: Series | None) -> Series | None:
    """The rent to set against the price, or None where the two would describe different homes."""
    if not price or not rent or price.kind.level in BROAD or unlike_its_area(held, price, rent):
        return None
    # A yearly median comes out long after the rents do, so it is set against the rent of its own time.
    if is_year(price.latest.period) and dates_differ(price, rent):
        rents = rent.moved.own if rent.moved else rent
        if then := reading_near(rents, price.latest.period, 9):
            return Series(rents.kind, {then.period: then})
    return rent


def unlike_its_area(held: Sequence[Series], price: Series, rent: Series) -> bool:
    """Whether the rent is a wider area's, and the suburb's own price is far from that area's."""
    if price.kind.level != "suburb" or rent.kind.level == "suburb":
        return False
    prices = _of_kind(held, "price", price.kind.dwelling)
    wider = _nearest([each for each in prices if each.kind.level == rent.kind.level])
    return wider is not None and abs(price.latest.value / wider.latest.value - 1) > LARGEST_GAP


def gross_yield(price: Series, rent: Series) -> Decimal:
    return rounded(Decimal(str(rent.latest.value)) * 5200 / Decimal(str(price.latest.value)), 2)


def dates_differ(price: Series, rent: Series) -> bool:
    return abs(months_between(price.latest.period, rent.latest.period)) >= 12


def price_change(held: Sequence[Series], dwelling: str, years: int) -> PriceChange | None:
    """Both ends come from one series, since two publishers' medians are not alike."""
    changes = []
    for series in held:
        if series.kind.dwelling != dwelling or series.kind.measure not in ("price", "price_change"):
            continue
        end = series.latest
        if series.kind.measure == "price_change":
            if years == 1 and end.value > -100:
                changes.append(PriceChange(1, series, end, end.value, end.thin))
        elif start := series.readings.get(years_before(end.period, years)):
            changes.append(PriceChange(years, series, end, 100 * (end.value / start.value - 1), start.thin or end.thin))
    return max(
        changes,
        key=lambda each: (-_NEARNESS[each.series.kind.level], last_day(each.end.period), not each.thin),
        default=None,
    )
