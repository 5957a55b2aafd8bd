"""Capital gains tax: on a sale that is described, on a saved property, or on a gain of a known size."""

import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from django.utils import timezone

from agents.basic.ask import Json
from agents.basic.form import Form
from agents.basic.job import LOAN, Job, names
from agents.basic.jobs.taxes import FAMILY, choose_owner, co_owners, family, year_asked
from agents.basic.reading.home_history import label_home_history
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.message import EACH, Reading
from properties.formats import listed
from properties.lib.text import literal
from strategies.finance.capital_gains.cgt_shapes import YEAR_FOR
from strategies.finance.capital_gains.gains import REFORM_DAY
from strategies.finance.capital_gains.main_residence import ABSENCE
from strategies.finance.years import financial_year

_MAY_BE_A_HOME = r"(?:my|our|the) (?:house|place|home|flat|unit|apartment|townhouse)"
_THE_HOME_NOW = (
    r"(?:sell\w*|sold|sale of|cgt on|tax on|it'?s|it is) (?:my|our|the) (?:own |family )?"
    r"(?:home(?! loan)|ppor|(?:main|principal|primary) (?:place of )?residence)"
    r"|(?:house|place|home|unit|apartment) (?:that )?(?:i|we) (?:still |currently )?live in"
    r"|(?:(?:i|we) (?:still |currently )?live|\w*(?:have|'ve) (?:been living|lived)) (?:in it|there|here)"
)
_LEFT_IT = r"former|old|previous|original|was|used to|moved?|moving|left|until|till|empty|vacant|second|holiday"
_BACK_AND_FORTH = r"mov\w+ back|back in(?! \d)|on and off|twice|again|hectares?|acres?|business|two homes"
_SOME_DAY = r"next (?:year|financial)|in \w+ (?:years|yrs|months)|after (?:july|the changes|i retire|we retire)|later"
_PRICES = names("price sale_price cost_base value duty_paid legals renovation selling_costs selling_percent")
_PLAIN_WORDS = names("the my our a st street rd road house home unit rental property place ip apartment investment")


def _years_as_dates(reading: Reading) -> None:
    """The 2025 of "bought a rental 2025", and both ends of "2012-2017"."""
    for number in list(reading.numbers):
        quantity = number.quantity
        if quantity.kind == "number" and not quantity.per and 1950 <= quantity.value <= 2060:
            days = [
                replace(quantity, kind="date", value=year, text=f"{year:.0f}-06-30", rough=True, high=None)
                for year in filter(None, (quantity.value, quantity.high))
            ]
            number.quantity, number.name = days[0], ""
            place = reading.numbers.index(number) + 1
            reading.numbers[place:place] = [Labelled("first_rented", each) for each in days[1:]]


def _both_prices(reading: Reading) -> None:
    """ "$500k to $1.2m" is no range, and a price that follows "sell" in its sentence is the sale's."""
    if "sale_price" in reading.names:
        return
    for number in [each for each in reading.named("price", "") if each.quantity.kind == "money"]:
        quantity = number.quantity
        if quantity.high and quantity.high > quantity.value * Decimal("1.2") > 50_000:
            number.name, number.quantity = "price", replace(quantity, high=None)
            reading.numbers.append(Labelled("sale_price", replace(number.quantity, value=quantity.high)))
            return
        clause = re.split(r"[.?!,] |\b(?:bought|paid|cost)\b", reading.text[: quantity.start])[-1]
        if number.name and re.search(r"\b(?:sell|sold)\b", clause) and clause.endswith(" for "):
            number.name = "sale_price"
            return


def _dates_in_order(reading: Reading, earlier: Json) -> None:
    today = timezone.localdate()
    bought = sorted(reading.named("purchase_date"), key=lambda each: each.quantity.text)
    if len(bought) == 2 and "sale_date" not in reading.names | earlier.keys():
        # Contracts are signed and exchanged at either end. Tax on last year's sale may still be to pay.
        is_a_contract = re.search(r"\b(?:exchang|sign|contract)", reading.before(bought[1]))
        if is_a_contract and bought[0].quantity.text[:4] < bought[1].quantity.text[:4] >= str(today.year - 1):
            bought[1].name = "sale_date"
    for number in reading.named(""):
        if number.quantity.kind == "date":
            recent = (today - date.fromisoformat(number.quantity.text)).days < 300
            name = "sale_date" if recent else "purchase_date"
            number.name = "" if name in reading.names | earlier.keys() else name
    for number in reading.named("legals"):  # the same word serves either end
        selling = re.search(r"\b(?:agent|sell\w*|sold|sale|less)\b", reading.before(number))
        number.name = "selling_costs" if selling else "legals"
    reading.rename("settlement_date", "sale_date")
    if not reading.names & {"valued_on", "sale_price"} and not ("sale_price" in earlier and earlier.get("was_home")):
        reading.rename("value", "sale_price")


def _costs_at_each_end(reading: Reading) -> None:
    """Plain "costs" belong to the price before them. What the property earns is not its owner's income."""
    end = ""
    if "sale_price" in reading.names and reading.has("bought|purchased"):
        reading.fill("price")
    for work, when in pairwise(reading.numbers):
        if work.name == "renovation" and not when.name and when.quantity.kind == "date":
            when.name = "aside" if when.quantity.text < REFORM_DAY.isoformat() else ""
    for number in reading.numbers:
        end = {"price": "duty_paid", "sale_price": "selling_costs"}.get(number.name, end)
        if number.name == "expenses" and not number.quantity.per and end:
            number.name = end
        elif number.name == "income" and re.search(r"\b(?:nets|netting|rents)\b", reading.before(number)):
            number.name = "net_rent"


def _read_a_sale(reading: Reading, earlier: Json) -> None:
    _years_as_dates(reading)
    _both_prices(reading)
    _costs_at_each_end(reading)
    for number in reading.numbers:
        if number.quantity.kind == "years" and re.search(r"\b(?:sell|sold)\b.* in $", reading.before(number)):
            number.name = "years_to_sale"
        elif number.quantity.kind == "years" and reading.after(number).startswith(" ago"):
            number.name = "hold_years"
    said = earlier | {each.name: each.value for each in reading.choices}
    if (said.get("former_home") or said.get("was_home")) and not said.get("always_home"):
        label_home_history(reading, earlier)
    if "holding" in earlier and not reading.has("bought|paid|cost"):  # a saved property has its own price
        reading.rename("price", "sale_price")
        reading.fill("sale_price")
    _dates_in_order(reading, earlier)


def _years_from(day: date, years: float) -> date:
    return day + timedelta(days=round(years * 365.25))


def _by_year(form: Form, field: str) -> bool:
    """Gives the calculator only the year, where only that was said."""
    if found := field in form.given and re.fullmatch(r"30 June (\d{4}) \(day assumed\)", form.ask.said.get(field, "")):
        form.drop(field)
        form.set(YEAR_FOR[field], int(found[1]), field)
    return bool(found)


def _in_another_year(form: Form) -> bool:
    return year_asked(form) not in (None, financial_year(timezone.localdate()))


def _sale_day(form: Form) -> date | None:
    known, today = form.known, timezone.localdate()
    if "sale_date" in known:
        return date.fromisoformat(known["sale_date"])
    if 0 < (years := known.get("years_to_sale", 1 if form.ask.has("next year") else 0)) < 60:
        sold = _years_from(today, years)
        form.set("sale_date", sold.isoformat(), "years_to_sale")
        form.notes.append(f"I took the sale to be in {sold:%B %Y}.")
        return sold
    if form.ask.has(_SOME_DAY) or _in_another_year(form):
        form.need("sale_date")
        return None
    form.set("sale_date", today.isoformat())
    form.notes.append("I took the sale to be this financial year.")
    return today


def _let_then_lived_in(form: Form, sold: date) -> None:
    known = form.known
    lived = min(known.get("years_lived", 0), 100)
    if "purchase_date" not in known and lived and known.get("years_let", 0) > 0:
        known["purchase_date"] = _years_from(sold, -lived - min(known["years_let"], 100)).isoformat()
    if "moved_in" not in known and "purchase_date" in known and not lived and 0 < known.get("years_let", 0) < 60:
        known["moved_in"] = _years_from(date.fromisoformat(known["purchase_date"]), known["years_let"]).isoformat()
    if "moved_in" not in known and lived:
        known["moved_in"] = _years_from(sold, -lived).isoformat()
    form.drop("years_let", "first_rented")
    if form.need("purchase_date", "moved_in"):
        form.set("purchase_date", known["purchase_date"], "purchase_date")
        form.set("first_rented", known["purchase_date"], "years_let", "years_lived")
        form.set("lived_in", [{"from": known["moved_in"]}], "moved_in")


def _lived_in_then_let(form: Form, sold: date) -> bool:
    """Whether it is wholly exempt."""
    known, limit = form.known, float(ABSENCE["years"])
    bought = date.fromisoformat(known["purchase_date"]) if "purchase_date" in known else None
    form.set("former_home", True)
    if not known.keys() & {"first_rented", "years_let"} and 0 < (lived := known.get("years_lived", 0)) < 100:
        if bought and _years_from(bought, lived) < sold:
            form.set("first_rented", _years_from(bought, lived).isoformat())
        elif known.get("hold_years", 0) > lived:
            form.set("years_let", known["hold_years"] - lived)
    form.account_for("years_lived")
    if not bought or known.get("moved_in", "")[:4] == str(bought.year):
        form.account_for("moved_in")
    since = date.fromisoformat(form.given["first_rented"]) if "first_rented" in form.given else None
    years = (sold - since).days / 365.25 if since else form.given.get("years_let")
    if years is None and not (bought and (sold - bought).days < limit * 365):
        form.need("first_rented")
        return True  # nothing more is asked until that is known
    doubt = 0.5 if _by_year(form, "first_rented") else 0
    if exempt := known.get("absence_rule", True) and (years is None or years + doubt <= limit):
        form.account_for("value_when_first_rented")
    elif form.need("value_when_first_rented") and years is None:
        form.need("first_rented")
    return bool(exempt)


def _as_a_home(form: Form, sold: date) -> str:
    """What its history leaves to be taxed: the "whole" gain, that "since it was let", "none" or "unknown"."""
    known, ask = form.known, form.ask
    if "former_home" not in known and not known.get("lets_it") and ask.has(_MAY_BE_A_HOME):
        known["former_home"] = True
    if known.get("was_home") and "absence_rule" in known:  # to deny that rule is not to deny the home
        known["former_home"] = True
    always = known.get("always_home") or (known.get("never_let") and known.get("former_home"))
    if not (known.get("former_home") or known.get("always_home")) or known.get("owner", "individual") != "individual":
        return "whole"
    is_the_home = not known.get("was_let") and ask.has(_THE_HOME_NOW) and not ask.has(_LEFT_IT)
    unclear = known.get("lets_it") if always else not (is_the_home or known.get("was_home"))
    if unclear or ask.has(_BACK_AND_FORTH) or (known.get("let_first") and ask.has("moved out")):
        known["former_home"] = True
        return "unknown"  # it is declined, and the form is offered
    form.account_for("former_home", "lives_there", "always_home")
    if always or is_the_home:
        form.notes += [] if known.get("always_home") else ["I took it that it was always your home, and never let."]
        form.drop("first_rented", "years_let", "value_when_first_rented")
        form.set("always_home", True, "moved_in", "years_lived")
        return "none"
    if known.get("let_first"):
        _let_then_lived_in(form, sold)
        return "whole"
    return "none" if _lived_in_then_let(form, sold) else "since it was let"


def _amounts(form: Form) -> None:
    known, ask = form.known, form.ask
    if known.get("valued_on", "")[:4] == str(REFORM_DAY.year) and "value" in known:
        form.set("value_1_july_2027", known["value"], "value", "valued_on")
    if "cost_base" not in known and "price" in known:
        form.set("cost_base", form.total("price", "duty_paid", "legals", "renovation"), "price")
    if "sale_price" in known:
        commission = known["sale_price"] * form.total("selling_percent") / 100
        form.set("sale_proceeds", known["sale_price"] - commission - form.total("selling_costs"), "sale_price")
    all_in = known.keys() & {"duty_paid", "legals", "cost_base"}
    known["price_alone"] = not (all_in or ask.has(r"all (?:in|up)|(?:with|incl\w*) (?:all )?\w* ?costs"))


def _saved_one(form: Form) -> str | None:
    """The saved property that is named, or the only one of the kind that is spoken of."""
    ask, held = form.ask, form.ask.profile.get("holdings", [])
    if form.known.keys() & {"gain", "price", "price" + EACH, "cost_base", "purchase_date", "was_let", "always_home"}:
        return None
    places = " ".join(place["name"] for place in form.known.get("places", ()))
    said = set(re.findall(r"\w+", f"{ask.text} {places}".lower())) - _PLAIN_WORDS
    named = [each for each in held if said & set(re.findall(r"[^\W\d]{3,}", each["name"].lower()))]
    if not named and (earlier := form.known.get("holding")):
        return str(earlier)
    if not named and ask.has(r"(?:my|our|the) (?:\w+ ){0,2}(?:home|ppor|rental|ip|investment|unit|property)"):
        named = [each for each in held if (each["use"] == "home") == ask.has(_THE_HOME_NOW)]
        named = [each for each in named if form.known.get("state") in (None, each.get("state"))]
    return str(named[0]["name"]) if len(named) == 1 else None


def _sale_of_a_saved_one(form: Form, name: str) -> None:
    form.become("estimate_sale")
    form.set("holding", name)
    form.known["holding"] = name
    form.drop("owners", "taxable_income")
    form.account_for("joint", "former_home", "lives_there", "hold_years")
    if "sale_price" in form.known:
        form.set("sale_price", form.known["sale_price"], "sale_price")
    if "income" in form.known:
        form.set("taxable_income", form.known["income"], "income")
    if "partner_income" in form.known:
        form.set("owners", [{"name": "partner", "taxable_income": form.known["partner_income"]}], "partner_income")
    form.notes.append(f"This is for {literal(name)}, as it is saved in your [portfolio](/portfolio).")
    _sale_day(form)


def _cgt(form: Form) -> None:
    if name := _saved_one(form):
        return _sale_of_a_saved_one(form, name)
    known = form.known
    if "gain" in known and not known.keys() & {"price", "cost_base", "sale_price", "former_home", "always_home"}:
        form.become("calculate_tax_on_gain")
        return _gain(form)
    form.drop("purchase_price", "sale_price", "former_home", "always_home")
    _amounts(form)
    sold = _sale_day(form) or timezone.localdate()
    taxed = _as_a_home(form, sold)
    if "purchase_date" not in known and known.get("hold_years", 0) > 0:
        form.set("years_held", round(known["hold_years"] + known.get("years_to_sale", 0), 2), "hold_years")
    elif "purchase_date" not in known and taxed == "whole" and known.get("months"):
        form.set("years_held", round(known["months"] / 12, 2), "months")
    elif taxed == "whole":
        form.need("purchase_date")
    if "lived_in" not in form.given and (taxed != "whole" or sold.year - int(known.get("purchase_date", "0")[:4]) > 1):
        _by_year(form, "purchase_date")
    _by_year(form, "sale_date")
    if taxed == "whole" and form.given.get("purchase_date", "")[:7] == f"{sold.year - 1}-{sold:%m}":
        # In the month of the anniversary, the days decide the discount.
        form.asking += [fact for fact in ("purchase_date", "sale_date") if "assumed" in form.ask.said.get(fact, "")]
    if taxed == "none":
        form.notes = [note for note in form.notes if "took the sale" not in note]
        form.drop("owners")
        form.account_for("joint", "share", *_PRICES, *FAMILY)
        return None
    if taxed == "whole" and "cost_base" not in form.given:
        form.need("price")
        if saved := [literal(each["name"]) for each in form.ask.profile.get("holdings", ())][:5]:
            form.notes.append(f"For a saved property, ask again with its name: {listed(saved, 'or')}.")
    elif taxed == "whole" and known["price_alone"]:
        form.notes.append("I took the price as the cost base. Adding duty and other costs would lower the gain.")
    form.need("sale_price")
    return _whose_gain(form)


def _whose_gain(form: Form) -> None:
    known = form.known
    if "share" in known and "owners" not in form.given:
        form.account_for("joint")
    elif known.get("joint") and "owners" not in form.given and known.get("owner", "individual") == "individual":
        first = {"taxable_income": known["income"]} if "income" in known else {}
        if len(rows := co_owners(form)) > 1:
            form.drop("taxable_income")
            form.set("owners", [rows[0] | first, *rows[1:]], "income")
    if known.get("owner", "individual") == "individual" and "owners" not in form.given:
        form.from_profile("income")
        if not known.keys() & {"lets_it", "former_home"}:
            form.notes.append("I took it that it was never your home, which may be exempt.")
    family(form)
    choose_owner(form)


def _gain(form: Form) -> None:
    known = form.known
    if known.get("hold_years", 0) >= 2:
        form.set("held_over_a_year", True, "hold_years")
    elif known.get("purchase_date", "9999")[:4] < str(timezone.localdate().year - 1):
        form.set("held_over_a_year", True, "purchase_date")
    elif known.get("months", 12) != 12:
        form.set("held_over_a_year", known["months"] > 12, "months")
    else:
        form.need("hold_years")
    known["sold_later"] = form.ask.has(_SOME_DAY) or known.get("sale_date", "") >= REFORM_DAY.isoformat()
    if "sale_date" not in known and not known["sold_later"] and _in_another_year(form):
        form.need("sale_date")
    form.account_for("income_support")  # it matters only after the reform
    if "former_home" not in known and not known.get("lets_it") and form.ask.has(_MAY_BE_A_HOME):
        known["former_home"] = True
    _whose_gain(form)


_SALES = names("former_home lives_there joint passed_on part_private subdivided abroad from_relative sold_later")
_SALES |= names("income_support")
_NOT_A_GOAL = "".join(f"(?<!{verb} capital )" for verb in ("want", "m after", "re after", "chasing", "prefer"))
JOBS = [
    Job(
        "gain",
        only_with=rf"{_NOT_A_GOAL}gain|gains? tax|profit",
        tool="calculate_tax_on_gain",
        named_by=r"gain (?:[a-z]+ ){1,6}\W?\d\S*|\d\S* (?:capital )?gain",
        prepare=_gain,
        applies=(50, 30),
        beside=LOAN | names("savings sale_date purchase_date year"),
        circumstances=_SALES,
        means={"rental_loss": "capital_losses"},
        relabel=_dates_in_order,
    ),
    Job(
        "cgt",
        only_with=rf"cgt|{_NOT_A_GOAL}gain|gains? tax|cost base"
        r"|(sell|sold|sale|clear).*(tax|\bato\b)|tax.*(sell|sold|sale)",
        tool="calculate_cgt",
        prepare=_cgt,
        applies=(50, 30),
        headlines={"net_capital_gain": "Taxable gain", "tax": "Tax"},
        beside=LOAN | names("savings rent net_rent year_built year hold_years"),
        minds=names("money date"),
        circumstances=_SALES,
        by_size=("price", "sale_price"),
        means={"rental_loss": "capital_losses", "land_value": "price"},
        relabel=_read_a_sale,
    ),
]
