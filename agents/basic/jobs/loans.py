"""Borrowing power, and the equity in what is already owned."""

import re

from agents.basic import wording
from agents.basic.ask import Json
from agents.basic.facts import PROFILE
from agents.basic.form import Form
from agents.basic.job import PERSON, Job, names
from agents.basic.jobs.taxes import choose_buyer
from agents.basic.reading.groups import is_next_purchase
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.message import EACH, Reading
from agents.basic.turn import Turn
from properties.formats import money

_UNENCUMBERED = r"no (?:loan|mortgage|debt)s?|(?:mortgage|debt)[ -]free|paid off|outright|nothing owing|owe nothing"
_PAID = re.compile(r"\b(?:paid|bought|purchased)\b[^.,]*$")
_UNSECURED = re.compile(r"\b(?:car|personal|student|hecs|unsecured)\b")
_MORTGAGE = r"(?<!no )(?:mortgage|home loan)"
_RENTING = r"(?:i|we) (?:currently |still )?rent|renting|in rent|(?:my|our) rent"
_HELD = re.compile(r"\b(?:have|has|got|existing|current|already|my|our|with|paying)\b")
_WANTED = re.compile(r"\b(?:can|could|would|want|need|afford|qualify)\b")
_A_TENANT = (
    r"(?:(?:i|we) (?:currently |still )?(?:rent|pay)|(?:i'?m|i am|we'?re|we are|currently|still) renting"
    r"|^(?:(?!unit|house|\bips?\b|propert|place|rental|apartment).)*, renting"
    r"|and rent(?= in\b)|pay)(?! (?:it|out|that|this|them)\b)"
)


def own_rent(reading: Reading, earlier: Json) -> None:
    """In "we rent in Newcastle for $650 a week" the rent is the user's to pay."""
    if "housing_costs" not in reading.names and reading.has(_A_TENANT):
        for number in (reading.named("rent") or reading.could_be("rent"))[:1]:
            number.name = "housing_costs" if number.quantity.per else number.name
    if reading.has(r"(?:both|each) (?:earn|make|on)|(?:earn|make|on) \S+ each(?! (?:week|fortnight|month|year))"):
        for number in reading.named("income") if len(reading.named("income", "partner_income")) == 1 else ():
            reading.numbers.append(Labelled("partner_income", number.quantity))
    for number in reading.named("income")[1:2] if reading.has("we|us|our|couple|partner|wife|husband") else ():
        number.name = "partner_income"


def _means(form: Form) -> None:
    if "card_limits" + EACH in form.known:
        form.set("credit_card_limits", form.total("card_limits"))
    incomes = {"income", "household_income"}  # one that was just given stands in for either
    form.from_profile(*(PROFILE.keys() - (incomes if incomes & form.known.keys() else set())))


def _loans_held(form: Form) -> None:
    """A repayment on a mortgage is tested with a buffer, and rent is not."""
    if "housing_costs" in form.ask.fresh:
        paid = "mortgage" if form.ask.has(_MORTGAGE) else "rent" if form.ask.has(_A_TENANT) else None
        form.known |= {"housing": paid} if paid and not (form.ask.has(_MORTGAGE) and form.ask.has(_RENTING)) else {}
    if "housing" in form.known and "monthly_housing_cost" in form.given:
        form.set("housing", form.known["housing"], "housing")
    if form.known.keys() & {"owing", "owing" + EACH}:
        form.set("existing_debt", form.total("owing", "debts"))


def _existing_loans(reading: Reading, earlier: Json) -> None:
    own_rent(reading, earlier)
    for number in reading.named("loan"):
        if _HELD.search(reading.before(number)) and not _WANTED.search(reading.before(number)):
            number.name = "owing"
    if reading.has(_MORTGAGE) and "housing_costs" not in reading.names:
        for number in [each for each in reading.could_be("housing_costs") if each.quantity.per][:1]:
            number.name = "housing_costs"


def _borrowing(form: Form) -> None:
    if "state" not in form.given and (state := form.known.get("home", form.ask.profile).get("state")):
        form.set("state", state)
    _means(form)
    choose_buyer(form)
    _loans_held(form)
    if not (form.given.keys() & {"annual_income", "household_income", "savings"} or "holdings" in form.ask.profile):
        form.need("income")
    elif (
        "savings" in form.given
        and "state" not in form.given
        and not form.ask.has(r"borrow\w*|lend|(?:of|size|big a|what) loan")
    ):
        form.need("state")  # its duty sets the price, but not the loan
    if "existing_debt" in form.given or "holdings" in form.ask.profile:
        form.account_for("other_property")


def _rents_in_order(reading: Reading, earlier: Json) -> None:
    for number in reading.numbers:
        if is_next_purchase(reading.text, number):
            number.name = "next_price"
        elif "next_price" in reading.names and (number.name == "rent" or number in reading.could_be("rent")):
            number.name = "next_weekly_rent"
        elif number.name == "debts" and _UNSECURED.search(reading.before(number) + reading.after(number)[:25]):
            number.name = "aside"  # it is no loan on a property
        elif number.name == "price" and _PAID.search(reading.text[: number.quantity.start]):
            number.name = "aside"  # equity rests on today's value
        elif not number.name and 60 <= number.value <= 95 and reading.before(number).endswith((" at ", " to ")):
            number.name = "lvr"
        elif not number.name and "holdings" in earlier and number in reading.could_be("rent"):
            number.name = "rent"


def described_holdings(form: Form) -> list[Json]:
    """The properties that the conversation gave. They are asked for again if they may have been misread."""
    known, ask = form.known, form.ask
    holdings: list[Json] = known.get("holdings", [])
    unlet = [each for each in holdings if each["use"] == "rental" and "weekly_rent" not in each]
    if "holdings" not in ask.fresh and len(rents := ask.all_of("rent")) == len(unlet):
        for holding, rent in zip(unlet, rents, strict=True):
            holding["weekly_rent"] = rent
    placed = [value for each in holdings for value in each.values()]
    for fact in ("price", "value", "owing", "loan", "debts", "rent", "land_value", "interest_rate"):
        if all(value in placed for value in ask.all_of(fact)):
            form.account_for(fact + EACH, fact)
            ask.said.pop(fact, None), ask.said.pop(fact + EACH, None)
    ask.spare = [each for each in ask.spare if each["value"] not in placed]
    form.notes += [f"Your properties: {'; '.join(map(_holding, holdings))}."] if holdings else []
    # A loan that was misread looks like one more property, owned outright.
    unsaid = any("owing" not in each for each in holdings) and not ask.has(_UNENCUMBERED)
    doubtful = "holdings" in ask.fresh and (unsaid or any(each.get("owing", 0) > each["value"] for each in holdings))
    form.asking += ["holdings"] * doubtful
    return holdings


def _portfolio(form: Form) -> None:
    """The properties that were just described, or else those that are saved."""
    known = form.known
    if not (described_holdings(form) or "holdings" in form.ask.profile):
        form.asking.append("holdings")
    form.drop("deposit_percent" if known.get("deposit_percent") == 100 or "lvr" in known else "")
    if "next_price" in known and form.need("state"):
        form.set("next_state", known["state"], "state")
    if "lvr" in known:
        form.set("lvr_limit_percent", known["lvr"], "lvr")
    _means(form)


def _holding(holding: Json) -> str:
    words = {"value": "worth", "owing": "owing", "land_value": "land", "weekly_rent": "weekly rent"}
    figures = ", ".join(f"{word} {money(holding[name])}" for name, word in words.items() if name in holding)
    loan = "" if "owing" in holding else "with no loan"
    return " ".join(filter(None, (holding.get("state"), holding["use"], figures, loan)))


def _position(form: Form, turn: Turn) -> str:
    unlet = any(each["use"] == "rental" and "weekly_rent" not in each for each in form.given.get("holdings", ()))
    result = turn.run(form.tool, form.given)
    has_income = "annual_income" not in result.get("missing", ())
    form.ask.asked = "rent" if has_income and unlet else "" if has_income else "income"
    question = "What is the weekly rent of each rental, in that order?" if form.ask.asked == "rent" else ""
    return wording.paragraphs(wording.summary(result), question)


JOBS = [
    Job(
        "borrowing",
        only_with=r"borrow|lend|afford|capacity|approv|price range|loan|(?<!in the )bank|service|buy|spend|budget",
        tool="calculate_borrowing_power",
        named_by=r"how much (?:more )?(?:can|could) (?:i|we|s?he|they) (?:borrow|afford)"
        r"|(?:what|how big a)(?: \w+){0,2} (?:loan|mortgage) (?:can|could|would) (?:i|we) (?:get|qualify)"
        r"|first[ -](?:home|place|house).* (?:what|how much)(?: \w+)? (?:can|could) (?:i|we) (?:afford|spend)",
        prepare=_borrowing,
        applies=(3,),
        headlines={"max_price": "Highest price"},
        beside=names("price budget adults start_date purchase_date super_balance hold_years"),
        circumstances=names("has_study_loan other_property abroad scheme"),
        by_size=("income", "rent", "interest_rate"),
        means={"deposit": "savings"},
        relabel=_existing_loans,
    ),
    Job(
        "portfolio",
        only_with=r"equity|lvr|pull|releas|draw|borrow against|go again|(worth|valued).*\bow(e|ing).*afford|"
        r"(buy|afford|add) (another|a third|one more)|portfolio",
        tool="calculate_portfolio",
        prepare=_portfolio,
        word=_position,
        headlines={"usable_equity": "Usable equity"},
        beside=PERSON | names("purchase_date start_date hold_years months year_built renovation"),
        relabel=_rents_in_order,
    ),
]
