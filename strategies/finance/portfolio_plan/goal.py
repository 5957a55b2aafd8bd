"""An income wanted from rent: when a plan reaches it, and how many properties it takes."""

from bisect import bisect_left
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from properties.lib.errors import Problem
from properties.states import STATE_NAMES, StateCode
from strategies.finance.calculation import Notes
from strategies.finance.portfolio_plan.course import Course
from strategies.finance.portfolio_plan.horizon import Array, dollars
from strategies.finance.portfolio_plan.inputs import PLANNING
from strategies.finance.portfolio_plan.ledger import Ledger
from strategies.finance.portfolio_plan.shapes import Goal
from strategies.finance.rentals.deal import read_deal
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rentals.projection import first_year
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax.estimates import estimated_land_value
from strategies.finance.tax.income_tax import total_tax
from strategies.finance.tax.joint_land_tax import Parcel, total_land_tax
from strategies.finance.tax.owners import Owner

MOST_PROPERTIES = 100


def income_wanted(course: Course, notes: Notes) -> Decimal | None:
    """To live on the rent, it must cover living costs once the couple have each paid tax on half of it."""
    given, adults, last = course.given, len(course.people.couple), course.horizon.periods[-1]
    if given.goal_income or not given.live_on_rent:
        return given.goal_income
    spent = dollars(course.living_costs[-1] / course.prices[-1] / course.horizon.lengths[-1])
    wanted = 1000 * bisect_left(
        range(0, 2 * int(spent) + 2000, 1000),
        spent,
        key=lambda gross: gross - adults * total_tax(Decimal(gross) / adults, last.year),
    )
    notes.assume("goal_income", "Goal: living costs, and the tax on that income", Decimal(wanted), "money")
    return max(ONE, Decimal(wanted))


def deadline(course: Course) -> int:
    """The year in which the goal is tested."""
    wanted, horizon = course.given.goal_year, course.horizon
    if wanted is None:
        return horizon.count - 1
    if not horizon.periods[0].year <= wanted <= horizon.periods[-1].year:
        raise Problem(f"goal_year: the plan runs from {horizon.name(0)} to {horizon.name(horizon.count - 1)}")
    return wanted - horizon.periods[0].year


def years_until_met(income: Array, wanted: Decimal) -> NDArray[np.int_]:
    """For each path, the year from which the goal stays met. It is the number of years where it never does."""
    stays_met = np.logical_and.accumulate(income[::-1] >= float(wanted) - 0.005)
    found: NDArray[np.int_] = len(income) - stays_met.sum(axis=0)
    return found


def years_met(ledger: Ledger, wanted: Decimal) -> tuple[str | None, str | None]:
    """By rent alone; and with that year's opening cash spent too, evenly over some years."""
    course, income = ledger.course, ledger.income_from_rent
    saved = np.maximum(0, [course.opening_cash, *(each.cash[0] for each in ledger.years[:-1])])
    spent = saved / course.prices / float(PLANNING["years_to_spend_savings"])
    alone, with_savings = (int(years_until_met(each, wanted)[0]) for each in (income, income + spent[:, None]))
    return course.horizon.name_within(alone), course.horizon.name_within(with_savings)


def read_goal(ledger: Ledger, wanted: Decimal, like: DealInput, notes: Notes) -> Goal:
    course, income = ledger.course, ledger.income_from_rent
    horizon, tested = course.horizon, deadline(course)
    notes.cite(PLANNING)
    year = first_year(read_deal(like, horizon.first, Notes()))
    before_land_tax, state = year.rent - year.expenses, like.state
    title = [Owner(str(at), "individual", ONE / len(course.people.couple), ZERO) for at in course.people.couple]
    only_a_count = state is None and not (course.given.holdings or course.given.purchases)  # it is given as a range
    if state is None:
        taken = "none" if only_a_count else "the average of the states'"
        notes.assume(
            "next_state", "Land tax on the properties that the goal takes", f"{taken}, as their state is not known"
        )

    def land_tax(count: int, state: StateCode) -> Decimal:
        parcel = Parcel(estimated_land_value(like.purchase_price, state, like.property_type), title)
        return total_land_tax(state, [parcel] * count, horizon.first) if state != "NT" else ZERO

    def net_rent(count: int, state: StateCode | None = state) -> Decimal:
        bills = [land_tax(count, each) for each in ([state] if state else [] if only_a_count else STATE_NAMES)]
        return before_land_tax * count - cents(sum(bills, ZERO) / max(1, len(bills)))

    def needed(amount: Decimal, state: StateCode | None = state) -> int | None:
        fewest = max(1, int(amount / before_land_tax)) if before_land_tax > 0 else MOST_PROPERTIES
        counts = [*range(fewest, min(MOST_PROPERTIES, 3 * fewest + 3))]
        return next((count for count in counts if net_rent(count, state) >= amount), None)

    then, (met, sooner) = dollars(income[tested, 0]), years_met(ledger, wanted)
    shortfall = max(ZERO, wanted - then)
    by_state = [count for each in STATE_NAMES if only_a_count and (count := needed(wanted, each))]
    return Goal(
        income=wanted,
        met_in=met,
        tested_in=horizon.name(tested),
        income_then=then,
        shortfall=shortfall,
        met_with_savings_in=sooner,
        net_rent_each=net_rent(1),
        properties_needed=needed(wanted),
        properties_in_one_state=max(by_state, default=None),
        more_properties=needed(shortfall) if shortfall else 0,
    )
