"""Numbers that no word labelled. The question just asked, or the job and the number's size, may say what they are."""

from decimal import Decimal
from math import ceil
from typing import Any

from agents.basic.about_her import (
    PROFILE_FACTS,
    answer_discovery,
    by_elimination,
    is_short_reply,
    own_rent,
    take_as_home,
)
from agents.basic.filling import answer, fill, fill_in_thousands, guess, put, rename
from agents.basic.labels import label_named
from agents.basic.reading import Reading, as_said, plain
from properties.formats import money

__all__ = ["PROFILE_FACTS", "answer", "answer_discovery", "doubt_rivals", "is_short_reply", "settle", "take_as_home"]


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
}
# A label that means something else in a job: in a search, a price is a budget.
_MEANS = {
    "loan": {"owing": "loan", "hold_years": "loan_years"},
    "returns": {"loan_years": "hold_years"},
    "land_tax": {"value": "land_value"},
    "duty": {"land_value": "price"},
    "cash_flow": {"owing": "loan"},
    "development": {"land_value": "price", "renovation": "build_cost", "value": "sale_price"},
    "flip": {"expenses": "holding_costs", "value": "sale_price"},
    "borrowing": {"deposit": "savings", "owing": "debts", "loan": "debts"},
    "discovery": {"deposit": "savings", "owing": "debts", "loan": "debts", "loan_years": "hold_years"},
    "recommend": {"deposit": "savings", "owing": "debts", "loan": "debts", "loan_years": "hold_years"},
}
_SAID_OTHERWISE = {("loan", "loan"): {"price"}, ("cgt", "price"): {"cost_base"}}
_LEASE_LEFT = r"lease (?:[a-z]+ ){0,3}\d+ months|\d+[ -]months? (?:[a-z]+ ){0,3}lease"
_EACH_EARNS = (
    r"(?:both|each) (?:earn|make|on) (?:about |around )?\S*\d(?!\S* (?:and|combined|together|between))\S*|"
    r"(?:earn|make) \S+ each(?! (?:week|fortnight|month|year))"
)


def settle(reading: Reading, job: str, earlier: dict[str, Any]) -> None:
    """`earlier` is what was known, where the message goes on with the same job."""
    for old, new in _MEANS.get(job, {}).items():
        if new != "sale_price" or "price" in reading.facts:
            rename(reading, old, new)
    if job not in ("portfolio", "cgt", "land_tax"):
        rename(reading, "value", "price")
    if "vacancy_months" in reading.facts:
        reading.facts["vacancy_months"] = round(reading.facts["vacancy_months"] * 52 / 12, 2)
        rename(reading, "vacancy_months", "vacancy_weeks")
    if "rate_rise" in earlier:
        small = [each for each in reading.loose if each.kind == "percent" and each.value < 4]
        if small and "rate_rise" not in reading.facts:
            put(reading, "rate_rise", small[0])
    if reading.facts.get("interest_only") and any(each.kind == "years" and each.value <= 10 for each in reading.loose):
        fill(reading, "interest_only_years")
    if job in ("discovery", "recommend"):
        by_elimination(reading)
    if job == "portfolio" and "holdings" in earlier and "holdings" not in reading.facts:
        _rents_of_holdings(reading, earlier["holdings"])
    if job == "flip":
        _renovation_by_size(reading)
        _in_months(reading)
    if job in ("new_or_established", "report") and "price" in earlier:
        _owners_incomes(reading)
    _set_aside_strays(reading, job, earlier)
    for name in _EXPECTED.get(job, ()):
        if not reading.facts.keys() & {name, *_SAID_OTHERWISE.get((job, name), ())}:
            _fill_by_size(reading, name)
    if job in ("cash_flow", "flip", "commercial") and not earlier:
        _deposit_by_size(reading)
    if job in ("discovery", "recommend", "borrowing"):
        own_rent(reading)
    if job == "commercial":
        _net_of_outgoings(reading)
        _lease_in_months(reading)
    if job in _EXPECTED and not (reading.facts | earlier).keys() & {_EXPECTED[job][0], "price"}:
        fill_in_thousands(reading, _EXPECTED[job][0])
    if (
        "income" not in reading.facts | earlier
        and reading.has("(?:she|he)(?:'?s| is| earns| makes)")
        and job != "discovery"
    ):
        rename(reading, "partner_income", "income")  # an agent speaks so of her client
    if job == "borrowing" and reading.has("couple|we|us|our|partner|wife|husband"):
        fill(reading, "partner_income")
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
            put(reading, first, amounts[0])


def _fill_by_size(reading: Reading, name: str) -> None:
    """A price, "$600 a week" and "6.5%" speak for themselves. A bare 6, or a second large amount, does not."""
    before = list(reading.loose)
    fill(reading, name)
    bare = any(each.kind == "number" and each not in reading.loose for each in before)
    if name in reading.facts and (name == "sale_price" or (bare and name in ("rent", "interest_rate"))):
        guess(reading, name)


def _deposit_by_size(reading: Reading) -> None:
    """Beside a price, a lone round 20% is most likely the deposit, and a lone 80% the loan."""
    shares = [each for each in reading.loose if each.kind == "percent" and 15 <= each.value <= 95]
    if len(shares) != 1 or shares[0].value % 5 or reading.facts.keys() & {"deposit_percent", "deposit", "lvr", "loan"}:
        return
    if shares[0].value != 50 and not reading.has(r"tax|bracket|marginal|own\w*|share\w*|gst|occupan\w+|profit|margin"):
        name = "deposit_percent" if shares[0].value < 50 else "lvr"
        put(reading, name, shares[0])
        guess(reading, name)


def _set_aside_strays(reading: Reading, job: str, earlier: dict[str, Any]) -> None:
    """With a deal in hand, an unlabelled amount far below its price or rent is something else."""
    if _EXPECTED.get(job, ())[:2] != ("price", "rent") or not {"price", "rent"} <= earlier.keys():
        return
    for each in [each for each in reading.loose if each.kind in ("money", "number") and not each.per]:
        fact = "price" if each.value >= 30_000 else "rent"
        if (fact == "price" or 80 <= each.value < 4000) and each.value < earlier[fact] * 0.4:
            reading.loose.remove(each)
            reading.surplus.append(each)


def _owners_incomes(reading: Reading) -> None:
    """With the deal in hand, the two amounts in "a couple, 140k and 75k" can only be what they earn."""
    amounts = [each for each in reading.loose if each.kind == "money" and each.per in (None, "year")]
    if len(amounts) == 2 and "income" not in reading.facts and all(15_000 <= each.value <= 400_000 for each in amounts):
        reading.loose = [each for each in reading.loose if each not in amounts]
        reading.facts["incomes"] = [plain(each.value) for each in amounts]
        reading.said["incomes"] = " and ".join(map(as_said, amounts))


def _net_of_outgoings(reading: Reading) -> None:
    """A gross rent is never taken for the net rent: without its outgoings, the net rent is asked for."""
    facts, said = reading.facts, reading.said
    if "net_rent" not in facts or not reading.has("gross") or reading.has("net|plus outgoings"):
        return
    gross, written = facts.pop("net_rent"), said.pop("net_rent")
    if 0 < facts.get("expenses", 0) < gross:
        facts["net_rent"] = round(gross - facts.pop("expenses"), 2)
        said["net_rent"] = f"{money(facts['net_rent'])} ({written} gross, less {said.pop('expenses')})"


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
    """A duplex, or a house with a granny flat, earns both of its rents. Rent by the room is asked for in all."""
    if reading.has(r"(?:per|a|each) room|(?:\d|three|four|five|six) rooms (?:at|for|rent\w*)"):
        del reading.facts["rent"], reading.said["rent"]
        return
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


def doubt_rivals(reading: Reading, job: str) -> None:
    """Of two prices, rents, rates or states, neither is taken: she is asked which."""
    if len(reading.facts.get("states", ())) > 1 and job != "duty":
        del reading.facts["state"]
        reading.facts["rivals"] = {"state": reading.facts.pop("states")}
    for name in ("price", "rent", "interest_rate"):
        rival = reading.rivals.get(name)
        if rival and name in reading.facts and rival in reading.surplus + reading.loose:
            del reading.facts[name]
            (reading.loose if rival in reading.loose else reading.surplus).remove(rival)
            reading.facts.setdefault("rivals", {})[name] = [reading.said.pop(name), as_said(rival)]


def _renovation_by_size(reading: Reading) -> None:
    amounts = [each for each in reading.loose if each.kind == "money" and not each.per]
    largest = max([each.value for each in amounts] + [reading.facts.get(name, 0) for name in ("price", "sale_price")])
    if "renovation" not in reading.facts and (small := [each for each in amounts if 5000 <= each.value < largest / 3]):
        put(reading, "renovation", small[0])
        guess(reading, "renovation")


def _lease_in_months(reading: Reading) -> None:
    if "months" in reading.facts and "lease_years" not in reading.facts and reading.has(_LEASE_LEFT):
        reading.facts["months"] = round(reading.facts["months"] / 12, 2)
        rename(reading, "months", "lease_years")


def _in_months(reading: Reading) -> None:
    if "months" not in reading.facts and reading.has("(?:in|within|after|takes?) a year(?! and)"):
        reading.facts["months"], reading.said["months"] = 12, "a year"
    spans = [each for each in reading.loose if each.kind == "weeks" or (each.kind == "years" and each.value <= 3)]
    if "months" not in reading.facts and len(spans) == 1:
        reading.loose.remove(spans[0])
        reading.put("months", spans[0], Decimal(ceil(spans[0].value * 12 / (52 if spans[0].kind == "weeks" else 1))))
