"""The financial years of a plan, and where a day falls among them."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from properties.formats import long_date
from properties.lib.errors import Problem
from strategies.finance.rentals.projection import Period, periods, rises
from strategies.finance.years import days_between, financial_year, year_end, year_name, year_start, years_later

Array = NDArray[np.float64]
DAY = timedelta(days=1)


def floats(amounts: object) -> Array:
    return np.array(amounts, dtype=np.float64)


def dollars(amount: float | np.floating) -> Decimal:
    return Decimal(f"{amount:.2f}") + 0  # the sum turns a negative zero into a plain one


def clock(day: date) -> float:
    """The start of a day, in financial years: 2026.5 is about New Year's Day 2027."""
    year = financial_year(day)
    return year + (day - year_start(year)).days / days_between(year_start(year), year_end(year))


def periods_until(first: date, last: date) -> list[Period]:
    """A whole number of years is divided just as `calculate_roi` divides it."""
    whole = (last + DAY).year - first.year
    if whole and years_later(first, whole) == last + DAY:
        return periods(first, whole)
    *before, final = [each for each in periods(first, whole + 2) if each.first <= last]
    length = Decimal(days_between(final.first, last)) / days_between(year_start(final.year), year_end(final.year))
    return [*before, Period(final.year, final.first, last, length, final.elapsed - final.length + length)]


@dataclass(frozen=True)
class Horizon:
    first: date
    count: int

    @cached_property
    def last(self) -> date:
        return year_end(financial_year(self.first) + self.count - 1)

    @cached_property
    def periods(self) -> list[Period]:
        return periods_until(self.first, self.last)

    @cached_property
    def edges(self) -> Array:
        """When each year begins, and then when the last one ends."""
        return floats([clock(self.first), *(each.year + 1 for each in self.periods)])

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.edges)

    def index(self, day: date) -> int:
        return financial_year(day) - financial_year(self.first)

    def name(self, index: int) -> str:
        return year_name(financial_year(self.first) + index)

    def name_within(self, index: int) -> str | None:
        return self.name(index) if index < self.count else None

    def rises(self, percent: Decimal) -> Array:
        return floats(rises(self.periods, percent))

    def between(self, start: float, end: float) -> Array:
        """How much of each year lies between two readings of the clock."""
        return np.diff(np.clip(self.edges, start, max(start, end)))

    def check(self, field: str, what: str, day: date) -> None:
        if not self.first <= day <= self.last:
            raise Problem(
                f"{field}: {what} on {long_date(day)} is outside the plan, which runs from {long_date(self.first)} to "
                f"{long_date(self.last)}"
            )
