"""Which job a message asks for, or whether the guide answers it.

The index says how near the message is to each job's examples. The likeliest jobs then read it, and gain by how well
its numbers fit them: a terse "700k, 640pw, 6.8%" has little meaning, but only one job uses all of it.
"""

import re
from dataclasses import replace
from functools import cache

from django.utils import timezone

from agents.basic.ask import Ask, Json
from agents.basic.calculating import filled, unused
from agents.basic.facts import PROFILE
from agents.basic.job import NEVER_INPUTS, Job, all_examples
from agents.basic.jobs import JOBS
from agents.basic.jobs.listing import OWN_TERMS, keep_only
from agents.basic.merging import ASKING, LEAVE_OUT, read_as
from agents.basic.reading.adverts import is_advert
from agents.basic.reading.labels import UNKNOWN_JOB
from agents.basic.reading.message import EACH, LONGEST_READ, MOST_NUMBERS, Message
from agents.basic.reading.months import as_an_event
from agents.basic.reading.one_property import LONGEST_REQUEST, asks_of_the_maps, asks_worth, request_for_a_report
from agents.guide.search import FITS, Match, guide_index, search_guide
from agents.meaning.index import Index
from agents.meaning.wordings import sentences
from properties.listings.streets import STREET
from strategies.calculators import CALCULATORS

LIKELIEST = 5
LEAST, LEAST_FOR_A_FIGURE = 0.52, 0.6  # a job that scores less was not asked for
COMPLETE, FITTING = 0.15, 0.25  # the most that a job gains from having all that it needs, and using all that is given
LEANING = 0.05  # towards a calculation for "how much", and towards the guide for "can I" or where no figure is given
GOES_ON, ADDS, REPLIES = 0.66, 1.05, 1.2  # the least that the job in hand scores: for any fact, one it uses, a reply
TELLING = 3  # numbers
SURELY = 0.78  # an entry this near is on the subject
SHORT = 16  # words
LONGEST_QUESTION = 260  # characters, of one about an address. More may be an advertisement.
ABOUT_A_PROPERTY = ("cash_flow", "appraisal", "due_diligence", "address_check")
_KNOWN_BY_NUMBERS = ("cgt", "gain", "income_tax", "refinance", "borrowing", "flip", "buying_costs")
_FOR_A_FIGURE = re.compile(
    r"\b(?:how (?:much|big|bad|many)|whats?|calculat\w+|work(?:ing)? (?:\w+ )?out|numbers?|rough\w*|estimate|ballpark"
    r"|total|pls|please)\b"
)
_FOR_ADVICE = re.compile(
    r"^(?!.*\bhow much\b).*\b(?:what (?:else )?(?:can|could|should) (?:i|we) do|what (?:\w+ ){0,2}(?:levers|options)"
    r"|any (?:tips|advice|ideas)|how (?:do|can) (?:i|we) (?:improve|boost|get (?:a?round|past))|too good|the catch"
    r"|(?:eligible|qualify|too \w+) for the (?:\S+ ){0,3}(?:scheme|guarantee|deposit))\b"
)
_ELSEWHERE = re.compile(r"(?i)\W*(?:and|(?:what|how) about)(?: in| for)?(?: the)? the (?:town|state)\W*")
_SETS_A_BRIEF = re.compile(
    r"(?<!n't )(?<!not )\b(?:set|save|make|create|start|store|record|put|add|change|update|new)\b[^.?!]*"
    r"(?<!\bit)(?<!\bin)(?<!\bbe)(?<!\bthis)(?<!\bthat)(?<!answer) brief"
    r"(?:\s*(?:[.,:;?!-]|$)| (?:for|to|as|with|up|please|pls)\b)"
)
_ONE_MORE = re.compile(
    r"^(?!.*\b(?:if|sell\w*|sold|retire\w*|20\d\d)\b).*\b(?:can|could) (?:i|we) (?:\w+ ){0,2}(?:buy|afford|add|get) "
    r"(?:another|one more|a (?:second|third|fourth|fifth|sixth))\b"
)
_OF_A_TERM = re.compile(r"(?:what(?: is|'?s| are| does)|explain|define) (?!.*\b(?:my|our|the|it|this|that|x)\b).{1,40}")
_A_QUESTION = r"^(?!.*\b(?:start|begin|strateg\w+|suit\w*)\b).*(?:\?|\b(?:what|how) (?:are|do|can|should)\b)"
_QUESTION_WORDS = r"\b(?:how|why|which|explain\w*|know|understand|tell|tax\w*|vs|versus)\b|^(?:what|is|do|can|should)"
_YES_OR_NO = re.compile(
    r"(?:^|[.?!,] |\b(?:and|but|so|or) )(?:can|is|are|do|does|should|will|am|why|could|worth|use)\b[^.!]*(?:\?|$)"
    r"|\b(?:right|yeah|yes|correct|true|allowed|they|it)\?"
)


@cache
def job_index() -> Index:
    return Index("jobs", all_examples())


def understand(written: str, last: Ask, profile: Json, asking: list[str]) -> Ask:
    message = Message(as_an_event(written, _event_in_hand(last)))
    first = message.read(UNKNOWN_JOB) if len(message.quantities) <= MOST_NUMBERS else None
    if report := _report_on_a_property(written, not first or is_advert(first), last, profile):
        return report
    if first and len(written) < LONGEST_QUESTION and ("?" in written or not is_advert(first)):
        if asks_worth(written):
            return read_as(JOBS["appraisal"], message, last, profile, [])
        in_hand = "places" not in first.facts()[0] and any("address" in each for each in last.known.get("places", ()))
        wanted = last.job == "address_check" and last.asked == "address" and STREET.search(written)
        if wanted or asks_of_the_maps(written, in_hand):
            return read_as(JOBS["address_check"], message, last, profile, [])
    if first and is_advert(first):
        return read_as(JOBS["listing"], message, Ask(), profile, [])
    if not first or len(written) > LONGEST_READ:
        return Ask("too_long")
    if last.question and (elsewhere := _ELSEWHERE.fullmatch(message.wording) and first.facts()[0].get("state")):
        found = search_guide(last.question, [elsewhere], 3)
        return Ask("explain", entries=[each.entry.id for each in found], text=message.text, question=last.question)
    if _SETS_A_BRIEF.search(message.text):
        return read_as(JOBS["brief"], message, last, profile, [])
    if "holdings" in profile and _ONE_MORE.search(message.text):
        ask = read_as(JOBS["review_portfolio"], message, Ask(calculation=last.calculation), profile, [])
        if (
            ("price" in ask.known or not first.numbers)
            and not ask.spare
            and ask.said.keys() <= {"price", "rent", "purchase_date", "start_date"}
        ):
            return ask
    if last.job in JOBS and (words_of_another := JOBS[last.job].left_by) and re.search(words_of_another, message.text):
        last = replace(last, job="", asked="")
    near, words = job_index().scores(message.wording), len(message.text.split())
    terseness = min(1, max(0.15, 4 * len(first.numbers) / (words + 1) - 0.25))  # more numbers, so less meaning
    open_to = [name for name in near if name in JOBS and re.search(JOBS[name].only_with, message.text)]
    open_to = [name for name in open_to if not (JOBS[name].not_for and re.search(JOBS[name].not_for, message.text))]
    tried = [*open_to[:LIKELIEST], *(("cash_flow", "loan", "discovery") if terseness > 0.3 else ()), last.job]
    asks = [read_as(JOBS[name], message, last, profile, asking) for name in dict.fromkeys(tried) if name in JOBS]
    if len(first.numbers) >= TELLING and not any(JOBS[ask.job].tool and _takes_it_all(ask) for ask in asks):
        # A calculator need not be named, if it alone takes all of several numbers.
        unnamed = [JOBS[name] for name in list(near)[:3] if name in JOBS and name not in open_to]
        read = (read_as(job, message, last, profile, asking) for job in unnamed if job.name in _KNOWN_BY_NUMBERS)
        asks += [ask for ask in read if _takes_it_all(ask)]
    score, ask = max(((_score(ask, near, last, terseness), ask) for ask in asks), key=lambda each: each[0])

    rules = search_guide(written, ask.all_of("state") or list(filter(None, [profile.get("state")])), 4)
    rule, is_sum = rules[0].score if rules else 0, bool(JOBS[ask.job].tool)
    if rules and (is_sum or JOBS[ask.job].about_places) and _FOR_ADVICE.search(message.text):
        score -= 4 * LEANING
    if is_sum:
        score += LEANING * (_leaning(ask) if first.numbers else -6 if _OF_A_TERM.fullmatch(message.text) else -1)
        score -= LEANING * min(3, _still_to_ask(ask)) * (words > SHORT / 2 and not (ask.follows or last.asked))
    elif ask.job == "discovery" and rules and not last.asked and re.search(_A_QUESTION, message.text):
        score -= 2 * LEANING  # facts about them are the background to it
    if rule > score or score < (LEAST_FOR_A_FIGURE if is_sum else LEAST):
        ask = Ask("explain" if rules else "unknown", ask.known, ask.said, ask.fresh, text=ask.text)
        ask.question = message.wording
    if ask.job == "unknown" and (about_them := read_as(JOBS["discovery"], message, last, profile, asking)).own:
        ask = about_them if first.numbers or "forget" in about_them.own else ask
    if (
        ask.job in ("explain", "unknown")
        and 2 < words <= SHORT
        and not re.search(rf"\?|{_QUESTION_WORDS}", message.text)
    ):
        about_them = read_as(JOBS["discovery"], message, last, profile, asking)
        ask = about_them if about_them.own.get("goal") in ("growth", "income") else ask
    ask.entries = [each.entry.id for each in rules if each.score > rule - 0.1]
    close = near.get(ask.job, 0) - (0.25 if _YES_OR_NO.search(message.text) else 0.1)
    ask.asks_rule = words > SHORT and rule > max(FITS + 2 * LEANING, close)
    if JOBS[ask.job].tool in (*CALCULATORS, "work_out") and words > SHORT:
        ask.entries = _on_the_question(ask, rules, message.wording)
    return ask


def _event_in_hand(last: Ask) -> str:
    if last.job not in ("cgt", "gain", "hold_or_sell"):
        return ""
    if last.asked == "purchase_date":
        return "bought"
    is_past = last.known.get("sale_date", "9999") < str(timezone.localdate()) or last.known.get("years_on") == -1
    return "sold" if is_past else "sell"


def _on_the_question(ask: Ask, rules: list[Match], wording: str) -> list[str]:
    """Beside a calculation, an entry is about what was asked, and not only about the story around it."""
    on_it = {each.entry.id for each in rules if each.score > SURELY}
    if not on_it.issuperset(ask.entries):
        *story, end = sentences(wording)
        scores = guide_index().scores(" ".join([*(each for each in story if "?" in each), end]))
        on_it |= {key for key in list(scores)[:LIKELIEST] if scores[key] >= FITS}
    return [each for each in ask.entries if each in on_it]


def _takes_it_all(ask: Ask) -> bool:
    used, idle, complete = _account(JOBS[ask.job], ask)
    return used >= TELLING and complete and not idle


def _still_to_ask(ask: Ask) -> int:
    """How far a form would be from an answer. One that takes nothing from a yes-or-no question is furthest."""
    missing = set(filled(JOBS[ask.job], ask).missing) - {"state"}
    return 3 if missing and not ask.said and _YES_OR_NO.search(ask.text) else len(missing)


def _report_on_a_property(written: str, pasted: bool, last: Ask, profile: Json) -> Ask | None:
    """The user's own words are read as the terms of a cash flow. Of an advertisement, only the request is theirs."""
    request, named = request_for_a_report(written), bool(STREET.search(written))
    in_hand = last.job in ABOUT_A_PROPERTY and any("address" in place for place in last.known.get("places", ()))
    if not request or not (named or (in_hand and not pasted and "scenario" not in written)):
        return None
    own = Message(request[:LONGEST_REQUEST] if pasted else written)
    ask = read_as(JOBS["cash_flow"], own, Ask() if named else last, profile, [])
    if pasted and STREET.search(request):
        keep_only(ask, OWN_TERMS if len(written) < 500 else ())
    ask.job = "due_diligence"
    ask.fresh += ["pasted"] * pasted
    return ask if named or any("address" in place for place in ask.known.get("places", ())) else None


def _leaning(ask: Ask) -> int:
    """A story with no request for a figure, which the calculator could not take whole, is after advice."""
    _, idle, complete = _account(JOBS[ask.job], ask)
    whole = complete and not idle
    if _FOR_A_FIGURE.search(ask.text):
        return 1 + whole
    return whole - bool(_YES_OR_NO.search(ask.text)) - 2 * (not whole and len(ask.text.split()) > SHORT)


def _score(ask: Ask, near: dict[str, float], last: Ask, terseness: float) -> float:
    job, score, short = JOBS[ask.job], near.get(ask.job, 0), len(ask.text.split()) <= SHORT
    used, idle, complete = _account(job, ask)
    if job.name == last.job and job.continues and (ask.fresh or ask.spare) and (ask.follows or last.asked):
        score = max(score, GOES_ON * short, near["follow_up"] + LEANING * (3 if job.about_places else 1))
    if used > 1 and complete and not idle and terseness > 0.3:
        score = max(score, LEAST_FOR_A_FIGURE - COMPLETE * terseness)
    score += terseness * (FITTING * (used - idle) / max(used + idle, 2) + COMPLETE * (complete and used > 0))
    is_named = short and bool(job.only_with) and (job.tool in CALCULATORS or near[job.name] > 0.8)
    score += 2 * LEANING * (is_named and job.name != last.job)
    score += LEANING * (not short and bool(job.only_with) and job.tool in CALCULATORS and complete and used > idle == 0)
    if job.named_by and complete and ask.has(job.named_by):
        score = max(score + 3 * LEANING, (ADDS + LEANING) * (short and not idle))
    if short and job.tool in CALCULATORS and complete and not idle and "price" in ask.known.keys() - ask.fresh:
        score += 2 * LEANING  # another question about the deal in hand
    if not (short and job.name == last.job):
        return score
    adds = job.tool and not idle and (used or job.circumstances & set(ask.fresh)) and not ask.has(f"{ASKING}|vs|versus")
    return max(score, REPLIES if _replies(ask, last.asked) else ADDS if adds and (ask.follows or last.asked) else 0)


def _replies(ask: Ask, asked: str) -> bool:
    """Whether it gives what the last answer asked for, or is plainly a what-if on it."""
    if asked == "profile" and ask.has("if") and PROFILE.keys() & ask.said.keys() & set(ask.fresh):
        return True
    if ask.follows and ask.fresh and len(ask.text.split()) <= 4 and ask.has("^(?:and|what about|how about)"):
        return True
    if not asked or ask.has(ASKING) or ("?" in ask.text and len(ask.text.split()) > 4):
        return False
    if asked == "profile":
        return bool(ask.own) or "declined" in ask.fresh
    if asked in ("spare", "circumstance", "buyer"):
        return bool(ask.fresh or LEAVE_OUT.search(ask.text))
    return bool({asked, asked + EACH} & set(ask.fresh)) or (
        asked in ("places", "state") and bool(ask.fresh or ask.has(r"\d{4}|yes|yep"))
    )


def _account(job: Job, ask: Ask) -> tuple[float, float, bool]:
    """How many of the message's numbers the job uses, how many it cannot, and whether it has all that it needs."""
    given = [fact for fact in ask.fresh if fact.removesuffix(EACH) not in NEVER_INPUTS]
    if job.tool:
        form = filled(job, ask)
        doubted = {fact + EACH for fact in form.missing} & ask.known.keys()  # the user need only say which
        idle = len(set(unused(job, form)) - doubted)
        complete = all(fact == "state" or fact + EACH in doubted for fact in form.missing)
        taken = [*form.used, *doubted, *(fact for fact in given if fact not in ask.known)]  # last, changes made
    else:
        taken, complete = list(job.takes), not job.about_places or bool(ask.known.keys() & {"places", "state"})
        idle = sum(len(ask.all_of(fact.removesuffix(EACH))) for fact in given if fact in ask.said.keys() - job.takes)
    goes_on = ask.follows or len(ask.known) > len(ask.fresh)  # then a choice in words counts as much as a number
    used = sum(fact in taken and (fact in ask.said or fact not in ask.known or goes_on) for fact in given)
    return used, idle + len(ask.spare), complete
