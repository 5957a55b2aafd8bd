"""A message as its numbers, places and choices. Every number keeps its place, so that each can be accounted for."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from agents.basic.reading.choices import Phrase, choices
from agents.basic.reading.labelling import Labelled, is_count, labelled
from agents.basic.reading.labels import label_named
from agents.basic.reading.months import with_years
from agents.basic.reading.shorthand import in_full, in_plain_digits
from agents.basic.reading.vocabulary import spelt_out
from properties.formats import as_number, long_date, money
from properties.market.places.in_messages import Spot, spots, unknown_name, without_places
from properties.numbers.quantities import Quantity, quantities

LONGEST_READ, MOST_NUMBERS = 3000, 60
EACH = "_each"  # a fact that was given two values is a list under this suffix, which few jobs take
_UNITS = {"percent": "%", "years": " years", "months": " months", "weeks": " weeks", "days": " days", "km": " km"}
_OF_SOMETHING = re.compile(r" (?:of|in|for|from|to|off|towards?)\b")
_TIME_GONE = re.compile(r" (?:ago|later|now|on\b(?! (?:a|the)\b)|of (?!re?pay|payments|p ?&|principal))")
_TIME_SPENT = re.compile(r"\b(?:after|last|past|been|had|spent|waited|married)\b[^,;]{0,20}$")
_NOT_A_RATE = re.compile(
    r" (?!io|i/o|int|p ?[&+] ?i|p and i|principal|p\.?a|variable|fixed)(?:stamp|tax|mins?|of|last)\b"
)


class Message:
    def __init__(self, written: str) -> None:
        text = re.sub(r"[^\S\n]+", " ", written[:LONGEST_READ]).strip()
        text = with_years(in_plain_digits(spelt_out(re.sub("[’‘ʼ´`]", "'", text))))
        self.spots = [each for each in spots(text) if not text.lower().endswith("not ", 0, each.start)]
        self.wording = without_places(text, self.spots)
        if not self.spots and len(text.split()) < 9 and (name := unknown_name(text)) and name[0].isupper():
            self.wording = text.replace(name, "the town")  # perhaps misspelt
        # Letter by letter, so that positions in the two texts agree.
        self.text = "".join(letter.lower()[0] for letter in text)
        for spot in (each for each in self.spots if each.name):
            self.text = self.text[: spot.start] + "x".ljust(spot.end - spot.start) + self.text[spot.end :]
        self.quantities, self.choices = quantities(self.text), choices(self.text)

    def read(self, job: str) -> "Reading":
        """A word can label a number for one job and not for another."""
        chosen = [each for each in self.choices if not each.jobs or job in each.jobs]
        return Reading(self.text, labelled(self.text, self.quantities, job), chosen, self.spots)


@dataclass
class Reading:
    text: str  # in lower case, with an x for each place
    numbers: list[Labelled]
    choices: list[Phrase]
    spots: list[Spot]

    @property
    def names(self) -> set[str]:
        return {each.name for each in self.numbers} | {each.name for each in self.choices}

    def named(self, *names: str) -> list[Labelled]:
        return [each for each in self.numbers if each.name in names]

    def has(self, words: str) -> bool:
        return bool(re.search(rf"(?<![a-z])(?:{words})(?![a-z])", self.text))

    def before(self, number: Labelled) -> str:
        """Its sentence up to it, from the number before."""
        start = max(
            (each.quantity.end for each in self.numbers if each.quantity.end <= number.quantity.start), default=0
        )
        return re.split(r"[.?!]\s|\n", self.text[start : number.quantity.start])[-1]

    def after(self, number: Labelled) -> str:
        return self.text[number.quantity.end :]

    def rename(self, old: str, new: str) -> None:
        for number in self.named(old) if new not in self.names else ():
            number.name = new

    def could_be(self, name: str) -> list[Labelled]:
        """The numbers with no label that are of this fact's kind and usual size."""
        label = label_named(name)
        found = [each for each in self.named("") if label and label.fits(each.quantity)]
        if name == "interest_rate":
            found = [each for each in found if not _NOT_A_RATE.match(self.after(each)) and 3 < each.value < 9.5]
        if name == "loan_years":  # a few years is more likely part of the story
            found = [each for each in found if each.value >= 10 and not _TIME_GONE.match(self.after(each))]
            found = [each for each in found if not _TIME_SPENT.search(self.before(each))]
        if name == "income":  # it is rarely left unnamed beside the household's, and is never "40k of that"
            found = [each for each in found if not _OF_SOMETHING.match(self.after(each))]
            found = [] if "household_income" in self.names else found
        return [each for each in found if name == "count" or not is_count(self.text, each.quantity)]

    def fill(self, name: str) -> None:
        """Give a fact the number that could be nothing else. Of two prices, rents or rates, the user is asked which."""
        found = self.could_be(name) if name not in self.names else []
        found = [each for each in found if each.quantity.per] or found
        found = [each for each in found if each.quantity.kind != "number"] or found[:1]
        for number in found if len(found) == 1 or name in ("price", "rent", "interest_rate") else ():
            number.name = name

    def fill_in_thousands(self, name: str) -> None:
        short = [(each, full) for each in self.named("") if (full := in_full(each.quantity, name))]
        if name not in self.names and len(short) == 1:
            short[0][0].name, short[0][0].quantity = name, short[0][1]

    def facts(self) -> tuple[dict[str, Any], dict[str, str]]:
        """Each fact as JSON, and each number as the user gave it."""
        known = _place_facts(self.spots) | {each.name: each.value for each in self.choices}
        if len(owners := list(dict.fromkeys(each.value for each in self.choices if each.name == "owner"))) > 1:
            known["owner" + EACH] = owners
            del known["owner"]
        both_loans = len({each.value for each in self.choices if each.name == "interest_only"}) > 1
        known |= {"either_loan": True} if both_loans and self.has("or|vs|versus|each") else {}
        said = {}
        for name in dict.fromkeys(each.name for each in self.numbers if each.name):
            numbers = self.named(name)
            values = [each.quantity.text or as_number(each.value) for each in numbers]
            several = len(set(values)) > 1 or (len(values) > 1 and name in ("land_value", "share"))
            key = name + EACH if several else name
            known[key] = values if several else values[0]
            said[key] = " and ".join(as_said(each.quantity, name) for each in numbers[: None if several else 1])
            if high := numbers[0].quantity.high:
                if name in ("budget", "min_price"):
                    known |= {"min_price": values[0], "budget": as_number(high)}
                    said |= {"min_price": money(numbers[0].value), "budget": money(high)}
                else:
                    said[key] += " (the low end)"
        return known, said


def as_said(quantity: Quantity, name: str = "") -> str:
    if quantity.kind == "number" and (label := label_named(name)):
        if label.kind == "date":  # a year alone
            return str(as_number(quantity.value))
        quantity = replace(quantity, kind=label.kind)
    value = quantity.value
    if quantity.kind == "date":
        return long_date(date.fromisoformat(quantity.text)) + (" (day assumed)" if quantity.rough else "")
    if quantity.short:
        return f"{money(value)} (you wrote {quantity.short})"
    if quantity.kind in ("money", "hourly", "daily"):
        per = {"hourly": "n hour", "daily": " day"}.get(quantity.kind, quantity.per and f" {quantity.per}")
        return money(value, cents=value % 1 != 0) + (f" a{per}" if per else "")
    return (
        quantity.text or f"{as_number(value):,}{_UNITS.get(quantity.kind, '').removesuffix('s' if value == 1 else '')}"
    )


def _place_facts(found: list[Spot]) -> dict[str, Any]:
    home = next(({"name": spot.name, "state": spot.state} for spot in found if spot.home), None)
    elsewhere = [spot for spot in found if not spot.home]
    states = list(dict.fromkeys(spot.state for spot in elsewhere if spot.state))
    named = []
    for spot in elsewhere:
        # In "Richmond or Kew, in Victoria" the state is said once for both.
        state = spot.state or next((each for each in states if each in spot.states or not spot.states), None)
        place = {"name": spot.name, "state": state, "states": spot.states, "postcode": spot.postcode}
        if spot.name and place not in named:
            named.append(place)
    where = {"state": states[0]} if len(states) == 1 else {"state" + EACH: states}
    return {name: value for name, value in ({"home": home, "places": named[:5]} | where).items() if value}
