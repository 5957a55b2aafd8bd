"""Catching a model that turns the user's 6.3% into 0.063. The sums would all run, and all be wrong."""

from typing import Any

from agents.figures.sources import given_numbers
from agents.tools.registry import Tool
from properties.figures import PERCENT
from properties.spellings import figures_written


def mistaken_fractions(tool: Tool, arguments: dict[str, Any], prompt: str) -> str:
    """What to tell the model, or nothing."""
    given = {number.value for number in given_numbers(tool, arguments) if number.kind == PERCENT}
    small = sorted(value for value in given if 0 < value < 1)
    said = {figure.value for figure in figures_written(prompt) if figure.kind == PERCENT} if small else set()
    mistaken = [value for value in small if value not in said and value * 100 in said - given]
    mends = ", and ".join(f"{(value * 100).normalize():f}, not {value:f}" for value in mistaken)
    return f"Rates are in per cent. Call {tool.name} again with {mends}." if mends else ""
