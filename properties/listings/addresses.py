"""Telling when two spellings are one address, and where that address is."""

import hashlib
import re
from dataclasses import dataclass
from itertools import islice

from properties.lib.errors import Problem
from properties.market.places.distance import point_of
from properties.market.places.lookup import find_place, locate, point_in, split_place
from properties.market.places.names import place_key, proper_name, words_of
from properties.states import StateCode, read_state

_STREET_TYPES = """
    street st str|road rd|avenue ave av|court ct crt|crescent cres cr|drive dr drv dve|place pl|close cl|lane la ln
    |parade pde|terrace tce|boulevard blvd bvd boulevarde|highway hwy|circuit cct|grove gr gve|way wy|esplanade esp
    |square sq|rise ri|walk wk|mews mw|parkway pkwy|promenade prom
"""
_SAME_WORD = {word: group.split()[0] for group in _STREET_TYPES.split("|") for word in group.split()}
STREET_TYPE = "|".join(sorted(_SAME_WORD, key=len, reverse=True))
# These end a street too. They play no part in a key, as keys are stored.
_OTHER_TYPES = """
    circle cir cirt loop gardens gdns glade glen green grange chase retreat ridge view vista outlook crest row
    track trail alley approach arcade bend broadway brae causeway circus concourse corso cove crossing dale entrance
    fairway freeway gate heights link mall meander pass path pocket quay ramble reach run strand turn vale wynd
"""
OTHER_STREET_TYPES = "|".join(_OTHER_TYPES.split())
COMPASS = "north|south|east|west|nth|sth|extension"
_UNIT = re.compile(r"^(?:unit|apartment|apt|flat|villa|townhouse|u)\.?\s?(?=\d)", re.I)
_UNIT_ALONE = re.compile(r"^(?:unit|apartment|apt|flat|villa|townhouse|u|shop|suite)\.?\s?\d+[a-z]?\b", re.I)
_NUMBER = re.compile(r"\d(?!\d|(?:st|nd|rd|th)\b)", re.I)
_WITHHELD = re.compile(
    r"withheld|request|contact|undisclosed|not (?:given|disclosed|available)|^(?:n/?a|tba|\W*)$", re.I
)
_TELEPHONE = re.compile(r"(?:\d[ )-]{0,2}){8,}")
_SUBURB_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|['’. ()-])*")
_DWELLING = re.compile(r"^(?:the|my|our)\b|\b(?:house|unit|flat|apartment|townhouse|rental|property|ip)\s*$", re.I)
_WRITTEN_STATE = re.compile(r"\b(WA|SA|ACT|NT|(?i:nsw|vic|qld|tas|(?<=, )victoria))(?:[ ,]+\d{4})?\W*$")
_WELL_KNOWN = 20_000  # people. A smaller place may share its name with one that we do not hold.

# Australia Post's ranges, and the postcodes that serve more than one state, for which only the place can tell.
_RANGES = [(299, "ACT"), (999, "NT"), (2599, "NSW"), (2617, "ACT"), (2899, "NSW"), (2920, "ACT"), (2999, "NSW")]
_RANGES += [(3999, "VIC"), (4999, "QLD"), (5999, "SA"), (6999, "WA"), (7999, "TAS"), (8999, "VIC"), (9999, "QLD")]
_CROSS_BORDER = "0872 2406 2540 2611 2618 2620 3585 3586 3644 3691 3707 3709 4375 4377 4380 4383 4385 4825 4828"


def spellings_of(street_type: str) -> list[str]:
    return [word for word, same in _SAME_WORD.items() if same == _SAME_WORD.get(street_type)]


def is_withheld(address: str) -> bool:
    return not re.search(r"\d", _TELEPHONE.sub("", address)) and bool(_WITHHELD.search(address))


def is_numbered(address: str) -> bool:
    """Whether it names one property. "Smith Street", "5th Avenue" and "Unit 5, Smith Street" do not."""
    return bool(_NUMBER.search(_UNIT_ALONE.sub("", address)))


def address_key(address: str, suburb: str, state: str) -> str:
    """The same for "Unit 2, 39 Main Road" and "2/39 MAIN RD"."""
    text = re.sub(r"(?<=\d)\s?[-–]\s?(?=\d)", "to", _UNIT.sub("", address.strip()))
    text = re.sub(r"(?<=\d) (?=[a-zA-Z]\b)|[()]", "", text)
    street = " ".join(_SAME_WORD.get(word, word) for word in words_of(text)) or address
    return hashlib.sha256(f"{street}|{place_key(suburb)}|{state}".encode()).hexdigest()[:32]


def split_address(text: str, suburb: str = "") -> tuple[str, str, str, str]:
    """The street, suburb, state and postcode in an address that may be written out in full."""
    _, state, postcode = split_place(text)
    street = text
    if postcode or state:
        ending = rf"(?:[\s,]+(?:{state}|{postcode}|australia|(?:new south|south|western|northern) \w+))+[\s,.]*$"
        street = re.sub(ending, "", text, flags=re.I)
    if suburb:
        cut = re.sub(rf"[\s,]+{re.escape(suburb)}[\s,]*$", "", street, flags=re.I)
        # "1 The Esplanade" may be followed by its suburb, but "12 Broadway" in Broadway is only a street.
        return (cut if re.search(r"[^\W\d]{2}", cut) else street), suburb, state or "", postcode or ""
    street, suburb = _street_and_suburb(street, state, postcode)
    return street, suburb, state or "", postcode or ""


def _street_and_suburb(text: str, state: str | None, postcode: str | None) -> tuple[str, str]:
    """The street ends at its last comma. With none, it ends where a known place begins, or at its first type."""
    if found := re.fullmatch(r"(.*\S),\s*(\D+)", text):
        return found[1], found[2].strip()
    ends = re.finditer(rf"(?<=[^\W\d]{{2}})\s(?:{STREET_TYPE}|{OTHER_STREET_TYPES}|{COMPASS})\.?(?=\s\D+$)", text, re.I)
    splits = [(text[: end.end()], text[end.end() :].strip()) for end in ends]
    typed = [split for split in splits if re.search(rf"\s(?:{STREET_TYPE})\.?$", split[0], re.I)]
    if len(splits) > 1:
        known = (split for split in splits if not find_place(split[1], state, postcode, suggest=False).misspelt)
        typed = [*islice(known, 1), *typed]
    return next((split for split in typed or splits if not re.fullmatch(COMPASS, split[1], re.I)), (text, ""))


@dataclass(frozen=True)
class Whereabouts:
    suburb: str
    state: str
    postcode: str
    centre: tuple[float, float] | None


def find_locality(suburb: str, state: str, postcode: str) -> Whereabouts:
    """A suburb that we do not know is kept as it was written, so long as its state is certain."""
    if state and not read_state(state):
        raise Problem("state: not an Australian state or territory")
    name, named_state, named_postcode = split_place(suburb)
    postcode = postcode or named_postcode or ""
    if not name:
        raise Problem("suburb: not given")
    if not _SUBURB_NAME.fullmatch(name):
        raise Problem("suburb: not the name of a place")
    code = read_state(state)
    place = locate(suburb, code, postcode)
    if not code and not named_state and postcode and not (place and place.has_postcode(postcode)):
        code = _only_state(postcode)  # the one Burnside that we know may not be the one meant
        place = locate(suburb, code, postcode)
    if place:
        centre = point_of(place) or point_in(postcode or place.postcode, place.state)
        return Whereabouts(place.name, place.state, postcode or place.postcode, centre)
    twins = find_place(suburb, code, postcode, suggest=False).candidates
    states = {code or named_state} - {None} or {twin.state for twin in twins}
    if len(states) != 1:
        choices = " or ".join(sorted(map(str, states)))
        raise Problem(f"state: needed, as this suburb {f'is in {choices}' if choices else 'is not a known place'}")
    only = str(states.pop())
    return Whereabouts(proper_name(name), only, postcode, point_in(postcode, only))


def sure_state(name: str) -> StateCode | None:
    """The state that an address or a nickname, such as "the Ipswich house", leaves in no doubt."""
    if written := _WRITTEN_STATE.search(name):
        return read_state(written[1])
    street, suburb, state, postcode = split_address(" ".join(_DWELLING.sub("", name).split()))
    if not (suburb or street) or (not suburb and re.search(r"\d", street)):
        return None
    match = find_place(" ".join(filter(None, (suburb or street, state))), suggest=False)
    found = [] if match.misspelt else [match.place] if match.place else match.candidates
    states = {read_state(place.state) for place in found}
    if postcode:  # or a year, unless the place or a full address bears it out
        coded = _only_state(postcode)
        return coded if coded in states or (not states and suburb.istitle() and is_numbered(street)) else None
    large = any((place.population or 0) >= _WELL_KNOWN for place in found)
    return states.pop() if len(states) == 1 and (state or large) else None


def _only_state(postcode: str) -> StateCode | None:
    if postcode in _CROSS_BORDER.split():
        return None
    return read_state(next(state for last, state in _RANGES if int(postcode) <= last))
