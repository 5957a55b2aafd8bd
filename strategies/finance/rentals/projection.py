"""The one engine behind cash flow, returns, stress tests and comparison: a deal, year by financial year.

A part year takes its share of a whole year by days. Rent, costs and income first rise on the first 1 July after
twelve months of ownership, since a new lease fixes the rent for a year.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from math import ceil
from operator import mul
from typing import NamedTuple

from properties.lib.errors import Problem
from properties.shapes import Input
from strategies.finance.calculation import Assumption, Notes
from strategies.finance.lending.loans import LoanInput, amortise, interest_in, paid_in, schedule
from strategies.finance.rentals.claims import Claims, claims
from strategies.finance.rentals.deal import Deal
from strategies.finance.rentals.deal_inputs import OutlookInput
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax import income_tax
from strategies.finance.tax.income_tax import Carried, TaxYear
from strategies.finance.tax.owners import split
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
    return _running(deal, ONE, ONE, deal.land_tax(deal.start), interest_in(months), paid_in(months))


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


def _loan_totals(loan: LoanInput, when: list[Period]) -> list[tuple[Decimal, Decimal]]:
    """Interest charged so far, and the balance, at the end of each period. A month that straddles 30 June is shared."""
    charges, closing = amortise(loan, ceil(when[-1].elapsed * 12))
    charged, balances = [*accumulate(charges, initial=ZERO)], [loan.amount, *closing]
    totals = []
    for period in when:
        whole, part = divmod(period.elapsed * 12, 1)
        if (month := int(whole)) >= len(charges):
            totals.append((charged[-1], balances[-1]))
        else:
            repaid = balances[month] - balances[month + 1]
            totals.append((charged[month] + charges[month] * part, balances[month] - repaid * part))
    return totals


@dataclass(frozen=True)
class Timeline:
    """The parts of a projection that do not depend on growth, so that several cases can share them."""

    deal: Deal
    outlook: OutlookInput
    periods: list[Period]
    running: list[Running]  # without land tax, which follows the land's value
    balances: list[Decimal]
    claims: Claims


def rises(when: list[Period], percent: Decimal) -> list[Decimal]:
    """How far something has grown by each period."""
    rate, held_back = 1 + percent / 100, 0 if when[0].length == 1 else 1
    return ([ONE] * held_back + list(accumulate([rate] * len(when), mul, initial=ONE)))[: len(when)]


def timeline(deal: Deal, outlook: OutlookInput, notes: Notes, when: list[Period] | None = None) -> Timeline:
    """`when` is for a hold that is not `outlook.hold_years` long."""
    if deal.given.foreign:
        raise Problem("foreign: tax on a foreign or temporary resident is not covered, so only before-tax figures are")
    when = when or periods(deal.start, outlook.hold_years)
    totals = [_loan_totals(loan, when) for loan in deal.loans]
    cost_growth = outlook.inflation_percent if outlook.cost_growth_percent is None else outlook.cost_growth_percent
    rents, costs = rises(when, outlook.rent_growth_percent), rises(when, cost_growth)
    running, balances, charged, owing = [], [], ZERO, deal.debt
    for index, period in enumerate(when):
        so_far = cents(sum([loan[index][0] for loan in totals], ZERO))
        balance = cents(sum([loan[index][1] for loan in totals], ZERO))
        interest, rent, cost = so_far - charged, rents[index] * period.length, costs[index] * period.length
        running.append(_running(deal, rent, cost, ZERO, interest, interest + owing - balance))
        balances.append(balance)
        charged, owing = so_far, balance
    repaid = next((period.last for period, balance in zip(when, balances, strict=True) if not balance), when[-1].last)
    spans = [(period.first, period.last) for period in when]
    return Timeline(deal, outlook, when, running, balances, claims(deal, spans, repaid, notes))


def note_income(given: Input, usual: Decimal, notes: Notes) -> None:
    notes.fill(given, "taxable_income", usual)
    if describe_income(notes.assumptions.values()):
        notes.prompt(
            "Tax depends on your income, which was assumed. Give your taxable income.",
            in_a_report="Tax depends on your income, which was assumed.",
        )


def describe_income(assumptions: Iterable[Assumption]) -> str:
    """To stand beside a result whose tax is on an income that was not given."""
    income = next((each for each in assumptions if each.field == "taxable_income" and each.value), None)
    return f" Tax is on an **assumed income of {income.text}**." if income else ""


def note_tax_assumptions(deal: Deal, years: list[int], notes: Notes) -> None:
    given = deal.given
    if not deal.owned:
        notes.fill(given, "settlement_date", deal.settlement)
    notes.defaults(given, "new_dwelling")
    if not given.owners:
        notes.defaults(given, "owner")
        note_income(given, deal.owners[0].income, notes)
    for owner in deal.owners:
        for year in years:
            income_tax.note_tax_rules(owner.kind, year, notes)
    income_tax.note_gearing_rules(deal.contract, given.new_dwelling, given.use, deal.affected, notes)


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
    duty_deducted: Decimal = ZERO

    @property
    def after_tax_cash_flow(self) -> Decimal:
        return self.running.cash_flow + self.tax_saving

    @property
    def quarantined(self) -> Decimal:
        return sum((taxed.carried.quarantined for taxed in self.taxes), ZERO)


def values(line: Timeline, growth_percent: Decimal) -> list[Decimal]:
    """At the end of each period."""
    price, growth = line.deal.value, 1 + growth_percent / 100
    grown = accumulate([growth] * (len(line.periods) - 1), mul, initial=price * growth ** line.periods[0].length)
    return [*map(cents, list(grown)[:-1]), cents(price * growth ** line.periods[-1].elapsed)]


def project(line: Timeline, growth_percent: Decimal) -> list[Year]:
    deal, (works, plant, borrowing, duty, _) = line.deal, line.claims
    land, incomes = rises(line.periods, growth_percent), rises(line.periods, line.outlook.income_growth_percent)
    carried = [Carried(owner.quarantined_losses) for owner in deal.owners]
    years = []
    for index, (period, value) in enumerate(zip(line.periods, values(line, growth_percent), strict=True)):
        running, depreciation = line.running[index], works[index] + plant[index]
        if land_tax := deal.land_tax(period.first, land[index]):
            running = running._replace(land_tax=cents(land_tax * period.length))
        result = running.rent - running.expenses - running.interest - depreciation - borrowing[index] - duty[index]
        parts = split(result, deal.owners)
        taxes = [
            owner.tax_year(part, period.year, deal.affected, deal.given.use, brought, incomes[index])
            for owner, part, brought in zip(deal.owners, parts, carried, strict=True)
        ]
        saving, balance = sum([taxed.saving for taxed in taxes], ZERO), line.balances[index]
        claimed = depreciation, borrowing[index]
        years.append(Year(period, running, *claimed, result, parts, taxes, saving, value, balance, duty[index]))
        carried = [taxed.carried for taxed in taxes]
    return years


def with_growth(line: Timeline, years: list[Year], growth_percent: Decimal) -> list[Year]:
    """The same deal at another rate of growth, which reaches its cash flow only through land tax."""
    if line.deal.land or line.deal.possible_land or line.deal.given.land_tax:
        return project(line, growth_percent)
    return [year._replace(value=value) for year, value in zip(years, values(line, growth_percent), strict=True)]
