"""What `plan_portfolio` takes: a household, what it owns, and what it means to do."""

import re
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from properties.shapes import Amount, Input, Percent, Share
from properties.states import State
from strategies.finance.fields import (
    Day,
    Dollars,
    GrowthRate,
    InterestOnlyYears,
    InterestRate,
    LoanYears,
    OwnerKind,
    advanced,
    also_called,
)
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.portfolio.inputs import MOST_HOLDINGS
from strategies.finance.rentals.return_shapes import RoiInput
from strategies.finance.rulebook import DEFAULTS, ZERO, rule

PLANNING = rule("planning.defaults")
VARIATION = rule("planning.variation")
ENOUGH_HISTORY = int(VARIATION["fewest_years_of_history"])
MOST_YEARS = 40
SPARE_CASH: dict[str, Any] = {
    "private_debt": "Private debt, then savings",
    "all_debt": "Private debt, then the other loans",
    "savings": "Savings",
}


def _first_of_july(value: Any) -> Any:
    """A year alone, or a financial year, means the day on which that financial year begins."""
    year = re.fullmatch(r"([0-9]{4})(?:-([0-9]{2}))?", str(value).strip())
    return f"{year[1]}-07-01" if year and (not year[2] or int(year[2]) == (int(year[1]) + 1) % 100) else value


PlanDay = Annotated[Day, BeforeValidator(_first_of_july)]
EventKind = Literal["retire", "change_income", "refinance", "draw_equity", "move_in", "move_out"]
SpareCash = Literal["private_debt", "all_debt", "savings"]
Change = Annotated[Percent, Field(gt=-100, le=1000)]


class _Name(Input):
    name: str | None = Field(None, max_length=120, description='If left out, "Purchase 1" and so on.')
    contract_date: Day | None = Field(None, title="Contract date", description="Today if left out.")


def _folded(*names: str) -> Any:
    """The plan has its own input for each of these, so a form keeps the purchase's out of the way."""

    def fold(schema: dict[str, Any]) -> None:
        for name in names:
            schema["properties"][name]["x-advanced"] = True

    return fold


class PurchaseInput(RoiInput, _Name):
    model_config = {
        "json_schema_extra": _folded(
            *("annual_expenses", "interest_rate", "loan_years", "vacancy_weeks", "management_percent"),
            *("taxable_income", "hold_years", "growth_percent", "rent_growth_percent"),
        )
    }

    contract_date: Day | None = Field(None, title="Contract date", description="Today if left out.")
    hold_years: int = Field(10, ge=1, le=30, title="Sell after this many years", description="Kept if left out.")

    _other_names = also_called(contract_date="date purchase_date", purchase_price="price")


class PlannedSale(Input):
    property: str = Field(max_length=120, description="The name of a holding or a purchase.")
    date: PlanDay = Field(description="Of the contract.")
    price: Dollars | None = advanced(None, "Price", "Its value in the plan if left out.")
    absence_rule: bool | None = advanced(None, "Use the six-year absence rule", "If left out: unless you own a home.")

    _other_names = also_called(property="name holding", date="sale_date contract_date year", price="sale_price")


class EventInput(Input):
    kind: EventKind = Field(title="What happens")
    date: PlanDay
    property: str | None = Field(None, max_length=120, description="To refinance, draw on, or move into or out of.")
    person: str | None = Field(None, max_length=60, description="If left out, you; or both of you, to retire.")
    amount: Amount | None = Field(
        None, description="The equity drawn, or the taxable income from then on in today's dollars."
    )
    interest_rate: InterestRate | None = advanced(None, "New interest rate")
    loan_years: LoanYears | None = advanced(None, "New term in years")
    interest_only_years: InterestOnlyYears | None = advanced(None, "New interest-only years")
    costs: Amount | None = advanced(None, "Cost of refinancing")
    pays_for: str | None = advanced(None, "Purchase that the equity pays for", max_length=120)
    weekly_rent: Amount | None = advanced(None, "Weekly rent after moving out", "In today's dollars.")

    _other_names = also_called(kind="type event", date="year", property="holding", amount="taxable_income income")


class PersonInPlan(Input):
    name: str = Field(min_length=1, max_length=60)
    owner: OwnerKind = Field("individual", title="Kind of owner")
    taxable_income: Amount | None = Field(None, title="Taxable income", description="Before any property.")
    in_household: bool = advanced(True, "In the household", "If not, their shares are left out.")
    study_loan: Amount = advanced(ZERO, "Study loan (HELP) balance")
    hospital_cover: bool | None = advanced(None, "Private hospital cover")
    fringe_benefits: Amount = advanced(ZERO, "Reportable fringe benefits")
    quarantined_losses: Amount = advanced(ZERO, "Quarantined losses brought forward")
    capital_losses: Amount = advanced(ZERO, "Capital losses brought forward")


class PlanInput(Input):
    years: int = Field(30, ge=1, le=MOST_YEARS, title="Years to plan", description="Financial years, with this one.")
    goal_income: Dollars | None = Field(
        None, title="Goal: income a year from rent", description="After costs and loans, in today's dollars."
    )
    live_on_rent: bool = Field(False, title="Goal: live on the rent", description="In place of an amount.")
    goal_year: int | None = Field(None, ge=2000, le=2100, title="Wanted by July of")
    rate_change: Percent = Field(
        ZERO, ge=-10, le=10, title="Change in rates", description="Points added to every variable rate."
    )
    todays_dollars: bool = Field(False, title="Show today's dollars")
    purchases: list[PurchaseInput] = Field([], max_length=30)
    sales: list[PlannedSale] = Field([], max_length=30)
    events: list[EventInput] = Field([], max_length=60)
    taxable_income: Amount | None = Field(None, title="Your taxable income", description="Before any property.")
    partner_income: Amount | None = Field(None, title="Partner's taxable income")
    savings: Amount | None = Field(None, description="Apart from offset accounts.")
    monthly_living_costs: Amount | None = Field(None, title="Living costs a month", description="Apart from housing.")
    growth_percent: GrowthRate = Field(DEFAULTS["growth_percent"], title="Price growth a year")
    rent_growth_percent: GrowthRate = Field(DEFAULTS["rent_growth_percent"], title="Rent growth a year")
    spare_cash: SpareCash | None = Field(None, title="Spare cash goes to", json_schema_extra={"x-labels": SPARE_CASH})
    cash_buffer: Amount = advanced(ZERO, "Savings to keep aside")
    monthly_housing_cost: Amount | None = advanced(None, "Housing cost a month", "While you live in no holding.")
    monthly_other_repayments: Amount = advanced(ZERO, "Car and personal loans a month")
    credit_card_limits: Amount = advanced(ZERO, "Credit card limits")
    children: int = advanced(0, "Children", ge=0, le=20)
    interest_rate: InterestRate = advanced(DEFAULTS["interest_rate"], "Interest rate", "For any loan without its own.")
    inflation_percent: Percent = advanced(DEFAULTS["inflation_percent"], "Inflation", ge=0, le=30)
    income_growth_percent: GrowthRate | None = advanced(None, "Income growth a year", "On unchanged tax scales.")
    cash_return_percent: Percent = advanced(DEFAULTS["index_fund_percent"], "Savings earn, after tax", ge=0, le=30)
    selling_percent: Share = advanced(DEFAULTS["selling_percent"], "Selling costs")
    next_price: Dollars | None = advanced(None, "Price of one more property", "In today's dollars.")
    next_weekly_rent: Amount | None = advanced(None, "Weekly rent of one more property")
    next_state: State | None = advanced(None, "State of one more property")
    paths: int = advanced(1000, "Paths to simulate", "0 for none.", ge=0, le=5000)
    variation_percent: Percent = advanced(Decimal(100), "Variation, against the usual", ge=0, le=300)
    seed: int = advanced(1, "Seed", ge=0, le=10**9)
    history_suburb: str | None = advanced(None, "Suburb whose history to draw on", max_length=120)
    history_source: str | None = advanced(None, "Source of the history below", max_length=300)
    price_history: list[Change] = advanced([], "Past yearly changes in prices", max_length=150)
    rent_history: list[Change] = advanced([], "Past yearly changes in rents", max_length=150)
    people: list[PersonInPlan] = advanced([], "People", "You first, then any partner.", max_length=30)
    holdings: list[OwnedProperty] = advanced([], "Holdings", "In place of those saved.", max_length=MOST_HOLDINGS)
