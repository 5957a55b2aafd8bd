"""Paths of prices, rents and rates. Each wanders about the plan's own assumptions, which stay its middle."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from properties.formats import listed
from strategies.finance.portfolio_plan.course import Course
from strategies.finance.portfolio_plan.horizon import Array, floats
from strategies.finance.portfolio_plan.inputs import ENOUGH_HISTORY, VARIATION, PlanInput

RUN = 3  # years of history drawn together, so that booms and slumps keep their length


class Paths(NamedTuple):
    """The last axis is the path, and the one before it the year."""

    prices: Array  # for each property, a multiple of its value in the plain plan
    rents: Array
    rates: Array  # points added to variable rates


def plain_path(course: Course) -> Paths:
    same = np.ones((len(course.assets), course.horizon.count, 1))
    return Paths(same, same, np.zeros((course.horizon.count, 1)))


def _wander(surprises: Array, carry: float, pull: float) -> Array:
    """The gap from the trend at the end of each year."""
    gaps = np.empty_like(surprises)
    step = gap = np.zeros_like(surprises[..., 0, :])
    for year in range(surprises.shape[-2]):
        step = carry * step + surprises[..., year, :]
        gap = gaps[..., year, :] = (1 - pull) * gap + step
    return gaps


def simulated_paths(course: Course) -> Paths:
    given, count = course.given, course.horizon.count
    random = np.random.default_rng(given.seed)
    size = float(given.variation_percent) / 100 * np.sqrt(course.horizon.lengths)[:, None]

    def gaps(name: str, *each: int, history: Sequence[Decimal] = ()) -> Array:
        yearly, carry, pull = (float(VARIATION.figures[name][key]) for key in ("yearly", "carry", "pull"))
        if len(history) < ENOUGH_HISTORY:
            return _wander(random.normal(0, yearly / 100, (*each, count, given.paths)) * size, carry, pull)
        past = np.log1p(floats(history) / 100)
        starts = random.integers(len(past), size=(count // RUN + 1, given.paths))
        years = (np.repeat(starts, RUN, axis=0)[:count] + np.arange(count)[:, None] % RUN) % len(past)
        return _wander((past - past.mean())[years] * size, 0, pull)

    rates = 100 * gaps("rates")
    prices, rents = gaps("prices", history=given.price_history), gaps("rents", history=given.rent_history)
    prices, rents = prices + gaps("own_price", len(course.assets)), rents + gaps("own_rent", len(course.assets))
    for at, asset in enumerate(course.assets):  # a purchase is made at the price and rent given
        if bought := course.horizon.index(asset.first):
            prices[at] -= prices[at, bought - 1]
            rents[at] -= rents[at, bought - 1]
    return Paths(np.exp(prices), np.exp(rents), rates)


def basis(given: PlanInput) -> str:
    held = {"prices": given.price_history, "rents": given.rent_history, "interest rates": []}
    drawn = [f"{len(past)} years of {name}" for name, past in held.items() if len(past) >= ENOUGH_HISTORY]
    assumed = [
        f"{name} by {VARIATION.figures[name.split()[-1]]['yearly']}{' points' if 'rates' in name else '%'}"
        for name, past in held.items()
        if len(past) < ENOUGH_HISTORY
    ]
    source = f" ({given.history_source})" if given.history_source else ""
    history = f"They draw on the swings in {listed(drawn)}{source}, and otherwise" if drawn else "They rest"
    scaled = "" if given.variation_percent == 100 else f" All variation is scaled to {given.variation_percent:f}%."
    return (
        f"{history} on assumed yearly variation: {listed(assumed)}. "
        f"Each property also varies by itself, by {VARIATION.figures['own_price']['yearly']}%.{scaled}"
    )
