"""Learning about the investor one question at a time, and saying which strategies suit them."""

from functools import partial
from itertools import pairwise

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.facts import FACTS, PROFILE
from agents.basic.job import Job, names
from agents.basic.jobs.loans import own_rent
from agents.basic.reading.choices import Phrase
from agents.basic.reading.labels import label_named
from agents.basic.reading.message import EACH, Reading
from agents.basic.reading.own_facts import is_partners, whose
from agents.basic.turn import Turn
from properties.formats import as_number, listed, money
from properties.lib.text import literal
from strategies.profiles.facts import fact_lines

_FACTS = {name: fact for fact, name in PROFILE.items()}
_WISHES = names("goal hold_years risk_tolerance hours experience")
_MOVE_THE_BUDGET = names("savings annual_income partner_income household_income monthly_housing_cost")
_MOVE_THE_BUDGET |= names("monthly_living_cost monthly_debt_repayments")
_NOTHING = r"none|nothing|nil|zero|no|nope|nah|not any"
_DECLINING = (
    r"skip|pass|rather not|prefer not|not sure|no idea|don'?t know|dunno|unsure|private|none of your|next question"
)


def own_facts(reading: Reading, job: str, asked: str) -> Json:
    """What the user stated of themselves. Only in talk about themselves does a fact with no subject count."""
    named = reading.has("salary|income|saved|savings")
    plainly = job in ("discovery", "recommend") or (job in ("borrowing", "portfolio") and (asked in PROFILE or named))
    speakers = {"user", "couple", *(["unsaid"] if plainly else [])}
    told: Json = {}
    stated = [(each.name, as_number(each.value), each.quantity.start, each.quantity.end) for each in reading.numbers]
    listed_after = {
        second.quantity.start: first.quantity.start
        for first, second in pairwise(reading.numbers)
        if first.name == second.name and reading.before(second).strip() in ("and", "or", "then")
    }
    for fact, value, start, end in stated + [(each.name, each.value, each.start, each.end) for each in reading.choices]:
        who = whose(reading.text, listed_after.get(start, start), end, wishes=fact in _WISHES)  # "was 88k and 104k"
        if fact == "partner_income" and who == "other" and is_partners(reading.text, start):
            who = "couple"
        if fact == "income" and who == "couple" and "partner_income" not in reading.names:
            fact = "household_income"
        if who not in speakers or (fact == "hold_years" and reading.text.endswith(("last ", "past "), 0, start)):
            continue
        if fact == "debt_free":
            told |= {"debts": 0, "monthly_debt_repayments": 0}
        elif fact == "single":
            told |= {"adults": 1, "forget": ["partner_income", "household_income"]}
        elif fact == "card_limits":
            told["credit_card_limit"] = told.get("credit_card_limit", 0) + value
        elif fact in PROFILE:  # of two amounts for one fact, neither is taken
            told[PROFILE[fact]] = value if fact in _WISHES or told.get(PROFILE[fact], value) == value else None
    for spot in reading.spots:
        is_reply = asked == "profile" and len(reading.text.split()) <= 4
        if spot.state and (spot.home or is_reply) and whose(reading.text, spot.start, spot.end) in speakers:
            told |= {"home_city": spot.name or None, "state": spot.state}
    return {name: value for name, value in told.items() if value is not None}


def _replies(reading: Reading, earlier: Json) -> None:
    """Read "95k", "none" or "low" as the answer to the open question."""
    asking = [_FACTS[name] for name in earlier["asking"] if name in _FACTS]
    if "housing_costs" in asking:  # asked what they pay, "$600 a week rent" is theirs to pay, not to collect
        for number in reading.named("rent")[: "housing_costs" not in reading.names]:
            number.name = "housing_costs"
    own_rent(reading, earlier)
    if len(incomes := reading.named("income")) > 1 and reading.has(r"(?:last|past|previous) \w+(?: of)? years"):
        for number in incomes:
            number.name = "aside"
    short = len(reading.text.split()) <= 8
    if earlier["asking"] and not reading.numbers and short and reading.has(_DECLINING):
        reading.choices.append(Phrase("declined", True, 0, 0))
        return
    for fact in (each for each in asking if each not in reading.names):
        reading.fill_in_thousands(fact)
        for number in reading.could_be(fact)[:1] if fact not in reading.names else ():
            number.name = fact if len(reading.before(number).split()) <= 2 else ""  # else it is of something else
        nothing = {0: rf"^\W*(?:{_NOTHING})"} if label_named(fact) and len(asking) == 1 else {}
        words = dict(FACTS[fact].get("replies", nothing))
        chosen = [value for value, pattern in words.items() if reading.has(pattern)]
        if fact not in reading.names and short and len(chosen) == 1 and (fact != "goal" or not reading.has(r"not|no")):
            reading.choices.append(Phrase(fact, chosen[0], 0, 0))
    # Income comes by the year. And in "nurse, 92k, 55k saved", one of the pair is named and one amount is left.
    for number in reading.could_be("income") if "income" not in reading.names else ():
        opens = not reading.before(number).rstrip().endswith((" at", " for", " under", " of", " save", " to", " on"))
        if opens and (number.quantity.per == "year" or (len(reading.named("")) == 1 and "savings" in reading.names)):
            number.name = "income" if "savings" not in asking else ""


def _not_noted(ask: Ask) -> str:
    if "pay_after_tax" in ask.fresh:
        return f"I need your pay before tax and without super, so I did not note {ask.said['pay_after_tax']}."
    facts = (fact.removesuffix(EACH) for fact in ask.fresh if "$" in ask.said.get(fact, "") and fact != "rent")
    amounts = [money(value) for fact in facts for value in ask.all_of(fact) if value not in ask.own.values()]
    amounts += [each["text"] for each in ask.spare if each["kind"] == "money"]
    why = "I keep only what you tell me of yourself as it is now"
    return f"**I did not note {listed(amounts)}:** {why}. You can add to [your profile](/profile)." if amounts else ""


def _discover(ask: Ask, turn: Turn) -> str:
    wants_advice = ask.job == "recommend" or "?" in ask.text
    supposed = {PROFILE[fact]: ask.known[fact] for fact in ask.fresh if fact in PROFILE and fact in ask.said}
    if supposed and not ask.own and ask.supposed:
        outcome = wording.summary(turn.run("recommend_strategy", supposed))
        ask.job, ask.known, ask.asked = "discovery", {}, "profile"
        return wording.paragraphs("This is a what-if, so your profile is unchanged.", outcome)
    declined = {"declined": ["current"]} if "declined" in ask.fresh else {}
    noted = turn.run("capture_discovery_input", ask.own | declined)
    if "error" in noted:
        return wording.summary(noted)
    question, known = noted.get("next_question"), noted["profile"].keys()
    ask.job, ask.asked = "discovery", "profile" if question else ""
    noting, missed = wording.summary(noted).removesuffix(question or "").strip(), _not_noted(ask)
    ask.spare, ask.open = [], []
    # What was not noted must not pass for the user's own in a later calculation.
    ask.known = {fact: value for fact, value in ask.known.items() if fact not in PROFILE and fact != "declined"}
    if question and not ("savings" in known and known & {"annual_income", "household_income"}):
        opening = noting or "Let's find out what suits you, one question at a time. Say “skip” to pass over any."
        return wording.paragraphs(missed, opening, question)
    if question and not wants_advice and not any(ask.own[name] for name in _MOVE_THE_BUDGET & ask.own.keys()):
        return wording.paragraphs(missed, noting, question)
    advice = turn.run("recommend_strategy", {"weekly_rent": ask.known.get("rent")})
    text = wording.summary(advice).replace(advice.get("next_question") or "", "").strip()
    if question and not wants_advice:
        text = text.partition("\n\nRuled out")[0]  # these have been seen, and the card has them again
    return wording.paragraphs(missed, text, noting if question else "", question)


def _show(ask: Ask, turn: Turn) -> str:
    lines = "\n".join(f"- {line.label}: {literal(line.value)}" for line in fact_lines(turn.profile))
    if not lines:
        return "I know nothing about you yet. Ask “Where do I start?”, or fill in [your profile](/profile)."
    return wording.paragraphs("This is what I have in [your profile](/profile):", lines)


def _forget(ask: Ask, turn: Turn) -> str:
    words = {about["profile"]: about["called"] for about in FACTS.values() if "called" in about}
    if not (facts := [name for name, pattern in words.items() if ask.has(pattern) and name in turn.profile]):
        if not turn.done:
            return "Which fact should I take back? A change has an Undo button, or see [your profile](/profile)."
        facts = turn.done[0].input["forget"]
    return wording.summary(turn.run("capture_discovery_input", {"forget": facts}))


_ABOUT_THEM = partial(
    Job,
    takes=frozenset(PROFILE) | names("rent pay_after_tax"),
    means={"deposit": "savings", "loan_years": "hold_years"},
    relabel=_replies,
    continues=False,
)
JOBS = [
    _ABOUT_THEM("discovery", _discover),
    _ABOUT_THEM("recommend", _discover),
    Job("profile", _show, aside=True),
    Job("forget", _forget, only_with=r"undo|forget|remove|delete|take .*(back|off|out)|clear|wipe|scrap", aside=True),
]
