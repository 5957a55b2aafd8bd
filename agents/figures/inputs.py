"""The amounts that a model gave a calculator of its own accord. Figures worked from one would still trace."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from agents.figures.said import amounts_said
from agents.figures.sources import numbers_by_field
from agents.figures.tracing import AS_INPUT, sources_of
from agents.models import Kind, Run, Step
from agents.tools.registry import Tool
from properties.display.labels import words, written
from properties.numbers.in_answers import BARE, MONEY, PERCENT, Written, numbers_in
from strategies.finance.household.shapes import Household
from strategies.holdings.household import household_of
from strategies.known_facts import current_strategies

HALVES = re.compile(r"\b(?:half|halves|equal(?:ly)?|even(?:ly)?|joint(?:ly)?)\b", re.I)


def unsourced(tool: Tool, given: dict[str, Any], step: Step, run: Run, steps: list[Step]) -> list[dict[str, Any]]:
    """Each that came from neither the user, saved work nor a tool, as its `input`, `value` and `text`."""
    # A plan's step also takes amounts from its template and from earlier steps, which the model did not write.
    call = next((each for each in steps if each.id == step.parent_id and each.kind == Kind.PLAN), step)
    typed = {number.value for number in numbers_in(json.dumps(call.input))}
    amounts = [
        (field, number)
        for field, number in numbers_by_field(tool.input_model, given)
        if number.kind != BARE and number.start == number.end and number.value in typed
    ]
    known = _known(run, steps)  # read only as far as is needed: mostly the user has said them all
    while amounts and (source := next(known, None)):
        kind, value = source
        amounts = [(field, each) for field, each in amounts if not (kind in (each.kind, BARE) and each.matches(value))]
    return [{"input": field, "value": float(each.value), "text": _in_words(field, each)} for field, each in amounts]


def _known(run: Run, steps: list[Step]) -> Iterator[tuple[str, Decimal]]:
    yield from ((MONEY, amount) for amount in amounts_said(run))
    for source in sources_of(run, steps):
        if not source.field.startswith(AS_INPUT):
            yield source.kind, source.value
        if not source.step and source.kind == PERCENT:
            yield PERCENT, 100 - source.value  # a 90% loan is a 10% deposit, and one owner's share gives the other's
    if any(map(HALVES.search, run.recent_prompts)):
        yield PERCENT, Decimal(50)
    household = numbers_by_field(Household, household_of(run.client).model_dump(mode="json"))
    yield from ((number.kind, number.value) for _, number in household if number.kind != BARE)
    for strategy in current_strategies(run.client):
        yield from ((BARE, Decimal(str(term))) for term in strategy.values() if type(term) in (int, float))


def _in_words(field: str, number: Written) -> str:
    name = [part for part in field.split(".") if not part.isdigit()][-1]
    return f"{words(name.removesuffix('_percent'))} {written(number.value, {'x-unit': number.kind})}"
