"""Spotting the places that a sentence names, with one query."""

import re
from collections import defaultdict
from dataclasses import dataclass

from properties.market.models import Place
from properties.market.places.lookup import largest_first, places
from properties.market.places.names import ends_in_state, place_key
from properties.states import STATE_NAMES, read_state

LONGEST_NAME = 4
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_STATE = "|".join([*STATE_NAMES.values(), *STATE_NAMES])
_AFTER = re.compile(rf"(?:[ ,(]+(?:in )?(?P<state>{_STATE})\b\)?)?(?:[ ,]+(?P<postcode>\d{{4}})\b(?![,.]\d))?", re.I)
_LEADS = {
    "in",
    "at",
    "near",
    "around",
    "about",
    "of",
    "from",
    "is",
    "for",
    "to",
    "vs",
    "versus",
    "and",
    "or",
    "compare",
}
_OTHER_WORDS = """
    a an the i my on what how house houses unit units home land duty tax stamp buy buying property warehouse
    townhouse apartment flip site regional rural metro suburbs st street rd road ave avenue
"""
_NOT_NAMES = _LEADS | set(_OTHER_WORDS.split())
# Real places, but far more often ordinary words. They count with a state after them, or as "in Sale".
_EVERYDAY_WORDS = """
    sale young price rent income bank banks nelson long deposit research officer orange plenty success hope may
    march page casino miles bell stuart grant marks wall lower bright cook bruce eden guide the mount home house gap
    rock way speed street beach city north south east west central park hill valley growth interest safety reserve
    tax yield flat commercial low high retreat legume cash forest coast victoria queensland tasmania australia
    kitchen garden gardens pool river ocean bay point college
"""
_EVERYDAY = set(_EVERYDAY_WORDS.split())


@dataclass
class Mention:
    """`places` is empty for an unknown name before a state, and holds several for a shared name, largest first."""

    name: str
    start: int
    end: int  # past any state and postcode
    state: str | None
    postcode: str | None
    places: list[Place]


def spot_places(text: str) -> list[Mention]:
    words = list(_WORD.finditer(text[:20_000]))[:1500]
    spans = {
        (first, last): place_key(text[words[first].start() : words[last].end()])
        for first in range(len(words))
        for last in range(first, min(first + LONGEST_NAME, len(words)))
        if re.fullmatch(r"(?:(?:[Mm]t|[Ss]t)\.|[^\W\d]|['’ -])+", text[words[first].start() : words[last].end()])
    }
    known = defaultdict[str, list[Place]](list)
    for place in largest_first(places().filter(key__in=set(spans.values()))):
        if not ends_in_state(place.name, place.state):
            known[place.key].append(place)

    mentions: list[Mention] = []
    for first, word in enumerate(words):
        if mentions and word.start() < mentions[-1].end:
            continue
        lead = words[first - 1][0].lower() if first else ""
        for last in range(first + LONGEST_NAME - 1, first - 1, -1):
            if key := spans.get((first, last)):
                name = text[word.start() : words[last].end()]
                if mention := _mention(text, name, word.start(), lead, known[key]):
                    mentions.append(mention)
                    break
    return mentions


def _mention(text: str, name: str, start: int, lead: str, found: list[Place]) -> Mention | None:
    after = _AFTER.match(text, start + len(name))
    assert after
    state = read_state(after["state"] or "") if after["state"] != "act" else None
    postcode = after["postcode"]
    # "a house" and "in a" must not run together into a name.
    words = name.lower().split()
    found = [place for place in found if len(words) == 1 or words[0] not in _NOT_NAMES or _same_start(place, words)]
    if state:
        found = [place for place in found if place.state == state]
    elif not any(place.has_postcode(postcode) for place in found if postcode):
        postcode = None
    if postcode:
        found = [place for place in found if place.has_postcode(postcode)] or found
    if read_state(name):
        return None
    if not found:
        named = all(word[0].isupper() for word in name.split()) and not set(words) & _NOT_NAMES
        if not (state and named and " in " not in after[0].lower()):
            return None
    elif not (state or postcode) and len(words) == 1:
        if words[0] in _EVERYDAY and not (name.istitle() and lead in ("in", "near", "around", "is", "about")):
            return None
        if name.islower() and lead not in _LEADS and (found[0].population or 0) < 5000:
            return None
    end = after.end() if postcode else after.end("state") if state else start + len(name)
    return Mention(name, start, end, state, postcode, found)


def _same_start(place: Place, words: list[str]) -> bool:
    return place.name.lower().split()[0] == words[0].rstrip(".")
