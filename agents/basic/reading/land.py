"""The land in a question about land tax: which amounts are land values, and who holds each."""

import re
from typing import Any

from agents.basic.reading.choices import Phrase
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.message import EACH, Reading

JOINT, OWN, PARTNERS = "joint", "own", "partners"
_OF_THE_HOME = re.compile(r"\b(?:home|ppor|live in|residence)\b(?!.*\b(?:rental|ip|investment))")
_A_DWELLING = re.compile(r" (?:[a-z]+ +){0,2}(?:house|unit|apartment|town ?house|villa|property|rental|ip)\b")
_OF_LAND = re.compile(r"\b(?:land(?! ?tax)|site|unimproved|a?uv|blocks?)\b")
_OF_A_PRICE = re.compile(
    r"\b(?:sell\w*|sold|fetch\w*|go for|market|get for|listed|insured|(?:capital )?improved|civs?|capital values?"
    r"|paid|bought|apprais\w+)\b"
)
_NEXT_IN_A_LIST = re.compile(r"(?:\W|\b(?:and|x|in|for|at|the|other|one|about)\b|\([^)]*\))*")
_WHERE_THEY_WENT = re.compile(
    r"\b(?:(?:post\w+|mov\w+|relocat\w+|transferr\w+|deployed|seconded|off) to|(?:work\w*|job|posting|stationed) in) $"
)
_BREAK = re.compile(r"[.?!;,]\s|\b(?:plus|but|and)\b")
_OTHER = r"(?:wife|husband|hubby|partner|spouse|brother|sister|she|he)"
_BOTH = re.compile(rf"{_OTHER} and (?:i|me)\b|\bme and (?:my )?{_OTHER}")
_IN_THEIR_NAME = rf"(?:her|his|{_OTHER}'?s) (?:own |sole )?name|(?:her|his) own|herself|himself"
# The first that fits a clause decides. The last three are only who the sentence is about.
_HOLDERS = [
    (JOINT, r"joint\w*|together|with (?:my|her|him)|each|50[/:-]50|shared|in common"),
    (JOINT, r"both (?:our|of|names|own)"),
    (PARTNERS, _IN_THEIR_NAME),
    (OWN, r"alone|in mine|my (?:own|name|sole)|sole\w*|myself|just me|outright|personally"),
    (JOINT, r"we|our|us"),
    (PARTNERS, rf"{_OTHER} (?:also )?(?:owns|has|holds)"),
    (OWN, r"i(?:'ve| also| have| own| hold)"),
]


def _clause(reading: Reading, number: Labelled) -> str:
    """The words between the breaks that part it from the amounts on either side."""
    quantity, amounts = number.quantity, [each.quantity for each in reading.numbers if each.quantity.kind == "money"]
    start = max((each.end for each in amounts if each.end <= quantity.start), default=0)
    end = min((each.start for each in amounts if each.start >= quantity.end), default=None)
    before, after = (
        _BOTH.sub("we", each) for each in (reading.text[start : quantity.start], reading.text[quantity.end : end])
    )
    if start:
        before = _BREAK.split(before, maxsplit=1)[-1]
    return before + (_BREAK.split(after)[0] if end else re.split(r"[.?!]\s|\b(?:what|how)\b", after)[0])


def _holders(reading: Reading, values: list[Labelled]) -> list[str]:
    """One whose clause does not say is held like the one before it, or else the one after."""
    clauses = [_clause(reading, each) for each in values]
    found = [next((who for who, words in _HOLDERS if re.search(rf"\b(?:{words})\b", each)), "") for each in clauses]
    return [next(filter(None, [*found[place::-1], *found]), JOINT) for place in range(len(found))]


def _valuation(reading: Reading, number: Labelled) -> str:
    """What an amount with no label is, beside a land value. After another kind of value it may be either."""
    clause, earlier = _clause(reading, number), reading.numbers[: reading.numbers.index(number)]
    last = next((each.name for each in reversed(earlier) if each.quantity.kind == "money"), "land_value")
    if _OF_A_PRICE.search(clause):
        return "value"
    if last == "land_value" or _OF_LAND.search(clause):
        return "land_value"
    return "value" if last in ("value", "price", "aside") and _NEXT_IN_A_LIST.fullmatch(reading.before(number)) else ""


def _states(reading: Reading, values: list[Labelled]) -> list[str]:
    """The state of each, where places come before their amounts all through, or after them."""
    spots = [each for each in reading.spots if each.state and not each.home]
    offices = [match.span() for match in re.finditer(r"\w+ revenue", reading.text)]
    spots = [each for each in spots if not any(start <= each.start < end for start, end in offices)] or spots
    starts = [each.quantity.start for each in values]
    if spots[0].start < starts[0] and spots[-1].start < starts[-1]:
        if any(re.match(r" (?:of land )?(?:in |\()", reading.after(each)) for each in values):
            return []
        return [str([each for each in spots if each.start < start][-1].state) for start in starts]
    if spots[0].start > starts[0] and spots[-1].start > starts[-1]:
        return [str(next(each for each in spots if each.start > start).state) for start in starts]
    return []


def read_land(reading: Reading, earlier: dict[str, Any]) -> None:
    has_land = bool(_OF_LAND.search(reading.text))
    for number in reading.numbers:
        if number.quantity.kind == "money" and re.match(
            r" (?:worth )?(?:of|in) (?:\w+ +){0,2}land\b", reading.after(number)
        ):
            number.name = "land_value"
    for number in reading.named("land_value", "value", "price", ""):
        is_large = number.quantity.kind == "money" and number.value >= 20_000 and not number.quantity.per
        if is_large and not has_land and _A_DWELLING.match(reading.after(number)):
            number.name = "value"
        elif is_large and has_land and not number.name and "land_value" in reading.names:
            number.name, number.sure = _valuation(reading, number), True
        elif is_large and number.name != "land_value" and _OF_A_PRICE.search(reading.before(number)):
            number.sure = number.sure or "land_value" in reading.names
        elif number.quantity.kind == "percent" and len(reading.could_be("share")) > 1:
            for each in reading.could_be("share"):
                each.name = "share" if each.quantity.kind == "percent" else ""
    for number in reading.named("share"):
        number.name = "share" if number.quantity.kind == "percent" or number.value > 10 else ""  # "split in 2"
    for number in reading.named("land_value"):
        if _OF_THE_HOME.search(reading.before(number)):
            number.name = "home_land"
    here = [each for each in reading.spots if not _WHERE_THEY_WENT.search(reading.text[: each.start])]
    if any(each.state and not each.home for each in here):
        reading.spots = here
    states = {each.state for each in reading.spots if each.state and not each.home}
    if values := reading.named("land_value"):
        paired = _states(reading, values) if len(states) > 1 else []
        reading.choices += [Phrase("land_states", paired, 0, 0)] if set(paired) == states != set() else []
    is_joint = earlier.get("joint") or any(each.name == "joint" and each.value for each in reading.choices)
    if (is_joint or reading.has(_IN_THEIR_NAME)) and (values := reading.named("land_value")):
        holders = _holders(reading, values)
        if len(values) == 1 and reading.has("another|also|as well|too|other"):
            count = len(earlier.get("land_value" + EACH, [])) or int("land_value" in earlier)
            holders = [*earlier.get("land_holders", [JOINT if earlier.get("joint") else OWN] * count), *holders]
        elif len(values) == 1 and "joint" in reading.names:
            holders = [JOINT]
        reading.choices.append(Phrase("land_holders", holders, 0, 0))
