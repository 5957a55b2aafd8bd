"""A purchase: what it costs to buy and to hold, what it returns, and how it stands up."""

import re
from dataclasses import replace
from functools import partial

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.calculating import calculate
from agents.basic.explaining import explain
from agents.basic.form import Form
from agents.basic.job import PERSON, RUNNING, Job, names
from agents.basic.jobs.repayments import either_loan
from agents.basic.jobs.taxes import BUYERS, choose_buyer, choose_owner
from agents.basic.reading.message import EACH, Reading
from agents.basic.turn import Turn
from properties.formats import money, percent
from properties.listings.streets import STREET

_HOLDING = {"weekly_cash_flow": "Cash flow a week", "net_cash_flow": "Cash flow a year"}
_TWO_RENTS = r"duplex|granny flat|dual[ -](?:occ\w*|key|income)|two rents|(?:both|each|per|one) sides?"
_BARGAIN = re.compile(r"\b(?:(?:get|got|buy) it (?:for|at)|offer(?:ed|ing)?|down to|settled? (?:on|at)|pay|paid) $")
_ITEMS = ("council_rates", "water", "insurance", "strata", "maintenance")
_BUYING = (
    r"buy(?:ing)?|purchasing|looking (?:at|to)|thinking|considering|eyeing|found|offers?|asking|another|next one|second"
)
_OWED_ON_THE_HOME = r"ow(?:e|ing)\b[^.?]{0,20} on (?:my|our|the) (?:own )?(?:home|ppor)"
_ANOTHER_PROPERTY = f"{_BUYING}|{_OWED_ON_THE_HOME}"
_ON_CASH = r"cash[ -]on[ -]cash|\bcoc\b"
# A "return" is the whole of it, unless it is a kind of yield, or is the verb for what the rent does.
_OVER_THE_YEARS = (
    r"(?:roi|irr|what (?:\w+ of )?returns?|(?<!gross )(?<!net )(?<!rental )(?<!cash )(?<!% )(?<!good )(?<!tax )"
    r"returns? (?:on|for|from))(?!.*\b(?:yield|cash ?flow))"
)
_OF_THE_LOAN = r"loan|term|mortgage|repay\w*|pa(?:y|id) (?:\w+ )?off|p ?(?:&|and) ?i|principal|interest|io|fix\w*"
_YEARS_AHEAD = (
    rf"^(?!.*\b(?:{_OF_THE_LOAN})\b).*\b(?:looks?|go|stacks? up|perform|be|end up|stand|keep|kept|hold|held)\b"
    r"\D{0,20}\b(?:over|in|after|for|it) \D{0,10}\w+ (?:more )?y(?:ea)?rs"
    r"|^(?:and|what about|how about) (?:in \d+|after \d+|over 1?\d) years"
)


def rent_in_all(form: Form) -> None:
    """A duplex, or a house with a granny flat, earns both of its rents."""
    ask = form.ask
    if not ask.has(_TWO_RENTS) or ask.has("total|combined|together|all up|including|instead"):
        return
    if "rent" + EACH in ask.known:
        form.set("weekly_rent", form.total("rent"))
    elif "rent" in ask.fresh and ask.has(r"(?:\d|\d ?pw|week|wk) (?:each(?! week)|(?:a|per) side)|each side"):
        form.set("weekly_rent", 2 * ask.known["rent"], "rent")
        form.notes.append("I took that rent from each of two dwellings.")


def _plain_from_size(reading: Reading, earlier: Json) -> None:
    if "owned_already" not in reading.names | earlier.keys() or reading.has(_OWED_ON_THE_HOME):
        reading.rename("value", "price")
    elif not reading.has(_ANOTHER_PROPERTY):
        reading.rename("loan", "owing")
        for number in reading.could_be("rent"):  # an owner's unnamed monthly sum is as likely to be what it costs
            number.name = "" if number.quantity.per in (None, "week") else "repayment"
    if len(prices := reading.named("price")) == 2 and _BARGAIN.search(reading.before(prices[1])):
        prices[0].name = "aside"
    for number in reading.could_be("rent") if reading.has(_TWO_RENTS) else ():
        number.name = "rent"
    for number in reading.named("vacancy_months"):
        number.name = "vacancy_weeks"
        number.quantity = replace(number.quantity, kind="weeks", value=round(number.value * 52 / 12, 2))
    for number in reading.named("") if reading.has("interest[ -]only|io") else ():
        if number.quantity.kind == "years" and number.value <= 10:
            number.name = "interest_only_years"
    for number in reading.named("", "loan_years") if "price" in earlier and not reading.has(_OF_THE_LOAN) else ():
        if number.quantity.kind == "years" and (number.value < 20 or reading.has(_YEARS_AHEAD)):
            number.name = "hold_years"


def income_in_reply(reading: Reading, earlier: Json) -> None:
    """An answer on an assumed income asks for it. A bare amount that is too small for the price is the reply."""
    if "income" not in earlier and len(reading.numbers) == 1 and len(reading.text.split()) <= 4:
        for number in reading.could_be("income"):
            number.name = "income" if number.value < 0.4 * earlier.get("price", 0) else number.name


def _return_words(reading: Reading, earlier: Json) -> None:
    _plain_from_size(reading, earlier)
    income_in_reply(reading, earlier)


def _owned(form: Form) -> None:
    """Beside a purchase, what is owned is some other property, and its figures must not pass for this one's."""
    known = form.known
    if not known.get("owned_already") or "already_owned" not in form.fields:
        return
    has_deposit = known.keys() & {"deposit", "deposit_percent"} and not known.keys() & {"purchase_date", "owing"}
    if has_deposit or form.ask.has(_ANOTHER_PROPERTY):
        if not known.keys() & {"purchase_date", "loan", "value"}:
            form.account_for("owned_already")
        if "owing" in known and "existing_debt" in form.fields:
            form.set("existing_debt", form.total("owing", "debts"))
        elif form.ask.has(_OWED_ON_THE_HOME):
            form.account_for("owing")
        return
    form.set("already_owned", True, "owned_already")
    if "value" in known:
        form.set("current_value", known["value"], "value")
    if "owing" in known:
        form.drop("deposit_percent")
        form.account_for("deposit", "deposit_percent", "lvr")
        form.set("loan_balance", known["owing"], "owing")
    elif "deposit_percent" not in form.given and "holdings" not in form.ask.profile:
        form.need("owing")
    if form.tool == "calculate_roi":
        form.need("price", "purchase_date")
    elif "price" not in known:  # only a sale depends on what was paid
        form.need("value")
        form.set("purchase_price", known.get("value", 0))


def deal(form: Form) -> None:
    known = form.known
    _owned(form)
    rent_in_all(form)
    if "expenses" in known or "expenses" + EACH in known:  # it stands for every running cost, so those named join it
        form.drop(*_ITEMS)
        form.set("annual_expenses", form.total("expenses", *_ITEMS))
    if "year_built" in known:
        form.set("year_built", int(known["year_built"][:4]), "year_built")
    if known.get("depreciation") == 0:
        form.account_for("depreciation")
    if known.get("owner", "individual") == "individual" and "owners" not in form.given:
        form.from_profile("income")
    choose_owner(form)
    either_loan(form, {"interest_only": True}, {"interest_only": False})


def _cash_flow(form: Form) -> None:
    deal(form)
    if "state" not in form.given and not form.missing:
        form.notes.append("Tell me the state for its own duty and land tax.")


def _yield_first(form: Form, turn: Turn) -> str:
    results = turn.run_all(*((form.tool, form.given | change) for change in form.variants.values() or [Json()]))
    asks_yield = form.ask.has(r"yield(?:\?|\W*$)|what\S* (?:\w+ ){0,3}yield") and not form.ask.has("net")
    lead = f"The gross yield is **{percent(results[0]['gross_yield'])}**." if asks_yield else ""
    return wording.paragraphs(lead, *map(wording.summary, results))


def _risk(form: Form) -> None:
    deal(form)
    written = STREET.search(form.ask.text)
    for place in form.known.get("places", ())[:1]:
        if street := written[0] if written else place.get("address"):
            form.set("address", f"{street}, {place['name']} {place['state'] or ''}".strip())


def _returns(form: Form) -> None:
    deal(form)
    form.need("state")


def _cash_on_cash(form: Form, turn: Turn) -> str:
    result = turn.run(form.tool, form.given)
    flow = f"a cash flow of {money(result['net_cash_flow'])} in the first year, before tax and after repayments"
    if result.get("cash_on_cash") is None:
        lead = f"With no cash of your own in it, there is no cash-on-cash return: it has {flow}."
    else:
        lead = f"The cash-on-cash return is **{percent(result['cash_on_cash'])}**: {flow}, over the cash put in."
    return wording.paragraphs(lead, wording.summary(result).partition("\n\n")[0])


def _of_a_property(ask: Ask, turn: Turn) -> str:
    """With no property in hand, the question is about the measure itself."""
    if any(map(ask.all_of, ("price", "value", "rent"))):
        return calculate(next(job for job in JOBS if job.name == ask.job), ask, turn)
    ask.entries = ["measuring-returns"]
    return explain(ask, turn)


def _new_or_established(form: Form) -> None:
    """The cash flow of the established home also gives the saving that a new one would make."""
    deal(form)
    form.set("new_dwelling", False)
    form.ask.follows = False
    if not form.given.keys() & {"taxable_income", "owners"}:
        form.need("income")


def _two_incomes(reading: Reading, earlier: Json) -> None:
    """With the deal in hand, the two amounts in "a couple, 140k and 75k" can only be what they earn."""
    if "price" in earlier and len(amounts := reading.could_be("income")) == 2:
        amounts[0].name = amounts[1].name = "income"


def _which_wins(form: Form, turn: Turn) -> str:
    verdict = (
        "**On tax, new comes out ahead** at the same price and rent. Its losses still reduce tax on wages after "
        "1 July 2027, and only a new dwelling keeps the full CGT discount. These figures are for the established home:"
    )
    return wording.paragraphs(verdict, wording.summary(turn.run(form.tool, form.given)))


def _buying_costs(form: Form) -> None:
    choose_buyer(form)
    form.from_profile("savings")


def _compare(form: Form) -> None:
    deals, ask = form.known.get("deals", []), form.ask
    form.drop("property_type")
    form.asking += [] if deals else ["deals"]
    form.set("properties", deals, "state" + EACH)
    placed = [value for each in deals for value in each.values()]
    for fact in (fact for fact in ("price", "value", "rent") if all(each in placed for each in ask.all_of(fact))):
        form.account_for(fact, fact + EACH)
    ask.spare = [each for each in ask.spare if each["value"] not in placed]
    if all("state" in each for each in deals):
        form.drop("state")
    else:
        form.need("state")
    form.from_profile("income")
    read = (f"{money(each['purchase_price'])} renting for {money(each['weekly_rent'])} a week" for each in deals)
    form.notes += [f"The properties: {'; '.join(read)}."] if deals else []


_DEAL = partial(
    Job,
    beside=PERSON - names("income partner_income deposit") | names("start_date months hours year sale_price"),
    minds=names("money percent weeks days"),
    circumstances=names("owned_already part_private subdivided abroad"),
    relabel=_plain_from_size,
)
CASH_FLOW = _DEAL(
    "cash_flow",
    named_by=r"(?:gross|net|rental) returns? on",
    tool="calculate_cash_flow",
    prepare=_cash_flow,
    word=_yield_first,
    headlines=_HOLDING
    | {"monthly_repayment": "Repayment a month", "break_even_rent": "Break-even rent", "gross_yield": "Gross yield"},
    by_size=("price", "rent", "interest_rate", "loan_years"),
)
JOBS = [
    CASH_FLOW,
    _DEAL(
        "returns",
        named_by=f"{_OVER_THE_YEARS}|{_YEARS_AHEAD}",
        relabel=_return_words,
        tool="calculate_roi",
        prepare=_returns,
        headlines={"irr": "Return a year (IRR)", "profit": "Profit after tax"},
        by_size=("price", "rent", "hold_years", "interest_rate"),
        means={"loan_years": "hold_years"},
    ),
    _DEAL(
        "cash_on_cash",
        _of_a_property,
        only_with=_ON_CASH,
        named_by=_ON_CASH,
        tool="calculate_roi",
        prepare=_returns,
        word=_cash_on_cash,
        headlines={"cash_on_cash": "Cash-on-cash return"},
        by_size=("price", "rent", "interest_rate"),
    ),
    _DEAL(
        "risk",
        named_by=r"how (?:risky|safe)|too risky|stress[ -]?test\w*|what(?:'s| is| are) the risks?|worst case",
        tool="assess_risk",
        prepare=_risk,
        headlines=_HOLDING | {"stressed_weekly_cash_flow": "Stressed, a week"},
        by_size=("price", "rent", "rate_rise", "interest_rate"),
    ),
    _DEAL(
        "new_or_established",
        only_with=r"(new|off.the.plan).*(established|old|existing)|(established|old|existing).*new",
        tool="calculate_cash_flow",
        prepare=_new_or_established,
        word=_which_wins,
        by_size=("price", "rent", "interest_rate"),
        means={"value": "price"},
        relabel=_two_incomes,
    ),
    Job(
        "buying_costs",
        only_with=r"cash(?! ?flow)|up ?front|settle|(how much|what|enough|total).*(deposit|costs|lmi|need saved)"
        r"|lmi(\?|.*how)|lmi (on|for|with|at) \D{0,5}\d"
        r"|^(\w+ )?((buying|purchase|acquisition|closing) (costs|fees)|(costs|fees) (of|to|when) (buy|purchas))",
        tool="calculate_buying_costs",
        prepare=_buying_costs,
        headlines={"cash_needed": "Cash needed", "lmi": "Mortgage insurance"},
        beside=PERSON - names("deposit") | RUNNING | names("interest_rate loan_years start_date settlement_date"),
        circumstances=BUYERS | names("scheme"),
        by_size=("price", "deposit_percent"),
        means={"value": "price"},
    ),
    _DEAL(
        "compare",
        named_by=r"compare|versus|vs|which (?:one|is|of|has|gives)",
        tool="compare_properties",
        prepare=_compare,
        by_size=("interest_rate",),
    ),
]
