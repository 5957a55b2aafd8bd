"""Jobs that need no calculator: help, meanings, what cannot be known, and searches of past talk and the web."""

import re

from agents.basic import wording
from agents.basic.desk import Desk
from agents.basic.glossary import TERMS
from agents.basic.understanding import Ask

_NO_MODEL = "No language model is connected, so I read questions by rules."


def not_understood(ask: Ask, desk: Desk) -> str:
    if ask.calculation and re.match(r"\W*(?:and|but|say|suppose|what if|what about|how about|if)\b", ask.text):
        return (
            "I could not tell what to change, so the last answer stands. Give me the input and its figure, as in "
            "“rates up” with a percentage, or “rent” with the new amount."
        )
    if ask.unread or set(ask.fresh) & ask.said.keys():
        return wording.paragraphs("I see figures, but no property question. I can do these:", wording.CAN_DO)
    return wording.paragraphs(f"I did not understand that. {_NO_MODEL} Here is what I can do:", wording.CAN_DO)


def unclear_number(ask: Ask, desk: Desk) -> str:
    return (
        f"What is {ask.unread[0]}? Put a word beside it, such as price, rent, deposit or rate, "
        "and write thousands in full or with a k. If it is a change, give me the new amount instead."
    )


def introduce(ask: Ask, desk: Desk) -> str:
    return wording.paragraphs(
        f"I help with Australian property investment. {_NO_MODEL} Try one of these:", wording.CAN_DO
    )


def thanks(ask: Ask, desk: Desk) -> str:
    return "You're welcome. Ask me again whenever you have another property or suburb in mind."


def explain(ask: Ask, desk: Desk) -> str:
    return wording.paragraphs(*TERMS[ask.known["term"]][1:])


def forecast(ask: Ask, desk: Desk) -> str:
    place = ask.known["places"][0] if "places" in ask.fresh else None
    past = place and wording.summary(desk.run("get_suburb_stats", {"suburb": place["name"], "state": place["state"]}))
    return wording.paragraphs(
        "**Nobody can promise that, and I do not forecast prices or rates.** Property can fall as well as rise.",
        past and f"What has happened so far: {past}",
        "Give me a price, a weekly rent and a state, and ask for the return or a stress test. Growth is then an "
        "assumption, with a low and a high case.",
    )


def _topic(message: str) -> str:
    about = re.split(r"\b(?:about|regarding|for|on)\b", message[:400], maxsplit=1)[-1]
    return about.strip(" ?.!") or message[:400]


def recall(ask: Ask, desk: Desk) -> str:
    return wording.summary(desk.run("search_conversations", {"query": _topic(desk.message)}))


def web(ask: Ask, desk: Desk) -> str:
    desk.hand_to("web_researcher", "The user asked for a search of the web.")
    return wording.summary(desk.run("gather_context", {"queries": [_topic(desk.message)]}))
