"""A rental that is bought, held and sold, as `calculate_roi` works it."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Self

from properties.lib.errors import validated
from properties.shapes import Input
from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.cgt import note_unsettled_law
from strategies.finance.capital_gains.gains import DISCOUNT
from strategies.finance.rentals.deal import read_deal
from strategies.finance.rentals.projection import Timeline, Year, note_tax_assumptions, project, timeline, with_growth
from strategies.finance.rentals.return_shapes import RoiInput
from strategies.finance.rentals.selling import HeldAndSold, sell
from strategies.finance.rulebook import ZERO


def as_purchase(given: Input, **changes: Any) -> RoiInput:
    """The inputs that `calculate_roi` shares. A change to None takes one away."""
    return validated(RoiInput, given.model_dump(include=set(RoiInput.model_fields), exclude_unset=True) | changes)


@dataclass(frozen=True)
class Rental:
    line: Timeline
    years: list[Year]

    @classmethod
    def bought(cls, given: RoiInput, today: date, notes: Notes, accounting: Decimal = ZERO) -> Self:
        """`accounting` is a year's cost of keeping a trust or company."""
        deal = read_deal(given, today, notes)
        if accounting:
            deal = replace(deal, fixed_costs=deal.fixed_costs | {"Accounting": accounting})
        line = timeline(deal, given, notes)
        rental = cls(line, project(line, given.growth_percent))
        note_tax_assumptions(deal, [line.periods[0].year, line.periods[-1].year], notes)
        notes.cite(DISCOUNT)
        outcome = rental.sold(given.growth_percent)
        if any(each.gain.method in ("split", "indexed") for each in outcome.gains):
            note_unsettled_law(outcome.sale, sum((each.top_up for each in outcome.gains), ZERO), notes)
        return rental

    def sold(self, growth: Decimal) -> HeldAndSold:
        same = growth == self.line.outlook.growth_percent
        return sell(self.line, self.years if same else with_growth(self.line, self.years, growth))


def tax_on_sale(outcome: HeldAndSold) -> Decimal:
    return sum((each.tax for each in outcome.gains), ZERO)


def tax_saved(outcome: HeldAndSold) -> Decimal:
    return sum((year.tax_saving for year in outcome.years), ZERO)
