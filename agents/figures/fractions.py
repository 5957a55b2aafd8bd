"""Catching a model that turns the user's 6.3% into 0.063. The sums would all run, and all be wrong."""

from decimal import Decimal
from typing import Any

from agents.tools.registry import Tool
from properties.lib.schemas import flat_schema
from properties.numbers.in_answers import PERCENT, figures_in

LARGEST = Decimal("0.2")  # above this, the user may have said "a quarter of a point" beside a 25% deposit


def rates_as_said(tool: Tool, arguments: dict[str, Any], prompt: str) -> dict[str, float]:
    """Each input that is a hundredth of a percentage in the prompt, with that percentage."""
    fields = flat_schema(tool.input_model)["properties"]
    given = {
        name: Decimal(str(value))
        for name, value in arguments.items()
        if fields.get(name, {}).get("x-unit") == PERCENT and type(value) in (int, float)
    }
    small = {name: value for name, value in given.items() if 0 < value <= LARGEST}
    said = {figure.value for figure in figures_in(prompt) if figure.kind == PERCENT} if small else set()
    unused = said - set(given.values())
    return {name: float(value * 100) for name, value in small.items() if value not in said and value * 100 in unused}
