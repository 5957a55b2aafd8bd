"""One loan: its repayments and balance, what an offset saves, and refinancing it."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import partial

from agents.basic import wording
from agents.basic.ask import Json
from agents.basic.form import Form
from agents.basic.job import PERSON, Job, names
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.message import EACH, Reading
from agents.basic.reading.shorthand import in_full
from agents.basic.turn import Turn
from properties.formats import money

USUAL_YEARS = 30
_LIFETIME = r"\blife|sooner|earlier|faster|quicker|years? off|shave|in total|overall"
_LIFETIME += r"|over (?:the (?:whole )?(?:loan|term)|\d+ ?y)"
_OWED = r"owe|owing|balance|left|remain|paid (?:off|down)|principal|outstanding"
_SHORT_PERIOD = r"(?:a|per|each) (?:month|week|fortnight)"
_SWITCHING = (
    r"refi|switch|cash.?back|break.?(?:cost|fee|even)|discharge|(?:other|new|different) (?:lender|bank)"
    r"|mov(?:e|ing) (?:to|banks|my|our|the)"
)
_REVERTS = r"revert\w*|then|after\w*|ends?|ending|expir\w+|roll\w*|finish\w*|thereafter"
_BREAK = re.compile(r"[,.;?]|\b(?:then|or|and|but|vs|after)\b")
_OFFERED = re.compile(r"\b(?:offer\w*|quot\w+|new|to|get|got|found|do)\b")
_PAID_NOW = re.compile(r"\b(?:current\w*|now|paying|from|(?:i'?m|i am|we'?re|we are) on)\b")


def either_loan(form: Form, interest_only: Json, repaying: Json) -> None:
    if form.known.get("either_loan"):
        form.asking += ["interest_rate"] if form.variants else []
        form.variants = {"Interest only": interest_only, "P&I": repaying}
        form.known.pop("interest_only", None)


def _fixed_rate_first(reading: Reading) -> None:
    if len(rates := reading.named("interest_rate")) == 2:
        first, second = (each.quantity for each in rates)
        its_own, *between = _BREAK.split(reading.text[first.end : second.start])
        if between and "fix" not in reading.before(rates[0]) + its_own:
            is_later = "fix" in between[-1] or reading.after(rates[1]).startswith(" fix")
            rates[0].quantity, rates[1].quantity = (second, first) if is_later else (first, second)


def _terms(reading: Reading, earlier: Json) -> None:
    for number in reading.named("interest_rate", "") if "loan" not in earlier else ():
        if old := re.search(
            r"from (\d\d?(?:\.\d+)?)%? to", reading.text[number.quantity.start - 5 : number.quantity.end]
        ):
            before = Labelled("interest_rate", replace(number.quantity, kind="percent", value=Decimal(old[1])))
            reading.numbers.insert(reading.numbers.index(number), before)
            number.name = "interest_rate"
    for number in reading.could_be("interest_rate"):
        number.name = "interest_rate" if reading.has("fixed") or number.value % 1 else ""
    _fixed_rate_first(reading)
    if "price" not in reading.names and "loan" not in reading.names and reading.has("deposit|down"):
        reading.fill("price")
    for number in reading.named("") if reading.has("interest[ -]only|io") else ():
        if number.quantity.kind == "years" and number.value <= 10:
            number.name = "interest_only_years"
    if "price" in reading.names and not reading.could_be("loan"):
        return
    reading.fill("loan")
    for number in reading.named("housing_costs", "repayment"):
        if "loan" not in reading.names | earlier.keys() and (full := in_full(number.quantity, "loan")):
            number.name, number.quantity = "loan", full
        elif "rent" not in reading.before(number) + reading.after(number)[:12]:
            number.name = "repayment"  # what is paid on this loan is not beside the point


def _loan(form: Form) -> None:
    known, years = form.known, form.known.get("loan_years", USUAL_YEARS)
    form.set("years", years, "loan_years")
    if "loan" in known:
        form.drop("purchase_price", "deposit", "deposit_percent")
    elif "price" not in known:
        form.asking.insert(0, "loan")
    if known.get("interest_only") and "interest_only_years" not in known:
        form.set("interest_only_years", years, "interest_only")
    elif "loan_years" not in known:
        form.notes.append(f"I took the term to be {USUAL_YEARS} years.")
    rates = known.get("interest_rate" + EACH, [])
    if "fixed_years" in known and len(rates) == 2 and known.setdefault("reverts", form.ask.has(_REVERTS)):
        form.set("interest_rate", rates[0], "interest_rate" + EACH)
        form.set("revert_rate", rates[1])
    elif len(rates) == 2 and known.get("either_loan"):
        form.set("interest_rate", max(rates), "interest_rate" + EACH)
        form.notes.append("I took the dearer rate to be the interest-only one.")
    elif rates:
        form.drop("fixed_years")  # a fixed rate on offer is set beside today's
        form.account_for("fixed_years")
        form.set("interest_rate", rates[0], "interest_rate" + EACH)
        form.variants = {f"At {rate}%": {"interest_rate": rate} for rate in rates[:4]}
    elif form.given.get("rate_change") and not form.ask.follows:
        form.variants = {"Now": {"rate_change": 0}, "After": {}}
    if "private_amount" in known:
        form.account_for("mixed_loan")
    only = known.get("interest_only_years", years)
    either_loan(
        form,
        {"interest_only_years": only},
        {"interest_only_years": 0} | ({"interest_rate": min(rates)} if rates else {}),
    )
    if "offset" in form.used and form.ask.has("lump[ -]sum|one[ -]off"):
        form.notes.append("A lump sum, with the repayments unchanged, saves what it would in an offset.")


def _repayments(form: Form, turn: Turn) -> str:
    results = turn.run_all(*((form.tool, form.given | change) for change in form.variants.values() or [Json()]))
    gap = ""
    if len(results) == 2:
        low, high = sorted(each["monthly_repayment"] for each in results)
        given = {"expression": f"{high} - {low}", "label": "The difference a month", "unit": "money"}
        gap = f"**{wording.summary(turn.run('work_out', given))}**"
    elif form.ask.has(r"(?=.*(?:first|1st) year).*interest(?![ -]only| rate)"):
        gap = f"The first year's interest is **{money(results[0]['first_year_interest'])}**."
    return wording.paragraphs(gap, *map(wording.summary, results))


def _years_in(reading: Reading, earlier: Json) -> None:
    _terms(reading, earlier)
    reading.rename("hold_years", "after_years")


def _balance(form: Form) -> None:
    _loan(form)
    form.need("after_years")


def _offset(form: Form) -> None:
    _loan(form)
    form.need("offset")


def _yearly_saving(form: Form) -> None:
    """An offset larger than its loan saves only the loan's interest."""
    known = form.known
    form.given |= {"expression": "", "label": "Interest saved in a year", "unit": "money"}
    if not form.need("offset", "interest_rate"):
        return
    owing = [known[fact] for fact in ("loan", "owing") if fact in known]
    saved = form.given["expression"] = f"{min([known['offset'], *owing])} * {known['interest_rate']}%"
    if fees := form.total("loan_fees"):
        form.variants = {"saved": {}, "net": {"expression": f"{saved} - {fees}", "label": "After the yearly fee"}}


def _rates_in_order(reading: Reading, earlier: Json) -> None:
    """The dearer of two rates is today's, unless the words say that it is the one on offer."""
    _terms(reading, earlier)
    rates = [
        each for each in reading.numbers if each.name == "interest_rate" or each in reading.could_be("interest_rate")
    ]
    if len(rates) == 2:
        new, current = sorted(rates, key=lambda each: each.value)
        if _OFFERED.search(reading.before(current)) and (
            _PAID_NOW.search(reading.before(new)) or reading.before(current).strip() in ("to", "")
        ):
            new, current = current, new
        current.name, new.name = "current_rate", "new_rate"
    elif len(rates) == 1 and not reading.names & {"current_rate", "new_rate"}:
        words = reading.before(rates[0])
        is_new = "current_rate" in earlier or _OFFERED.search(words)
        rates[0].name = "new_rate" if is_new and not _PAID_NOW.search(words) else "current_rate"


def _refinance(form: Form) -> None:
    known = form.known
    if "switching_costs" + EACH in known:
        form.set("switching_costs", form.total("switching_costs"))
    terms = form.ask.all_of("loan_years") or [USUAL_YEARS]
    form.set("years_left", min(terms), "loan_years", "loan_years" + EACH)
    if len(terms) > 1:
        form.set("new_years", max(terms))
    elif "loan_years" not in known:
        form.notes.append(f"I took {USUAL_YEARS} years to be left.")


_BESIDE = PERSON | names("rent price value start_date purchase_date settlement_date")
_LOAN = partial(
    Job,
    tool="calculate_loan",
    headlines={"monthly_repayment": "Repayment a month", "total_interest": "Total interest"},
    beside=_BESIDE,
    minds=names("money percent years months"),
    circumstances=names("refinancing_costs mixed_loan"),
    by_size=("interest_rate", "loan_years"),
    means={"owing": "loan", "hold_years": "loan_years"},
    relabel=_terms,
)
JOBS = [
    _LOAN("loan", named_by="fortnightly", prepare=_loan, word=_repayments),
    _LOAN(
        "loan_balance",
        only_with=rf"^(?=.*(?:{_OWED})).*\b(?:after|in|within|first|year) (?:\w+ )?\w+ ?(?:y|\W*$)",
        prepare=_balance,
        headlines={"balance_after_years": "Owing by then"},
        means={"owing": "loan"},
        relabel=_years_in,
    ),
    _LOAN(
        "offset",
        only_with=rf"lump[ -]sum|(?=.*offset).*(?:{_LIFETIME})|^(?!.*\bfix)(?=.*offset).*\d ?y",
        prepare=_offset,
        headlines={"interest_saved": "Interest saved"},
        means={"owing": "loan", "hold_years": "loan_years", "savings": "offset"},
    ),
    Job(
        "offset_saving",
        only_with=rf"^(?!.*(?:{_SHORT_PERIOD}|{_LIFETIME}))(?=.*offset).*(?:\bsav(?:es?|ing)\b|worth|ahead)",
        tool="work_out",
        prepare=_yearly_saving,
        beside=PERSON - names("savings") | names("loan owing loan_years price value"),
        by_size=("interest_rate",),
        means={"savings": "offset"},
    ),
    _LOAN(
        "refinance",
        only_with=_SWITCHING,
        tool="calculate_refinance",
        named_by=r"break.?even|worth (?:it|switching|refinancing)",
        prepare=_refinance,
        headlines={"monthly_saving": "Saved a month", "net_saving": "Saved in all"},
        circumstances=names("mixed_loan"),
        by_size=("loan_years",),
        relabel=_rates_in_order,
    ),
]
