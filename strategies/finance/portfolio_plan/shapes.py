"""What `plan_portfolio` gives."""

import datetime

from pydantic import Field

from properties.shapes import Money, Part, Percent
from strategies.finance.calculation import Calculation


class OwnerYear(Part):
    name: str
    income: Money = Field(description="Before any property, for the whole financial year.")
    rental_result: Money
    net_capital_gain: Money
    tax_saving: Money = Field(description="From the rentals. Negative when tax rises.")
    tax_on_gain: Money
    tax: Money = Field(description="On the income, the rentals and the gain.")
    quarantined_loss: Money = Field(description="Carried forward at the year's end.")


class PlanYear(Part):
    financial_year: str
    rent: Money
    expenses: Money
    land_tax: Money = Field(description="Part of expenses.")
    interest: Money
    principal: Money
    tax_saving: Money
    after_tax_cash_flow: Money = Field(description="Of the rentals, without buying or selling them.")
    quarantined_loss: Money
    value: Money
    debt: Money = Field(description="On property, less the spare cash put against it.")
    cash: Money
    net_worth: Money = Field(description="Less any study loan. Before the costs and tax of selling.")
    income_from_rent: Money = Field(description="A year, after costs and every loan, before tax, in today's dollars.")
    owners: list[OwnerYear]


class CashYear(Part):
    """Each is signed, so that they sum to the change in cash."""

    financial_year: str
    pay_after_tax: Money
    living_costs: Money
    private_loans: Money
    rentals: Money
    interest_on_cash: Money
    buying: Money
    selling: Money
    borrowing: Money
    put_against_debt: Money
    cash: Money


class Milestone(Part):
    financial_year: str
    value: Money
    debt: Money
    cash: Money
    net_worth: Money
    income_from_rent: Money


class PurchaseTest(Part):
    name: str
    date: datetime.date
    price: Money
    cash_needed: Money
    cash_available: Money
    loan: Money
    largest_loan: Money | None
    fits: bool
    first_fits: datetime.date | None = Field(description="For the first that does not fit. Null if it never does.")
    equity_drawn: Money | None = Field(description="What it would then need, beyond the cash.")


class SaleResult(Part):
    name: str
    date: datetime.date
    price: Money
    selling_costs: Money
    loans_repaid: Money
    net_capital_gain: Money
    tax: Money
    cash_after_tax: Money


class OneMorePurchase(Part):
    price: Money = Field(description="In today's dollars.")
    weekly_rent: Money
    first_fits: datetime.date | None = Field(description="After those in the plan. Null if it never does.")
    equity_drawn: Money | None


class Goal(Part):
    income: Money = Field(description="A year, in today's dollars, as are the others.")
    met_in: str | None = Field(description="The financial year from which it stays met.")
    tested_in: str
    income_then: Money
    shortfall: Money
    met_with_savings_in: str | None = Field(description="If savings are spent too, evenly over some years.")
    net_rent_each: Money = Field(description="Of a property like the next purchase, with no debt.")
    properties_needed: int | None = Field(description="Such properties that would meet the goal by themselves.")
    properties_in_one_state: int | None = Field(None, description="With no state given: in the one that taxes most.")
    more_properties: int | None = Field(description="Those that would make up the shortfall.")


class RateEffect(Part):
    financial_year: str
    extra_repayments: Money
    extra_after_tax: Money
    extra_weekly: Money = Field(description="After tax.")
    net_worth_change: Money = Field(description="At the end, in today's dollars.")
    goal_met_before: str | None
    with_savings_before: str | None


class RangeYear(Part):
    financial_year: str
    net_worth_p10: Money
    net_worth_p50: Money
    net_worth_p90: Money
    income_p10: Money
    income_p50: Money
    income_p90: Money


class Ranges(Part):
    paths: int
    basis: str
    net_worth_p10: Money = Field(description="At the end, in today's dollars, as are the next two.")
    net_worth_p50: Money
    net_worth_p90: Money
    chance_of_goal: Percent | None
    goal_early: str | None = Field(description="The year by which a tenth of the paths meet it.")
    goal_late: str | None = Field(description="The year by which nine tenths do.")
    chance_of_running_out: Percent
    runs_out_in: str | None = Field(description="The middle year, of the paths that run out of cash.")
    years: list[RangeYear]


class Plan(Calculation):
    net_worth_today: Money = Field(description="At the end, in today's dollars.")
    net_worth: Money = Field(description="At the end, in the dollars of that year.")
    income_from_rent: Money = Field(description="In the last year, in today's dollars.")
    opening_net_worth: Money
    opening_cash: Money
    todays_dollars: bool = Field(description="Whether the tables of years are in today's dollars.")
    debt_free_in: str | None
    runs_out_in: str | None = Field(description="The first year that ends with less than no cash.")
    goal: Goal | None
    rate_effect: RateEffect | None
    purchases: list[PurchaseTest]
    sales: list[SaleResult]
    next_purchase: OneMorePurchase
    ranges: Ranges | None
    milestones: list[Milestone]
    years: list[PlanYear]
    cash_flows: list[CashYear]

    long_tables = ("years", "cash_flows")

    def compact(self) -> dict[str, object]:
        shown = super().compact()
        if shown["ranges"]:
            del shown["ranges"]["years"]
        return shown
