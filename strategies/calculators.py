"""Every calculator, by its tool name. Chat, forms, saved scenarios and reports all run these same functions."""

from collections.abc import Callable
from typing import Any, get_type_hints

from strategies.finance.calculation import Calculation, Calculator
from strategies.finance.capital_gains import cgt, known_gain
from strategies.finance.decisions import (
    fills,
    hold_or_sell,
    key_dates,
    ownership,
    rentvesting,
    saved_return,
    uses_of_cash,
)
from strategies.finance.household import borrowers, purchases, taxes
from strategies.finance.household.running import with_switch
from strategies.finance.lending import borrowing, refinance, repayments
from strategies.finance.portfolio import portfolio
from strategies.finance.portfolio_plan.calculator import PLAN
from strategies.finance.purchase import buying, duty
from strategies.finance.rentals import cash_flow, comparison, risk
from strategies.finance.tax import depreciation_schedule, land_tax_bill, tax_return
from strategies.finance.ventures import commercial, development, flip, smsf

__all__ = ["CALCULATORS", "Calculator"]


def _calculator(
    function: Callable[..., Calculation], title: str, description: str, fill: Callable[[Any, Any], None] | None = None
) -> Calculator:
    """`function(given: SomeInput, today: date) -> SomeResult` gives the tool its name and its two shapes."""
    hints = get_type_hints(function)
    return Calculator(function.__name__, title, description, hints["given"], hints["return"], function, fill)


_LISTED = [
    _calculator(
        cash_flow.calculate_cash_flow,
        "Cash flow",
        "What a property with a price and a rent costs a week: cash flow, yields, repayments, duty and tax.",
        purchases.deal,
    ),
    _calculator(
        saved_return.calculate_roi,
        "Return over the years",
        "After-tax cash flow and equity by year, the sale and IRR, with low and high growth.",
        saved_return.fill,
    ),
    _calculator(
        risk.assess_risk,
        "Stress test",
        "Rate a purchase against higher rates, vacancy, falls in rent and price, and the end of interest only.",
        purchases.risk,
    ),
    _calculator(
        comparison.compare_properties,
        "Compare properties",
        "Two to five purchases on shared assumptions: the best, and what drives the difference.",
        purchases.comparison,
    ),
    _calculator(
        hold_or_sell.compare_hold_or_sell,
        "Hold or sell",
        "Ranks which rental to sell, or weighs one: its return on equity, the tax on each date, and the home loan.",
        fills.hold_or_sell,
    ),
    _calculator(
        key_dates.list_key_dates,
        "Dates that matter",
        "When fixed and interest-only periods and a six-year absence end, the 2027 valuation, and a contract's dates.",
        fills.key_dates,
    ),
    _calculator(
        ownership.compare_ownership,
        "Whose name to buy in",
        "Either name, any split, a family trust or a company, from buying a rental through to its sale.",
        fills.ownership,
    ),
    _calculator(
        rentvesting.compare_home_or_rentvest,
        "A home or rentvesting",
        "Buying a home to live in, with its concessions, against renting and buying an investment.",
        fills.home_or_rentvest,
    ),
    _calculator(
        uses_of_cash.compare_uses_of_cash,
        "Offset, shares or property",
        "The same cash in the offset account, an index fund or, given a state, an investment property.",
        fills.uses_of_cash,
    ),
    _calculator(
        borrowing.calculate_borrowing_power,
        "Borrowing power",
        "The highest price that savings and income allow, and which limits it. Savings alone will do.",
        borrowers.borrowing,
    ),
    _calculator(
        buying.calculate_buying_costs,
        "Cash to buy",
        "Cash needed by settlement: deposit, duty, mortgage insurance and other costs. Knows first home schemes.",
        purchases.buying_costs,
    ),
    _calculator(
        cgt.calculate_cgt,
        "Capital gains tax",
        "The taxable gain on selling a rental, home or former home, alone or jointly; with incomes, the tax.",
        taxes.cgt,
    ),
    _calculator(
        known_gain.calculate_tax_on_gain,
        "Tax on a known gain",
        "The tax on a capital gain of a known size, with no prices or dates. For sales to 30 June 2027.",
        taxes.gain,
    ),
    _calculator(
        duty.calculate_stamp_duty,
        "Stamp duty",
        "Stamp duty on an investment, a home or a first home, with any grant or foreign surcharge.",
    ),
    _calculator(
        repayments.calculate_loan,
        "Loan repayments",
        "A loan's repayments, later balance and offset saving. Given a rent, use the cash flow calculator.",
    ),
    _calculator(
        refinance.calculate_refinance,
        "Refinancing",
        "What moving a loan to a new rate saves, and the month by which that covers the cost of switching.",
    ),
    _calculator(
        land_tax_bill.calculate_land_tax,
        "Land tax",
        "A year's land tax on what one owner or joint owners hold in a state, with any second assessments.",
        taxes.land_tax,
    ),
    _calculator(
        tax_return.calculate_income_tax,
        "Income tax",
        "A year's income tax, study loan repayment and Medicare surcharge, and a rental's effect on each owner.",
        taxes.income_tax,
    ),
    _calculator(
        depreciation_schedule.calculate_depreciation,
        "Depreciation",
        "Each year's deduction for an appliance, a list of assets or the building. Knows lives and the low-value pool.",
    ),
    _calculator(
        flip.calculate_flip,
        "Renovation flip",
        "Profit, tax and break-even price of buying, renovating and selling.",
        purchases.venture,
    ),
    _calculator(
        development.calculate_development,
        "Small development",
        "Profit after GST on building dwellings to sell, and what the site is worth.",
        purchases.venture,
    ),
    _calculator(
        commercial.calculate_commercial,
        "Commercial property",
        "Net yield, interest cover, cash flow and lease risk of a leased commercial property.",
    ),
    _calculator(
        smsf.check_smsf,
        "Buying through super",
        "Whether a self-managed super fund may borrow for a property or let it to a relative. Facts only.",
    ),
    _calculator(
        portfolio.calculate_portfolio,
        "Portfolio",
        "LVR, usable equity, cash flow and land tax of the properties given, and the effect of one more purchase.",
        borrowers.portfolio,
    ),
    PLAN,
]

CALCULATORS: dict[str, Calculator] = {each.name: with_switch(each) for each in _LISTED}
