"""Reading what the investor says of herself, and her short answers to discovery's questions."""

import re
from typing import Any

from agents.basic.filling import answer, fill, rename
from agents.basic.labels import label_named
from agents.basic.reading import Reading
from agents.basic.shorthand import in_full

PROFILE_FACTS = {
    "annual_income": "income",
    "partner_income": "partner_income",
    "savings": "savings",
    "usable_equity": "equity",
    "debts": "debts",
    "monthly_debt_repayments": "debt_repayments",
    "credit_card_limit": "card_limits",
    "monthly_housing_cost": "housing_costs",
    "monthly_living_cost": "living_costs",
    "adults": "adults",
    "children": "dependants",
    "goal": "goal",
    "horizon_years": "hold_years",
    "risk_tolerance": "risk_tolerance",
    "hours_per_week": "hours",
    "experience": "experience",
}
_A_TENANT = (
    r"(?:(?:i|we) (?:currently |still )?rent|(?:i'?m|i am|we'?re|we are|currently|still) renting|and rent(?= in\b))"
    r"(?! (?:it|out|that|this|them)\b)"
)
_NOTHING = r"none|nothing|nil|zero|no|nope|nah|not any"
_DECLINING = (
    r"skip|pass|rather not|prefer not|not sure|no idea|don'?t know|dunno|unsure|private|none of your|next question"
)
_ONE_WORD_ANSWERS: dict[str, dict[Any, str]] = {
    "goal": {"growth": "growth|wealth", "quick_profit": "quick|profit|flip", "income": "income|cash ?flow|yield|rent"},
    "risk_tolerance": {"low": "low|not much|small", "medium": "medium|moderate|middle|mid|average", "high": "high|big"},
    "experience": {"some": "some|a (?:little|bit)", "experienced": "a lot|lots|heaps|plenty", "none": _NOTHING},
    "adults": {1: "just me|only me|myself|single|on my own", 2: "couple|two of us|(?:me|i) and my|and (?:me|i)"},
}


def by_elimination(reading: Reading) -> None:
    """Income comes by the year. And in "nurse, 92k, 55k saved", one of the pair is named and one amount is left."""
    amounts = [each for each in reading.loose if each.kind == "money"]
    if any(each.per == "year" for each in amounts):
        fill(reading, "income")
    elif len(amounts) == 1 and not amounts[0].per and 30_000 <= amounts[0].value <= 250_000:
        if re.search(r"\b(?:to \w+|at|for|under|of) $", reading.text[: amounts[0].start]):
            return
        for named, other in (("savings", "income"), ("income", "savings")):
            if named in reading.facts and not reading.has("partner|wife|husband|couple|budget"):
                fill(reading, other)


def own_rent(reading: Reading) -> None:
    """In "we rent in Newcastle for $650 a week" the rent is hers to pay."""
    if "housing_costs" not in reading.facts and "rent" in reading.said and reading.has(_A_TENANT):
        _as_housing(reading)


def _as_housing(reading: Reading) -> None:
    reading.facts["rent"] = round(reading.facts["rent"] * (52 / 12 if " a " in reading.said["rent"] else 1), 2)
    rename(reading, "rent", "housing_costs")
    if expected := next((each for each in reading.surplus if each.per == "week"), None):
        reading.put("rent", expected, expected.value)


def is_short_reply(reading: Reading) -> bool:
    words = "|".join(words for answers in _ONE_WORD_ANSWERS.values() for words in answers.values())
    return len(reading.text.split()) <= 8 and reading.has(f"{_NOTHING}|{_DECLINING}|{words}")


def answer_discovery(reading: Reading, asking: list[str]) -> None:
    """Read "95k", "none" or "low" as the answer to the open question."""
    if "monthly_housing_cost" in asking and "housing_costs" not in reading.facts and "rent" in reading.said:
        # Asked what she pays, "$600 a week rent" is hers to pay, not to collect.
        _as_housing(reading)
    if reading.has(_DECLINING) and not reading.loose:
        reading.facts["declined"] = True
        return
    for name in (PROFILE_FACTS.get(fact, "") for fact in asking):
        if name in reading.facts:
            continue
        if len(asking) == 1 and any(each.kind == "money" or in_full(each, name) for each in reading.loose):
            answer(reading, name)
        fill(reading, name)
        chosen = (value for value, words in _ONE_WORD_ANSWERS.get(name, {}).items() if reading.has(words))
        if name not in reading.facts and (value := next(chosen, None)):
            reading.facts[name] = value
        elif (
            name not in reading.facts
            and label_named(name)
            and len(asking) == 1
            and reading.has(rf"^\W*(?:{_NOTHING}|0)")
        ):
            reading.facts[name] = 0


def take_as_home(reading: Reading) -> None:
    """A place in what she says of herself is where she lives, unless she speaks of buying there."""
    if (
        "home" not in reading.facts
        and "state" in reading.facts
        and not reading.has(r"(?:buy|invest|look)\w* (?:\w+ ){0,3}in")
    ):
        places = reading.facts.get("places") or [{"name": ""}]
        reading.facts["home"] = {"name": places[0]["name"], "state": reading.facts["state"]}
