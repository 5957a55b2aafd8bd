"""A portfolio as it stands, and whether it can take one more purchase."""

from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import Field

from properties.formats import listed, money, percent
from properties.lib.errors import Problem
from properties.shapes import Money, Number, Part, Percent
from properties.states import StateCode
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.lending.borrowing import calculate_borrowing_power, debt_to_income
from strategies.finance.lending.borrowing_shapes import BorrowingInput, BorrowingPower
from strategies.finance.portfolio.commitments import existing_loans
from strategies.finance.portfolio.inputs import HeldProperty, PortfolioInput
from strategies.finance.portfolio.land_tax import LandTaxBill
from strategies.finance.portfolio.position import HoldingFigures, Position, position
from strategies.finance.purchase.buying import BuyingInput, calculate_buying_costs
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.earnings import earnings

LENDER_ASKS_FOR = {
    "annual_income",
    "partner_income",
    "household_income",
    "monthly_living_costs",
    "monthly_housing_cost",
    "monthly_other_repayments",
    "credit_card_limits",
    "children",
    "study_loan",
    "partner_study_loan",
    "fringe_benefits",
    "partner_fringe_benefits",
    "deposit_percent",
    "interest_rate",
}


class NextPurchase(Part):
    price: Money
    duty: Money
    cash_needed: Money
    from_savings: Money
    from_equity: Money
    shortfall: Money
    debt_after: Money
    lvr_after: Percent
    usable_equity_after: Money
    land_tax_after: Money
    cash_flow_after: Money | None
    debt_to_income_after: Number | None


class Portfolio(Calculation):
    total_value: Money
    total_debt: Money
    equity: Money
    lvr: Percent
    usable_equity: Money
    debt_to_income: Number | None = Field(description="Rent counts as income. Needs an income.")
    land_tax: Money = Field(description="A year. For a rental with no state, it counts the states' average.")
    net_cash_flow: Money | None = Field(description="Of the rentals, a year, before tax. Needs every rent.")
    can_buy: bool | None = Field(description="For next_price. Null until income, and any rent that it needs, is given.")
    max_price: Money | None = Field(description="Of one more purchase. Null in the same cases.")
    max_price_by_equity: Money | None = Field(description="What equity and savings alone allow.")
    missing: list[str] = Field(description="Inputs to ask for.")
    next_purchase: NextPurchase | None
    holdings: list[HoldingFigures]
    land_tax_bills: list[LandTaxBill]


def _next_state(given: PortfolioInput) -> StateCode | None:
    """As given, or the one state that all the rentals are in."""
    states = {each.state for each in given.holdings if each.use != "home"}
    return given.next_state or (states.pop() if len(states) == 1 else None)


def _as_a_borrower(given: PortfolioInput, now: Position, today: date, notes: Notes) -> BorrowingInput:
    state = _next_state(given)
    asked = LENDER_ASKS_FOR
    if given.monthly_housing_cost and any(each.use == "home" and each.loans for each in given.holdings):
        notes.warn("Your housing cost was taken to be the loan on your home, and is counted once.")
        asked = asked - {"monthly_housing_cost"}
    if state:
        notes.fill(given, "next_state", state)
    housed: dict[str, Any] = (
        {"monthly_housing_cost": ZERO} if any(each.use == "home" for each in given.holdings) else {}
    )
    return BorrowingInput.model_construct(
        **housed | given.model_dump(include=asked, exclude_unset=True, exclude_none=True),
        housing="rent" if housed else given.housing or "rent",
        savings=notes.fill(given, "savings", ZERO),
        usable_equity=now.usable_equity,
        state=state,
        weekly_rent=given.next_weekly_rent,
        existing_loans=existing_loans(given.holdings, today),
        existing_weekly_rent=sum((each.weekly_rent or ZERO for each in given.holdings if each.use != "home"), ZERO),
    )


def _take_notes(other: Calculation, notes: Notes) -> None:
    """Another calculator's notes, under this one's input names."""
    for each in other.assumptions:
        field = next((name for name in (each.field, f"next_{each.field}") if name in PortfolioInput.model_fields), None)
        notes.assumptions.setdefault(field or each.label, each.model_copy(update={"field": field}))
    notes.take_warnings(other)


def _next_purchase(
    given: PortfolioInput, now: Position, borrower: BorrowingInput, today: date, notes: Notes
) -> NextPurchase | None:
    if given.next_price is None:
        return None
    if not (state := _next_state(given)):
        raise Problem("next_state: give the state of the next purchase, for its duty and land tax")
    costs = calculate_buying_costs(
        BuyingInput(state=state, purchase_price=given.next_price, deposit_percent=given.deposit_percent), today
    )
    from_savings = min(costs.cash_needed, given.savings or ZERO)
    borrowed = costs.cash_needed - from_savings
    nearby = [each for each in given.holdings if each.use != "home" and each.state == state]
    owners = (nearby or given.holdings)[0].owners
    if owners:
        notes.assume(None, "Owners of the next purchase", " and ".join(each.name for each in owners))
    added = HeldProperty.model_construct(
        state=state,
        value=given.next_price,
        owing=costs.loan + borrowed,
        land_value=given.next_land_value,
        weekly_rent=given.next_weekly_rent,
        owners=owners,
    )
    after = position([*given.holdings, added], given, today, notes)
    return NextPurchase(
        price=given.next_price,
        duty=costs.duty,
        cash_needed=costs.cash_needed,
        from_savings=from_savings,
        from_equity=min(borrowed, now.usable_equity),
        shortfall=max(ZERO, borrowed - now.usable_equity),
        debt_after=after.debt,
        lvr_after=after.lvr,
        usable_equity_after=after.usable_equity,
        land_tax_after=after.land_tax,
        cash_flow_after=after.cash_flow,
        debt_to_income_after=debt_to_income(borrower, costs.loan + borrowed, given.next_price, today, notes),
    )


def _lacks_land_values(given: PortfolioInput) -> bool:
    return any(each.land_value is None for each in given.holdings if each.use != "home" and each.state != "NT")


def _lacks_states(given: PortfolioInput) -> bool:
    return any(each.state is None for each in given.holdings if each.use != "home")


def _standing(given: PortfolioInput, now: Position) -> str:
    text = (
        f"You owe {money(now.debt)} on {money(now.value)} of property: an LVR of **{percent(now.lvr, 1)}**, with "
        f"**{money(now.usable_equity)}** of usable equity at {rate_text(given.lvr_limit_percent)}."
    )
    if all(each.use == "home" for each in given.holdings):
        return text
    if _lacks_states(given):
        text += (
            f" Land tax is **estimated** at {money(now.land_tax)} a year, with the states' average for each rental "
            "that has no state."
        )
    else:
        text += f" Land tax is **{money(now.land_tax)}** a year, with each owner's land in a state added together."
        text += " That rests on estimated land values." * _lacks_land_values(given)
    if now.cash_flow is None:
        return f"{text} Cash flow is unknown until each rental has a rent."
    return f"{text} The rentals' cash flow is **{money(now.cash_flow)}** a year before tax."


def _verdict(power: BorrowingPower, purchase: NextPurchase | None, has_income: bool) -> tuple[bool | None, str]:
    limit = "income" if power.limited_by == "income" else "equity and savings"
    if purchase and purchase.shortfall:
        return False, f"**Not yet** at {money(purchase.price)}: you are {money(purchase.shortfall)} short of the cash."
    if not power.max_price:
        return False, f"**Not yet**: your {limit} would not support another purchase."
    if not has_income:
        return None, "Whether you can buy again turns on income, which a lender tests too."
    most = f"up to about **{money(power.max_price)}**, limited by {limit}."
    if purchase is None:
        return None, f"These figures allow one more purchase of {most}"
    if purchase.price <= power.max_price:
        return True, f"**Yes**, {money(purchase.price)} fits on these figures: you could go {most}"
    return False, f"**Not at {money(purchase.price)}**: these figures allow {most}"


def _effect(purchase: NextPurchase, now: Position) -> str:
    text = (
        f"Buying at {money(purchase.price)} takes {money(purchase.cash_needed)} for the deposit, duty and costs, "
        f"and moves the LVR to {percent(purchase.lvr_after, 1)}."
    )
    changes: dict[str, tuple[Decimal | None, Decimal | None]] = {
        "Cash flow": (now.cash_flow, purchase.cash_flow_after),
        "Land tax": (now.land_tax, purchase.land_tax_after),
    }
    for name, (before, after) in changes.items():
        if after is not None and after != before:
            text += f" {name} becomes {money(after)} a year."
    return text


def calculate_portfolio(given: PortfolioInput, today: date) -> Portfolio:
    if not given.holdings:
        raise Problem("holdings: give at least one property, or save them in the household")
    notes = Notes()
    now = position(given.holdings, given, today, notes)
    borrower = _as_a_borrower(given, now, today, notes)
    power = calculate_borrowing_power(borrower, today, warn_of_debt=given.next_price is None)
    _take_notes(power, notes)
    purchase = _next_purchase(given, now, borrower, today, notes)
    wages, split = earnings(given.annual_income, given.partner_income, given.household_income)
    has_income = bool(wages)
    if split:
        notes.warn(split)
    can_buy, verdict = _verdict(power, purchase, has_income)
    # A rent that is not known counts as nil, which is no ground for a no.
    unfair = has_income and power.limited_by == "income" and now.cash_flow is None
    undecided = unfair and not (purchase and purchase.shortfall) and (can_buy is False or not power.max_price)
    unknown = {
        "annual_income": not has_income,
        "holdings.weekly_rent": now.cash_flow is None,
        "holdings.land_value": _lacks_states(given) or _lacks_land_values(given),
        "monthly_living_costs": given.monthly_living_costs is None,
        "next_weekly_rent": given.next_weekly_rent is None,
    }
    wanted = {
        "holdings.weekly_rent": "every rent",
        "next_weekly_rent": "the next property's rent",
        "monthly_living_costs": "your living costs",
    }
    asked = told = ""
    if undecided:
        can_buy, verdict = (
            None,
            "Whether you can buy again **turns on the rents**: your income alone would not carry it.",
        )
    elif has_income and (absent := [words for name, words in wanted.items() if unknown[name]]):
        asked = f" That is provisional until you give {listed(absent)}."
        told = f" That is provisional, as it was worked out without {listed(absent)}."
    elif not has_income and can_buy is None:
        asked, told = " **What do you earn a year?**", " Your income is not known."
    if any(row.usable_equity < 0 for row in now.rows):
        notes.warn("A property is borrowed past the lending limit. The excess is taken off the others' usable equity.")
    notes.warn("Usable equity is money that you would borrow. A lender uses its own valuations.")
    opening, effect = f"{_standing(given, now)}\n\n{verdict}", f" {_effect(purchase, now)}" if purchase else ""
    noted = notes.fields()
    noted["sources"] += [source for source in power.sources if source not in noted["sources"]]
    return Portfolio(
        summary=opening + asked + effect,
        findings=opening + told + effect,
        total_value=now.value,
        total_debt=now.debt,
        equity=now.value - now.debt,
        lvr=now.lvr,
        usable_equity=now.usable_equity,
        debt_to_income=debt_to_income(borrower.model_copy(update={"weekly_rent": None}), ZERO, ZERO, today, Notes()),
        land_tax=now.land_tax,
        net_cash_flow=now.cash_flow,
        can_buy=can_buy,
        max_price=power.max_price if has_income and not undecided else None,
        max_price_by_equity=power.max_price_by_savings,
        missing=[name for name, absent in unknown.items() if absent],
        next_purchase=purchase,
        holdings=now.rows,
        land_tax_bills=now.bills,
        **noted,
    )
