"""The layout of each calculator's result."""

from collections.abc import Callable
from typing import Any

from properties.lib.schemas import flat_schema
from strategies.calculators import CALCULATORS
from strategies.finance.portfolio.portfolio import Portfolio
from strategies.finance.portfolio_plan.shapes import Plan
from strategies.holdings.sale import SaleEstimate
from strategies.layouts import decisions, lending, planning, rentals, taxes, ventures
from strategies.layouts.arranging import Arrangement
from strategies.layouts.parts import Layout

# A calculator that is not here has its figures and tables in the order of its result.
ARRANGEMENTS: dict[str, Callable[[Arrangement], None]] = {
    "calculate_cash_flow": rentals.cash_flow,
    "calculate_roi": rentals.returns,
    "assess_risk": rentals.risk,
    "compare_properties": rentals.comparison,
    "compare_hold_or_sell": decisions.hold_or_sell,
    "list_key_dates": decisions.key_dates,
    "compare_ownership": decisions.ownership,
    "compare_home_or_rentvest": decisions.home_or_rentvest,
    "compare_uses_of_cash": decisions.uses_of_cash,
    "calculate_borrowing_power": lending.borrowing_power,
    "calculate_buying_costs": lending.buying_costs,
    "calculate_loan": lending.loan,
    "calculate_refinance": lending.refinance,
    "calculate_portfolio": lending.portfolio,
    "review_portfolio": lending.portfolio,
    "plan_portfolio": planning.plan,
    "draft_plan": planning.plan,
    "calculate_stamp_duty": taxes.stamp_duty,
    "calculate_land_tax": taxes.land_tax,
    "calculate_income_tax": taxes.income_tax,
    "calculate_cgt": taxes.capital_gain,
    "calculate_tax_on_gain": taxes.capital_gain,
    "calculate_depreciation": taxes.depreciation,
    "estimate_sale": taxes.holding_sale,
    "calculate_flip": ventures.flip,
    "calculate_development": ventures.development,
    "calculate_commercial": ventures.commercial,
    "check_smsf": ventures.smsf,
}
ON_SAVED_WORK = {"review_portfolio": Portfolio, "estimate_sale": SaleEstimate, "draft_plan": Plan}


def layout_of(tool: str, result: dict[str, Any]) -> Layout:
    """`result` is the tool's JSON, fresh or as it was stored. Nothing is recalculated."""
    model = ON_SAVED_WORK.get(tool) or CALCULATORS[tool].result_model
    arrangement = Arrangement(result, flat_schema(model, "serialization"))
    if arrange := ARRANGEMENTS.get(tool):
        arrange(arrangement)
    return arrangement.finished()
