"""The floors and ceilings that a ranking may put on a suburb's rates."""

from decimal import Decimal
from typing import NamedTuple

from properties.formats import percent
from properties.market.suburbs.rows import Row

_FLOORS = {
    "gross_yield": "a yield of at least {}",
    "population_growth": "population growth of at least {} a year",
} | {f"growth_{years}": "past growth of at least {} a year" for years in (1, 5, 10)}
_CEILINGS = {"supply": "new supply up to {}", "unemployment": "unemployment up to {}", "vacancy": "vacancy up to {}"}


class SuburbLimit(NamedTuple):
    column: str
    value: Decimal

    @property
    def words(self) -> str:
        return (_FLOORS | _CEILINGS)[self.column].format(percent(self.value, 2 if self.column == "gross_yield" else 1))

    def is_broken(self, row: Row) -> bool:
        if (held := row[self.column]) is None:
            return False
        return bool(held < float(self.value) if self.column in _FLOORS else held > float(self.value))
