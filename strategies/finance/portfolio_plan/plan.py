"""A plan for a household's whole portfolio: the plain plan, what a change in rates does to it, and its ranges."""

from datetime import date
from decimal import Decimal

import numpy as np

from strategies.finance.calculation import Notes
from strategies.finance.portfolio_plan import affording, goal, tables
from strategies.finance.portfolio_plan.chance import plain_path, simulated_paths
from strategies.finance.portfolio_plan.course import note_assets, read_course, with_purchases_outlook
from strategies.finance.portfolio_plan.horizon import dollars, floats
from strategies.finance.portfolio_plan.inputs import ENOUGH_HISTORY, VARIATION, PlanInput
from strategies.finance.portfolio_plan.ledger import Ledger
from strategies.finance.portfolio_plan.sales import read_disposal
from strategies.finance.portfolio_plan.shapes import Milestone, Plan, PlanYear, Ranges, RateEffect
from strategies.finance.portfolio_plan.wording import conclusion
from strategies.finance.rulebook import ZERO


def plain_ledger(given: PlanInput, today: date, notes: Notes) -> Ledger:
    course = read_course(given, today, notes)
    disposals = [read_disposal(each, course, notes) for each in course.assets if each.sale]
    return Ledger(course, disposals, plain_path(course), notes)


def _rate_effect(ledger: Ledger, today: date, wanted: Decimal | None) -> RateEffect:
    """In the first whole year that it reaches."""
    course, horizon = ledger.course, ledger.course.horizon
    before = plain_ledger(course.given.model_copy(update={"rate_change": ZERO}), today, Notes())
    paid = [
        floats([each.interest + each.principal + each.private_loans for each in books.years])
        for books in (ledger, before)
    ]
    extra = (paid[0] - paid[1])[:, 0]
    reached = np.flatnonzero(abs(extra) >= 1)
    year = int(reached[0]) if len(reached) else 0
    part_year = year > 0 or horizon.lengths[0] < 1 or any(each.first > horizon.first for each in course.debts[:1])
    year = min(year + int(part_year), horizon.count - 1)
    after_tax = extra[year] - (ledger.years[year].tax_saving - before.years[year].tax_saving)[0]
    met, with_savings = goal.years_met(before, wanted) if wanted else (None, None)
    change = (ledger.years[-1].net_worth - before.years[-1].net_worth)[0] / course.inflation_by_year_end[-1]
    return RateEffect(
        financial_year=horizon.name(year),
        extra_repayments=dollars(extra[year]),
        extra_after_tax=dollars(after_tax),
        extra_weekly=dollars(after_tax / horizon.lengths[year] / 52),
        net_worth_change=dollars(change),
        goal_met_before=met,
        with_savings_before=with_savings,
    )


def _ranges(ledger: Ledger, wanted: Decimal | None, notes: Notes) -> Ranges | None:
    course, given = ledger.course, ledger.course.given
    if not given.paths or not course.assets:
        return None
    notes.cite(VARIATION)
    if (given.history_suburb or given.price_history) and len(given.price_history) < ENOUGH_HISTORY:
        notes.warn(f"There are under {ENOUGH_HISTORY} years of past prices to draw on, so their variation is assumed.")
    return tables.ranges(Ledger(course, ledger.disposals, simulated_paths(course)), wanted)


def _milestones(years: list[PlanYear]) -> list[Milestone]:
    step = 5 if len(years) > 10 else 2 if len(years) > 5 else 1
    shown = [each for at, each in enumerate(years) if at % step == 0 or at == len(years) - 1]
    return [Milestone(**{name: getattr(each, name) for name in Milestone.model_fields}) for each in shown]


def _debt_free_in(years: list[PlanYear]) -> str | None:
    owing = [at for at, each in enumerate(years) if each.debt >= 1]
    return years[owing[-1] + 1].financial_year if owing and owing[-1] + 1 < len(years) else None


def _opening_net_worth(ledger: Ledger) -> Decimal:
    course = ledger.course
    held = sum(float(each.deal.value) * each.ours for each in course.assets if each.deal.owned)
    loans = [each for each in course.debts if each.secured_on.deal.owned and not each.drawn]
    owed = sum(float(each.amount) * each.ours for each in loans)
    return dollars(held - owed + course.opening_cash - sum(each.opening_study_loan for each in course.people.earners))


def _note_outlook(given: PlanInput, notes: Notes) -> None:
    notes.defaults(given, "years", "growth_percent", "rent_growth_percent", "inflation_percent", "interest_rate")
    notes.defaults(given, "cash_return_percent", *["selling_percent"] * bool(given.sales))
    for name in ("growth_percent", "rent_growth_percent", "inflation_percent", "rate_change"):
        notes.check_percent(name, getattr(given, name), Decimal("0.1"))
    notes.assume(None, "Spare cash put against a loan", "works as an offset account, from each 30 June")


def _note_rates_once(notes: Notes) -> None:
    """A plan outlasts every table, and each would say so."""
    for texts in (notes.warnings, notes.cautions):
        texts[:] = [text for text in texts if "no rates are held past" not in text]
    notes.assume(None, "Tax, duty and land tax in later years", "are on the latest known rates and thresholds")


def plan_portfolio(given: PlanInput, today: date) -> Plan:
    notes, given = Notes(), with_purchases_outlook(given)
    _note_outlook(given, notes)
    ledger = plain_ledger(given, today, notes)
    course, horizon, years = ledger.course, ledger.course.horizon, tables.plan_years(ledger)
    wanted, like = goal.income_wanted(course, notes), affording.one_more(course, notes)
    aim = goal.read_goal(ledger, wanted, like, notes) if wanted else None
    spread, lasts = _ranges(ledger, wanted, notes), int(tables.years_until_no_cash(ledger)[0])
    if lasts < horizon.count:
        notes.warn("Once the cash runs out, the shortfall is taken to be borrowed at the usual rate.")
    note_assets(course.assets, notes)
    _note_rates_once(notes)
    worth = ledger.years[-1].net_worth[0]
    plan = Plan(
        summary="",
        findings="",
        net_worth_today=dollars(worth / course.inflation_by_year_end[-1]),
        net_worth=dollars(worth),
        income_from_rent=years[-1].income_from_rent,
        opening_net_worth=_opening_net_worth(ledger),
        opening_cash=dollars(course.opening_cash),
        todays_dollars=given.todays_dollars,
        debt_free_in=_debt_free_in(years),
        runs_out_in=horizon.name_within(lasts),
        goal=aim,
        rate_effect=_rate_effect(ledger, today, wanted) if given.rate_change else None,
        purchases=affording.tested_purchases(ledger),
        sales=[tables.sale_result(each) for books in ledger.years for each in books.sold],
        next_purchase=affording.next_purchase(ledger, like),
        ranges=spread,
        milestones=_milestones(years),
        years=years,
        cash_flows=tables.cash_years(ledger),
        **notes.fields(),
    )
    plan.summary = plan.findings = conclusion(plan, given)
    return plan
