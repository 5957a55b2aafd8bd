"""Flips, developments, commercial property and super funds."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from math import ceil

from agents.basic.ask import Json
from agents.basic.form import Form
from agents.basic.job import PERSON, Job, names
from agents.basic.reading.message import Reading

_TOTAL_BEFORE = re.compile(r"\b(?:(?:total|combined)(?: [a-z]+){0,3}|grv|gross realisation(?: value)?):? $")
_TOTAL_AFTER = re.compile(r" (?:(?:in )?total|all up|combined|altogether|for (?:the lot|all|both))\b")
_BESIDE = PERSON - names("income deposit") | names("start_date months")


def _in_months(reading: Reading, earlier: Json) -> None:
    if "price" in reading.names:
        reading.rename("value", "sale_price")
    for number in reading.named("", "hold_years") if "months" not in reading.names else ():
        if per_year := {"weeks": 52, "years": 1}.get(number.quantity.kind):
            months = Decimal(ceil(number.value * 12 / per_year))
            number.name, number.quantity = "months", replace(number.quantity, kind="months", value=months)


def _flip(form: Form) -> None:
    if "months" not in form.known and {"purchase_date", "sale_date"} <= form.known.keys():
        bought, sold = (date.fromisoformat(form.known[fact]) for fact in ("purchase_date", "sale_date"))
        form.set("months", round((sold - bought).days * 12 / 365), "sale_date")
    if " a " in form.ask.said.get("holding_costs", "") and form.need("months"):  # it was read by the year
        form.set("holding_costs", round(form.known["holding_costs"] * form.known["months"] / 12, 2), "holding_costs")
    form.from_profile("income")


def _for_each_dwelling(reading: Reading, earlier: Json) -> None:
    if "price" in reading.names:
        reading.rename("value", "sale_price")
    for number in reading.named("build_cost", "sale_price"):
        if _TOTAL_AFTER.match(reading.after(number)) or _TOTAL_BEFORE.search(reading.before(number)):
            number.name = f"total_{number.name}"


def _development(form: Form) -> None:
    known = form.known
    for fact in ("build_cost", "sale_price"):
        if f"total_{fact}" in known and form.need("dwellings"):
            form.set(f"{fact}_each", round(known[f"total_{fact}"] / (known["dwellings"] or 1), 2), f"total_{fact}")
    if known.get("build_cost", 0) > known.get("sale_price", float("inf")) and len(form.ask.fresh) > 1:
        form.asking.append("build_cost")  # it may be the cost of them all


def _lease_in_years(reading: Reading, earlier: Json) -> None:
    for number in reading.named("months") if reading.has("lease") else ():
        years = round(number.value / 12, 2)
        number.name, number.quantity = "lease_years", replace(number.quantity, kind="years", value=years)


def _commercial(form: Form) -> None:
    """A gross rent is never taken for the net rent: without its outgoings, the net rent is asked for."""
    known = form.known
    if "net_rent" in form.ask.fresh and form.ask.has("gross") and not form.ask.has("net|plus outgoings"):
        form.drop("net_rent")
        if "expenses" in known:
            form.set("net_rent", known["net_rent"] - known["expenses"], "net_rent", "expenses")


def _smsf(form: Form) -> None:
    if "use" not in form.ask.fresh and "property_type" in form.ask.fresh:
        form.set("use", "residential")
    form.ask.asks_rule = bool(form.ask.entries)


_VENTURE = partial(Job, headlines={"profit": "Profit"}, beside=_BESIDE, circumstances=names("lives_there former_home"))
JOBS = [
    _VENTURE(
        "flip",
        only_with=r"flip|reno|fix|dump|doer|resell|buy.*sell",
        tool="calculate_flip",
        prepare=_flip,
        by_size=("price", "sale_price", "interest_rate"),
        means={"expenses": "holding_costs"},
        relabel=_in_months,
    ),
    _VENTURE(
        "development",
        tool="calculate_development",
        prepare=_development,
        by_size=("price", "margin"),
        means={"land_value": "price", "renovation": "build_cost"},
        relabel=_for_each_dwelling,
    ),
    Job(
        "commercial",
        only_with=r"commercial|warehouse|industrial|factory|shop|retail|office|suite|net\b|cap rate|outgoings|premises",
        tool="calculate_commercial",
        prepare=_commercial,
        headlines={"net_cash_flow": "Cash flow a year", "net_yield": "Net yield"},
        beside=_BESIDE | names("income"),
        circumstances=names("owned_already"),
        by_size=("price", "interest_rate"),
        means={"value": "price"},
        relabel=_lease_in_years,
    ),
    Job(
        "smsf",
        not_for=r"(?s)^(?!.*(smsf|self.?managed|\bfund|lrba|\b(with|use|using|through) (it|that|(my |our )?super)))"
        r".*(\d\w* (in |of )?(my |our )?super|super( balance| is| of)* \W?\d)",  # a balance, told in passing
        tool="check_smsf",
        prepare=_smsf,
        beside=PERSON - names("deposit"),
        by_size=("price", "rent"),
    ),
]
