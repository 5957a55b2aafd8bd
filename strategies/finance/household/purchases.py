"""What the calculators of a purchase take from the household."""

from typing import Any

from properties.formats import money
from strategies.finance.calculation import Notes
from strategies.finance.household.land import land_held, names_used, other_land, show_land
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.household.taking import SAME, Taking
from strategies.finance.household.taxpayers import Taxpayer, rents_of, take_owners, taxpayers
from strategies.finance.portfolio.land_tax import land_value_of
from strategies.finance.rentals.comparison import CompareInput
from strategies.finance.rentals.deal import is_owned, read_deal
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rentals.risk import RiskInput
from strategies.finance.rentals.running_costs import ITEMS
from strategies.finance.rulebook import ZERO

_NOT_IN_A_STRESS = (
    "quarantined_losses",
    "capital_losses",
    "study_loan",
    "fringe_benefits",
    "hospital_cover",
    "children",
)


def saved_already(given: Any, taking: Taking) -> OwnedProperty | None:
    """The saved property that this is, if it is owned, so that its land, rent and debt are not counted twice."""
    if not isinstance(given, DealInput) or not is_owned(given, taking.today):
        return None
    prices = {given.purchase_price, given.current_value} - {None}

    def signs(holding: OwnedProperty) -> int:
        bought = holding.contract_date
        same_year = bool(bought and given.contract_date and bought.year == given.contract_date.year)
        same_loan = bool(holding.owing) and given.loan_balance == holding.owing
        same_price = bool(prices & {holding.purchase_price, holding.value})
        return same_price + same_year + same_loan + (given.weekly_rent == holding.weekly_rent)

    nearby = [
        each for each in taking.household.holdings if None in (given.state, each.state) or each.state == given.state
    ]
    best = max(nearby, key=signs, default=None)
    if best is None or not signs(best):
        return None
    taking.show(SAME, best.name, "already_owned")
    _take_history(given, best, taking)
    return best


def _take_history(given: DealInput, holding: OwnedProperty, taking: Taking) -> None:
    for name in ("state", "property_type", "year_built", "construction_cost"):
        taking.take(name, getattr(holding, name))
    taking.take("current_value", holding.value)
    taking.take("use", "commercial" if holding.use == "commercial" else None)
    taking.take("perth_metro", holding.perth_metro or None)
    if holding.annual_expenses is not None and taking.left_out("annual_expenses", "letting_weeks", *ITEMS):
        taking.take("annual_expenses", holding.annual_expenses)
        # Saved costs leave land tax out, but the input includes it unless there is a land value.
        if holding.land_value is None and taking.left_out("land_tax"):
            taking.take("land_value", land_value_of(holding), "Land value, estimated from its value")
    if taking.left_out("contract_date", "settlement_date"):
        taking.take("contract_date", holding.contract_date)
        taking.take("new_dwelling", holding.new_dwelling or None)
    loans = [loan for loan in holding.loans if not loan.private]
    if taking.left_out("loans", "deposit_percent"):
        taking.take("loan_balance", sum((loan.balance for loan in loans), ZERO))
    if len(loans) == 1 and taking.left_out("loans"):
        taking.take("interest_rate", loans[0].interest_rate)
        if taking.left_out("interest_only", "interest_only_years", "loan_years"):
            taking.take("interest_only", loans[0].interest_only_on(taking.today) or None)
            taking.take("loan_years", loans[0].years_left)
        taking.take("offset_balance", loans[0].offset_balance or None)


def _land_beside(given: Any, taking: Taking, found: list[Taxpayer], this: OwnedProperty | None) -> list[OwnedProperty]:
    """Nothing where the land tax, or the other land, was given."""
    within_expenses = given.annual_expenses is not None and given.land_value is None
    if within_expenses or not given.model_fields_set.isdisjoint({"other_land", "other_land_value", "land_tax"}):
        return []
    state = given.state or (this.state if this else None)
    return [each for each in land_held(taking.household, state, found) if each is not this]


def _take_land(given: Any, taking: Taking, found: list[Taxpayer], this: OwnedProperty | None) -> None:
    if this and given.annual_expenses is None:
        taking.take("land_value", this.land_value)
    if others := _land_beside(given, taking, found, this):
        taking.put("other_land", other_land(others, names_used(taking, found)))
        show_land(taking, others)


def deal(given: Any, taking: Taking) -> None:
    """For any input with a rental's price, rent, state and owners."""
    take_deal(given, taking, saved_already(given, taking))


def take_deal(given: Any, taking: Taking, this: OwnedProperty | None) -> None:
    found = taxpayers(taking, this)
    take_owners(taking, found, rents_of(taking, this))
    _take_land(given, taking, found, this)


def _take_debt(taking: Taking, this: OwnedProperty | None = None) -> None:
    household = taking.household
    if not taking.left_out("existing_debt"):
        return
    others = [each for each in household.holdings if each is not this]
    debt = sum((loan.balance for each in others for loan in each.loans), ZERO)
    rent = sum((each.weekly_rent or ZERO for each in others if each.use != "home"), ZERO)
    taking.take("existing_debt", (debt if household.holdings else household.debts) or None)
    taking.take("existing_weekly_rent", (rent if household.holdings else household.weekly_rent_received) or None)


def risk(given: RiskInput, taking: Taking) -> None:
    this, savings = saved_already(given, taking), taking.household.savings
    found = taxpayers(taking, this)
    if given.annual_income is None and (given.owners or any(each and each.taxable_income for _, each in found)):
        take_owners(taking, found, rents_of(taking, this), _NOT_IN_A_STRESS)
    _take_land(given, taking, found, this)
    _take_debt(taking, this)
    if maps := taking.household.maps:
        taking.put("maps", maps)
        taking.show("Maps checked", maps.checked)
    if savings is not None and given.cash_buffer is None:
        alone = given.model_dump(exclude_unset=True, include=DealInput.model_fields.keys() - {"owners", "other_land"})
        spent = (
            ZERO if is_owned(given, taking.today) else read_deal(DealInput(**alone), taking.today, Notes()).cash_needed
        )
        left = max(ZERO, savings - max(ZERO, spent) - given.offset_balance) // 1
        taking.take("cash_buffer", left, text=f"{money(left)} left of savings of {money(savings)}")


def comparison(given: CompareInput, taking: Taking) -> None:
    found = taxpayers(taking)
    take_owners(taking, found)
    _take_debt(taking)
    rows, shown = [], set()
    for each in given.properties:
        own = each.model_dump(exclude_unset=True)
        whole = given.model_copy(update={name: getattr(each, name) for name in own})
        if others := _land_beside(whole, taking, found, None):
            own["other_land"] = other_land(others, names_used(taking, found))
            show_land(taking, [] if whole.state in shown else others)
            shown.add(whole.state)
        rows.append(own)
    if shown:
        taking.put("properties", rows)


def buying_costs(given: Any, taking: Taking) -> None:
    taking.take("savings", taking.household.savings)


def venture(given: Any, taking: Taking) -> None:
    """A flip's or a development's profit comes on top of all other income."""
    [(row, person)] = taxpayers(taking)
    if row.get("owner") == "discretionary_trust" and not (person and person.taxable_income):
        person = taking.household.you
    if given.taxable_income is None and person and person.taxable_income is not None:
        rent = sum(rents_of(taking, None).get(person.name.casefold(), ()), ZERO)
        about = "Taxable income, with net rent from saved properties" if rent else None
        taking.take("taxable_income", max(ZERO, person.taxable_income + rent), about)
