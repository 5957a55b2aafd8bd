"""Duty, land tax and income tax."""

import re
from dataclasses import replace

from django.utils import timezone

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.calculating import calculate
from agents.basic.form import NO_PARTNER, Form
from agents.basic.job import COSTS, LOAN, PERSON, RUNNING, Job, names
from agents.basic.reading.land import JOINT, OWN, PARTNERS, read_land
from agents.basic.reading.message import EACH, Reading
from agents.basic.turn import Turn
from properties.formats import money
from properties.lib.text import literal
from properties.market.places.distance import km_between, point_of
from properties.market.places.lookup import locate
from strategies.finance.capital_gains.gains import REFORM_DAY
from strategies.finance.rulebook import rule
from strategies.finance.years import financial_year, year_name, years_later

BUYERS = names("lives_there first_home passed_on part_share from_relative unbuilt pensioner")
FAMILY = names("income income_each partner_income household_income dependants study_loan has_study_loan")
_MAY_MOVE_IN = r"(?:our|my|a|the|family) home(?! loan)|ppor|for (?:us|ourselves|(?:our|the) family)"
_SEVERAL = (
    r"second|rentals|houses|properties|ips|units|blocks|places|another|next one|both|(?:land|site) values|ip ?(?:2|two)"
)
_SEVERAL_OTHERS = r"brothers|sisters|siblings|friends|mates|parents|cousins|others|partners|kids|children"
_SPOUSE = r"wife|husband|hubby|partner|spouse|married|couple"
_PARTNER = f"{_SPOUSE}|we"
_PARTS = {"half": 50, "third": 33.3333, "quarter": 25}
_CITY_KM = 50
_CAPITAL_OF = {"NSW": "Sydney", "VIC": "Melbourne", "QLD": "Brisbane", "WA": "Perth", "SA": "Adelaide"}
_CAPITAL_OF |= {"TAS": "Hobart", "ACT": "Canberra", "NT": "Darwin"}
_MORE_LAND = r"buy|buying|purchas(?:e|ing)|add|adding|another|next one|looking at"
_LAND_ITSELF = r"(?<!and )land(?! tax)(?:,| is| in \w+| now| which| that)* (?:valued|worth)"
_OWN_LAND = r"my|our|(?:i|we) (?:own|have|hold)"
_ALL_OF_IT = r"the lot|across|all|altogether|total|overall|everything|portfolio|(?:my|our) (?:properties|rentals|ips)"
_OF_ONE_CASE = names("state places land_value value price home_land owner")
_OVER_TIME = r"was|were|last (?:\w+ )?years|up from"


def year_asked(form: Form) -> int | None:
    """The financial year that is named, or spoken of as this one, the next or the last."""
    form.account_for("year", "years_on")
    if "years_on" in form.known:
        return financial_year(timezone.localdate()) + int(form.known["years_on"])
    return int(form.known["year"][:4]) if "year" in form.known else None


def _tax_year(reading: Reading, earlier: Json) -> None:
    """ "Tax in 2028" is for the year that ends then."""
    for number in reading.numbers:
        day, sentence = number.quantity, re.split(r"[.?!]\s", reading.text[: number.quantity.start])[-1]
        is_a_year = not number.name and day.rough and day.text.endswith("06-30")
        is_a_year |= day.kind == "number" and not day.per and sentence.endswith(" for ")
        if is_a_year and -3 < day.value - timezone.localdate().year < 30 and "tax" in sentence:
            number.name, number.sure = "year", True
            number.quantity = replace(day, kind="financial_year", text=year_name(int(day.value) - 1))


def _read_land_tax(reading: Reading, earlier: Json) -> None:
    _tax_year(reading, earlier)
    read_land(reading, earlier)


def choose_buyer(form: Form) -> None:
    """Concessions are for those who move in, so a first purchase that is let is an investor's."""
    known = form.known
    unclear = form.ask.has(_MAY_MOVE_IN) and not known.keys() & {"lets_it", "lives_there", "first_home", "buyer", "use"}
    if unclear or (known.get("lets_it") and known.get("lives_there") and "lets_it" in form.ask.fresh):
        form.need("buyer")
    elif not known.get("lets_it") and (known.get("first_home") or known.get("lives_there")):
        eligible = known.get("first_home") and not known.get("owned_before")
        if known.get("first_home") and not eligible:
            form.notes.append("I gave no first home concession, as you or a partner have owned property before.")
        form.set("buyer", "first_home" if eligible else "home", "buyer")
        known["buyer"] = form.given["buyer"]
    form.account_for("first_home", "lives_there")
    if form.given.get("buyer") == "first_home" and "deposit_scheme" in form.fields:
        _deposit_scheme(form)


def _near_its_capital(place: Json) -> bool:
    found = [locate(name, place["state"]) for name in (place["name"], _CAPITAL_OF[place["state"]])]
    points = [point for each in found if each and (point := point_of(each))]
    return len(points) == 2 and km_between(*points) < _CITY_KM


def _deposit_scheme(form: Form) -> None:
    """Its price cap is lower outside the cities, and a town's name does not say which cap is its own."""
    known, caps = form.known, rule("first_home.deposit_scheme").figures
    if form.ask.has("(?:deposit|guarantee) scheme|home guarantee") and not form.ask.has("help to buy|guarantors?"):
        form.set("deposit_scheme", known.get("scheme", True), "scheme")
    state, price = known.get("state"), float(known.get("price", 0))
    between = state in caps["elsewhere"] and caps["elsewhere"][state] < price <= caps["city"][state]
    small = form.given.get("deposit_percent", 100 * known.get("deposit", price) / (price or 1)) < 20
    towns = [each for each in known.get("places", ()) if each["state"] and each["name"] not in caps["centres"]]
    if between and small and not all(map(_near_its_capital, towns)):
        form.need("regional")


def co_owners(form: Form) -> list[Json]:
    """Those on a joint title, with any shares. Empty where how many there are is not clear."""
    ask, shares = form.ask, form.ask.all_of("share")
    count = form.known.get("owner_count") or (0 if ask.has(_SEVERAL_OTHERS) else 2)
    if len(shares) == 1 and count == 2:
        shares.append(100 - shares[0])
    if len(shares) > 1:
        count = len(shares)
    elif not count or shares:
        return []
    elif not form.known.get("equal_shares"):
        form.notes.append("I took the owners' shares to be equal.")
    form.account_for("joint", "share", "share" + EACH, "owner_count")
    is_couple = form.known.setdefault("with_partner", count == 2 and not ask.has(NO_PARTNER))
    others = ["Partner"] if is_couple and count == 2 else [f"Co-owner {place}" for place in range(1, count)]
    rows: list[Json] = [{"name": name} for name in ("You", *others)]
    return [row | {"share_percent": share} for row, share in zip(rows, shares, strict=True)] if shares else rows


def family(form: Form) -> None:
    """What sets the Medicare levy and its surcharge."""
    known = form.known
    if "owners" in form.given:
        if len(form.given["owners"]) == 2 and form.ask.has(NO_PARTNER) and not form.ask.has(_SPOUSE):
            form.set("couple", False)
        return
    if known.get("partner_at_home") and "partner_income" not in known:
        form.set("partner_income", 0, "partner_at_home")
    elif "children" in form.given and form.ask.has(_PARTNER) and "partner_income" not in known | form.ask.profile:
        levy = rule("income_tax.medicare").figures
        if known.get("income", 0) < 1.25 * (levy["family_threshold"] + levy["each_child"] * known["dependants"]):
            form.need("partner_income")


def choose_owner(form: Form) -> None:
    if form.known.pop("owner" + EACH, None):
        form.need("owner")
    elif form.known.get("owner", "individual") != "individual":
        form.account_for("joint")  # "we" are then the trust or the company


def _price_or_value(reading: Reading, earlier: Json) -> None:
    if not reading.could_be("price"):
        reading.rename("value", "price")
        reading.rename("land_value", "price")
    for price in reading.named("price")[:1]:
        for number in reading.named(""):
            if number.quantity.kind == "money" and 30_000 <= number.value < price.value / 3:
                number.name = "aside"  # too small to be another price


def _part_share(form: Form) -> None:
    """Only where the amount is plainly the whole property's, and the exemption for a couple's home cannot apply."""
    ask = form.ask
    parts = [share for word, share in _PARTS.items() if ask.has(word)]
    of_the_whole = ask.has(
        r"(?:house|home|unit|place|property|rental|it)(?: is|'s|,)? \(?(?:worth|valued)|of an? \$?\d\S*"
    )
    may_be_exempt = ask.has(r"wife'?s?|husband'?s?|partner'?s?|spouse'?s?|hubby'?s?") and not form.known.get("lets_it")
    if len(parts) == 1 and of_the_whole and not may_be_exempt and "value" not in form.known:
        form.set("share_percent", parts[0], "part_share", "from_relative")


def _duty(form: Form) -> None:
    choose_buyer(form)
    if form.known.get("part_share"):
        _part_share(form)
    if form.known.get("from_relative") and "value" in form.known:
        form.set("market_value", form.known["value"], "value", "from_relative")
    if states := form.known.get("state" + EACH):
        form.set("state", states[0], "state" + EACH)
        form.variants = {state: {"state": state} for state in states}


def _joint_land(form: Form) -> None:
    """The jointly held land is the property, and each owner's other land goes with that owner."""
    values = form.ask.all_of("land_value")
    holders = form.known.get("land_holders") or [JOINT] * len(values)
    if len(holders) != len(values) or not (rows := co_owners(form)):
        form.known["joint"] = True
        return
    if holders == [OWN] and "land_holders" not in form.ask.fresh:
        holders = [JOINT]  # "it is in both names"
    held = {who: [x for x, each in zip(values, holders, strict=True) if each == who] for who in (JOINT, OWN, PARTNERS)}
    for row, who in zip(rows, (OWN, PARTNERS), strict=False):
        row |= {"other_land_value": sum(held[who])} if held[who] else {}
    form.set("owners", rows, "land_holders")
    form.drop("other_land_value")
    if values:
        *others, last = held[JOINT] or [0]
        form.set("land_value", last, "land_value", "land_value" + EACH)
        form.given |= {"other_land_value": sum(others)} if others else {}
    if values and not held[JOINT]:
        form.notes = [note for note in form.notes if "shares" not in note]


def _state_by_state(form: Form, saved: list[str]) -> None:
    """Land is never added up across states."""
    known, values = form.known, form.ask.all_of("land_value")
    if {"land_value", "land_value" + EACH} & set(form.ask.fresh) and "land_states" not in form.ask.fresh:
        known.pop("land_states", None)
    states, where = form.ask.all_of("state"), known.get("land_states", [])
    if states and set(states) <= set(where) and "owners" not in form.given:
        held = {state: [x for x, each in zip(values, where, strict=True) if each == state] for state in states}
        runs = {
            state: {"state": state, "land_value": last} | ({"other_land_value": sum(others)} if others else {})
            for state, (*others, last) in held.items()
        }
        form.drop("other_land_value")
        form.account_for("land_value" + EACH)
    elif (
        len(states) > 1 and set(states) <= set(saved) and not known.keys() & (_OF_ONE_CASE - {"places"}) and not values
    ):
        runs = {state: {"state": state} for state in states}
    else:
        return
    form.given |= runs[min(runs, key=lambda state: len(runs[state]))]  # so none inherits another's land
    if len(runs) > 1:
        form.variants = runs
        form.account_for("state" + EACH)
    form.notes.append("Each state taxes only the land within it.")


def _land_tax(form: Form) -> None:
    known = form.known
    form.drop("owners", "property_type")
    if year := year_asked(form):  # some states assess by the calendar year, and New Year's Day is in both kinds
        day = years_later(timezone.localdate(), known["years_on"]) if "years_on" in known else f"{year + 1}-01-01"
        form.set("as_of", str(day))
        form.ask.said.pop("year", None)  # the answer names the state's own year
    several = "land_value" + EACH not in form.ask.fresh or (form.ask.has(_SEVERAL) and not form.ask.has(_OVER_TIME))
    if (values := form.known.get("land_value" + EACH)) and several:
        form.set("land_value", values[-1], "land_value" + EACH)
        form.set("other_land_value", sum(values[:-1]))
    is_joint = known.get("joint") or {JOINT, PARTNERS} & set(known.get("land_holders", ()))
    if is_joint and known.get("owner", "individual") == "individual" and "owner" + EACH not in known:
        _joint_land(form)
    worth = [fact for fact in ("value", "price") if fact in known]
    is_home = form.ask.has(r"on (?:my|our|the) (?:own |family )?(?:home|ppor)") and not known.get("lets_it")
    saved = [each.get("state") for each in form.ask.profile.get("holdings", ()) if each["use"] != "home"]
    _state_by_state(form, saved)
    if len(set(saved)) == 1 and saved[0] and not known.keys() & {"state", "places", "land_value", *worth}:
        form.set("state", saved[0])
    if form.given.get("state") in saved and (form.ask.has(_MORE_LAND) or form.ask.has(_OWN_LAND)):
        form.set("already_owned", not form.ask.has(_MORE_LAND))
    if "land_value" in form.given:
        known["own_home"] = False
    elif is_home or "home_land" in known:
        known["own_home"] = True
    elif worth and (known.get("vacant_land") or (form.ask.has(_LAND_ITSELF) and "property_type" not in known)):
        form.set("land_value", known[worth[0]], worth[0])
    elif worth and known.get("use") != "commercial":
        form.set("property_value", known[worth[0]], worth[0])
        if known.get("property_type") in form.fields["property_type"]["enum"]:
            form.set("property_type", known["property_type"], "property_type")
    elif form.given.get("state", "") not in saved or form.given.get("already_owned") is False:
        form.need("land_value")
    places = {place["name"] for place in form.known.get("places", ())}
    if "Perth" in places or (form.ask.has("metro\\w*|mrit") and not form.ask.has(r"not (?:\w+ +){0,2}metro\w*")):
        form.set("perth_metro", True)
        form.asking += ["perth_metro"] if len(places) > 1 or form.ask.has("none|not|outside|regional") else []
    if form.known.get("state") == "ACT":
        form.account_for("abroad")  # its surcharge is on citizenship, and not on where the owner lives
    choose_owner(form)


def _land_tax_owed(ask: Ask, turn: Turn) -> str:
    """With no land described, it is the bills on all that is saved. The calculator takes one state at a time."""
    states = {each.get("state") for each in ask.profile.get("holdings", ()) if each["use"] != "home"}
    given = {fact.removesuffix(EACH) for fact in (ask.fresh if ask.has(_ALL_OF_IT) else ask.known)}
    described = given & _OF_ONE_CASE or ask.spare or ask.has(_MORE_LAND) or ask.has("home|ppor")
    job = next(job for job in JOBS if job.name == ask.job)
    if described or not (len(states) > 1 or (states and ask.has(_ALL_OF_IT))):
        return calculate(job, ask, turn)
    ask.known = {fact: value for fact, value in ask.known.items() if fact.removesuffix(EACH) not in _OF_ONE_CASE}
    if ("year" in ask.known or ask.known.get("years_on")) and all(states):  # the portfolio's bills are today's
        ask.known |= {"state" + EACH: sorted(states)} if len(states) > 1 else {"state": min(states)}
        ask.open = [fact for fact in ask.open if fact in ask.known]
        return calculate(job, ask, turn)
    if "error" in (result := turn.run("calculate_portfolio")):
        return wording.summary(result)
    ask.calculation, ask.open = {"calculator": "calculate_portfolio", "input": {}}, []
    if result.get("land_tax") is None:
        lead = "The total is unknown until each rental in your [portfolio](/portfolio) has a state."
    else:
        lead = f"Land tax on your saved properties is **{money(result['land_tax'])}** a year."
        if "holdings.land_value" in result["missing"]:
            lead += " That rests on **estimated** land values: add the real ones to your [portfolio](/portfolio)."
    rows = [
        [f"{bill['state']}: {literal(bill['taxpayer'])}", money(bill["land_value"]), money(bill["land_tax"])]
        for bill in result["land_tax_bills"]
    ]
    about_land = {"warnings": [each for each in result["warnings"] if "land" in each.lower()]}
    bills = wording.table(["Bill", "Land value", "Land tax"], rows) if rows else ""
    return wording.paragraphs(lead, bills, wording.warnings(about_land))


def _partners_tax(form: Form) -> None:
    """The household fills in what is saved of the partner, such as a study loan."""
    known, row = form.known, Json(name="partner")
    if "partner_income" not in known and "income" in form.ask.fresh and not form.ask.has("i|im|me"):
        known["partner_income"], form.ask.said["partner_income"] = known.pop("income"), form.ask.said.pop("income")
    if "partner_income" in known or not form.ask.profile.keys() & {"partner_income", "partner_taxable_income"}:
        form.need("partner_income")
        row["taxable_income"] = known.get("partner_income", 0)
    form.drop("taxable_income", "partner_income")
    form.set("owners", [row], "income", "of_partner")


def _income_tax(form: Form) -> None:
    known = form.known
    if year := year_asked(form):
        form.set("year", year_name(year))
    if known.get("of_partner") and "owners" not in form.given:
        _partners_tax(form)
    if {"rent", "interest_paid"} <= known.keys() and not {"rental_loss", "rental_profit"} & set(form.ask.fresh):
        rent = form.total("rent") * (52 - form.total("vacancy_weeks")) * (1 - form.total("management_percent") / 100)
        result = round(rent - form.total("interest_paid", "depreciation", *COSTS))
        known.pop("rental_loss", None), known.pop("rental_profit", None)
        known["rental_loss" if result < 0 else "rental_profit"] = abs(result)
    for fact, sign in (("rental_loss", -1), ("rental_profit", 1)):
        if fact in known:
            form.set("rental_result", sign * known[fact], fact)
    to_buy = form.ask.has(r"(?:i|we) (?:buy|purchase)|buying|purchasing|(?:to|will|'ll) (?:buy|purchase)")
    if "rental_loss" in known and not to_buy and "purchase_date" not in known and (year or 0) >= REFORM_DAY.year:
        form.need("purchase_date")  # it decides whether the loss is quarantined
    if "rental_result" not in form.given:
        form.account_for("joint")
    if known.get("levy_surcharge") is not None:
        form.account_for("levy_surcharge")
        if "hospital_cover" not in known and form.ask.has("surcharge|mls"):
            form.set("hospital_cover", False)
            form.notes.append("I took it that you have no hospital cover.")
    if "owners" not in form.given:
        form.from_profile("income")
        form.asking += [] if "taxable_income" in form.given else ["income"]
    family(form)


JOBS = [
    Job(
        "duty",
        only_with=r"(?s)^(?!\D*(deduct|claim)\D*$|.*\bpaid \S*\d\S* (in |of )?(stamp|duty))"
        r".*(dut[yi]|stamp|\bsd\b|\bgrant|fhog)"
        r"|^(?!.*(scheme|guarantee|% deposit|help to buy|(land|site) value)).*(government|\bsro\b|\bosr\b|revenue)",
        tool="calculate_stamp_duty",
        prepare=_duty,
        headlines={"duty": "Stamp duty", "surcharge": "Foreign surcharge"},
        beside=PERSON
        | LOAN
        | RUNNING
        | names("sale_price legals lease_years hold_years year_built start_date")
        | names("settlement_date hours months inspection renovation"),
        minds=names("large"),
        circumstances=BUYERS,
        by_size=("price",),
        relabel=_price_or_value,
    ),
    Job(
        "land_tax",
        _land_tax_owed,
        only_with=r"land ?tax|(site|unimproved|land) value.*(bill|tax|owe|pay|threshold|revenue|\bsro|\bosr)"
        r"|(revenue|\bsro|\bosr).*(site|unimproved|land) value",
        tool="calculate_land_tax",
        prepare=_land_tax,
        headlines={"land_tax": "Land tax"},
        beside=PERSON
        | LOAN
        | RUNNING
        | names("price value home_land land_tax purchase_date year year_built start_date"),
        minds=names("large"),
        circumstances=names("joint own_home part_private passed_on abroad"),
        by_size=("land_value",),
        relabel=_read_land_tax,
    ),
    Job(
        "income_tax",
        only_with=r"\btax|\bato\b|refund|take.home|medicare|\bmls\b|\b293\b|(hecs|help|study loan) repay",
        tool="calculate_income_tax",
        prepare=_income_tax,
        applies=(2,),
        headlines={"total": "Tax"},
        beside=names("savings price value owing loan hold_years"),
        minds=names("money percent weeks days"),
        circumstances=names("joint has_study_loan levy_surcharge abroad pensioner part_private"),
        by_size=("income",),
        means={"start_date": "purchase_date"},
        relabel=_tax_year,
    ),
]
