"""What prices have done since the latest sale held, and how much doubt that time adds."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from math import hypot, sqrt

from properties.market.models import Place
from properties.market.periods import last_day, years_before
from properties.market.series.readings import Series, series_for

# Judgements, as standard deviations a year: how far a suburb's prices move, and how far they part from a wider area's.
UNSEEN_MOVE, OWN_WAY = 0.07, 0.03
# The sampling error of a change between two medians of one sale each. It falls with the root of their number.
MEDIANS_ERROR = 0.6
FEWEST_SALES = 100
# A period stands for the day of a sale if its middle is this near.
NEAR = timedelta(days=100)
SHORTEST_MOVE = timedelta(days=150)


@dataclass(frozen=True)
class Move:
    factor: float
    start: str
    end: str
    area: str
    source: str
    sales: int

    @property
    def day(self) -> date:
        return middle_of(self.end)


def middle_of(period: str) -> date:
    return last_day(period) - timedelta(days=45 if "Q" in period else 182 if len(period) == 4 else 15)


def _moves(series: Series, latest_sale: date, before: date) -> Iterator[Move]:
    sound = {
        period: reading
        for period, reading in series.readings.items()
        if last_day(period) < before and (reading.sample or 0) >= FEWEST_SALES
    }
    if series.kind.measure == "price_change":
        for period, each in sound.items():
            yield Move(
                1 + each.value / 100, years_before(period, 1), period, series.area, series.credit, each.sample or 0
            )
    elif series.kind.measure == "price" and sound:
        start, end = sound[min(sound, key=lambda period: abs(middle_of(period) - latest_sale))], sound[max(sound)]
        sales = min(start.sample or 0, end.sample or 0)
        yield Move(end.value / start.value, start.period, end.period, series.area, series.credit, sales)


def move_since(place: Place, dwelling: str, latest_sale: date, before: date) -> Move | None:
    """The published change in prices, from about that sale's day, that leaves the least doubt."""
    if before - latest_sale < SHORTEST_MOVE:
        return None
    moves = [
        move
        for series in series_for(place)
        if series.kind.dwelling == dwelling and not series.kind.computed and series.kind.bedrooms is None
        for move in _moves(series, latest_sale, before)
        if abs(middle_of(move.start) - latest_sale) <= NEAR and move.day - latest_sale >= NEAR
    ]
    return min([None, *moves], key=lambda move: doubt_since(latest_sale, move, before))


def doubt_since(latest_sale: date, move: Move | None, day: date) -> float:
    """A standard deviation of the logarithm of price."""
    if not move:
        return UNSEEN_MOVE * (day - latest_sale).days / 365
    seen, unseen = (move.day - latest_sale).days / 365, (day - move.day).days / 365
    return hypot(OWN_WAY * seen, MEDIANS_ERROR / sqrt(move.sales), UNSEEN_MOVE * unseen)
