"""What `calculate_roi` takes and gives."""

from datetime import date
from typing import Any

from pydantic import Field

from properties.shapes import Money, Part, Percent
from strategies.finance.calculation import Calculation
from strategies.finance.capital_gains.gains import Method
from strategies.finance.fields import Dollars, advanced
from strategies.finance.rentals.deal_inputs import DealInput, OutlookInput
from strategies.finance.tax.owners import OwnerTax


class RoiInput(OutlookInput, DealInput):
    value_1_july_2027: Dollars | None = advanced(None, "Value at 1 July 2027")
    choose_indexation: bool | None = advanced(None, "Choose indexation", "New dwelling; the cheaper if left out.")


class RoiYear(Part):
    financial_year: str
    end_date: date
    days: int
    rent: Money
    expenses: Money
    land_tax: Money = Field(description="Part of expenses.")
    interest: Money
    principal: Money
    cash_flow: Money = Field(description="Before tax.")
    depreciation: Money
    borrowing_costs: Money
    duty_deducted: Money | None = Field(description="In the ACT.")
    rental_result: Money = Field(description="For tax. A loss is negative.")
    tax_saving: Money = Field(description="Negative when tax rises.")
    after_tax_cash_flow: Money = Field(description="Without the sale.")
    quarantined_loss: Money = Field(description="Carried forward at the year's end.")
    value: Money
    loan_balance: Money
    equity: Money
    owners: list[OwnerTax] = Field(description="Where there are several.")


class OwnerSale(Part):
    name: str
    method: Method
    net_capital_gain: Money
    tax: Money


class SaleFigures(Part):
    date: date
    price: Money
    selling_costs: Money
    loan_repaid: Money
    cost_base: Money = Field(description="After depreciation.")
    capital_gain: Money
    exempt_gain: Money | None = Field(description="The part of it that is exempt as a home.")
    quarantined_losses_used: Money
    quarantined_losses_left: Money
    net_capital_gain: Money
    minimum_tax_top_up: Money
    tax: Money
    cash_after_tax: Money
    owners: list[OwnerSale]


class GrowthCase(Part):
    name: str
    growth_percent: Percent
    sale_price: Money
    profit: Money
    irr: Percent | None


class IndexFund(Part):
    return_percent: Percent
    fund_value: Money = Field(description="The same cash, on the same dates, put into the fund.")
    property_value: Money = Field(description="Cash from the sale, with any surplus put into the fund.")
    property_ahead_by: Money


class Roi(Calculation):
    irr: Percent | None = Field(description="After tax, buying costs and the sale.")
    irr_reason: str | None
    profit: Money = Field(description="After tax, in the dollars of each year.")
    already_owned: bool
    cash_needed: Money = Field(description="If it is owned, the cash that a sale today would leave.")
    total_after_tax_cash_flow: Money
    total_tax_saving: Money
    cash_on_cash: Percent | None = Field(description="The first year's cash flow before tax, over the cash put in.")
    gross_yield: Percent
    net_yield: Percent
    annual_interest: Money
    net_cash_flow: Money = Field(description="In the first twelve months, before tax.")
    break_even_rent: Money | None
    first_positive_year: str | None = Field(description="From which after-tax cash flow stays positive.")
    duty: Money | None
    estimated_duty: Money | None = Field(description="Counted where the state is not known.")
    lmi: Money | None
    loan: Money
    sale: SaleFigures
    cases: list[GrowthCase]
    index_fund: IndexFund
    years: list[RoiYear]

    def compact(self) -> dict[str, Any]:
        """The first two years in full, and a few figures for the rest."""
        shown = super().compact()
        brief = ("financial_year", "tax_saving", "after_tax_cash_flow", "equity")
        shown["years"][2:] = [{name: year[name] for name in brief} for year in shown["years"][2:]]
        return shown
