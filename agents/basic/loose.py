"""Numbers that no word labelled. The question just asked, or the job and the number's size, may say what they are."""

from dataclasses import replace
from typing import Any

from agents.basic.labels import Label, label_named
from agents.basic.quantities import Quantity
from agents.basic.reading import Reading, as_said, plain
from agents.basic.shorthand import in_full

_DEAL = ("price", "rent", "interest_rate")
# For each job, what an unlabelled number would be, in order.
_EXPECTED = {
    "duty": ("price",),
    "land_tax": ("land_value",),
    "income_tax": ("income",),
    "loan": ("loan", "interest_rate", "loan_years"),
    "cash_flow": (*_DEAL, "loan_years"),
    "new_or_established": _DEAL,
    "report": _DEAL,
    "risk": ("price", "rent", "rate_rise", "interest_rate"),
    "returns": ("price", "rent", "hold_years"),
    "buying_costs": ("price", "deposit_percent"),
    "borrowing": ("income", "rent", "interest_rate"),
    "cgt": ("purchase_date", "sale_date", "price", "sale_price"),
    "flip": ("price", "sale_price", "interest_rate"),
    "development": ("price", "margin"),
    "portfolio": ("price",),
    "commercial": ("net_rent", "price", "interest_rate"),
    "smsf": ("price", "rent"),
    "compare": ("interest_rate",),
    "suburb": ("price",),
    "sales": ("price",),
    "save_place": ("price", "rent"),
    "rank": ("budget", "count"),
    "find_and_stress": ("budget", "rate_rise", "count"),
    "search": ("budget",),
    "map": ("budget",),
    "create_strategy": ("budget",),
    "update_strategy": ("budget",),
    "change_scenarios": ("interest_rate",),
    "discovery": ("hold_years",),
    "recommend": ("hold_years",),
}
# A label that means something else in a job: in a search, a price is a budget.
_MEANS = {
    "loan": {"owing": "loan", "hold_years": "loan_years"},
    "returns": {"loan_years": "hold_years"},
    "land_tax": {"value": "land_value"},
    "duty": {"land_value": "price"},
    "cash_flow": {"owing": "loan"},
    "development": {"land_value": "price", "renovation": "build_cost", "value": "sale_price"},
    "flip": {"expenses": "holding_costs"},
    "borrowing": {"deposit": "savings", "owing": "debts", "loan": "debts"},
    "discovery": {"deposit": "savings", "owing": "debts", "loan": "debts", "loan_years": "hold_years"},
    "recommend": {"deposit": "savings", "owing": "debts", "loan": "debts", "loan_years": "hold_years"},
}
_SAID_OTHERWISE = {("loan", "loan"): {"price"}, ("cgt", "price"): {"cost_base"}}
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
_EACH_EARNS = (
    r"(?:both|each) (?:earn|make|on) (?:about |around )?\S*\d(?!\S* (?:and|combined|together|between))\S*|"
    r"(?:earn|make) \S+ each(?! (?:week|fortnight|month|year))"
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


def _fits(label: Label, quantity: Quantity) -> bool:
    if quantity.kind not in (label.kind, "number") or (quantity.per and not label.per):
        return False
    if label.kind == "date" or (quantity.spelt and label.kind == "percent"):
        return quantity.kind == label.kind
    return label.is_usual(quantity)


def _put(reading: Reading, name: str, quantity: Quantity) -> None:
    label = label_named(name)
    assert label
    reading.loose.remove(quantity)
    reading.put(name, replace(quantity, kind=label.kind), quantity.each(label.per))


def _rename(reading: Reading, old: str, new: str) -> None:
    if old in reading.facts and new not in reading.facts:
        reading.facts[new] = reading.facts.pop(old)
        reading.said[new] = reading.said.pop(old, "")


def _fill(reading: Reading, name: str) -> None:
    if name not in reading.facts and (label := label_named(name)):
        fitting = [each for each in reading.loose if _fits(label, each)]
        # A warehouse's rent and its price are both large, but only the rent comes by the year.
        if fitting := [each for each in fitting if name != "net_rent" or each.per]:
            _put(reading, name, fitting[0])


def _fill_in_thousands(reading: Reading, name: str) -> None:
    short = [(each, full) for each in reading.loose if (full := in_full(each, name))]
    if name not in reading.facts and len(short) == 1:
        reading.loose.remove(short[0][0])
        reading.put(name, short[0][1], short[0][1].value)


def answer(reading: Reading, asked: str) -> None:
    """A lone number answers the question, even an odd one: the calculator will say if it cannot be right."""
    label = label_named(asked)
    if label and asked not in reading.facts and len(reading.loose) == 1 and reading.loose[0].kind == label.kind:
        _put(reading, asked, reading.loose[0])
    _fill_in_thousands(reading, asked)
    _fill(reading, asked)


def settle(reading: Reading, job: str, earlier: dict[str, Any]) -> None:
    """`earlier` is what was known, where the message goes on with the same job."""
    for old, new in _MEANS.get(job, {}).items():
        if new != "sale_price" or "price" in reading.facts:
            _rename(reading, old, new)
    if job not in ("portfolio", "cgt", "land_tax"):
        _rename(reading, "value", "price")
    if "vacancy_months" in reading.facts:
        reading.facts["vacancy_months"] = round(reading.facts["vacancy_months"] * 52 / 12, 2)
        _rename(reading, "vacancy_months", "vacancy_weeks")
    if "rate_rise" in earlier:
        small = [each for each in reading.loose if each.kind == "percent" and each.value < 4]
        if small and "rate_rise" not in reading.facts:
            _put(reading, "rate_rise", small[0])
    if reading.facts.get("interest_only") and any(each.kind == "years" and each.value <= 10 for each in reading.loose):
        _fill(reading, "interest_only_years")
    if job in ("discovery", "recommend") and any(each.per == "year" for each in reading.loose):
        _fill(reading, "income")
    if job == "portfolio" and "holdings" in earlier and "holdings" not in reading.facts:
        _rents_of_holdings(reading, earlier["holdings"])
    if job == "flip":
        _renovation_by_size(reading)
    for name in _EXPECTED.get(job, ()):
        if not reading.facts.keys() & _SAID_OTHERWISE.get((job, name), set()):
            _fill(reading, name)
    if job in _EXPECTED and not (reading.facts | earlier).keys() & {_EXPECTED[job][0], "price"}:
        _fill_in_thousands(reading, _EXPECTED[job][0])
    if job == "borrowing" and reading.has("couple|we|us|our|partner|wife|husband"):
        _fill(reading, "partner_income")
    if "income" in reading.said and "partner_income" not in reading.facts and reading.has(_EACH_EARNS):
        reading.facts["partner_income"], reading.said["partner_income"] = (
            reading.facts["income"],
            reading.said["income"],
        )
    if "rent" in reading.facts and job != "compare":
        _two_rents(reading)
    # Zero or less is not a usual price, but the calculator should be the one to say so.
    if (first := _EXPECTED.get(job, ("",))[0]) in ("price", "loan", "land_value") and not earlier:
        amounts = [each for each in reading.loose if each.kind == "money" and not each.per]
        if amounts and not reading.facts.keys() & {first, "price"} and job != "suburb":
            _put(reading, first, amounts[0])


def _rents_of_holdings(reading: Reading, holdings: list[dict[str, Any]]) -> None:
    """ "550 and 480 a week" gives each rental its rent, in order."""
    label = label_named("rent")
    assert label
    spare = sorted(reading.loose + reading.surplus, key=lambda each: each.start)
    spare = [each for each in spare if each.kind in ("money", "number") and label.is_usual(each)]
    if any(each.per not in (None, "week") for each in spare):
        return
    rents = [reading.facts["rent"]] if "rent" in reading.facts else []
    rents += [plain(each.value) for each in spare]
    unlet = [index for index, each in enumerate(holdings) if each["use"] == "rental" and "weekly_rent" not in each]
    if rents and len(rents) == len(unlet):
        given = {index: {"weekly_rent": rent} for index, rent in zip(unlet, rents, strict=True)}
        reading.facts["holdings"] = [each | given.get(index, {}) for index, each in enumerate(holdings)]


def _two_rents(reading: Reading) -> None:
    """A duplex, or a house with a granny flat, earns both of its rents."""
    if not reading.has(r"duplex|granny flat|dual[ -](?:occ\w*|key|income)|two rents|(?:both|each|per) sides?"):
        return
    others = [each for each in reading.loose + reading.surplus if each.per == "week"]
    if len(others) == 1 and not reading.has("total|combined|together|all up|including|instead"):
        (reading.loose if others[0] in reading.loose else reading.surplus).remove(others[0])
        reading.facts["rent"] += plain(others[0].value)
        reading.said["rent"] += f" plus {as_said(others[0])}"
    elif not others and reading.has(r"(?:\d|\d ?pw|week|wk) (?:each(?! week)|(?:a|per) side)|each side"):
        reading.facts["rent"] *= 2
        reading.said["rent"] += " from each of two"


def _renovation_by_size(reading: Reading) -> None:
    amounts = [each for each in reading.loose if each.kind == "money" and not each.per]
    largest = max([each.value for each in amounts] + [reading.facts.get(name, 0) for name in ("price", "sale_price")])
    if "renovation" not in reading.facts and (small := [each for each in amounts if 5000 <= each.value < largest / 3]):
        _put(reading, "renovation", small[0])


def is_short_reply(reading: Reading) -> bool:
    words = "|".join(words for answers in _ONE_WORD_ANSWERS.values() for words in answers.values())
    return len(reading.text.split()) <= 8 and reading.has(f"{_NOTHING}|{_DECLINING}|{words}")


def answer_discovery(reading: Reading, asking: list[str]) -> None:
    """Read "95k", "none" or "low" as the answer to the open question."""
    if "monthly_housing_cost" in asking and "housing_costs" not in reading.facts and "rent" in reading.said:
        # Asked what she pays, "$600 a week rent" is hers to pay, not to collect.
        reading.facts["rent"] = round(reading.facts["rent"] * (52 / 12 if " a " in reading.said["rent"] else 1), 2)
        _rename(reading, "rent", "housing_costs")
        if expected := next((each for each in reading.surplus if each.per == "week"), None):
            reading.put("rent", expected, expected.value)
    if reading.has(_DECLINING) and not reading.loose:
        reading.facts["declined"] = True
        return
    for name in (PROFILE_FACTS.get(fact, "") for fact in asking):
        if name in reading.facts:
            continue
        if len(asking) == 1 and any(each.kind == "money" or in_full(each, name) for each in reading.loose):
            answer(reading, name)
        _fill(reading, name)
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
