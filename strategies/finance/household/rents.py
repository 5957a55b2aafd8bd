"""What the saved rentals add to, or take from, each owner's taxable income in a year."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from properties.formats import rounded
from strategies.finance.calculation import Notes
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.lending.loans import interest_in
from strategies.finance.portfolio.inputs import NextPurchaseInput
from strategies.finance.portfolio.position import HoldingFigures, coming_year, position
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax.depreciation import capital_works
from strategies.finance.tax.estimates import estimated_construction_cost
from strategies.finance.tax.income_tax import FIRST_QUARANTINED_YEAR, is_affected
from strategies.finance.years import days_between, financial_year, year_end, year_start

SO_FAR = ("Net rent since 1 July", "is estimated on today's rents and loans, and counts in this year's tax")
_USUAL_TERMS = NextPurchaseInput.model_validate({})


class NetRent(NamedTuple):
    """A loss is negative."""

    dwellings: Decimal = ZERO  # a quarantined loss from another dwelling can reduce this
    commercial: Decimal = ZERO


def building_of(holding: OwnedProperty, today: date, notes: Notes | None = None) -> tuple[Decimal, date] | None:
    """What it cost, as saved or estimated, and when it was finished. None where its age is not known."""
    bought, cost = holding.contract_date, holding.construction_cost
    if holding.new_dwelling and bought:
        finished = holding.settlement_date or bought
    elif holding.year_built:
        finished = date(holding.year_built, 7, 1)
    else:
        return None
    if cost is None:
        value, on = (holding.purchase_price, bought) if bought and holding.purchase_price else (holding.value, today)
        built = holding.year_built or (bought or today).year
        cost = estimated_construction_cost(value, holding.state, holding.property_type, built, on.year, notes)
    return (cost, finished) if cost else None


def _result(holding: OwnedProperty, row: HoldingFigures, today: date) -> Decimal:
    """A whole year's, after interest and capital works."""
    loans = (loan for loan in holding.loans if not loan.private)
    deducted = sum((interest_in(coming_year(loan, _USUAL_TERMS, today, Notes())) for loan in loans), ZERO)
    if building := building_of(holding, today):
        (cost, finished), year = building, financial_year(today)
        deducted += capital_works(cost, finished, finished, [(max(finished, year_start(year)), year_end(year))])[0]
    return (row.cash_flow or ZERO) + row.repayments - deducted


def _part_let(holding: OwnedProperty, before: date) -> Decimal:
    """Of that day's financial year."""
    first, last = year_start(financial_year(before)), year_end(financial_year(before))
    left = (each.last + timedelta(days=1) for each in holding.lived_in if each.last)
    since = max(filter(None, (first, holding.contract_date, holding.settlement_date, holding.first_rented, *left)))
    return Decimal(max(0, (before - since).days)) / days_between(first, last)


def results_so_far(holdings: Sequence[OwnedProperty], today: date) -> list[Decimal]:
    """Each one's since 1 July, on today's figures. A projection starts today, but its first year's tax counts these."""
    unsecured = [  # what secures a loan plays no part, and may not be among them
        each.model_copy(update={"other_loans": [x.model_copy(update={"secured_on": None}) for x in each.other_loans]})
        for each in holdings
    ]
    return [
        ZERO if row.cash_flow is None else cents(_result(holding, row, today) * _part_let(holding, today))
        for holding, row in zip(holdings, position(unsecured, _USUAL_TERMS, today, Notes()).rows, strict=True)
    ]


def net_rents(
    holdings: Sequence[OwnedProperty],
    today: date,
    year: int = FIRST_QUARANTINED_YEAR,
    apart_from: OwnedProperty | None = None,
    sold: date | None = None,
) -> dict[str, NetRent]:
    """By each owner's name without its case. A rental whose rent is not saved is left out.

    So is `apart_from`, unless it is `sold`: then it counts until that day.
    """
    protected, affected, commercial = (defaultdict[str, Decimal](Decimal) for _ in range(3))
    for holding, row in zip(holdings, position(holdings, _USUAL_TERMS, today, Notes()).rows, strict=True):
        if (holding is apart_from and not sold) or row.cash_flow is None:
            continue
        caught = holding.contract_date and is_affected(holding.contract_date, holding.new_dwelling)
        pool = commercial if holding.use == "commercial" else affected if caught else protected
        result = _result(holding, row, today) * (_part_let(holding, sold) if sold and holding is apart_from else ONE)
        for owner in holding.shares():
            pool[owner.name.casefold()] += result * owner.share
    found = {}
    for name in {*protected, *affected, *commercial}:
        usable = affected[name]
        if year >= FIRST_QUARANTINED_YEAR:  # such a loss can only cancel the other dwellings' profit
            usable = max(usable, -max(ZERO, protected[name]))
        found[name] = NetRent(rounded(protected[name] + usable), rounded(commercial[name]))
    return found
