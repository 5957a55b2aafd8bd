"""Marking one turn against what it should have done."""

import re
from dataclasses import dataclass, field
from typing import Any

from agents.engine.outline import usage_of
from agents.evaluation.cases import ExpectedTurn
from agents.models import Kind, Run, RunStatus, Status, Step, Usage
from agents.tools.registry import all_tools
from properties.lib.errors import Problem
from properties.numbers.in_answers import figures_in

CHECKS = {
    "finished": "Finished",
    "tools": "Right tools",
    "arguments": "Right arguments",
    "figures": "Right figures in the answer",
    "wording": "Says what it must",
    "verified": "No unverified figure",
}


@dataclass
class Mark:
    say: str
    answer: str
    tools: list[str]
    unverified: list[str]
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    seconds: float
    checks: dict[str, bool] = field(default_factory=dict)  # only those that apply to the turn
    faults: list[str] = field(default_factory=list)

    def check(self, name: str, faults: list[str]) -> None:
        self.checks[name] = not faults
        self.faults += faults


def mark(turn: ExpectedTurn, run: Run, seconds: float) -> Mark:
    steps = [step for step in run.steps.filter(kind=Kind.TOOL) if step.name in all_tools()]
    names = [step.name for step in steps]
    calls = Usage.objects.filter(run_id=run.id).count()
    result = Mark(turn.say, run.text, names, run.unverified, calls, seconds=round(seconds, 2), **usage_of(run.id))

    result.check("finished", [] if run.status == RunStatus.DONE else [f"{run.status}: {run.error}".rstrip(": ")])
    if turn.tools or turn.never:
        absent = [f"did not call {wanted}" for wanted in turn.tools if not set(wanted.split("|")) & set(names)]
        result.check("tools", absent + [f"called {name}" for name in names if {name, "*"} & set(turn.never)])
    if any(turn.tools.values()):
        result.check("arguments", [fault for each in turn.tools.items() for fault in _wrong_inputs(*each, steps)])
    if turn.figures:
        written = figures_in(run.text)
        left_out = [figure for figure in turn.figures if not any(each.matches(figure) for each in written)]
        result.check("figures", [f"the answer lacks {figure:,}" for figure in left_out])
    if turn.says:
        unsaid = [words for words in turn.says if not re.search(words, run.text, re.I)]
        result.check("wording", [f"the answer does not match /{words}/" for words in unsaid])
    result.check("verified", [f"unverified: {figure}" for figure in run.unverified])
    return result


def _wrong_inputs(tools: str, expected: dict[str, Any], steps: list[Step]) -> list[str]:
    """The faults of the call that came closest."""
    attempts = [_as_read(step) for step in steps if step.name in tools.split("|") and step.status == Status.DONE]
    faults = [
        [
            f"{tools}: {name} was {given.get(name)!r}, not {value!r}"
            for name, value in expected.items()
            if not _same(value, given.get(name))
        ]
        for given in attempts
    ]
    return min(faults, key=len, default=[f"{tools} did not run"] if expected else [])


def _as_read(step: Step) -> dict[str, Any]:
    """With defaults filled in and spellings settled, so that "$650k" and 650000 are the same answer."""
    try:
        given = all_tools()[step.name].read(step.arguments).model_dump(mode="json")
    except Problem:
        return step.arguments
    # A loan can be given as its amount, or as a price and a deposit from which the tool works it out.
    if step.name == "calculate_loan" and step.output:
        given["amount"] = step.output["amount"]
    if given.get("rate_change"):
        given["interest_rate"] += given["rate_change"]
    return given


def _same(expected: Any, given: Any) -> bool:
    if isinstance(expected, dict):
        return isinstance(given, dict) and all(_same(value, given.get(name)) for name, value in expected.items())
    if isinstance(expected, list):
        return isinstance(given, list) and len(given) == len(expected) and all(map(_same, expected, given))
    if isinstance(expected, str):
        return str(given).lower().startswith(expected.lower())  # "Blakeview SA" names Blakeview; any day fits a month
    return isinstance(given, int | float) and abs(given - expected) < 0.01
