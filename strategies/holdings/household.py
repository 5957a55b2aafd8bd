"""The profile and the holdings, read as one household."""

from datetime import date
from decimal import Decimal

from properties.shapes import Input
from strategies.clients.models import Client
from strategies.finance.calculation import Calculation, Calculator, FromHousehold
from strategies.finance.household.borrowers import usable_equity
from strategies.finance.household.running import run, taken_from, wants_household
from strategies.finance.household.shapes import Contract, Household, OwnedProperty, Person
from strategies.finance.portfolio_plan.inputs import PlanInput
from strategies.finance.rentals.risk import RiskInput
from strategies.finance.tax.owners import TitleHolder
from strategies.holdings.map_findings import map_findings
from strategies.holdings.past_swings import add_past_swings
from strategies.holdings.records import HoldingRecord, record_of, stored_holdings
from strategies.profiles.models import Profile, profile_of
from strategies.profiles.people import people_of
from strategies.shortlist.models import Stage


def _owned(record: HoldingRecord, you: Person) -> OwnedProperty:
    """A property with no owner named is the user's."""
    owners = [each.model_dump(include=set(TitleHolder.model_fields)) for each in record.owners]
    fields = record.model_dump(exclude_unset=True, exclude={"owners"})
    return OwnedProperty.model_validate(
        fields | {"owners": owners or [{"name": you.name, "share_percent": Decimal(100)}]}
    )


def _contracts(client: Client) -> list[Contract]:
    days = Contract.model_fields.keys() - {"name"}
    dated = client.shortlist.exclude(stage=Stage.REJECTED).exclude(**dict.fromkeys(days))
    return [Contract(name=str(item), **{name: getattr(item, name) for name in days}) for item in dated]


def household_of(client: Client) -> Household:
    facts = profile_of(client).facts
    people = people_of(facts, list(client.owners.all()))
    holdings = [_owned(record_of(each, facts), people[0]) for each in stored_holdings(client)]
    known = {name: facts[name] for name in Household.model_fields if name in facts}
    if not {"annual_income", "partner_income"} <= facts.keys():
        known["combined_income"] = facts.get("household_income")
    if any(each.use == "home" and each.loans for each in holdings):
        known.pop("monthly_housing_cost", None)  # it is that same mortgage
    return Household.model_validate(known | {"people": people, "holdings": holdings, "contracts": _contracts(client)})


def profile_with_holdings(client: Client, today: date) -> Profile:
    """For reading only. Its round figures for debt, equity and rent are those of the saved properties, if any."""
    profile, household = profile_of(client), household_of(client)
    if household.holdings:
        rent = sum((each.weekly_rent or 0 for each in household.investments), Decimal(0))
        totals = {
            "debts": household.debt,
            "usable_equity": usable_equity(household, today),
            "weekly_rent_received": rent,
        }
        profile.facts = profile.facts | {name: int(total) for name, total in totals.items()}
    return profile


def taken_for(
    client: Client, calculator: Calculator, given: Input, today: date, by_default: bool = True
) -> FromHousehold | None:
    """None where the household is switched off. `by_default` stands where the input does not say."""
    if not wants_household(calculator, given, by_default):
        return None
    household = household_of(client)
    if isinstance(given, RiskInput) and given.address:
        household.maps = map_findings(client.user_id, given)
    taken = taken_from(household, calculator, given, today)
    if isinstance(given, PlanInput):
        add_past_swings(given, household, taken)
    return taken


def calculate_for(
    client: Client, calculator: Calculator, given: Input, today: date, by_default: bool = True
) -> Calculation:
    return run(calculator, given, today, taken_for(client, calculator, given, today, by_default))
