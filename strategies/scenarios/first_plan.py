"""Turning a strategy into a first plan: purchases of its kind, each on the first day that it can be made."""

from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import Field

from properties.display.form_values import query_string
from properties.formats import listed, money
from properties.lib.errors import Problem
from properties.shapes import Input
from properties.states import State
from strategies.calculators import CALCULATORS
from strategies.clients.models import Client
from strategies.finance.calculation import rate_text
from strategies.finance.fields import Dollars
from strategies.finance.household.running import read, run
from strategies.finance.portfolio_plan.inputs import MOST_YEARS, PLANNING, PlanInput
from strategies.finance.portfolio_plan.shapes import Plan
from strategies.holdings.household import profile_with_holdings, taken_for
from strategies.recommendation.first_purchase import ENTRIES
from strategies.recommendation.recommend import RecommendInput, recommend
from strategies.strategy.editing import StrategyType
from strategies.strategy.models import Status, Type

HELD_FOR_RENT = (Type.CASH_FLOW, Type.CAPITAL_GROWTH, Type.COMMERCIAL)


class FirstPlanInput(Input):
    type: StrategyType | None = Field(None, description="If left out, the saved strategy, or else the one recommended.")
    budget: Dollars | None = Field(None, description="For each purchase, in today's dollars.")
    state: State | None = None
    purchases: int = Field(3, ge=1, le=10, description="The most to make.")
    goal_income: Dollars | None = Field(None, description="A year, from rent.")
    years: int | None = Field(None, ge=1, le=MOST_YEARS)


class FirstPlan(Plan):
    inputs: dict[str, Any] = Field(description="For plan_portfolio, to change, save or report on.")


def _strategy(given: FirstPlanInput, client: Client, today: date) -> tuple[Type, Decimal, str | None]:
    """Its type, and the price and state of each purchase."""
    profile = profile_with_holdings(client, today)
    if not profile.facts.keys() & {"annual_income", "household_income"}:
        raise Problem("A plan needs your income, and your savings. Give those first.")
    alike = client.strategies.exclude(status=Status.ARCHIVED).filter(**{"type": given.type} if given.type else {})
    saved = alike.filter(status=Status.ACTIVE).first() or alike.first()
    ranking = recommend(RecommendInput(), profile, today).ranking
    kind = Type(
        given.type
        or (saved and saved.type)
        or next((x.type for x in ranking if x.type in HELD_FOR_RENT), Type.CASH_FLOW)
    )
    if kind not in HELD_FOR_RENT:
        raise Problem(f"type: A plan follows properties that are let. “{kind.label}” has its own calculator.")
    most = next((each.budget for each in ranking if each.type == kind), None)
    usual = Decimal(min(most, PLANNING["price"]) if most else ENTRIES[kind].price)
    states = saved.criteria.get("states") if saved else None
    price = given.budget or (saved and saved.budget) or usual
    return kind, price, given.state or (states[0] if states else profile.facts.get("state"))


def first_plan(given: FirstPlanInput, client: Client, today: date) -> FirstPlan:
    from strategies.finance.portfolio_plan.first_purchases import as_they_fit  # numpy is slow to load

    (kind, price, state), calculator = _strategy(given, client, today), CALCULATORS["plan_portfolio"]
    entry = ENTRIES[kind]
    rent = int(price * entry.yield_percent / 5200)
    like = {"purchase_price": int(price), "weekly_rent": rent} | ({"state": state} if state else {})
    if entry.use == "commercial":
        like |= {"use": entry.use, "deposit_percent": entry.deposit_percent}
    inputs: dict[str, Any] = given.model_dump(mode="json", include={"goal_income", "years"}, exclude_none=True)
    inputs |= {"cash_buffer": entry.other_cash, "next_price": int(price), "next_weekly_rent": rent}
    inputs |= {"next_state": state} if state else {}
    taken = taken_for(client, calculator, read(calculator, inputs), today)
    household = PlanInput.model_validate(inputs | (taken.inputs if taken else {}))
    inputs["purchases"] = purchases = as_they_fit(household, like, given.purchases, today)
    asked = read(calculator, inputs)
    plan = run(calculator, asked, today, taken_for(client, calculator, asked, today))

    when = listed([f"{date.fromisoformat(each['contract_date']):%B %Y}" for each in purchases])
    each = f"{money(price)} in today's dollars, at an assumed {rate_text(entry.yield_percent)} yield"
    opening = (
        f"A first plan for **{kind.label.lower()}** buys in **{when}**, {'each ' * (len(purchases) > 1)}for {each}."
    )
    if not purchases:
        opening = f"**No {kind.label.lower()} purchase fits** at {each}, so this plan buys nothing."
    opened = f"/plan/first?{query_string(given.model_dump(mode='json', exclude_unset=True))}".rstrip("?")
    link = f"[Open the plan]({opened}) to change or save it."
    return FirstPlan(**dict(plan) | {"summary": f"{opening}\n\n{plan.summary} {link}", "inputs": inputs})
