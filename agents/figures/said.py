"""The numbers that the user has given in a conversation."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from agents.figures.workings import WORK_OUT, rests_on
from agents.models import RECENT_PROMPTS, Kind, Run, Status, Step
from properties.numbers.in_answers import BARE, MONEY, Written, numbers_in
from properties.numbers.numerals import PER_YEAR, numerals

# Where a small bare number can only be thousands: "they want 799", "I earn 130", "60 saved".
BEFORE_THOUSANDS = re.compile(
    r"\b(?:(?:they|vendors?) wants?|offer(?:ed|ing)?(?: them)?|(?<!rent )(?<!rental )price(?: is| was| of)?"
    r"|(?:get|got|buy|bought) it for|(?:them|price) down to|earns?|makes?)(?: about| around)? $",
    re.I,
)
AFTER_THOUSANDS = re.compile(r" (?:saved|in savings)\b", re.I)
NOTHING = re.compile(
    r"\b(?:no|none|nothing|nil|not|never|free|without|paid off|parents|unemployed|retired)\b|n['’]t", re.I
)


class Prompt(NamedTuple):
    numbers: list[Written]
    yearly: set[Decimal]  # a year of each amount that has a period
    says_nothing: bool


@lru_cache(maxsize=2 * RECENT_PROMPTS)  # every turn looks through the earlier ones again
def read_prompt(text: str) -> Prompt:
    yearly = {each.value * PER_YEAR[each.per] for each in numerals(text) if each.per}
    return Prompt(numbers_in(text), yearly, bool(NOTHING.search(text)))


def numbers_said(prompts: set[str]) -> set[tuple[str, Decimal]]:
    """Each with its kind."""
    return {number for prompt in prompts for number in _numbers(prompt)}


def _numbers(prompt: str) -> Iterator[tuple[str, Decimal]]:
    for number in read_prompt(prompt).numbers:
        yield number.kind, number.value
        if number.kind == BARE and 10 <= number.value < 1000:
            before = prompt[max(0, number.start - 40) : number.start]
            if BEFORE_THOUSANDS.search(before) or AFTER_THOUSANDS.match(prompt, number.end):
                yield MONEY, number.value * 1000


def not_said(amounts: dict[str, Decimal], run: Run) -> list[str]:
    """The names of the amounts that the user did not give."""
    said = amounts_said(run)
    return [name for name, amount in amounts.items() if not any(abs(amount - value) < 1 for value in said)]


def amounts_said(run: Run) -> set[Decimal]:
    """What the user gave, even in short, for another period or as a sum."""
    prompts = run.recent_prompts
    numbers = numbers_said(prompts)
    said = {value for kind, value in numbers if kind in (MONEY, BARE)}
    said |= {value * 1000 for kind, value in numbers if kind == BARE and 10 <= value < 1000}
    sums = Step.objects.filter(run__in=run.recent(RECENT_PROMPTS), kind=Kind.TOOL, name=WORK_OUT, status=Status.DONE)
    said |= {
        Decimal(str(step.figures[0][1])) for step in sums if rests_on(str(step.arguments["expression"]), list(numbers))
    }
    yearly = {amount for prompt in prompts for amount in read_prompt(prompt).yearly}
    said |= {amount / times for amount in yearly for times in (1, 12, 52)}
    if any(read_prompt(prompt).says_nothing for prompt in prompts):
        said.add(Decimal(0))
    return said
