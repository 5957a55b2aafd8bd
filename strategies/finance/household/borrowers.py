"""What a lender would ask of the household."""

from datetime import date
from decimal import Decimal
from typing import Any

from properties.formats import money
from strategies.finance.calculation import Notes
from strategies.finance.household.shapes import Household, OwnedProperty
from strategies.finance.household.taking import Taking
from strategies.finance.lending.borrowing_shapes import BorrowingInput
from strategies.finance.lending.loans import monthly_repayment
from strategies.finance.portfolio.commitments import existing_loans
from strategies.finance.portfolio.inputs import HeldProperty, NextPurchaseInput, PortfolioInput
from strategies.finance.portfolio.position import position
from strategies.finance.rulebook import DEFAULTS, ZERO
from strategies.finance.tax.earnings import earnings


def _take_incomes(given: Any, taking: Taking) -> int:
    """Gives the number of incomes that the calculation then has."""
    household, partner = taking.household, taking.household.partner
    if given.household_income is None:
        if household.combined_income is not None and taking.left_out("annual_income", "partner_income"):
            taking.take("household_income", household.combined_income)
        if household.you.income_given:
            taking.take("annual_income", household.you.annual_income)
        if partner and (partner.income_given or not taking.left_out("annual_income")):
            taking.take("partner_income", partner.annual_income)
        elif household.combined_income is not None and not taking.left_out("partner_income"):
            taking.take("annual_income", household.you.annual_income)
    names = ("annual_income", "partner_income", "household_income")
    return len(earnings(*(taking.inputs.get(name, getattr(given, name)) for name in names)).wages)


def means(given: Any, taking: Taking) -> None:
    """Incomes, savings, spending and loans that no property secures."""
    household, earners = taking.household, _take_incomes(given, taking)
    for person, whose in zip(household.couple[:earners], ("", "partner_"), strict=False):
        taking.take(f"{whose}study_loan", person.study_loan or None)
        taking.take(f"{whose}fringe_benefits", person.fringe_benefits or None)
    taking.take("savings", household.savings)
    taking.take("children", household.children or None)
    taking.take("monthly_living_costs", household.monthly_living_cost)
    taking.take("monthly_other_repayments", household.monthly_debt_repayments)
    taking.take("credit_card_limits", household.credit_card_limit)


def _take_housing(given: Any, taking: Taking) -> None:
    household = taking.household
    home, cost = household.home, household.monthly_housing_cost
    if (home and not home.loans) or (not home and household.housing == "owned_outright"):
        taking.take("monthly_housing_cost", ZERO, text="None, as the home is paid off")
    elif not home and given.monthly_housing_cost is None:
        taking.take("monthly_housing_cost", cost)
        if household.housing == "renting" or (household.housing == "mortgage" and cost):
            taking.take("housing", "rent" if household.housing == "renting" else "mortgage")


def _take_round_figures(taking: Taking) -> None:
    household = taking.household
    debts, repaid = household.debts or ZERO, household.monthly_debt_repayments or ZERO
    # Debts that the other repayments would cover are those same loans.
    if monthly_repayment(debts, DEFAULTS["interest_rate"], 360) > repaid and taking.left_out("existing_loans"):
        taking.take("existing_debt", debts)
    taking.take("existing_weekly_rent", household.weekly_rent_received or None)
    taking.take("usable_equity", household.usable_equity or None)


def usable_equity(household: Household, today: date) -> Decimal:
    return position(household.holdings, NextPurchaseInput.model_validate({}), today, Notes()).usable_equity // 1


def borrowing(given: BorrowingInput, taking: Taking) -> None:
    household = taking.household
    means(given, taking)
    _take_housing(given, taking)
    taking.take("state", household.state, "State, as where you live")
    if not household.holdings:
        _take_round_figures(taking)
        return
    if taking.left_out("existing_debt") and (loans := existing_loans(household.holdings, taking.today)):
        text = "; ".join(f"{money(each.balance)} for {each.name}" for each in loans)
        taking.take("existing_loans", loans, "Loans, each on its own terms", text)
    taking.take("existing_weekly_rent", sum((each.weekly_rent or ZERO for each in household.investments), ZERO) or None)
    taking.take("usable_equity", usable_equity(household, taking.today) or None)


def _as_held(holding: OwnedProperty) -> dict[str, Any]:
    return holding.model_dump(exclude_unset=True, include=set(HeldProperty.model_fields))


def portfolio(given: PortfolioInput, taking: Taking) -> None:
    household = taking.household
    means(given, taking)
    if not given.holdings and household.holdings:
        taking.put("holdings", list(map(_as_held, household.holdings)))
        taking.show("Properties", "; ".join(each.name for each in household.holdings), "holdings")
    if not any(each.use == "home" for each in given.holdings or household.holdings):
        _take_housing(given, taking)
