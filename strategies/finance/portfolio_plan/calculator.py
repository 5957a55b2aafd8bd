"""`plan_portfolio` as a calculator, and what it takes from the saved household."""

from datetime import date

from properties.formats import listed, money
from properties.lib.errors import Problem
from strategies.finance.calculation import Calculator
from strategies.finance.household.shapes import Household, Person
from strategies.finance.household.taking import Taking
from strategies.finance.portfolio_plan.inputs import PersonInPlan, PlanInput
from strategies.finance.portfolio_plan.shapes import Plan
from strategies.finance.rulebook import ZERO


def _run(given: PlanInput, today: date) -> Plan:
    from strategies.finance.portfolio_plan.plan import plan_portfolio  # numpy is slow to load

    return plan_portfolio(given, today)


def _in_plan(person: Person, household: Household) -> PersonInPlan:
    income = person.taxable_income
    if income is None and person.kind == "discretionary_trust":
        income = household.you.taxable_income  # its income is taxed in someone's hands
    facts = person.model_dump(include={"name", "study_loan", "hospital_cover", "fringe_benefits"}) | {
        "owner": person.kind,
        "taxable_income": income,
        "in_household": person.role != "other" or person.kind != "individual",
        "quarantined_losses": person.carried_rental_loss,
        "capital_losses": person.carried_capital_loss,
    }
    return PersonInPlan.model_validate(facts)


def _take_people(given: PlanInput, taking: Taking) -> None:
    household = taking.household
    if not taking.left_out("people"):
        return
    taking.put("people", [_in_plan(each, household) for each in household.people])
    for person, name in zip(household.couple, ("taxable_income", "partner_income"), strict=False):
        if person.taxable_income is not None and taking.left_out(name):
            taking.show(f"Taxable income ({person.name})", money(person.taxable_income), name)


def take_household(given: PlanInput, taking: Taking) -> None:
    household = taking.household
    _take_people(given, taking)
    taking.take("holdings", list(household.holdings), "Holdings", listed([each.name for each in household.holdings]))
    if not household.holdings and taking.left_out("holdings") and (household.debts or household.weekly_rent_received):
        taking.show("Not counted until they are saved as holdings", "the property debt and rent in the profile")
    unsaved = (household.debts and not household.holdings) or (household.housing == "mortgage" and not household.home)
    if given.rate_change and unsaved and not given.holdings:
        raise Problem(
            "A change in rates needs each loan's balance, and your profile has a loan that is not saved with its "
            "property. Add that property to the portfolio first."
        )
    owned_outright = ZERO if household.housing == "owned_outright" else None
    housing = owned_outright if household.monthly_housing_cost is None else household.monthly_housing_cost
    taking.take("monthly_housing_cost", None if household.home else housing)
    taking.take("savings", household.savings)
    taking.take("monthly_living_costs", household.monthly_living_cost)
    taking.take("monthly_other_repayments", household.monthly_debt_repayments)
    taking.take("credit_card_limits", household.credit_card_limit)
    taking.take("children", household.children)


PLAN = Calculator(
    "plan_portfolio",
    "Portfolio plan",
    "The whole household over the years, with purchases, sales and other events: when rent could fund retirement, "
    "how many properties that takes, and what a change in rates does to everything owned.",
    PlanInput,
    Plan,
    _run,
    take_household,
)
