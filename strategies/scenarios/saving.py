"""Saving a calculation, with the rules and market figures that it stood on."""

from datetime import date
from typing import Any

from django.db import transaction
from pydantic import Field

from properties.display.rewording import for_a_person
from properties.formats import money
from properties.lib.errors import Problem
from properties.lib.schemas import flat_schema
from properties.market.places.lookup import locate
from properties.market.series.choice import BROAD, choose
from properties.market.series.readings import series_for
from properties.shapes import Input
from strategies.calculators import CALCULATORS, Calculator
from strategies.clients.models import Client
from strategies.finance.calculation import FromHousehold
from strategies.finance.household.running import read, run
from strategies.finance.rulebook import rules_date
from strategies.holdings.household import taken_for
from strategies.scenarios.models import Scenario

FOLLOWS_MARKET = {"purchase_price": "price", "weekly_rent": "rent"}


class NewScenario(Input):
    calculator: str = Field(max_length=80, description="The tool's name, such as calculate_cash_flow.")
    inputs: dict[str, Any] = Field(description="The same input as was given to it.")
    name: str | None = Field(None, max_length=120)
    suburb: str | None = Field(None, max_length=120, description="To be told when its prices or rents move.")


def calculator_named(name: str) -> Calculator:
    if name not in CALCULATORS:
        raise Problem(f"calculator: give one of {', '.join(CALCULATORS)}")
    return CALCULATORS[name]


def calculate(
    calculator: Calculator, inputs: dict[str, Any], today: date, taken: FromHousehold | None = None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The inputs as they were read, and the result, both as JSON."""
    given = read(calculator, inputs)
    return given.model_dump(mode="json", exclude_unset=True), run(calculator, given, today, taken).model_dump(
        mode="json"
    )


def taken_now(scenario: Scenario, inputs: dict[str, Any], today: date) -> FromHousehold | None:
    """From the household as it stands, for a scenario that was saved with it."""
    calculator = calculator_named(scenario.calculator)
    return taken_for(scenario.client, calculator, read(calculator, inputs), today, scenario.uses_household)


def explained(problem: Problem, scenario: Scenario) -> str:
    """Why a saved scenario cannot be worked out, in its form's labels."""
    calculator = CALCULATORS.get(scenario.calculator)
    return for_a_person(str(problem), flat_schema(calculator.input_model) if calculator else None)


def medians_for(scenario: Scenario) -> dict[str, Any]:
    """The suburb's latest price and rent, each with its period. Thin and regional figures say too little."""
    inputs = scenario.inputs
    place = locate(scenario.suburb, inputs.get("state")) if scenario.suburb else None
    if not place or not inputs.keys() >= FOLLOWS_MARKET.keys():
        return {}
    held, dwelling = series_for(place), "house" if inputs.get("property_type", "house") == "house" else "unit"
    chosen = {measure: choose(held, measure, dwelling) for measure in FOLLOWS_MARKET.values()}
    return {
        measure: {"value": series.latest.value, "period": series.latest.period}
        for measure, series in chosen.items()
        if series and series.kind.level not in BROAD and not series.latest.thin
    }


def _default_name(calculator: Calculator, inputs: dict[str, Any], suburb: str) -> str:
    price = next((inputs[name] for name in ("purchase_price", "price", "land_price", "amount") if name in inputs), None)
    place = suburb or inputs.get("state")
    return (calculator.title + (f", {money(price)}" if price else "") + (f" in {place}" if place else ""))[:120]


def draft(client: Client, given: NewScenario, today: date, with_household: bool = False) -> Scenario:
    """The scenario that would be saved. Its figures are always worked out here, never taken from the caller."""
    calculator, suburb = calculator_named(given.calculator), (given.suburb or "").strip()
    taken = taken_for(client, calculator, read(calculator, given.inputs), today, with_household)
    inputs, result = calculate(calculator, given.inputs, today, taken)
    name = " ".join((given.name or "").split()) or _default_name(calculator, inputs, suburb)
    return Scenario(
        client=client,
        name=name,
        calculator=calculator.name,
        inputs=inputs,
        result=result,
        suburb=suburb,
        rules_date=rules_date(),
        calculated_on=today,
    )


@transaction.atomic
def save(
    client: Client, given: NewScenario, today: date, replacing: Scenario | None = None, *, with_household: bool = False
) -> Scenario:
    """Saving the very same thing twice keeps one. `with_household` stands where the inputs do not say."""
    scenario = draft(client, given, today, with_household)
    scenario.medians = medians_for(scenario)
    client.lock()
    namesakes = client.scenarios.filter(name=scenario.name, calculator=scenario.calculator, suburb=scenario.suburb)
    if replacing:
        scenario.id, scenario.created_at = replacing.id, replacing.created_at
    elif twin := next(
        (each for each in namesakes if (each.inputs, each.result) == (scenario.inputs, scenario.result)), None
    ):
        return twin
    scenario.save(force_update=bool(replacing))
    client.announce("scenarios")
    return scenario


def rework(scenario: Scenario, inputs: dict[str, Any], today: date) -> None:
    """Give a saved scenario these inputs, on today's rules and household. It is not stored until `store`."""
    taken = taken_now(scenario, inputs, today)
    scenario.inputs, scenario.result = calculate(calculator_named(scenario.calculator), inputs, today, taken)
    scenario.rules_date, scenario.calculated_on = rules_date(), today


def store(scenario: Scenario) -> None:
    scenario.save(force_update=True)
    scenario.client.announce("scenarios")
