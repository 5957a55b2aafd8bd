"""Running a calculator with, or without, the household behind it."""

from dataclasses import replace
from datetime import date
from typing import Any

from pydantic import Field, create_model
from pydantic.json_schema import SkipJsonSchema

from properties.formats import listed
from properties.lib.errors import validated
from properties.lib.text import literal
from properties.shapes import Input
from strategies.finance.calculation import Calculation, Calculator, FromHousehold
from strategies.finance.household.shapes import Household
from strategies.finance.household.taking import Taking
from strategies.finance.household.taxpayers import NO_INCOME

SWITCH = "with_household"
HiddenSwitch = SkipJsonSchema[bool | None]


def with_switch(calculator: Calculator) -> Calculator:
    """Every calculator accepts the switch. One that takes nothing from a household does not offer it."""
    kind: Any = bool | None if calculator.fill else HiddenSwitch
    switch: dict[str, Any] = {
        SWITCH: (kind, Field(None, title="Use the saved household", json_schema_extra={"x-unset": "Yes (default)"}))
    }
    model = calculator.input_model
    return replace(calculator, input_model=create_model(model.__name__, __base__=model, **switch))


def read(calculator: Calculator, inputs: dict[str, Any]) -> Input:
    return validated(calculator.input_model, inputs)


def taken_in(result: dict[str, Any]) -> FromHousehold | None:
    """What a stored result took."""
    return FromHousehold.model_validate(result["from_household"]) if result.get("from_household") else None


def wants_household(calculator: Calculator, given: Input, by_default: bool) -> bool:
    chosen = getattr(given, SWITCH)
    return bool(calculator.fill) and (by_default if chosen is None else chosen)


def taken_from(household: Household, calculator: Calculator, given: Input, today: date) -> FromHousehold:
    taking = Taking(given, household, today)
    if calculator.fill:
        calculator.fill(given, taking)
    return taking.taken()


def run(calculator: Calculator, given: Input, today: date, taken: FromHousehold | None = None) -> Calculation:
    """`taken` may come from an earlier result, which is how saved work is kept apart from later changes."""
    if SWITCH in given.model_fields_set or (taken and taken.inputs):
        own = given.model_dump(exclude_unset=True, exclude={SWITCH})
        given = read(calculator, own | (taken.inputs if taken else {}))
    result = calculator.function(given, today)
    result.from_household = taken
    if unknown := [literal(each.label) for each in taken.taken if NO_INCOME in each.text] if taken else []:
        said = f" For {listed(unknown)}: **{NO_INCOME}**."  # the calculator was given it, so cannot know to say so
        for name in ("summary", "findings"):
            verdict, gap, rest = getattr(result, name).partition("\n\n")
            setattr(result, name, verdict + said + gap + rest)
    return result
