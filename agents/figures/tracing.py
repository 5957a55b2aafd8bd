"""Matching each figure in an answer to what the user said or a tool found."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from agents.figures.nearness import OWN_FIGURE, Words, stems_of, words_around, words_of_field
from agents.figures.said import numbers_said, read_prompt
from agents.figures.sources import exact, given_numbers, is_echo, numbers_by_field
from agents.figures.workings import WORK_OUT, rests_on
from agents.models import Kind, Run, Status, Step
from agents.tools.registry import all_tools
from properties.lib.schemas import flat_schema
from properties.numbers.in_answers import BARE, Written, figures_in
from strategies.profiles.facts import Facts
from strategies.profiles.models import profile_of

AS_INPUT = "input."  # begins the field of a figure that was given to a step
RECENT_STEPS = 40  # the more figures there are to match, the likelier a wrong one matches by chance
RIVAL_STEPS = 6  # of those that hold a figure, the newest whose words are weighed; follow-ups repeat many figures


@dataclass(frozen=True)
class Origin:
    kind: str
    value: Decimal
    step: str | None = None  # None: the user said it
    field: str = ""
    words: Callable[[], Words] = frozenset  # that describe it; worked out only when there is a choice to make


def trace(text: str, run: Run, steps: list[Step]) -> list[dict[str, Any]]:
    figures = figures_in(text)
    return match(text, figures, sources_of(run, steps)) if figures else []


def match(text: str, figures: list[Written], sources: list[Origin]) -> list[dict[str, Any]]:
    traced = []
    for figure in figures:
        near = [each for each in sources if each.kind in (figure.kind, BARE) and figure.matches(each.value)]
        source = _likeliest(near, figure, words_around(text, figure))
        certain = source and (not figure.is_round or _is_as_said(source, figure))
        traced.append(
            {
                "text": text[figure.start : figure.end],
                "start": figure.start,
                "end": figure.end,
                "status": "unverified" if source is None else "exact" if certain else "approximate",
                "step": source.step if source else None,
                "field": source.field if source else "",
                "said": bool(source and not source.step),
            }
        )
    return traced


def _is_as_said(source: Origin, figure: Written) -> bool:
    return not source.step and source.kind != BARE and source.value == figure.value


def _likeliest(near: list[Origin], figure: Written, around: Words) -> Origin | None:
    """The one that the answer's words describe. Failing that the user's own, then the newest step's closest figure."""
    vouching = [each for each in near if not each.field.startswith(AS_INPUT)]
    # An input vouches for nothing. It is only a truer story than a match by chance, which is marked as approximate.
    if not (vouching and figure.is_round and all(each.step for each in vouching)):
        near = vouching
    if len(near) < 2:
        return near[0] if near else None
    steps = list(dict.fromkeys(each.step for each in near))
    near = [each for each in near if not each.step or each.step in steps[:RIVAL_STEPS]]

    def merit(source: Origin) -> tuple[int, bool, int, Decimal]:
        shared = len(around & source.words())
        return shared, _is_as_said(source, figure), -steps.index(source.step), -abs(source.value - figure.value)

    # A summary has the answer's very words, so it stands only for what no field of its step holds.
    in_fields = {each.step for each in vouching if each.field != "summary" and each.value == figure.value}
    return max((each for each in near if each.field != "summary" or each.step not in in_fields), key=merit)


def sources_of(run: Run, steps: list[Step]) -> list[Origin]:
    earlier = Step.objects.filter(
        run__in=run.recent(RECENT_STEPS).exclude(id=run.id),
        kind=Kind.TOOL,
        status=Status.DONE,
    ).only("name", "input", "resolved", "figures")
    done = list(earlier.order_by("-finished_at")[:RECENT_STEPS])[::-1] if run.number > 1 else []
    done += sorted((step for step in steps if step.kind == Kind.TOOL and step.status == Status.DONE), key=_finish)

    found: list[Origin] = []
    inputs: list[Origin] = []
    stored: list[Written] = []  # a figure that a model saved is no better for being read back
    said = _said(run, steps)
    for step in done:
        if step.name == WORK_OUT:
            known = [(each.kind, each.value) for each in found + said + _profile(run, stored)]
            if not rests_on(str(step.arguments["expression"]), known):
                continue
        found[:0] = [
            Origin(kind, Decimal(str(value)), str(step.id), field, partial(_words_in, step, field, value))
            for kind, value, field in step.figures
            if not is_echo(exact(kind, value), stored)
        ]
        if (tool := all_tools().get(step.name)) and tool.writes:
            stored += given_numbers(tool, step.arguments)
        elif tool:
            inputs[:0] = [
                Origin(given.kind, given.value, str(step.id), AS_INPUT + field, partial(stems_of, field))
                for field, given in numbers_by_field(tool.input_model, step.arguments)
                if given.kind != BARE
            ]
    return found + said + _profile(run, stored) + inputs


def _words_in(step: Step, field: str, value: float) -> Words:
    """An earlier step's result is fetched only now."""
    return words_of_field(field, step.output, value)


def _finish(step: Step) -> float:
    return step.finished_at.timestamp() if step.finished_at else 0


def _said(run: Run, steps: list[Step]) -> list[Origin]:
    outputs = [step.output for step in steps if step.kind == Kind.MODEL and step.output]
    restated = {(kind, Decimal(value)) for output in outputs for kind, value in output.get("restated", ())}
    prompts = run.recent_prompts
    numbers = numbers_said(prompts) | restated
    return [Origin(kind, value, words=partial(_words_said, prompts, value)) for kind, value in numbers]


def _words_said(prompts: set[str], value: Decimal) -> Words:
    places = ((prompt, each) for prompt in prompts for each in read_prompt(prompt).numbers if each.value == value)
    return OWN_FIGURE.union(*(words_around(prompt, number) for prompt, number in places))


def _profile(run: Run, stored: list[Written]) -> list[Origin]:
    """The profile is what the user said in other conversations, and is in front of them to correct."""
    fields = flat_schema(Facts)["properties"]
    known = [
        (name, exact(fields[name]["x-unit"], value))
        for name, value in profile_of(run.client).facts.items()
        if "x-unit" in fields.get(name, {})
    ]
    return [
        Origin(figure.kind, figure.value, field=name, words=partial(stems_of, f"your {name}"))
        for name, figure in known
        if not is_echo(figure, stored)
    ]
