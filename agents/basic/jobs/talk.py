"""Jobs with no figures: help, the guide, what cannot be known, and searches of past talk and the web."""

import re

from agents.basic import wording
from agents.basic.ask import Ask
from agents.basic.explaining import explain, nearest_entries
from agents.basic.job import Job
from agents.basic.jobs.market import not_held
from agents.basic.reading.message import LONGEST_READ, MOST_NUMBERS
from agents.basic.turn import Turn

_NO_MODEL = "No language model is connected, so I can only do the property jobs that I know."
_HELP = wording.paragraphs(f"I help with Australian property investment. {_NO_MODEL}", wording.CAN_DO)
_THANKS = "You're welcome. Ask me again whenever you have another property or suburb in mind."
_TOO_LONG = f"That is more than I can read at once. Keep to {LONGEST_READ:,} characters and {MOST_NUMBERS} numbers."


def _unknown(ask: Ask, turn: Turn) -> str:
    if turn.earlier and re.match(r"\W*(?:and|but|say|suppose|what if|what about|how about|if)\b", ask.text):
        return (
            "I could not tell what to change, so the last answer stands. Give me the input and its figure, as in "
            "“rates up” with a percentage, or “rent” with the new amount."
        )
    return wording.paragraphs(f"I did not understand that. {_NO_MODEL}", nearest_entries(turn), wording.CAN_DO)


def _forecast(ask: Ask, turn: Turn) -> str:
    place = ask.known["places"][0] if "places" in ask.fresh else None
    past = place and wording.summary(turn.run("get_suburb_stats", {"suburb": place["name"], "state": place["state"]}))
    return wording.paragraphs(
        "**Nobody can promise that, and I do not forecast prices or rates.** Property can fall as well as rise.",
        past and f"What has happened so far: {past}",
        "Give me a price, a weekly rent and a state, and ask for the return or a stress test. Growth is then an "
        "assumption, with a low and a high case.",
    )


def _topic(message: str) -> str:
    about = re.split(r"\b(?:about|regarding|for|on)\b", message[:400], maxsplit=1)[-1]
    return about.strip(" ?.!") or message[:400]


def _recall(ask: Ask, turn: Turn) -> str:
    return wording.summary(turn.run("search_conversations", {"query": _topic(turn.message)}))


def _web(ask: Ask, turn: Turn) -> str:
    turn.hand_to("web_researcher", "The user asked for a search of the web.")
    return wording.summary(turn.run("gather_context", {"queries": [_topic(turn.message)]}))


JOBS = [
    Job("explain", lambda ask, turn: explain(ask, turn, not_held(ask) if "places" in ask.fresh else ""), aside=True),
    Job("unknown", _unknown, aside=True),
    Job("help", lambda ask, turn: _HELP, aside=True),
    Job("thanks", lambda ask, turn: _THANKS, aside=True),
    Job("too_long", lambda ask, turn: _TOO_LONG, aside=True),
    Job("forecast", _forecast, aside=True),
    Job(
        "recall",
        _recall,
        only_with=r"earlier|before|last|previous|conversation|chat|said|say|discuss|talk|ask",
        continues=False,
    ),
    Job("web", _web, only_with=r"web|online|google|internet|news|search", continues=False),
]
