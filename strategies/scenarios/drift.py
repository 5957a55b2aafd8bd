"""Whether a newer method, rules, household or market figures would change a saved scenario, and by how much."""

from datetime import date
from typing import Any

from properties.formats import listed, money, rounded
from properties.lib.errors import Problem
from properties.shapes import Part
from strategies.finance.household.running import taken_in
from strategies.finance.rulebook import rules_date
from strategies.scenarios.models import Scenario
from strategies.scenarios.result_amounts import Shift, shifts
from strategies.scenarios.saving import FOLLOWS_MARKET, calculate, calculator_named, explained, medians_for, taken_now


class Drift(Part):
    cause: str
    from_market: bool = False
    shifts: list[Shift]


def _editions(result: dict[str, Any]) -> set[tuple[str, str]]:
    return {(source["title"], source["period"]) for source in result.get("sources", [])}


def moved_inputs(scenario: Scenario) -> tuple[dict[str, Any], list[str]]:
    """Its price and rent, moved in step with the suburb's medians, and what those did."""
    moved, notes = {}, []
    latest = medians_for(scenario) if scenario.medians else {}
    for name, measure in FOLLOWS_MARKET.items():
        then, now = scenario.medians.get(measure), latest.get(measure)
        if then and now and then["value"] != now["value"]:
            moved[name] = int(rounded(scenario.inputs[name] * now["value"] / then["value"]))
            notes.append(
                f"the median {measure} went from {money(then['value'])} ({then['period']}) "
                f"to {money(now['value'])} ({now['period']})"
            )
    return moved, notes


def _drifts(scenario: Scenario, today: date) -> list[Drift]:
    calculator, day, taken = calculator_named(scenario.calculator), scenario.calculated_on, taken_in(scenario.result)
    # Held to its own day first, because a purchase "today" shifts a little every day, and that is no news.
    result = same_day = calculate(calculator, scenario.inputs, day, taken)[1]
    cause = "The method has changed since this was saved."
    if scenario.rules_date < rules_date():
        cause = "The method, rules or default rates have been updated since this was saved."
    if today != day:
        current = calculate(calculator, scenario.inputs, today, taken)[1]
        if _editions(current) - _editions(same_day):
            also = f"{cause} " if shifts(calculator, scenario.result, same_day) else ""
            result, cause = current, f"{also}Other rules would apply if this were done today."
    found = [Drift(cause=cause, shifts=shifts(calculator, scenario.result, result))]
    if (latest := taken_now(scenario, scenario.inputs, day)) != taken:
        changed = shifts(calculator, same_day, calculate(calculator, scenario.inputs, day, latest)[1])
        found.append(Drift(cause="The household has changed since this was saved.", shifts=changed))
    moved, notes = moved_inputs(scenario)
    if moved:
        later = calculate(calculator, scenario.inputs | moved, day, taken)[1]
        cause = f"In {scenario.suburb}, {listed(notes)}. If this property moved in step:"
        found.append(Drift(cause=cause, from_market=True, shifts=shifts(calculator, same_day, later)))
    return [each for each in found if each.shifts]


def drifts(scenario: Scenario, today: date) -> list[Drift]:
    try:
        return _drifts(scenario, today)
    except Problem as problem:
        return [
            Drift(cause=f"It can no longer be worked out as it was saved. {explained(problem, scenario)}", shifts=[])
        ]
