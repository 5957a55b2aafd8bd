"""A plan's conclusion in words, with the answer to what was asked first."""

from datetime import date
from decimal import Decimal

from properties.formats import listed, long_date, money, percent
from properties.lib.text import literal
from strategies.finance.calculation import rate_text
from strategies.finance.portfolio_plan.inputs import PLANNING, PlanInput
from strategies.finance.portfolio_plan.shapes import Goal, OneMorePurchase, Plan, PurchaseTest, Ranges, RateEffect

_NEEDS_INCOME = (
    "Net worth, whether the cash lasts and when a purchase fits all turn on **your taxable income**, which is not "
    "known. The tables assume one."
)


def _month(day: date) -> str:
    return f"{day:%B %Y}"


def _properties(count: int, more: str = "") -> str:
    return f"{count} {more}propert{'y' if count == 1 else 'ies'}"


def _rates(effect: RateEffect, change: Decimal, goal: Goal | None) -> str:
    points = f"{rate_text(abs(change)).removesuffix('%')} point{'s' * (abs(change) != 1)}"
    if not effect.extra_repayments and not effect.net_worth_change:
        return f"A change of {points} in rates makes no difference, as the plan has no loan that it would reach."
    rise, worth, after = change > 0, effect.net_worth_change, f"{money(abs(effect.extra_after_tax))} after tax"
    text = (
        f"With rates {points} {'higher' if rise else 'lower'}, repayments are **{money(abs(effect.extra_repayments))} "
        f"{'more' if effect.extra_repayments >= 0 else 'less'}** in {effect.financial_year}: {after}, or "
        f"{money(abs(effect.extra_weekly))} a week. If that lasts, net worth ends "
        f"{money(abs(worth))} {'higher' if worth > 0 else 'lower'}, in today's dollars."
    )
    moved = (effect.goal_met_before, goal and goal.met_in)
    moved = moved if any(moved) else (effect.with_savings_before, goal and goal.met_with_savings_in)
    if moved[0] != moved[1]:
        text += " The goal moves from {} to {}.".format(*(year or "beyond the plan" for year in moved))
    return text


def _goal(goal: Goal, like: OneMorePurchase, has_rentals: bool, by_a_year: bool) -> str:
    wanted, each = f"{money(goal.income)} a year", f"{money(like.price)} and let at {money(like.weekly_rent)} a week"
    measure = "That is in today's dollars, after costs and loan repayments, before tax, and without super."
    if not has_rentals:
        if goal.properties_needed is None:
            return f"No number of properties worth {each} gives {wanted}: each nets {money(goal.net_rent_each)}."
        count, land_tax = _properties(goal.properties_needed), ""
        if (most := goal.properties_in_one_state) and most > goal.properties_needed:
            count = f"{goal.properties_needed} to {most} properties"
            land_tax = " The fewest is with no land tax, and the most with all of them in the state that taxes most."
        elif goal.net_rent_each * (goal.properties_needed - 1) >= goal.income:
            land_tax = " Land tax on them all together takes much of that."
        return (
            f"{wanted} from rent takes **{count} with no debt**, each worth {each}. One alone nets "
            f"{money(goal.net_rent_each)} a year after costs.{land_tax} That is in today's dollars, before income tax."
        )
    later = f" It is met from **{goal.met_in}**." if goal.met_in else ""
    sooner, years = "", PLANNING["years_to_spend_savings"]
    if goal.met_with_savings_in != goal.met_in:
        sooner = f" If savings are also spent, over {years} years, it is met from **{goal.met_with_savings_in}**."
    if goal.met_in and not goal.shortfall:
        return f"Rent gives the {wanted} wanted from **{goal.met_in}**.{sooner} {measure}"
    then, more = f"{money(goal.income_then)} in {goal.tested_in}", ""
    if not goal.shortfall:
        return f"Rent gives {then}, but does not stay at {wanted}.{sooner} {measure}"
    if goal.more_properties:
        more = f" The gap is the rent of {_properties(goal.more_properties, 'more ')} with no debt, each worth {each}."
    if sooner and not by_a_year:
        return (
            f"You could have {wanted} from **{goal.met_with_savings_in}**, by adding to the rent from savings spent "
            f"over {years} years. Rent alone gives {then}, which is {money(goal.shortfall)} short.{more} {measure}"
        )
    short = f"**{money(goal.shortfall)} short** of the {wanted} wanted"
    return f"Rent gives {then}: {short}.{later}{sooner}{more} {measure}"


def _with_equity(drawn: Decimal | None) -> str:
    return f", by drawing {money(drawn)} of equity" if drawn else ""


def _misfit(test: PurchaseTest) -> str:
    reasons = []
    if test.cash_needed > test.cash_available + Decimal("0.5"):
        reasons.append(f"it needs {money(test.cash_needed)} in cash and there is {money(test.cash_available)}")
    if test.largest_loan is not None and test.loan > test.largest_loan:
        reasons.append(f"income supports a loan of {money(test.largest_loan)}, not {money(test.loan)}")
    later = "It does not fit later in the plan, either."
    if test.first_fits:
        later = f"It first fits in **{_month(test.first_fits)}**{_with_equity(test.equity_drawn)}."
    return f"**{literal(test.name)} does not fit** on {long_date(test.date)}: {'; '.join(reasons)}. {later}"


def _purchases(tests: list[PurchaseTest], like: OneMorePurchase) -> str:
    if failed := [each for each in tests if not each.fits]:
        others = f" Nor do{'es' * (len(failed) == 2)} {listed([literal(each.name) for each in failed[1:]])}."
        return f"{_misfit(failed[0])}{others if failed[1:] else ''} The figures here still count every purchase."
    fits = f"{'Each' if tests[1:] else 'The'} purchase fits, by cash and by a lender's test. " if tests else ""
    one = f"A purchase at {money(like.price)} in today's dollars"
    if like.first_fits is None:
        return f"{fits}{one} does not fit {'after that' if tests else 'within the plan'}."
    when = _month(like.first_fits) + _with_equity(like.equity_drawn)
    return f"{fits}{one} {'next' if tests else 'first'} fits in {when}."


def _chance(chance: Decimal) -> str:
    """Never rounded to all or none."""
    return "under 1%" if 0 < chance < 1 else "over 99%" if 99 < chance < 100 else percent(chance, 0)


def _ranges(ranges: Ranges, goal: Goal | None) -> str:
    text = (
        f"In {ranges.paths:,} simulated paths, eight in ten end between {money(ranges.net_worth_p10)} and "
        f"{money(ranges.net_worth_p90)}, and the middle one at {money(ranges.net_worth_p50)}."
    )
    if goal and ranges.chance_of_goal is not None:
        text += f" Rent alone meets the goal by {goal.tested_in} in {_chance(ranges.chance_of_goal)} of them"
        text += f", mostly between {ranges.goal_early} and {ranges.goal_late}." if ranges.goal_late else "."
    if ranges.runs_out_in:
        text += f" Cash runs out in {_chance(ranges.chance_of_running_out)}, typically in {ranges.runs_out_in}."
    else:
        text += " Cash runs out in none."
    drawn = "past swings and on assumptions" if ranges.basis.startswith("They draw") else "assumptions"
    return f"{text} These rest on {drawn}, and are no forecast."


def _worth(plan: Plan, given: PlanInput) -> str:
    working = "" if any(each.kind == "retire" for each in given.events) else " and pay goes on"
    worth = (
        f"Net worth goes from {money(plan.opening_net_worth)} to **{money(plan.net_worth_today)}** in today's dollars "
        f"by {plan.years[-1].financial_year}, if prices grow {rate_text(given.growth_percent)} a year, "
        f"savings earn {rate_text(given.cash_return_percent)} after tax{working}."
    )
    worth += f" The loans are cleared in {plan.debt_free_in}." if plan.debt_free_in else ""
    if plan.runs_out_in and given.savings is None:
        worth += f" With no savings to spare, cash would run out in {plan.runs_out_in}."
    elif plan.runs_out_in:
        worth += f" **Cash runs out in {plan.runs_out_in}.**"
    sold = [
        f"Selling {literal(each.name)} leaves {money(each.cash_after_tax)}, after {money(each.tax)} of tax."
        for each in plan.sales[:3]
    ]
    sold += [f"There {'are' if plan.sales[4:] else 'is'} {len(plan.sales) - 3} more."] if plan.sales[3:] else []
    return " ".join([worth, *sold])


def conclusion(plan: Plan, given: PlanInput) -> str:
    has_rentals, like = any(each.rent for each in plan.years), plan.next_purchase
    wants_worth = has_rentals or any(each.value for each in plan.years) or not plan.goal
    paragraphs = [
        _rates(plan.rate_effect, given.rate_change, plan.goal) if plan.rate_effect else "",
        _goal(plan.goal, like, has_rentals, given.goal_year is not None) if plan.goal else "",
    ]
    if any(each.field == "taxable_income" for each in plan.assumptions):
        paragraphs.append(_NEEDS_INCOME if wants_worth else "")
    else:
        paragraphs += [
            _worth(plan, given) if wants_worth else "",
            _purchases(plan.purchases, like),
            _ranges(plan.ranges, plan.goal if has_rentals else None) if plan.ranges else "",
        ]
    return "\n\n".join(filter(None, paragraphs))
