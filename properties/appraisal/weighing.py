"""Weighing a suburb's sales to price one home. Import this on use: numpy is slow to load.

The logarithm of a price is taken as a sum of effects: the suburb, the date, the size, the street, the stretch of that
street, the building and the home itself. Two sales are alike in price as far as they share those effects, and the
estimate is the weighted mean that this makes best (kriging, or a Gaussian process). The same sum gives its spread.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median

import numpy as np
from numpy.typing import NDArray

from properties.appraisal.evidence import PastSale, Subject

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Effects:
    """The usual size of each, as a standard deviation of the logarithm of price."""

    street: float
    stretch: float  # shared by near numbers in a street
    reach: float  # how many street numbers that lasts for
    side: float  # shared by near numbers on one side
    building: float
    floor: float  # shared by near unit numbers in a building
    home: float
    chance: float  # of one sale, on its day
    area_slope: float  # the expected elasticity of price to area
    area_doubt: float  # how far a suburb's differs
    area_curve: float  # shared by homes of like area
    local_area: float  # shared by homes of like area in one street
    no_area: float
    bedroom: float  # the expected step for one more
    wander: float  # of the suburb's prices, over a year
    fading: float  # how far one home's price strays from its suburb's, over a year
    oddity: float  # of a home far from the usual area
    settled: float  # at this many sales, a suburb's own scatter counts as much as these usual sizes
    width: float  # spreads from the estimate to either end of the 80% range


# Fitted with `python -m benchmarks.appraisal_fit`, which sees no sale that the backtest scores.
# The records give no bedrooms, so that step is a judgement.
# fmt: off
EFFECTS = {
    "house": Effects(
        street=0.1, stretch=0.1, reach=30, side=0.105, building=0.123, floor=0.02, home=0.08, chance=0.176,
        area_slope=0.2, area_doubt=0.1, area_curve=0.075, local_area=0.08, no_area=0.08, bedroom=0.12,
        wander=0.03, fading=0.03, oddity=0.135, settled=8, width=1.42,
    ),
    "unit": Effects(
        street=0.1, stretch=0.176, reach=45, side=0.07, building=0.121, floor=0.081, home=0.03, chance=0.04,
        area_slope=0.6, area_doubt=0.3, area_curve=0.1, local_area=0.03, no_area=0.059, bedroom=0.25,
        wander=0.074, fading=0.015, oddity=0.04, settled=8, width=1.56,
    ),
}
# fmt: on
GROWTH, GROWTH_DOUBT = 0.05, 0.05  # a year. It only brings older sales up to the latest, and yields to what they show.
# A sale this many spreads from what the others imply counts for less: it may be a transfer within a family.
OUTLYING = 1.5
AREA_DOUBT = 0.2  # how far a home of unknown area is from its street's, as a standard deviation of the logarithm
_MEDIAN_MISS = 0.6745  # of a standard normal


@dataclass(frozen=True)
class Weighed:
    """All at the prices of the latest sale's day."""

    value: float
    spread: float  # the logarithm of the 80% range's top over the value
    unlikeness: list[float]  # how far each sale's price could be expected to differ from this home's
    for_time: list[float]  # the factor that brings each sale to that day
    for_size: list[float]  # and to this home's area and bedrooms


def _same(keys: Iterable[Hashable | None]) -> Array:
    """One for each pair with the same key. None matches only itself."""
    codes: dict[Hashable, int] = {}
    coded = np.array([-1 - at if key is None else codes.setdefault(key, len(codes)) for at, key in enumerate(keys)])
    return np.asarray(np.equal.outer(coded, coded), dtype=np.float64)


def _centred(values: Sequence[float | None], sales: int) -> tuple[Array, Array]:
    """Each less the middle sale's, or nil where it cannot be set against the sales; and which those are."""
    given = np.array(values, dtype=float)
    if np.isnan(given[:sales]).all():
        return np.zeros(len(given)), np.ones(len(given))
    return np.nan_to_num(given - np.nanmedian(given[:sales])), np.isnan(given).astype(float)


def _like_its_street(area: Array, unknown: Array, homes: Sequence[Subject], sales: int) -> Array:
    """An unknown area is the middle one of its street, with the suburb's counted as one of them."""
    streets = defaultdict[str, list[float]](lambda: [0.0])
    for at in np.flatnonzero(1 - unknown[:sales]).tolist():
        streets[homes[at].where.street].append(area[at])
    return np.array([median(streets[home.where.street]) if unknown[at] else area[at] for at, home in enumerate(homes)])


def _apart(values: Array) -> Array:
    return np.abs(np.subtract.outer(values, values))


def _by_place(homes: Sequence[Subject], like_area: Array, effects: Effects) -> Array:
    where = [home.where for home in homes]
    street = _same(each.street or None for each in where)
    numbered = _same(each.street if each.number is not None else None for each in where)
    side = _same((each.street, each.number % 2) if each.number is not None else None for each in where)
    building = _same(each.building if each.number is not None else None for each in where)
    # Sales at one number with no unit may be different units.
    whole = _same(each.where if each.is_one_home else None for each in homes)
    near = np.exp(-_apart(np.array([each.number or 0 for each in where], dtype=float)) / effects.reach)
    units = np.log1p([float("".join(filter(str.isdecimal, each.unit)) or 0) for each in where])
    return (
        street * (effects.street**2 + effects.local_area**2 * like_area)
        + near * (effects.stretch**2 * numbered + effects.side**2 * side)
        + building * (effects.building**2 + effects.floor**2 * np.exp(-_apart(units)))
        + whole * effects.home**2
    )


def weigh(sales: Sequence[PastSale], wanted: Sequence[Subject], effects: Effects) -> list[Weighed]:
    """Price each of `wanted`, which are of the same suburb and kind as the sales."""
    count, homes, latest = len(sales), [*(sale.home for sale in sales), *wanted], max(sale.date for sale in sales)
    days: list[date] = [*(sale.date for sale in sales), *[latest] * len(wanted)]
    age = np.array([(latest - day).days / 365.25 for day in days])
    area, no_area = _centred([np.log(home.area) if home.area else None for home in homes], count)
    rooms, no_rooms = _centred([home.bedrooms for home in homes], count)
    area = np.clip(_like_its_street(area, no_area, homes, count), -2.5, 5)

    like_area = np.exp(-(_apart(area) ** 2) / 0.3)
    by_time = effects.wander**2 * np.minimum.outer(age, age) + GROWTH_DOUBT**2 * np.outer(age, age)
    bent = np.arcsinh(2 * area) / 2  # the tenth hectare adds less than the first
    by_size = effects.area_doubt**2 * np.outer(bent, bent) + effects.area_curve**2 * like_area
    by_size += (effects.bedroom / 2) ** 2 * np.outer(rooms, rooms)
    by_place = _by_place(homes, like_area, effects)
    shared = 4 + by_time + by_size + by_place + 0.1**2 * np.outer(no_area, no_area) * no_area[:count].mean()
    own = effects.chance**2 + effects.fading**2 * age + effects.no_area**2 * no_area + (effects.oddity * area) ** 2
    own += (effects.bedroom / 2) ** 2 * no_rooms * (1 - no_rooms[:count].mean())
    expected_time, expected_size = -GROWTH * age, effects.area_slope * bent + effects.bedroom * rooms

    prices = np.log([sale.price for sale in sales]) - (expected_time + expected_size)[:count]
    middle = np.median(prices)
    noise, scale = own[:count], 1.0
    for last in (False, False, True):
        inverse = np.linalg.inv(shared[:count, :count] + np.diag(noise))
        pull = inverse @ (prices - middle)
        if not last:
            # Each sale against what all the others imply for it.
            miss, doubt = pull / np.diag(inverse), 1 / np.diag(inverse) - noise + own[:count]
            scatter = np.median(np.abs(miss) / np.sqrt(doubt)) / _MEDIAN_MISS
            scale = float(np.sqrt((count * scatter**2 + effects.settled) / (count + effects.settled)))
            noise = own[:count] + np.maximum((miss / (OUTLYING * scale)) ** 2 - doubt, 0)

    links = shared[count:, :count]
    values = np.exp(middle + expected_size[count:] + links @ pull)
    doubts = np.diag(shared)[count:] + own[count:] - (links @ inverse * links).sum(axis=1)
    doubts += (effects.area_slope * AREA_DOUBT) ** 2 * no_area[count:] * (1 - no_area[:count].mean())
    timing, sizing = expected_time + by_time[:, :count] @ pull, expected_size + by_size[:, :count] @ pull
    unlikeness = np.diag(shared)[:count] + noise - 2 * links + np.subtract.outer(sizing[count:], sizing[:count]) ** 2
    return [
        Weighed(
            float(values[at]),
            effects.width * scale * float(np.sqrt(doubts[at])),
            unlikeness[at].tolist(),
            np.exp(-timing[:count]).tolist(),
            np.exp(sizing[count + at] - sizing[:count]).tolist(),
        )
        for at in range(len(wanted))
    ]
