"""The one engine behind cash flow, returns, stress tests and comparison: a deal, year by financial year.

A part year takes its share of a whole year by days. Rent, costs and income first rise on the first 1 July after
twelve months of ownership, since a new lease fixes the rent for a year.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import NamedTuple

from properties.errors import Problem
from strategies.finance import income_tax
from strategies.finance.calculation import Notes
from strategies.finance.claims import Claims, claims
from strategies.finance.deal import Deal
from strategies.finance.deal_inputs import OutlookInput
from strategies.finance.income_tax import Carried, TaxYear
from strategies.finance.loans import Month, interest_in, paid_in, schedule
from strategies.finance.owners import split
from strategies.finance.rulebook import DEFAULTS, ONE, ZERO, cents
from strategies.finance.years import days_between, financial_year, year_end, year_start, years_later


class Running(NamedTuple):
    """Money in and out over some period, before tax."""

    rent: Decimal  # collected
    management: Decimal
    letting: Decimal
    fixed_costs: Decimal
    land_tax: Decimal
    interest: Decimal
    repayments: Decimal

    @property
    def expenses(self) -> Decimal:
        return self.management + self.letting + self.fixed_costs + self.land_tax

    @property
    def cash_flow(self) -> Decimal:
        return self.rent - self.expenses - self.repayments


def _running(
    deal: Deal, rent_scale: Decimal, cost_scale: Decimal, land_tax: Decimal, interest: Decimal, repayments: Decimal
) -> Running:
    given = deal.given
    weekly = given.weekly_rent * rent_scale
    rent = cents(weekly * (52 - given.vacancy_weeks))
    management, letting = cents(rent * given.management_percent / 100), cents(weekly * deal.letting_weeks)
    fixed = cents(sum(deal.fixed_costs.values(), ZERO) * cost_scale)
    return Running(rent, management, letting, fixed, land_tax, interest, repayments)


def first_year(deal: Deal) -> Running:
    """The first twelve months."""
    months = [month for loan in deal.loans for month in schedule(loan, 12)]
    return _running(deal, ONE, ONE, deal.land_tax(deal.settlement), interest_in(months), paid_in(months))


class Period(NamedTuple):
    year: int
    first: date
    last: date
    length: Decimal  # as a share of a year
    elapsed: Decimal  # years from settlement to its end


def periods(settlement: date, hold_years: int) -> list[Period]:
    """The two part years at the ends sum to one, so the whole is exactly `hold_years`."""
    start, sold = financial_year(settlement), years_later(settlement, hold_years) - timedelta(days=1)
    opening = Decimal(days_between(settlement, year_end(start))) / days_between(year_start(start), year_end(start))
    found, before = [], ZERO
    for year in range(start, financial_year(sold) + 1):
        elapsed = min(opening + (year - start), Decimal(hold_years))
        found.append(
            Period(year, max(settlement, year_start(year)), min(sold, year_end(year)), elapsed - before, elapsed)
        )
        before = elapsed
    return found


def _loan_totals(months: list[Month], amount: Decimal, when: list[Period]) -> list[tuple[Decimal, Decimal]]:
    """Interest and principal paid by the end of each period. A month that straddles 30 June is shared."""
    interest = [ZERO, *accumulate(month.interest for month in months)]
    totals = []
    for period in when:
        whole, part = divmod(period.elapsed * 12, 1)
        if (index := int(whole)) >= len(months):
            totals.append((interest[-1], amount - months[-1].balance))
            continue
        month, opening = months[index], months[index - 1].balance if index else amount
        totals.append((interest[index] + month.interest * part, amount - opening + (opening - month.balance) * part))
    return totals


@dataclass(frozen=True)
class Timeline:
    """The parts of a projection that do not depend on growth, so that several cases can share them."""

    deal: Deal
    outlook: OutlookInput
    periods: list[Period]
    interest: list[Decimal]
    balances: list[Decimal]
    claims: Claims


def timeline(deal: Deal, outlook: OutlookInput, notes: Notes) -> Timeline:
    if deal.given.foreign:
        raise Problem("foreign: tax on a foreign or temporary resident is not covered, so only before-tax figures are")
    when = periods(deal.settlement, outlook.hold_years)
    schedules = [schedule(loan, outlook.hold_years * 12) for loan in deal.loans]
    totals = [_loan_totals(months, loan.amount, when) for months, loan in zip(schedules, deal.loans, strict=True)]
    interest, balances, before, debt = [], [], ZERO, deal.debt
    for index in range(len(when)):
        so_far = cents(sum((loan[index][0] for loan in totals), ZERO))
        interest.append(so_far - before)
        balances.append(cents(debt - sum((loan[index][1] for loan in totals), ZERO)))
        before = so_far
    repaid = next((period.last for period, balance in zip(when, balances, strict=True) if not balance), when[-1].last)
    spans = [(period.first, period.last) for period in when]
    return Timeline(deal, outlook, when, interest, balances, claims(deal, spans, repaid, notes))


def note_tax_assumptions(deal: Deal, years: list[int], notes: Notes) -> None:
    given = deal.given
    notes.fill(given, "settlement_date", deal.settlement)
    notes.defaults(given, "new_dwelling")
    if not given.owners:
        notes.defaults(given, "owner")
        if given.taxable_income is None and notes.fill(given, "taxable_income", deal.owners[0].income):
            notes.warn("Tax depends on your income, which was assumed. Give your taxable income.")
    for owner in deal.owners:
        for year in years:
            income_tax.note_tax_rules(owner.kind, year, notes)
    income_tax.note_gearing_rules(deal.contract, given.new_dwelling, given.use, deal.affected, notes)
    if given.state == "ACT":
        notes.warn("Duty on an ACT leasehold may be deductible. Here it is treated as part of the cost base.")


class Year(NamedTuple):
    period: Period
    running: Running
    depreciation: Decimal
    borrowing_costs: Decimal
    rental_result: Decimal  # for tax; a loss is negative
    parts: list[Decimal]  # each owner's share of that
    taxes: list[TaxYear]
    tax_saving: Decimal
    value: Decimal
    balance: Decimal

    @property
    def after_tax_cash_flow(self) -> Decimal:
        return self.running.cash_flow + self.tax_saving

    @property
    def quarantined(self) -> Decimal:
        return sum((taxed.carried.quarantined for taxed in self.taxes), ZERO)


def project(line: Timeline, growth_percent: Decimal = DEFAULTS["growth_percent"]) -> list[Year]:
    deal, outlook = line.deal, line.outlook
    price, use, affected, growth = deal.given.purchase_price, deal.given.use, deal.affected, 1 + growth_percent / 100
    cost_growth = outlook.inflation_percent if outlook.cost_growth_percent is None else outlook.cost_growth_percent
    rates = [1 + rate / 100 for rate in (outlook.rent_growth_percent, cost_growth, outlook.income_growth_percent)]
    opening = line.periods[0].length
    opening_growth = growth**opening
    carried = [Carried(owner.quarantined_losses) for owner in deal.owners]
    years: list[Year] = []
    owing = deal.debt
    for index, period in enumerate(line.periods):
        rises = max(0, index if opening == 1 else index - 1)
        rent_scale, cost_scale, income_scale = (rate**rises for rate in rates)
        land_tax = cents(deal.land_tax(period.first, growth**rises) * period.length)
        interest, balance = line.interest[index], line.balances[index]
        running = _running(
            deal, rent_scale * period.length, cost_scale * period.length, land_tax, interest, interest + owing - balance
        )
        depreciation = line.claims.capital_works[index] + line.claims.plant[index]
        borrowing = line.claims.borrowing_costs[index]
        result = running.rent - running.expenses - interest - depreciation - borrowing
        parts = split(result, deal.owners)
        taxes = [
            owner.tax_year(part, period.year, affected, use, brought, income_scale)
            for owner, part, brought in zip(deal.owners, parts, carried, strict=True)
        ]
        grown = growth**outlook.hold_years if period is line.periods[-1] else opening_growth * growth**index
        saving = sum((taxed.saving for taxed in taxes), ZERO)
        years.append(
            Year(period, running, depreciation, borrowing, result, parts, taxes, saving, cents(price * grown), balance)
        )
        carried, owing = [taxed.carried for taxed in taxes], balance
    return years
