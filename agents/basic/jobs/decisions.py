"""The big choices: keep or sell, whose name, a home or rentvesting, and what to do with cash. And the dates ahead."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.calculating import calculate
from agents.basic.explaining import explain
from agents.basic.form import Form
from agents.basic.job import PERSON, Job, names
from agents.basic.jobs.deals import deal, income_in_reply
from agents.basic.jobs.saved_work import answer_of, best_named
from agents.basic.reading.message import EACH, Reading
from agents.basic.turn import Turn
from strategies.finance.capital_gains.gains import REFORM_DAY

_VERDICT = {"gap": "Ahead by", "flip_growth_percent": "Growth that changes it"}
_OF_A_SALE = ("value", "price", "owing", "rent", "purchase_date")
_HOME_LOAN = re.compile(r"\b(?:home(?: loan)?|ppor|(?:my|our) (?:own )?(?:house|place))\b")
_FOR_FIGURES = (
    "For your own figures, add your properties to the [portfolio](/portfolio) and ask again. Or tell me one rental's "
    "value, loan, rent and state, and when you bought it and for how much."
)
_PARTNER = r"wife|husband|partner|spouse|hubby|missus|both (?:our )?names|jointly"
_SAVED_PARTNER = names("partner_income household_income")
_CHOICES = re.compile(r"\b(?:or|vs|versus|against)\b|[.?!]\s")
_FUND = r"etfs?|shares|index|funds?|stocks?|vanguard|vas|vgs|share ?market"
_A_USE_OF_CASH = (
    rf"(?s:(?=.*\b(offset|mortgage|home loan|property|ip)\b)(?=.*\b({_FUND})\b))"
    r"|offset.*\b(or|vs)\b.*\b(property|ip)\b"
)
_WHERE_TO_PUT_IT = rf"^(?=.*\b(or|vs|versus|than)\b)({_A_USE_OF_CASH})|offset.*\b(or|vs)\b.*\b(property|ip)\b"
_ONE_MORE = r"\b(buy|purchase|afford|add|get) (another|one more|a (second|third|fourth|fifth|sixth))\b|much .*\bborrow"


def _incomes(form: Form) -> list[float]:
    form.account_for("income", "income" + EACH, "partner_income", "joint")
    return form.ask.all_of("income") + form.ask.all_of("partner_income")


def _as_a_couple(form: Form) -> None:
    if len(incomes := _incomes(form)) > 1 and "owners" not in form.given:
        form.drop("taxable_income")
        form.set("owners", [{"taxable_income": each} for each in incomes])


def _sale_words(reading: Reading, earlier: Json) -> None:
    for number in reading.named("owing", "loan", "debts"):
        of_home = _HOME_LOAN.search(reading.before(number)[-30:]) or re.match(
            r" (?:\w+ ){0,2}(?:on (?:my|our|the) )?(?:home|ppor)\b", reading.after(number)
        )
        number.name = "home_loan" if of_home else "owing"
    reading.rename("sale_price", "value")
    for earlier_number, number in pairwise(reading.numbers):
        if earlier_number.name == "home_loan" and number.name == "interest_rate" and len(reading.before(number)) < 25:
            number.name = "home_rate"
    for number in reading.named("income"):
        if re.search(r"\b(?:nets?|clears|brings in)\b", reading.before(number)):
            number.name = "net_rent"


def _described(form: Form) -> None:
    """One rental that the message describes, in place of those that are saved."""
    known = form.known
    if not form.need(*_OF_A_SALE, "state"):
        return
    fields = {
        "value": "value",
        "purchase_price": "price",
        "owing": "owing",
        "weekly_rent": "rent",
        "contract_date": "purchase_date",
        "state": "state",
        "interest_rate": "interest_rate",
        "interest_only": "interest_only",
        "years_left": "loan_years",
        "offset_balance": "offset",
        "land_value": "land_value",
        "annual_expenses": "expenses",
        "property_type": "property_type",
    }
    holding = {name: known[fact] for name, fact in fields.items() if fact in known}
    holding["name"] = f"the {known.get('property_type', 'property')}"
    form.drop("interest_rate", "owners")
    if len(incomes := _incomes(form)) > 1 and known.get("joint") is not False:
        people = ("You", "Partner")
        holding["owners"] = [{"name": each} for each in people]
        form.drop("taxable_income")
        form.set(
            "owners", [{"name": name, "taxable_income": each} for name, each in zip(people, incomes, strict=False)]
        )
        form.notes.append("I took you to own half each.")
    elif incomes:
        form.set("taxable_income", incomes[0])
    elif not form.ask.profile.keys() & {"annual_income", "household_income"}:
        form.need("income")
    form.set("holdings", [holding], *fields.values())


def _hold_or_sell(form: Form) -> None:
    if form.given.get("sale_date") == str(REFORM_DAY) and form.ask.has("before|by|ahead of"):
        form.drop("sale_date")  # the days either side of the reform are always compared
        form.known.pop("sale_date")
        form.ask.said.pop("sale_date", None)
    if form.known.get("debt_free") or form.known.get("deposit_percent") == 100:
        form.known.setdefault("owing", 0)
    told = {fact.removesuffix(EACH) for fact in form.ask.open} & set(_OF_A_SALE)
    if told == {"rent"} and "rent" in form.known and not form.known.get("described"):  # of a saved rental
        form.set("missing_rent", form.known["rent"], "rent")
        told = set()
    if told or form.known.get("described"):
        form.known["described"] = True
        form.drop("holding")
        _described(form)
    else:
        form.drop("interest_rate", "owners")  # each saved loan has its own rate, and each title its owners
        form.account_for("former_home", "joint")


def _from_the_guide(ask: Ask, turn: Turn, entry: str) -> str:
    ask.entries = ask.entries or [entry]
    return explain(ask, turn)


def _with_figures(entry: str, *facts: str) -> Callable[[Ask, Turn], str]:
    """A question that comes with none of these is after the principle."""

    def answer(ask: Ask, turn: Turn) -> str:
        if any(map(ask.all_of, facts)) or ask.has(r"numbers|calculat\w+|work (?:\w+ )?out"):
            return calculate(next(job for job in JOBS if job.name == ask.job), ask, turn)
        return _from_the_guide(ask, turn, entry)

    return answer


def _sell_or_keep(ask: Ask, turn: Turn) -> str:
    """A message that names one saved rental is answered for that one."""
    saved = [each["name"] for each in turn.facts.get("holdings", ()) if each["use"] != "home"]
    named = best_named(saved, turn.message)
    if ask.has("which|rank") or named:
        ask.known.pop("holding", None)
    if len(named) == 1 and not ask.has("which|rank"):
        ask.known["holding"] = named[0]
    if not saved and not set(_OF_A_SALE) & {fact.removesuffix(EACH) for fact in ask.known}:
        return wording.paragraphs(_from_the_guide(ask, turn, "hold-or-sell"), _FOR_FIGURES)
    if not saved:
        ask.known["described"] = True
    elif not set(_OF_A_SALE) & set(ask.fresh) and (named or ask.has("which|rank")):
        ask.known.pop("described", None)
    return calculate(HOLD_OR_SELL, ask, turn)


def _partners_income(reading: Reading, earlier: Json) -> None:
    for number in reading.named("income"):
        if re.search(r"\b(?:she|he|her|his|hers)\b(?!.*\bi\b)", reading.before(number)):
            number.name = "partner_income"


def _ownership(form: Form) -> None:
    incomes = _incomes(form)
    for fact in ("owner", "owner" + EACH):  # every kind is compared
        form.known.pop(fact, None)
    deal(form)
    _as_a_couple(form)
    if not incomes and not form.ask.profile.keys() & {"annual_income", "household_income", "taxable_income"}:
        form.need("income")
    elif len(incomes) == 1 and form.ask.has(_PARTNER) and not form.ask.profile.keys() & _SAVED_PARTNER:
        form.need("income", "partner_income")


def _funds_return(reading: Reading) -> None:
    for number in reading.named("", "interest_rate", "growth", "yield"):
        if number.quantity.kind == "percent" and (
            re.search(rf"\b(?:{_FUND})\b", re.split(r",| or | vs\b", reading.before(number))[-1])
            or re.match(rf" (?:\w+ ){{0,3}}(?:{_FUND})\b", re.split(r",| or | vs\b", reading.after(number))[0])
        ):
            number.name = "fund_return"


def _two_rents(reading: Reading, earlier: Json) -> None:
    """The rent that is paid, and the rent that an investment would earn."""
    income_in_reply(reading, earlier)
    _funds_return(reading)
    for number in reading.could_be("rent"):
        number.name = "rent"
    for number in reading.named("rent", "housing_costs"):
        earned = re.search(
            r"\b(?:rents|earn\w*|get\w*|return\w*|bring\w*|let|out|invest\w+|ip)\b", reading.before(number)
        )
        number.name = "rent" if earned else "rent_paid"
        number.quantity = replace(number.quantity, value=round(number.quantity.each("week"), 2), per="week")
    for number in reading.named("price") + reading.could_be("price"):
        start, end = number.quantity.start, number.quantity.end
        clause = _CHOICES.split(reading.text[:start])[-1] + _CHOICES.split(reading.text[end:])[0]
        if re.search(r"\b(?:ip|invest\w*|rental|rent(?:ing)? (?:it )?out)\b", clause) and "to live" not in clause:
            number.name = "investment_price"
        elif "price" not in reading.names:
            number.name = "price"


def _rentvest(form: Form) -> None:
    """Of two prices or states, the user is asked which is the home's."""
    profile = form.ask.profile
    form.drop("purchase_price", "state")
    if "investment_price" in form.known:
        form.set("purchase_price", form.known["investment_price"], "investment_price")
    if (lives := (form.known.get("home") or {}).get("state")) and "investment_price" in form.known:
        form.set("home_state", lives)
        form.set("state", form.known.get("state", lives), "state")
        form.notes.append(f"I took the home to be in {lives}.")
    elif (lives := lives or profile.get("state")) and not form.ask.all_of("state"):
        form.set("home_state", lives)
        form.notes.append(f"I took the home to be in {lives}.")
    if "fund_return" in form.known:
        form.set("index_fund_percent", form.known["fund_return"], "fund_return")
        form.notes.append("I took the fund's return to be after tax.")
    if kind := form.given.pop("property_type", None):
        form.set("home_type", kind)
    if "deposit" in form.known and "savings" not in form.given:
        form.set("savings", form.known["deposit"], "deposit")
    _as_a_couple(form)


def _sums_and_rates(reading: Reading, earlier: Json) -> None:
    _funds_return(reading)
    for number in reading.numbers:
        near = f"{reading.before(number)[-30:]} {reading.after(number)[:18]}"
        if number.quantity.kind == "percent" and number.name in ("", "interest_rate", "yield"):
            number.name = "interest_rate"
        elif number.name in ("loan", "owing", "debts"):
            number.name = "home_loan"
        elif number.name in ("deposit", "offset") or (number.name == "price" and "inherit" in near):
            number.name = "savings"
    if not reading.named("savings") and ("savings" not in earlier or reading.has(r"put\w*|invest(?:ing)?|spare")):
        sums = [each for each in reading.named("") if each.quantity.kind == "money" and not each.quantity.per]
        for number in sums[:1]:
            number.name = "savings"


def _uses_of_cash(form: Form) -> None:
    known = form.known
    form.drop("interest_rate", "loan_years")
    if "price" not in form.ask.fresh and "savings" in form.ask.fresh:  # this sum may not buy the property in hand
        form.drop("purchase_price", "weekly_rent")
    for name, fact in (("home_interest_rate", "interest_rate"), ("home_loan_years", "loan_years")):
        if fact in known:
            form.set(name, known[fact], fact)
    if "cash" not in form.given and (saved := form.ask.profile.get("savings")):
        form.set("cash", saved)
        form.notes.append("I took the cash to be your savings.")
    if form.ask.has(r"(?:ip|investment|rental)(?: property)?(?:'s)? (?:loan|offset|mortgage)"):
        form.set("loan_for", "rental")
    elif form.ask.has(r"ip|investment propert\w+|(?:an?|another|into|in|or|vs) (?:property|rental|unit|house)"):
        form.need("state")
        may_owe = form.ask.profile.keys() & {"holdings", "housing"} or form.ask.has("offset|mortgage|loan")
        if not may_owe and not form.given.keys() & {"home_loan", "home_interest_rate"}:
            form.set("home_loan", 0)
            form.notes.append("If you have a home loan, tell me what you owe and I will compare its offset too.")
    _as_a_couple(form)


HOLD_OR_SELL = Job(
    "hold_or_sell",
    _sell_or_keep,
    only_with=r"\b(sell|selling|offload|dump|get rid|let go|cash(ing)? (out|in)|keep|keeping|hold)\b",
    left_by=rf"{_WHERE_TO_PUT_IT}|{_ONE_MORE}|\b(buy|buying|purchase|afford) an?\b",
    tool="compare_hold_or_sell",
    prepare=_hold_or_sell,
    headlines=_VERDICT,
    beside=names("savings super_balance dependants adults count"),
    circumstances=names("former_home passed_on subdivided part_private abroad"),
    means={"loan": "owing"},
    relabel=_sale_words,
    by_size=("rent",),
)
JOBS = [
    HOLD_OR_SELL,
    Job(
        "ownership",
        _with_figures("whose-name", "price"),
        only_with=r"\b(names?|trust|company|split|structure|title|tenants in common|jointly)\b",
        left_by=f"{_WHERE_TO_PUT_IT}|{_ONE_MORE}",
        tool="compare_ownership",
        prepare=_ownership,
        headlines=_VERDICT,
        beside=PERSON - names("income partner_income household_income deposit"),
        circumstances=names("owned_already part_private subdivided abroad"),
        means={"value": "price", "loan_years": "hold_years"},
        relabel=_partners_income,
        by_size=("price", "rent", "interest_rate"),
    ),
    Job(
        "rentvest",
        _with_figures("rentvesting", "price", "rent_paid"),
        only_with=r"rent-? ?vest|\brent\w*\b.*\b(buy|buying|invest\w*)\b|\b(buy|buying)\b.*"
        r"\b(or|vs|versus|than|keep|stay|still|currently|while|of|to|am|are|i'?m|we'?re) (\w+ ){0,3}renting\b",
        left_by=f"{_WHERE_TO_PUT_IT}|{_ONE_MORE}",
        tool="compare_home_or_rentvest",
        prepare=_rentvest,
        headlines=_VERDICT,
        beside=names("dependants adults super_balance"),
        circumstances=names("abroad part_private"),
        means={"value": "price", "budget": "price"},
        relabel=_two_rents,
    ),
    Job(
        "uses_of_cash",
        _with_figures("pay-off-home-or-invest", "savings", "home_loan"),
        only_with=_A_USE_OF_CASH,
        left_by=r"rent-? ?vest|much .*\bborrow",
        tool="compare_uses_of_cash",
        prepare=_uses_of_cash,
        headlines=_VERDICT,
        beside=names("dependants adults super_balance value"),
        circumstances=names("abroad"),
        relabel=_sums_and_rates,
    ),
    Job(
        "key_dates",
        answer_of("list_key_dates"),
        continues=False,
        only_with=r"dates?|calendar|deadline|expir|due|coming up|when",
    ),
]
