"""One thing that basic mode can do. Teaching it another is one more `Job` in jobs/, with its examples."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from agents.basic.ask import Ask, Json
from agents.basic.form import Form
from agents.basic.reading.message import Reading
from agents.basic.turn import Turn


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Facts that are often mentioned together, for a job to name as beside its point.
PERSON = names("income partner_income household_income pay_after_tax savings equity super_balance buffer dependants")
PERSON |= names("adults hours living_costs housing_costs debts debt_repayments card_limits deposit study_loan")
LOAN = names("loan owing lvr deposit deposit_percent interest_rate loan_years interest_only_years offset repayment")
LOAN |= names("interest_paid approved")
RUNNING = names("rent net_rent expenses council_rates water insurance strata maintenance management_percent")
RUNNING |= names("management_fee vacancy_weeks vacancy_percent yield")
COSTS = ("expenses", "council_rates", "water", "insurance", "strata", "maintenance", "management_fee", "land_tax")
NEVER_INPUTS = names("aside age bedrooms distance median")
STORY = names("purchase_date start_date settlement_date hold_years lease_years year")  # no matter to a timeless sum


@dataclass(frozen=True)
class Job:
    name: str  # its examples are under this name in jobs/examples.toml
    answer: Callable[[Ask, Turn], str] | None = None  # for a job that is not a calculation

    # A calculation fills a tool's input. It gives a figure only when nothing that matters is left out of it.
    tool: str = ""
    prepare: Callable[[Form], None] | None = None  # whatever filling the fields by name does not do
    word: Callable[[Form, Turn], str] | None = None  # where the tool's own summary is not the answer
    headlines: Mapping[str, str] = field(default_factory=dict)  # results to set side by side, and their labels
    beside: frozenset[str] = frozenset()  # labelled amounts that cannot change the answer
    minds: frozenset[str] = names("money percent")  # kinds of unlabelled number that might
    applies: tuple[float, ...] = ()  # percentages of the rules that it applies, which a user may name in passing
    circumstances: frozenset[str] = frozenset()  # it must honour these, or decline
    entry: str = ""  # the guide's entry for the rule that a bare sum rests on

    only_with: str = ""  # words that must be there, for a job that changes saved work or is easily mistaken
    not_for: str = ""  # words that rule it out
    named_by: str = ""  # words that ask for it rather than a neighbour that takes the same figures
    left_by: str = ""  # words that ask something else, so that the message is no follow-up to it
    takes: frozenset[str] = frozenset()  # the facts that a job with no tool uses
    by_size: tuple[str, ...] = ()  # what a number with no label would be, in order
    means: Mapping[str, str] = field(default_factory=dict)  # labels that stand for another fact in this job
    relabel: Callable[[Reading, Json], None] | None = None  # given what is known already
    about_places: bool = False  # naming another place begins it afresh
    continues: bool = True  # a bare change of input goes on with it
    aside: bool = False  # it leaves the job in hand, and any open question, as they were


@cache
def all_examples() -> dict[str, list[str]]:
    return tomllib.loads((Path(__file__).parent / "jobs" / "examples.toml").read_text(encoding="utf-8"))
