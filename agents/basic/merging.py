"""Reading a message as one job, and laying its facts over those of the conversation."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from agents.basic.ask import Ask, Json
from agents.basic.derived_facts import CHANGE, derive
from agents.basic.facts import fact_for
from agents.basic.job import Job, names
from agents.basic.jobs.profile import own_facts
from agents.basic.reading.groups import deals, holdings
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.labels import label_named
from agents.basic.reading.message import EACH, Message, Reading, as_said
from agents.basic.reading.own_facts import is_anecdote, is_anothers
from agents.tools.registry import all_tools
from properties.formats import as_number, money
from properties.market.places.in_messages import CAPITALS

# What is said of the person outlasts a change of property.
PERSONAL = names("income income_each partner_income household_income savings living_costs housing_costs")
PERSONAL |= names("first_home owned_before income_support")
# These belong to the message that held them.
_PASSING = names("rate_factor pay_after_tax home declined count either_loan part_of_city change aside")
_NEXT = names("next_price next_weekly_rent")  # so do these, unless their state is asked for
# A new value for one of a set replaces them all.
_ALTERNATIVES = [
    names("deposit_percent deposit lvr loan"),
    names("interest_only interest_only_years"),
    names("income household_income"),
    names("vacancy_weeks vacancy_percent"),
    names("state places deals"),
    names("rate_rise rate_fall rate_factor"),
    names("year years_on"),
    names("lives_there first_home lets_it former_home buyer"),
]
_PRICED = names("price value loan deals holdings land_value cost_base")
_FOLLOWING = (
    r"^\W*(?:and|but|so(?=,| what| if)|ok|okay|now|actually|sorry|no)|what (?:about|if|happens)|how about"
    r"|instead|same|make (?:it|that)|^\W*(?:try|make|change|drop|use|set|bump|lower|raise|redo|re-?run|oops|wait)"
)
_OF_A_RULE = re.compile(r" (?:cgt |capital gains |medicare |serviceability )?(?:discount|rule|levy|buffer|minimum)\b")
_OF_A_SHARE = re.compile(r" (?:share|stake|interest|of|that|which|i|we|my|owned|s?he)\b")
_ASKED_FOR = re.compile(r"\b(?:asking|ask|listed|advertised|guided?|quoted|wanted|on the market)(?: \w+){0,2}\W*$")
_AGREED = r"(?<!not )(?<!if )(?:accepted|agreed|paid|won|signed|exchanged|got it|settled on|under contract|secured)"
_LET_FOR = re.compile(r"\b(?:assum\w+|let|rented|tenanted|occupied|based on)(?: \w+){0,2} $")
ASKING = r"^\W*(?:what(?! if| about)|how(?! about)|which|where|why|is|can|should|will|do|does)\w* \S+ \S+"
LEAVE_OUT = re.compile(
    r"\b(?:leave (?:\w+ ){0,2}out|ignore|without (?:it|that|them|those)|go ahead|never ?mind|forget)\b"
)


def read_as(job: Job, message: Message, last: Ask, profile: Json, asking: list[str]) -> Ask:
    """`asking` names the profile facts that the open discovery question is after."""
    reading = message.read(job.name)
    _name_the_rest(job, reading, last, asking)
    facts, said = reading.facts()
    if job.name == "compare" and len(found := deals(reading.numbers, reading.spots)) > 1:
        facts["deals"] = found
    if (job.name == "portfolio" or (job.name == "plan" and "owing" in reading.names)) and (
        found := holdings(reading.text, reading.numbers, reading.spots)
    ):
        facts["holdings"] = found
    afresh = _starts_afresh(job, reading, set(facts), last)
    kept = _kept(last, facts)
    if afresh or "someone_else" in facts:
        kept &= PERSONAL - {*last.supposed, *(PERSONAL if "someone_else" in facts.keys() | last.known else ())}
    going_on = job.name == last.job and not afresh
    if going_on and last.asked == "interest_rate":
        kept |= {"rate_factor"} & last.known.keys()
    kept |= _NEXT & last.known.keys() if going_on and last.asked == "state" else set()
    waived = going_on and last.asked == "spare" and bool(LEAVE_OUT.search(reading.text))
    supposes = reading.has("if|suppose") or (going_on and bool(last.supposed) and reading.has(_FOLLOWING))
    ask = Ask(
        job.name,
        known={name: last.known[name] for name in kept} | facts,
        said={name: last.said[name] for name in kept & last.said.keys()} | said,
        fresh=list(facts),
        own={} if supposes and going_on else own_facts(reading, job.name, last.asked if job.name == last.job else ""),
        follows=going_on and not last.asked,
        calculation=last.calculation,
        ranked=[] if "places" in facts else last.ranked,
        supposed=[*(kept & set(last.supposed)), *(facts if supposes else ())],
        profile=profile if _is_about_them({name: last.known[name] for name in kept} | facts) else {},
        text=reading.text,
    )
    if not afresh:
        _lay_over(ask, last, reading)
    derive(ask)
    if not waived:
        values = {each.quantity.value for each in reading.numbers if each.name}
        waiting = [each for each in last.spare if going_on and Decimal(str(each["value"])) not in values]
        ask.spare = waiting + [_spare(each) for each in reading.named("") if _minds(job, each)]
        still = [name for name in last.open if going_on and name in kept and last.known[name] not in facts.values()]
        ask.open = [name for name in [*still, *facts] if name in ask.known]
    return ask


def _is_about_them(known: Json) -> bool:
    return "someone_else" not in known and known.get("with_household") is not False


def _name_the_rest(job: Job, reading: Reading, last: Ask, asking: list[str]) -> None:
    """A number that no word labelled may answer the question just asked, or be plain from its size."""
    earlier = last.known if job.name == last.job else {}
    if job.name == last.job and (label := label_named(last.asked)) and not reading.has(ASKING):
        lone = reading.numbers[0] if len(reading.numbers) == 1 else None
        if lone and not lone.name and lone.quantity.kind == label.kind:
            lone.name = last.asked  # even an odd one: the calculator will say if it cannot be right
        reading.fill_in_thousands(last.asked)
        reading.fill(last.asked)
    _set_aside(job, reading)
    for old, new in job.means.items():
        reading.rename(old, new)
    if job.relabel:
        job.relabel(reading, last.known | {"asking": asking if last.asked == "profile" else []})
    for number in reading.named("") if "rate_rise" in earlier else ():
        if number.quantity.kind == "percent" and number.value < 4:
            number.name = "rate_rise"
    for name in job.by_size:
        for number in reading.could_be(name) if name in ("price", "rent") and name in earlier else ():
            if not 0.4 < number.value / Decimal(str(earlier[name] or 1)) < 2.5 and not number.quantity.per:
                number.name = "change" if number.quantity.kind == "money" else ""
        if not (name == "rent" and name in earlier and _is_short_price(reading, earlier)):
            reading.fill(name)
    if job.by_size and len(reading.text.split()) < 15 and not {job.by_size[0], "rent"} <= earlier.keys():
        reading.fill_in_thousands(job.by_size[0])
    for number in reading.numbers:  # only a sure label sets an amount aside
        if not number.sure and number.name in job.beside - _taken_by(job):
            number.name = ""


def _set_aside(job: Job, reading: Reading) -> None:
    """A story about someone else is no input. Nor is a rule's own rate, or the gap between two amounts given."""
    is_story = job.tool and not reading.names & {"joint", "someone_else", "from_relative", "part_share", "passed_on"}
    of_holdings = job.name in ("portfolio", "plan", "land_tax") and "passed_on" not in reading.names
    for number in reading.numbers:
        start = number.quantity.start
        if (is_story and is_anecdote(reading.text, start)) or (of_holdings and is_anothers(reading.text, start)):
            number.name, number.sure = "aside", True
        elif not number.name and number.quantity.kind == "percent" and number.value in job.applies:
            is_the_rule = reading.before(number).endswith("the ") or _OF_A_RULE.match(reading.after(number))
            number.name = "aside" if is_the_rule and not _OF_A_SHARE.match(reading.after(number)) else ""
    _price_agreed(reading)
    _weeks_let(reading)
    amounts = [each.value for each in reading.numbers if each.name and each.quantity.kind == "money"]
    gaps = {abs(one - other) for one, other in combinations(amounts, 2)}
    for number in reading.named("") if len(amounts) > 2 else ():
        if number.value in gaps and re.search(r"\b(?:the|is it|is that) $", reading.before(number)):
            number.name = "aside"


def _price_agreed(reading: Reading) -> None:
    """What was asked for gives way to what was agreed."""
    prices = [each for each in reading.numbers if each.name == "price" or each in reading.could_be("price")]
    asked = [each for each in prices if _ASKED_FOR.search(reading.before(each))]
    if len(asked) == 1 < len(prices) and reading.has(_AGREED):
        asked[0].name, asked[0].sure = "aside", True


def _weeks_let(reading: Reading) -> None:
    """Let for 50 weeks is vacant for 2."""
    for number in reading.named("") if "vacancy_weeks" not in reading.names else ():
        is_let = number.value == 52 or (40 <= number.value < 52 and _LET_FOR.search(reading.before(number)))
        if number.quantity.kind == "weeks" and is_let:
            number.name, number.quantity = "vacancy_weeks", replace(number.quantity, value=52 - number.value)


def _taken_by(job: Job) -> set[str]:
    fields = all_tools()[job.tool].input_model.model_fields if job.tool else ()
    return {*job.by_size, *(fact_for(name) for name in fields)}


def _is_short_price(reading: Reading, earlier: Json) -> bool:
    """With a deal in hand, a bare 870 could be its rent or its price in thousands."""
    return "price" in earlier and any(each.quantity.kind == "number" for each in reading.could_be("rent"))


def _starts_afresh(job: Job, reading: Reading, facts: set[str], last: Ask) -> bool:
    """A message that describes a whole new case keeps nothing of the last one."""
    facts = {name.removesuffix(EACH) for name in facts}
    another = reading.has("different|(?:other|second|new) (?:one|place|property)") or len(reading.numbers) > 3
    another = bool(facts & _PRICED) and (another or facts >= {"property_type", "rent"})
    if job.name == last.job and not another and (reading.has(_FOLLOWING) or (last.asked and len(reading.text) < 70)):
        return False
    if job.about_places:
        return bool(facts & {"places", "state"}) and (job.name != last.job or len(reading.text.split()) > 4)
    if job.name in ("cgt", "smsf", "land_tax", "income_tax", "flip", "development", "commercial"):
        return (job.name != last.job and (bool(reading.numbers) or job.name == "smsf")) or len(reading.numbers) > 2
    return another or bool(
        facts & _PRICED and facts & {"places", "state", "rent", "interest_rate", "deals", "sale_price"}
    )


def _kept(last: Ask, facts: Json) -> set[str]:
    given = {name.removesuffix(EACH) for name in facts}
    replaced = given.union(*(each for each in _ALTERNATIVES if each & given))
    replaced |= {"rate_rise", "rate_fall"} if "interest_rate" in given else set()
    replaced |= {"regional"} if "places" in given else set()
    return {
        name
        for name in last.known
        if name.removesuffix(EACH) not in replaced | _PASSING | _NEXT and not CHANGE.match(name)
    }


def _lay_over(ask: Ask, last: Ask, reading: Reading) -> None:
    """What a message adds to the last one's facts, rather than replacing them."""
    facts, earlier = {name: ask.known[name] for name in ask.fresh}, last.known.get("places", [])
    named, shared = facts.get("places", []), last.undecided
    # "VIC" or "the Melbourne one", after "Which Richmond?", keeps the place.
    names_city = last.asked == "state" and len(named) == 1 and named[0]["name"] in CAPITALS
    if "state" in facts and (not named or names_city) and earlier:
        if last.asked == "state" or any(facts["state"] in place["states"] for place in earlier):
            chosen = shared or earlier[0]
            ask.known["places"] = [each | {"state": facts["state"]} if each is chosen else each for each in earlier]
    elif shared and last.asked == "state" and (postcode := re.fullmatch(r"\D{0,20}(\d{4})\W*", reading.text)):
        ask.known["places"] = [each | {"postcode": postcode[1]} if each is shared else each for each in earlier]
        reading.numbers.clear()
    elif ask.job == "suburb" and len(named) == 1 and reading.has("compare|versus|vs|against"):
        ask.known["places"] = [*earlier[:4], *named]
    if "land_value" in facts and (held := last.all_of("land_value")) and reading.has("another|also|as well|too|other"):
        ask.known["land_value" + EACH] = [*held, ask.known.pop("land_value")]
        ask.said["land_value" + EACH] = f"{' and '.join(map(money, held))} and {ask.said.pop('land_value')}"
    if "rate_rise" in facts and reading.has("another|further|more") and (rise := last.known.get("rate_rise")):
        ask.known["rate_rise"] = round(rise + facts["rate_rise"], 6)
        ask.said["rate_rise"] = f"{last.said['rate_rise']} and {ask.said['rate_rise']}"


def _minds(job: Job, number: Labelled) -> bool:
    """A small whole number is usually a count of something that no calculator takes."""
    quantity = number.quantity
    if "large" in job.minds:  # only what could be its one amount, perhaps without the thousands
        bare = quantity.kind == "number" and 100 <= quantity.value <= 999
        return bare or quantity.kind == "percent" or (not quantity.per and quantity.value >= 30_000)
    if quantity.kind == "number":
        return not 1900 <= quantity.value <= 2100 and (quantity.value > 70 or quantity.value % 1 != 0)
    return {"hourly": "money", "daily": "money"}.get(quantity.kind, quantity.kind) in job.minds


def _spare(number: Labelled) -> Json:
    return {"text": as_said(number.quantity), "value": as_number(number.quantity.value), "kind": number.quantity.kind}
