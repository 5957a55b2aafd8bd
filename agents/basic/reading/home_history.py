"""When a property that is being sold was lived in, and when it was let."""

import re
from dataclasses import replace
from typing import Any

from agents.basic.reading.choices import Phrase
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.message import Reading

LETTING = r"rent(?:ed|ing|als?|s)?(?! (?:myself|ourselves|elsewhere))|let|leased|tenant\w*|ip|investment"
_CUES = re.compile(
    rf"\b(?:(?P<let>{LETTING})|(?P<out>moved? out|moved (?:away|to|interstate|overseas)|left|until|till)"
    r"|(?P<in>mov(?:ed|ing) in(?:to it)?)|(?P<lived>lived?|living|home|ppor|residence)"
    r"|(?P<owned>bought|purchased|paid|cost|owned|held|had it)|(?P<sold>sell\w*|sold|sale))\b"
)
_NOUNS = ("rental", "rentals", "ip", "investment", "home", "ppor", "residence")
# "I lived in London" and "my house" may mean that it was the home, and these do.
_SURELY_HOME = (
    r"(?:lived?|living) (?:in (?:it|the|that|this|my|our)|there|here)|moved? (?:out|in)|raised|grew up|ppor"
    r"|(?:my|our|her|his|their|the) (?:(?:old|former|first|own|family|original|previous|only) )*home(?! loan)"
    r"|(?:main|principal|primary) (?:place of )?residence|(?:six|6)[ -](?:year|yr)s?[ -]rule|absence rule"
)
_THEN = re.compile(r"\b(?:when|then|at the time|back then)\b")


def _cue(reading: Reading, number: Labelled) -> str:
    """The last one in its clause. In "five years as a rental", it comes after."""
    trailing = re.match(r" (?:as|of being) (?:an? |my |our )?(\w+)", reading.after(number))
    if found := trailing and _CUES.match(trailing[1]):
        return str(found.lastgroup)
    if number.quantity.kind == "date" and reading.before(number).strip() in ("", "in", "then", "then in", "but in"):
        sentence = re.split(r"[.?!]\s|\d", reading.after(number))[0]  # in "In May 2020 we let it", the date leads
        leads = re.match(r",? (?:i|we|it)\b", sentence) and not re.search(
            r"\b(?:lived|moved in|later|then)\b", sentence
        )
        if leads and any(each.lastgroup == "let" and each[0] not in _NOUNS for each in _CUES.finditer(sentence)):
            return "let"
    own = reading.text[number.quantity.start : number.quantity.end]  # a year takes in its "until" or "in"
    found_before = list(_CUES.finditer(reading.before(number) + own))
    if found_before and found_before[-1][0] in _NOUNS:  # "bought a rental in 2014"
        found_before = [each for each in found_before if each.lastgroup in ("owned", "sold")] or found_before
    return str(found_before[-1].lastgroup) if found_before else ""


def _let_first(reading: Reading) -> bool:
    """By the order of the story. "My rental" says only what it is now, unless it was bought as one."""
    told = [
        "let" if each.lastgroup == "let" else "lived"
        for each in _CUES.finditer(reading.text)
        if each.lastgroup in ("let", "in", "lived")
        if each[0] not in _NOUNS
        or (each.lastgroup == "let" and re.search(r"\b(?:bought an?|as an?) $", reading.text[: each.start()]))
    ]
    backwards = reading.has(
        r"before that|prior to that|before (?:then|\w+ing)|(?:lived|living) (?:\w+ ){0,6}(?:first|before)"
    )
    return told[:1] == ["let"] and "lived" in told and not backwards


def label_home_history(reading: Reading, earlier: dict[str, Any]) -> None:
    """For a message that says, or follows one that said, that the property may have been the home."""
    was_let = earlier.get("was_let") or (reading.has(LETTING) and "never_let" not in reading.names)
    let_first, last = _let_first(reading), ""
    for number in reading.numbers:
        quantity, cue = number.quantity, _cue(reading, number)
        if quantity.kind == "number" and quantity.value < 60 and cue and reading.before(number).endswith("for "):
            quantity = number.quantity = replace(quantity, kind="years", spelt=False)  # "then let it for eight"
        if quantity.kind == "months" and cue in ("let", "lived"):
            quantity = number.quantity = replace(quantity, kind="years", value=round(quantity.value / 12, 2))
        ago = reading.after(number).startswith(" ago")
        if quantity.kind == "years" and (cue == "let" or (cue == "out" and ago and was_let)):
            number.name = "years_let"
        elif quantity.kind == "years" and cue == ("in" if ago else "lived"):
            number.name = "years_lived"
        elif quantity.kind == "date" and number.name not in ("valued_on", "first_rented"):
            ends = last == "moved_in" and reading.before(number).strip() in ("to", "-", "and")
            if let_first and cue == "out" and not reading.has("moved out"):  # "tenants until 2016"
                number.name = "moved_in"
            elif cue == "let" or ((cue == "out" or ends) and was_let):
                number.name = "first_rented"
            elif cue in ("in", "lived"):
                number.name = "moved_in"
        elif number.name == "value" and was_let and "valued_on" not in reading.names:
            near = f"{reading.before(number)} {re.split(r'[,.;] ', reading.after(number))[0][:30]}"
            if _THEN.search(near) or "sale_price" in reading.names or reading.before(number).endswith("was worth "):
                number.name = "value_when_first_rented"
        last = number.name
    found = {"let_first": let_first, "was_let": was_let, "was_home": reading.has(_SURELY_HOME)}
    reading.choices += [Phrase(name, True, 0, 0) for name, holds in found.items() if holds and name not in earlier]
