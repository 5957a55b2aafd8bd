"""The plan for everything owned: retiring on rent, a change in rates on every loan, and a strategy's first plan."""

import re
from datetime import date

from django.utils import timezone

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.form import Form
from agents.basic.job import Job, names
from agents.basic.jobs.loans import described_holdings
from agents.basic.jobs.saved_work import strategy_named
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.message import Reading
from agents.basic.turn import Turn
from properties.formats import listed
from properties.lib.text import literal
from strategies.finance.portfolio_plan.inputs import MOST_YEARS
from strategies.finance.years import financial_year

_RETIRING = (
    r"retir\w+|(?:stop|quit|give up|finish|leave|done) (?:\w+ )?(?:work\w*|jobs?)|live (?:off|on)"
    r"|financial\w* (?:free|independen)\w*"
)
_WANTED = re.compile(
    r"\b(?:want\w*|need\w*|goal|target|aim\w*|replac\w+|retir\w+ (?:\w+ ){0,2}(?:on|with)|live (?:off|on)|reach|hit"
    r"|get to|generat\w+|(?:give|pay)s? (?:me|us)|(?:for|to) (?:get|earn|make|net|clear|bring in|have)"
    r"|(?:properties|ips|rentals|houses) for|passive income|rental income)\b[^.?!]{0,40}$"
)
_FROM_RENT = re.compile(
    r"(?: [a-z.]+){0,3} (?:passive|from (?:the |my |our )?(?:rent|propert)|in rent|in retirement|of rent)"
)
_EARNED = re.compile(
    r"\b(?:(?:i|we) (?:earn|make|spend)|(?:i'?m|we'?re|am|are) on|earning|saved|savings)\b[^.,;]{0,15}$"
)
_OWNS = (
    r"(?:i|we)(?: currently| already)?(?: own|(?: have|'ve)(?: got)?) (?:\w+ ){0,4}"
    r"(?:rentals?|ips?|propert\w+|investments?)|(?:my|our) (?:\w+ ){0,2}(?:portfolio|rentals|ips|properties|loans)"
)
_ASKED_FOR = (
    r"when (?:can|could|will|would|do) (?:i|we) (?:\w+ ){0,3}retire|(?:i|we) be worth"
    r"|how many (?:\w+ ){0,2}(?:properties|ips|rentals|houses|units)"
    rf"|(?:{_RETIRING})[^.?]* (?:week|month|year) (?:\w+ ){{0,2}}from (?:the |my |our )?rent\w*"
)
_EVERYDAY = names("home house unit rental investment property street road the old new flat apartment")


def _is_the_goal(reading: Reading, number: Labelled) -> bool:
    quantity, before = number.quantity, reading.before(number)
    if quantity.kind != "money" or not 5_000 <= quantity.each("year") <= 1_000_000 or _EARNED.search(before):
        return False
    if number.name in ("price", "savings", "deposit") and not quantity.per and quantity.value > 250_000:
        return False
    return bool(_FROM_RENT.match(reading.after(number)) or _WANTED.search(before))


def _year_name(reading: Reading, number: Labelled) -> str:
    """What a year or a date is the date of, by the last thing spoken of before it."""
    before = reading.text[: number.quantity.start]
    acts = {"sale_date": r"sell\w*|sold", "purchase_date": r"buy\w*|purchas\w+|add", "retire_date": _RETIRING}
    last = {
        name: found[-1].end()
        for name, words in acts.items()
        if (found := list(re.finditer(rf"\b(?:{words})\b", before)))
    }
    if re.search(r"\b(?:by|before) $", before) or not last:
        return "goal_date"
    return max(last, key=last.__getitem__)


def _relabel(reading: Reading, earlier: Json) -> None:
    for number in reading.numbers:
        quantity, before = number.quantity, reading.before(number)
        if _is_the_goal(reading, number):
            number.name, number.sure = "goal_income", True
        elif quantity.kind == "date" or (quantity.kind == "number" and 2020 < quantity.value < 2100):
            number.name = _year_name(reading, number)
        elif (
            quantity.kind == "number"
            and 30 <= quantity.value <= 80
            and re.search(r"\b(?:at|by)(?: age)? $|(?:turn|by the time \S+) $", before)
        ):
            number.name, number.sure = "retire_age", True
        elif (
            quantity.kind == "number"
            and 18 <= quantity.value <= 80
            and (re.search(r"\b(?:we'?re|we are|both) (?:both )?$", before) or not quantity.start)
        ):
            number.name = "age"
        elif quantity.kind == "years" and before.endswith(("last ", "past ")):
            number.name = ""
        elif quantity.kind == "years" and number.name in ("", "hold_years", "loan_years"):
            number.name, number.sure = "hold_years", True
    lone = reading.numbers[0] if len(reading.numbers) == 1 else None
    if lone and not lone.name and lone.quantity.kind == "money" and earlier.keys() & {"goal_income", "retiring"}:
        lone.name = "goal_income" if lone.value < 250_000 else ""


def _day(form: Form, fact: str) -> str | None:
    """A year alone is its 1 July."""
    if (value := form.known.get(fact)) is None:
        return None
    form.account_for(fact)
    if not isinstance(value, str) or form.ask.said.get(fact, "").startswith("30 June"):
        form.ask.said[fact] = year = str(value)[:4]
        form.known[fact] = max(date(int(year), 7, 1), timezone.localdate()).isoformat()
    return str(form.known[fact])


def _goal(form: Form) -> None:
    known, this_year = form.known, financial_year(timezone.localdate())
    if form.ask.has(_RETIRING):
        known["retiring"] = True
    if "goal_income" not in known and known.get("retiring"):
        form.set("live_on_rent", True)
    wanted = None
    if day := _day(form, "goal_date") or _day(form, "retire_date"):
        wanted = financial_year(date.fromisoformat(day))
    elif "retire_age" in known and form.need("age", "retire_age"):
        wanted = timezone.localdate().year + int(known["retire_age"] - known["age"])
    elif "hold_years" in known:
        wanted = this_year + int(known["hold_years"])
        form.account_for("hold_years")
    if wanted is None:
        return
    if not form.given.keys() & {"goal_income", "live_on_rent"}:
        form.set("years", max(1, min(MOST_YEARS, wanted - this_year + 1)))
        return
    form.set("goal_year", wanted)
    if wanted - this_year >= form.fields["years"]["default"]:
        form.set("years", MOST_YEARS)


def _holding_named(ask: Ask) -> str | None:
    """A suburb in a property's name was read as a place."""
    words = set(
        re.findall(r"\w+", " ".join([ask.text, *(each["name"] for each in ask.known.get("places", ()))]).lower())
    )
    for ignored in (_EVERYDAY, frozenset()):
        saved = ask.profile.get("holdings", ())
        found = [each["name"] for each in saved if (set(re.findall(r"\w+", each["name"].lower())) - ignored) & words]
        if found:
            return str(found[0]) if len(found) == 1 else None
    return None


def _events(form: Form) -> None:
    known, ask = form.known, form.ask
    if selling := ask.has(r"sell\w*|sold"):
        known.pop("holding_sold", None)
        known |= {"holding_sold": name} if (name := _holding_named(ask)) else {}
    elif "holding_sold" not in known and "sale_date" not in ask.fresh and known.keys() & set(ask.fresh) - {"places"}:
        known.pop("sale_date", None)  # they have moved on from a sale that was never settled
        ask.said.pop("sale_date", None)
    if selling and "holding_sold" not in known and (saved := ask.profile.get("holdings")):
        form.notes.append(f"Your saved properties are {listed([literal(each['name']) for each in saved])}.")
    if (selling or known.keys() & {"holding_sold", "sale_date"}) and form.need("holding_sold", "sale_date"):
        form.set("sales", [{"property": known["holding_sold"], "date": _day(form, "sale_date")}])
    if day := _day(form, "retire_date"):
        form.set("events", [{"kind": "retire", "date": day}])
    like = {"purchase_price": known.get("price"), "weekly_rent": known.get("rent"), "state": known.get("state")}
    if (ask.has("how many") or known.get("counting")) and "holdings" not in known:
        known["counting"] = True
        for (name, value), fact in zip(like.items(), ("price", "rent", "state"), strict=True):
            if value:
                form.set(f"next_{name.removeprefix('purchase_')}", value, fact)
        if "yield" in known and "rent" not in known and form.need("price", "yield"):
            form.set("next_weekly_rent", round(known["price"] * known["yield"] / 5200))
    elif (
        "price" in known
        and "holdings" not in ask.fresh
        and (known.get("buying") or ask.has(r"buy\w*|purchas\w+|add|another"))
    ):
        known["buying"] = True
        like |= {"contract_date": _day(form, "purchase_date"), "deposit_percent": known.get("deposit_percent")}
        form.need("price", "rent", "state")
        form.set("purchases", [{name: value for name, value in like.items() if value is not None}], "deposit_percent")


def _plan(form: Form) -> None:
    form.drop("years", "next_price", "next_weekly_rent", "next_state", "holdings")
    if len(incomes := form.ask.all_of("income")) == 2 and "partner_income" not in form.known:
        form.set("taxable_income", incomes[0], "income_each")
        form.set("partner_income", incomes[1])
    elif "household_income" in form.known:
        for name in ("taxable_income", "partner_income"):
            form.set(name, form.known["household_income"] / 2, "household_income")
        form.notes.append("I divided that income equally.")
    owned = [
        each | {"name": "Home" if each["use"] == "home" else f"Property {number}"}
        for number, each in enumerate(described_holdings(form), 1)
    ]
    if owned:
        form.set("holdings", owned)
    _goal(form)
    _events(form)
    if owned or "holdings" in form.ask.profile or "purchases" in form.given:
        return
    if (form.ask.has(_OWNS) or "rate_change" in form.given) and "counting" not in form.known:
        form.asking.insert(0, "holdings")
        form.notes.append("None is saved. For a fuller plan, [add each one with its loan](/portfolio/new).")
    elif "live_on_rent" in form.given and not (
        "living_costs" in form.known or "monthly_living_cost" in form.ask.profile
    ):
        form.need("goal_income")


def _answer(form: Form, turn: Turn) -> str:
    result = turn.run(form.tool, form.given)
    unsaved = "holdings" not in form.ask.profile and not form.given.keys() & {"purchases", "holdings"}
    hint = "No properties are saved. [Add any that you own](/portfolio/new) to see the year that you get there."
    guessed = {each.get("field"): each["text"] for each in result["assumptions"]}
    living = guessed.get("monthly_living_costs") if not unsaved or "live_on_rent" in form.given else None
    rests = (
        f"It rests on living costs of {literal(living or '')} a month, which is an estimate. Tell me what you spend."
    )
    return wording.paragraphs(wording.summary(result), living and rests, hint if unsaved else "")


def first_plan(ask: Ask, turn: Turn) -> str:
    given = {"type": strategy_named(ask.text), "state": ask.known.get("state") if "state" in ask.fresh else None}
    given |= {name: ask.known[name] for name in ("budget", "goal_income") if name in ask.fresh}
    if ask.own:
        turn.run("capture_discovery_input", ask.own)
    result = turn.run("draft_plan", given)
    ask.calculation = {"calculator": "plan_portfolio", "input": result["inputs"]} if "inputs" in result else None
    return wording.summary(result)


JOBS = [
    Job(
        "plan",
        tool="plan_portfolio",
        named_by=_ASKED_FOR,
        prepare=_plan,
        word=_answer,
        relabel=_relabel,
        headlines={
            "net_worth_today": "Net worth at the end, in today's dollars",
            "income_from_rent": "Income from rent",
        },
        beside=names("super_balance adults hours equity count"),
    ),
    Job(
        "first_plan",
        first_plan,
        only_with=r"\bplan\b|road ?map",
        takes=names("budget goal_income state income savings"),
        means={"price": "budget"},
        relabel=_relabel,
        continues=False,
    ),
]
