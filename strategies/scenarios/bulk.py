"""One change to many scenarios: all of them or none, after one approval that lists each."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from django.db import transaction
from pydantic import Field

from properties.display.labels import label, written
from properties.display.rewording import for_a_person
from properties.formats import counted, listed, money
from properties.lib.errors import Problem
from properties.lib.schemas import Schema, flat_schema
from properties.lib.text import literal
from properties.shapes import Amount, Input, Part, Percent, Result, Share
from strategies.clients.models import Client
from strategies.finance.calculation import rate_text
from strategies.finance.fields import GrowthRate, InterestRate, LoanYears, advanced
from strategies.finance.rentals.deal_inputs import Weeks
from strategies.lookup import by_id_or_name
from strategies.scenarios.models import Scenario
from strategies.scenarios.result_amounts import Shift, shifts
from strategies.scenarios.saving import calculator_named, rework, store

# An input that would otherwise overrule, or add to, the one being set.
GIVES_WAY_TO = {"rate_change": "interest_rate", "deposit": "deposit_percent", "interest_only_years": "interest_only"}
ALSO_CALLED = {"calculate_loan": {"loan_years": "years"}}
# A rate under its limit was likely typed as a fraction.
LEAST_RATES = {
    "interest_rate": 1,
    "deposit_percent": 1,
    "management_percent": 1,
    "growth_percent": 0.2,
    "rate_change": 0.1,
}
LEAST_INSURED_DEPOSIT = 5
LEAST_INCOME = 1000


class Doubtful(Problem):
    """A value is likely a slip. It can be confirmed."""


class BulkChange(Input):
    interest_rate: InterestRate | None = None
    rate_change: Percent | None = Field(None, ge=-10, le=10, description="Points added to each one's own rate.")
    deposit_percent: Share | None = None
    interest_only: bool | None = None
    loan_years: LoanYears | None = None
    vacancy_weeks: Weeks | None = None
    management_percent: Share | None = None
    growth_percent: GrowthRate | None = None
    hold_years: int | None = Field(None, ge=1, le=30)
    taxable_income: Amount | None = None
    scenarios: list[Annotated[str, Field(max_length=200)]] = Field([], description="Names or ids. Default: all.")
    confirmed: bool = advanced(False, "Confirmed", "Go ahead with a value that was queried.")


class Changed(Part):
    scenario_id: str
    name: str
    inputs: list[str]
    figures: list[Shift]


class BulkResult(Result):
    changed: list[Changed]
    unchanged: list[str]

    def compact(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


@dataclass
class Reworked:
    scenario: Scenario  # reworked, but not stored
    before: dict[str, Any]
    inputs: list[str]


def _wanted(given: BulkChange, name: str, present: Any) -> Any:
    if name == "interest_rate" and given.rate_change and present is not None:
        base = Decimal(str(present)) if given.interest_rate is None else given.interest_rate
        return float(base + given.rate_change)
    return given.model_dump(mode="json").get(name)


def _edited(
    values: dict[str, Any], schema: Schema, given: BulkChange, calculator: str, row: str = ""
) -> tuple[dict[str, Any], list[str]]:
    """The inputs with the change made, and what differs. A row, such as one loan, changes only what it sets itself."""
    values, fields, said = dict(values), schema["properties"], []
    for asked in BulkChange.model_fields.keys() - {"rate_change", "scenarios", "confirmed"}:
        name = ALSO_CALLED.get(calculator, {}).get(asked, asked)
        if name not in fields or (row and name not in values and fields[name].get("default") is None):
            continue
        present = values.get(name, fields[name].get("default"))
        if (value := _wanted(given, asked, present)) is not None and value != present:
            was = "not set" if present is None else written(present, fields[name]).lower()
            said.append(
                f"{row}{label(name, fields[name]).lower()} from {was} to {written(value, fields[name]).lower()}"
            )
            values[name] = value
    for name, asked in GIVES_WAY_TO.items():
        if values.get(name) and getattr(given, asked) is not None and (asked in fields or not getattr(given, asked)):
            said.append(
                f"{row}{label(name, fields[name]).lower()} of {written(values.pop(name), fields[name])} removed"
            )
    said.sort()
    for name, about in fields.items():
        if "properties" in about.get("items", {}) and name != "owners" and name in values:
            kind = label(name, about).lower()
            rows = [
                _edited(each, about["items"], given, calculator, f"{kind} {at}: ")
                for at, each in enumerate(values[name], 1)
            ]
            values[name] = [each for each, _ in rows]
            said += [line for _, lines in rows for line in lines]
    return values, said


def plan(client: Client, given: BulkChange, today: date) -> tuple[list[Reworked], list[Scenario]]:
    """What would change, and the scenarios that would not."""
    if not given.model_fields_set - {"scenarios", "confirmed"}:
        raise Problem("Give at least one input to change, such as interest_rate.")
    own = client.scenarios.order_by("created_at")
    named = [by_id_or_name(own, name, "scenarios", lambda each: [each.name]) for name in given.scenarios]
    edits, unchanged = [], []
    for scenario in dict.fromkeys(named) or own:
        try:
            schema = flat_schema(calculator_named(scenario.calculator).input_model)
            inputs, said = _edited(scenario.inputs, schema, given, scenario.calculator)
            if said:
                edits.append(Reworked(scenario, scenario.result, said))
                rework(scenario, inputs, today)
            else:
                unchanged.append(scenario)
        except Problem as problem:
            raise Problem(f"Nothing was changed, because “{scenario}” would fail: {problem}") from problem
    return edits, unchanged


def doubts(given: BulkChange) -> list[str]:
    """One slip would overwrite every scenario, and there is no undo."""
    found = [
        f"{name} was read as {rate_text(value)}. Did you mean {rate_text(value * 100)}?"
        for name, least in LEAST_RATES.items()
        if 0 < abs(value := getattr(given, name) or Decimal(0)) < least
    ]
    if given.deposit_percent is not None and given.deposit_percent < LEAST_INSURED_DEPOSIT:
        found.append(
            f"With deposit_percent under {LEAST_INSURED_DEPOSIT}%, no rates are held for mortgage insurance. "
            "It would be left out, so the figures would look better than they are."
        )
    if given.taxable_income and given.taxable_income < LEAST_INCOME:
        found.append(f"taxable_income was read as {money(given.taxable_income)} a year. Did you mean thousands?")
    return found


def describe(given: BulkChange, edits: list[Reworked], unchanged: list[Scenario]) -> str:
    changes = " ".join(f"“{edit.scenario}”: {listed(edit.inputs)}." for edit in edits)
    left = f" Left as saved: {listed([f'“{each}”' for each in unchanged])}." if unchanged else ""
    queries = "".join(f"\n{for_a_person(doubt, flat_schema(BulkChange))}" for doubt in doubts(given))
    return f"Change {counted(len(edits), 'scenario')}, and work them out on today's rules. {changes}{left}{queries}"


@transaction.atomic
def apply(client: Client, given: BulkChange, today: date) -> BulkResult:
    client.lock()
    edits, unchanged = plan(client, given, today)
    if edits and not given.confirmed and (queries := doubts(given)):
        raise Doubtful(f"Nothing has been changed yet. {' '.join(queries)} Correct it, or give confirmed: true.")
    changed = []
    for edit in edits:
        scenario = edit.scenario
        store(scenario)
        moved = shifts(calculator_named(scenario.calculator), edit.before, scenario.result)
        changed.append(Changed(scenario_id=str(scenario.id), name=scenario.name, inputs=edit.inputs, figures=moved))
    lines = [
        f"- **{literal(each.name)}**: "
        + (
            "; ".join(f"{literal(shift.label)} from {shift.text}" for shift in each.figures[:2])
            or "its figures are the same"
        )
        for each in changed
    ]
    if changed:
        summary = f"Changed {counted(len(changed), 'scenario')}:\n\n" + "\n".join(lines)
        summary += f"\n\n{counted(len(unchanged), 'scenario')} had that already, or no such input." if unchanged else ""
    elif unchanged:
        summary = "Nothing was changed: your scenarios have that already, or have no such input."
    else:
        summary = "You have no saved scenarios to change. Save one from a [calculator](/calculators)."
    return BulkResult(summary=summary, changed=changed, unchanged=[each.name for each in unchanged])
