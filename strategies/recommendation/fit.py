"""Which strategies an investor should not attempt, and how well the others suit them. Points order them, no more."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from properties.formats import counted, money
from strategies.profiles.facts import Facts
from strategies.recommendation.first_purchase import ENTRIES
from strategies.recommendation.funding import FundedPurchase, Means
from strategies.strategy.models import Type

CASH_FLOW, GROWTH, FLIP = Type.CASH_FLOW, Type.CAPITAL_GROWTH, Type.RENOVATION_FLIP
DEVELOPMENT, COMMERCIAL = Type.DEVELOPMENT, Type.COMMERCIAL


class Point(NamedTuple):
    worth: float
    reason: str


GOALS: dict[str, dict[Type, Point]] = {
    "income": {
        CASH_FLOW: Point(4, "You want income, and this puts rent first."),
        COMMERCIAL: Point(4, "You want income, and commercial tenants usually pay the outgoings as well as the rent."),
        GROWTH: Point(1, "You want income, and this gives little until you sell."),
    },
    "growth": {
        GROWTH: Point(4, "You want growth, and this accepts a lower rent in the hope of it."),
        DEVELOPMENT: Point(3, "You want growth, and building adds value without waiting for the market."),
        CASH_FLOW: Point(1, "You want growth, which this does not aim for, but it is cheaper to hold."),
        FLIP: Point(1, "You want growth; this makes one taxed profit instead."),
    },
    "quick_profit": {
        FLIP: Point(5, "You want a quick profit, and this can pay within a year."),
        DEVELOPMENT: Point(5, "You want a profit from a project rather than from waiting."),
        GROWTH: Point(1, "It will not give the quick profit that you want: any gain takes years."),
    },
    "retirement": {
        CASH_FLOW: Point(3, "You are investing for retirement, and a paid-off rental gives an income."),
        GROWTH: Point(3, "You are investing for retirement, so any growth has time to compound."),
        COMMERCIAL: Point(2, "You are investing for retirement, and a long lease gives a steady income."),
    },
}
LOSSES = {
    FLIP: "one overrun or a soft market can wipe out the profit",
    DEVELOPMENT: "a project with this much debt can lose more than you put in",
    COMMERCIAL: "losing one tenant can mean many months with no rent",
}


def objections(kind: Type, facts: Facts) -> Iterator[str]:
    """Why the user should not attempt it, whatever they can afford."""
    entry = ENTRIES[kind]
    if kind in LOSSES and facts.risk_tolerance == "low":
        yield f"Your appetite for risk is low, and {LOSSES[kind]}."
    if facts.horizon_years is not None and facts.horizon_years < entry.least_years:
        why = "to finish and sell" if entry.least_hours else "to earn back the costs of buying and selling"
        has, needs = counted(facts.horizon_years, "year"), counted(entry.least_years, "year")
        yield f"You have {has}, and it needs at least {needs} {why}."
    if facts.hours_per_week is not None and facts.hours_per_week < entry.least_hours:
        yield f"It takes {entry.least_hours} or more hours a week, and you have {facts.hours_per_week:g}."
    if kind == FLIP and facts.experience == "none":
        yield "It is a poor first investment, since the profit rests on judging costs and prices well."
    if kind == DEVELOPMENT and facts.experience in ("none", "some"):
        yield "It is for experienced investors: approvals, builders and lenders all have to be managed."


def doubt(kind: Type, means: Means) -> str | None:
    """The riskier strategies are not offered on trust."""
    facts = means.facts
    if kind in LOSSES and not means.knows_funds:
        return "It needs a lot of cash, and your savings are not known."
    if facts.experience is None and (kind == DEVELOPMENT or (kind == FLIP and facts.goal != "quick_profit")):
        return "It takes experience, and yours is not known."
    return None


def points(kind: Type, means: Means, first: FundedPurchase) -> list[Point]:
    facts, found = means.facts, []
    if facts.goal:
        aside = Point(0, f"It does little for your goal of {facts.goal.replace('_', ' ')}.")
        found.append(GOALS[facts.goal].get(kind, aside))
    elif kind in LOSSES:
        found.append(Point(-3, "It is worth its risks only if it serves your goal, which is not known."))
    found += _temperament(kind, facts)
    found += _timing(kind, facts)
    found += _money(kind, means, means.funds / first.cash_needed)
    return found


def _temperament(kind: Type, facts: Facts) -> Iterator[Point]:
    risk, experience = facts.risk_tolerance, facts.experience
    if risk == "low":
        if kind == CASH_FLOW:
            yield Point(1.5, "Your appetite for risk is low, and here rent covers more of the loan.")
        else:
            yield Point(-0.5, "Your appetite for risk is low, and this relies on prices rising while you top it up.")
    elif risk == "high" and kind in (GROWTH, FLIP, DEVELOPMENT):
        yield Point(0.5 if kind == GROWTH else 1, "You are willing to take a high risk, which this involves.")
    elif kind == DEVELOPMENT:
        yield Point(-1, "It is the riskiest of the five, and you have not said that you want a high risk.")
    if kind == COMMERCIAL and experience == "experienced":
        yield Point(0.5, "You have the experience to judge a lease and a tenant.")
    elif kind == COMMERCIAL and experience != "some":
        yield Point(-2, "Leases and tenants are hard to judge without experience.")
    if ENTRIES[kind].least_hours and facts.hours_per_week:
        yield Point(0, f"Your {facts.hours_per_week:g} hours a week are enough to run it.")


def _timing(kind: Type, facts: Facts) -> Iterator[Point]:
    if (years := facts.horizon_years) is None:
        return
    if kind == GROWTH and years >= 10:
        yield Point(1, f"Your {counted(years, 'year')} are long enough to wait out a fall in prices.")
    if kind == CASH_FLOW and facts.goal == "retirement" and years < 10:
        yield Point(1, f"With {counted(years, 'year')} to go, rent is surer than growth.")
    if kind == FLIP and years <= 2:
        yield Point(1, f"It can be finished within the {counted(years, 'year')} that you have.")
    if kind == DEVELOPMENT and years <= 5:
        yield Point(1.5, f"A small project can be built and sold within your {counted(years, 'year')}.")


def _money(kind: Type, means: Means, cover: Decimal) -> Iterator[Point]:
    if means.knows_income and kind == GROWTH and means.income >= 120_000:
        yield Point(0.5, f"An income of {money(means.income)} helps to carry the weekly shortfall.")
    if means.knows_income and kind == CASH_FLOW and means.income < 80_000:
        earning = f"On an income of {money(means.income)}" if means.income else "With no other income"
        yield Point(0.5, f"{earning}, a smaller weekly cost matters.")
    if kind in (COMMERCIAL, DEVELOPMENT):
        if cover >= Decimal("1.75"):
            yield Point(1 if kind == COMMERCIAL else 0.5, f"Your {money(means.funds)} leaves room for a setback.")
        elif cover < Decimal("1.3") and kind == COMMERCIAL:
            yield Point(-1, f"It would take nearly all of your {money(means.funds)}, resting on one tenant.")
