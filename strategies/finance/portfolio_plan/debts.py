"""Each loan in a plan. Its terms may change, and the one engine amortises it from each change to the next."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from strategies.finance.calculation import Notes
from strategies.finance.lending.loans import LoanInput, amortise, monthly_repayment
from strategies.finance.portfolio.inputs import HeldLoan
from strategies.finance.portfolio.position import YEARS_LEFT
from strategies.finance.portfolio_plan.assets import Asset
from strategies.finance.portfolio_plan.horizon import Array, clock, floats
from strategies.finance.portfolio_plan.inputs import PlanInput
from strategies.finance.rentals.financing import INTEREST_ONLY_YEARS
from strategies.finance.rulebook import ZERO


class LoanTerms(NamedTuple):
    """Each month is counted from the day on which the loan enters the plan."""

    begin: int
    end: int
    rate: Decimal
    interest_only_until: int = 0
    fixed_until: int = 0
    later_rate: Decimal = ZERO
    extra: Decimal = ZERO

    def rate_in(self, month: int) -> Decimal:
        return self.later_rate if 0 < self.fixed_until <= month else self.rate


class Months(NamedTuple):
    balances: Array  # at the start, then after each month
    interest: Array
    rates: Array  # a fraction a month
    variable: Array  # 1 where the rate is not fixed


class DebtYears(NamedTuple):
    """The household's share, as it would be with no spare cash put against it."""

    opening: Array
    closing: Array  # before any sale repays it
    interest: Array
    rate: Array  # what a dollar owing costs in the year
    variable_time: Array
    variable_debt: Array  # dollar-years at a variable rate
    deductible: Array  # a fraction
    kept: Array  # 1 where it is still owed after the year


@dataclass
class Debt:
    amount: Decimal
    first: date
    terms: list[LoanTerms]
    secured_on: Asset
    paid_for: Asset | None  # None for something private
    offset: Decimal = ZERO
    deductible: float = 1  # the part that went on `paid_for`
    drawn: bool = False  # as cash, in the course of the plan
    repaid_with: Asset | None = field(init=False, default=None)

    @property
    def ours(self) -> float:
        return (self.paid_for or self.secured_on).ours

    def month_of(self, day: date) -> int:
        return round((clock(day) - clock(self.first)) * 12)

    def terms_on(self, day: date) -> LoanTerms:
        return [each for each in self.terms if each.begin <= self.month_of(day)][-1]

    def owed_on(self, day: date) -> bool:
        return self.first <= day and (self.repaid_with is None or day < self.repaid_with.last)

    def balance_on(self, day: date) -> float:
        balances = self.months.balances
        return float(balances[min(self.month_of(day), len(balances) - 1)]) * self.ours if self.owed_on(day) else 0

    @cached_property
    def months(self) -> Months:
        balances, interest, rates, variable = [self.amount], [], [], []
        for terms, until in zip(
            self.terms, [*(each.begin for each in self.terms[1:]), self.terms[-1].end], strict=True
        ):
            marks = {terms.begin, terms.interest_only_until, terms.fixed_until, until}
            for first, last in pairwise(sorted(each for each in marks if terms.begin <= each <= until)):
                if not balances[-1]:
                    break
                charges, closing = amortise(self._leg(terms, first, balances[-1]), last - first)
                interest += charges
                balances += closing
                rates += [float(terms.rate_in(first)) / 1200] * len(charges)
                variable += [first >= terms.fixed_until] * len(charges)
        return Months(floats([*balances[:-1], 0]), floats(interest), floats(rates), floats(variable))

    def _leg(self, terms: LoanTerms, month: int, balance: Decimal) -> LoanInput:
        """The engine counts a term in whole years, so an extra repayment makes up for the odd months."""
        rate, left, extra = terms.rate_in(month), terms.end - month, terms.extra
        years, interest_only = -(-left // 12), month < terms.interest_only_until
        if not interest_only:
            extra += monthly_repayment(balance, rate, left) - monthly_repayment(balance, rate, years * 12)
        return LoanInput.model_construct(
            amount=balance,
            interest_rate=rate,
            years=years,
            interest_only_years=years * interest_only,
            offset_balance=self.offset,
            extra_monthly=extra,
        )

    @cached_property
    def yearly(self) -> DebtYears:
        horizon, months, start = self.secured_on.horizon, self.months, clock(self.first)
        end = self.repaid_with.ends if self.repaid_with else np.inf
        reached, counted = (np.clip(horizon.edges, start, end) - start) * 12, np.arange(len(months.balances))

        def by_year(monthly: Array) -> Array:
            return floats(np.diff(np.interp(reached, counted, np.append(0, np.cumsum(monthly)))))

        years = np.arange(horizon.count)
        final = horizon.index(self.repaid_with.last) if self.repaid_with else horizon.count
        live = (years >= horizon.index(self.first)) & (years <= final)
        balances, time = np.interp(reached, counted, months.balances) * self.ours, np.diff(reached) / 12
        let = self.paid_for.yearly.let if self.paid_for else np.zeros_like(time)
        charged = np.maximum(0, months.balances[:-1] - float(self.offset))
        return DebtYears(
            opening=balances[:-1] * live,
            closing=balances[1:] * live,
            interest=by_year(months.interest) * self.ours,
            rate=by_year(months.rates),
            variable_time=by_year(months.variable / 12),
            variable_debt=by_year(charged * months.variable / 12) * self.ours,
            deductible=np.minimum(1, let / np.where(time > 0, time, 1)) * self.deductible,
            kept=floats(live & (years < final)),
        )


def usual_rate(given: PlanInput) -> Decimal:
    return max(ZERO, given.interest_rate + given.rate_change)


def held_terms(loan: HeldLoan, given: PlanInput, today: date, notes: Notes) -> LoanTerms:
    def months_until(day: date | None) -> int:
        return max(0, round((clock(day) - clock(today)) * 12)) if day else 0

    rate = given.interest_rate if loan.interest_rate is None else loan.interest_rate
    notes.check_percent("interest_rate", rate)
    if loan.years_left is None:
        notes.assume(None, "Years left on a loan with no term saved", YEARS_LEFT)
    end, interest_only = 12 * (loan.years_left or YEARS_LEFT), months_until(loan.interest_only_until)
    if loan.interest_only and not loan.interest_only_until:
        interest_only = min(12 * INTEREST_ONLY_YEARS, end // 2)
        notes.assume(None, "Interest only with no end saved", f"lasts up to {INTEREST_ONLY_YEARS} more years")
    if fixed := months_until(loan.fixed_until):
        notes.assume(None, "Rate when a fixed one ends", usual_rate(given), "percent")
        return LoanTerms(0, end, rate, interest_only, fixed, usual_rate(given))
    return LoanTerms(0, end, max(ZERO, rate + given.rate_change), interest_only)


def purchase_debts(asset: Asset) -> list[Debt]:
    debts = []
    for loan in asset.deal.loans:
        terms = LoanTerms(
            begin=0,
            end=loan.years * 12,
            rate=loan.interest_rate,
            interest_only_until=loan.interest_only_years * 12,
            fixed_until=loan.fixed_months or 0,
            later_rate=loan.revert_rate or ZERO,
            extra=loan.extra_monthly,
        )
        debts.append(Debt(loan.amount, asset.first, [terms], asset, asset, loan.offset_balance))
    return debts
