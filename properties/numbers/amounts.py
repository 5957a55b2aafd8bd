"""Prices and rents in listings: "$610-640k", "offers over 650 000", "$2,600 pcm"."""

import re
from dataclasses import dataclass
from decimal import Decimal

from properties.formats import rounded
from properties.numbers.numerals import LARGEST_AMOUNT, PER_YEAR, PERIOD, Period, blanked, numerals

SMALLEST_PRICE = 10_000

_FLOOR_BEFORE = re.compile(
    r"\b(?:over|above|from|excess of|upwards of|at least|more than|starting(?: at)?|o/o|oo|oieo|o/a)[\s:]{0,3}$", re.I
)
_FLOOR_AFTER = re.compile(
    r"\s?(?:\+|plus\b)(?!\s?(?:gst|outgoings|sav|costs|\$|\d))|['’]?s\b|\s(?:and|or) (?:above|over|up)", re.I
)

_BAND_BEFORE = re.compile(r"\b(?:low|mid|high|early|late|upper)[\s-]{1,3}$", re.I)  # "high $500,000" is not $500,000
_HUNDREDS = re.compile(r"\b(?:low|mid|high|early|late|upper)[\s-]{1,3}\$?[1-9]\d0(?=['’]?s\b)", re.I)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|(?:nov|dec)(?:ember)?)"
)
_DATE = re.compile(
    rf"(?<![\w$,.])(?:(?:[0-3]?\d(?:st|nd|rd|th)?[ -]?)?{_MONTH}\b(?:\.?[ -]'?\d\d?\b)?(?:,?[ -]20\d\d)?"
    r"|(?:until|till|ends?) [0-3]?\d/[01]?\d)(?![\w%/]|[,.]\d| ?(?:[km]|p/?w|p\.?a|pcm|per)\b)",
    re.I,
)
_EARLIER = re.compile(
    r"\b(?:was|previously|formerly|originally|last sold(?: for)?|(?:reduced|down|dropped|cut|up|increased) from)"
    r"[\s:]{0,3}$",
    re.I,
)
# The size of a change, or another payment. A lone amount as large as a home's price is the price all the same.
_EXTRAS = r"(?:price )?(?:drop|reduction)|discount|deposit|bond|rebate|cashback|grant"
_EXTRA_BEFORE = re.compile(
    rf"\b(?:(?:{_EXTRAS})(?: of)?|save|(?:reduced|down|dropped|up|increased) by)[\s:]{{0,3}}$", re.I
)
_EXTRA_AFTER = re.compile(rf" (?:{_EXTRAS}|off)\b(?!:? (?:of )?\$?\d)", re.I)
LARGEST_EXTRA = 100_000
_OF_RENT = re.compile(r"\b(?:rent|leas|tenant|return)[^.\n$]*$", re.I)


@dataclass(frozen=True)
class Quoted:
    """An amount or a range as someone wrote it, and where in the text."""

    low: Decimal
    high: Decimal | None  # the same as `low` for one amount; None for a floor, such as "offers over"
    period: Period | None
    start: int
    end: int
    dollar_sign: bool
    scale: str  # "k", "m" or "b" as it was written, or ""

    @property
    def yearly(self) -> Decimal:
        return self.low * PER_YEAR[self.period or "year"]

    @property
    def weekly(self) -> Decimal:
        """The lower end, by the week. An amount with no period is taken to be weekly already."""
        return rounded(self.low * PER_YEAR[self.period or "week"] / 52, 2)


def find_amounts(text: str) -> list[Quoted]:
    """Every number that could be money, in order: not telephone numbers, dates, areas, rooms or percentages.

    Bare numbers are included, so the caller judges them by their size and the words around them.
    """
    found = []
    for low in numerals(blanked(_DATE, text)):
        high = low.top or low
        # Words give an amount in "six fifty a week", but not in "one of a kind" or "a million dollar view".
        flourish = low.spelt and not low.per and (low.value < 100 or text[low.start :][:2].lower() == "a ")
        if low.unit or flourish or high.value > LARGEST_AMOUNT:
            continue
        before = text[max(0, low.start - 20) : low.start]
        floor = not low.top and (
            _FLOOR_BEFORE.search(before) or _BAND_BEFORE.search(before) or _FLOOR_AFTER.match(text, low.end)
        )
        scale = {10**3: "k", 10**6: "m", 10**9: "b"}.get(high.scale, "")
        found.append(
            Quoted(low.value, None if floor else high.value, low.per, low.start, high.stop, low.dollars, scale)
        )
    return found


def in_thousands(text: str) -> str:
    """Agents write "mid $600s" for a price above $600,000, and for a rent above $600."""

    def written_out(found: re.Match[str]) -> str:
        before, after = text[max(0, found.start() - 40) : found.start()], text[found.end() :][:30].lstrip("'’")[1:]
        return found[0] if _OF_RENT.search(before) or PERIOD.match(after) else f"{found[0]},000"

    return _HUNDREDS.sub(written_out, text)


def could_be_price(amount: Quoted) -> bool:
    if amount.period or amount.low < SMALLEST_PRICE:
        return False
    # Eight bare digits that do not end in zeros are a telephone number or a date.
    return amount.dollar_sign or amount.low < 10**7 or amount.low % 1000 == 0


def amounts_asked(text: str) -> list[Quoted]:
    """Those in a short text that is meant to hold one, such as a cell, without the $720k of "was $720k, now $680k".

    Bare numbers count only where no amount has a dollar sign, a scale or a period.
    """
    current = [each for each in find_amounts(text) if not _EARLIER.search(text[: each.start][-30:])]
    largest = max((each.low for each in current), default=0)
    asked = [
        each
        for each in current
        if each.low == largest >= LARGEST_EXTRA
        or not (_EXTRA_BEFORE.search(text[: each.start][-30:]) or _EXTRA_AFTER.match(text, each.end))
    ]
    marked = [each for each in asked if each.dollar_sign or each.scale or each.period or each.low >= SMALLEST_PRICE]
    return marked or [each for each in asked if not re.fullmatch(r"20[1-4]\d", text[each.start : each.end])] or asked


def read_price(text: str) -> Quoted | None:
    """The price in a short text that is meant to hold one. "Auction" and "$600 pw" hold none."""
    prices = [each for each in amounts_asked(in_thousands(text)) if could_be_price(each)]
    return next((each for each in prices if each.dollar_sign), prices[0] if prices else None)


def read_rent(text: str) -> Decimal | None:
    """The weekly rent in a short text that is meant to hold one. A range gives its lower end."""
    rents = [each for each in amounts_asked(text) if each.low > 0 and (each.period or each.low < SMALLEST_PRICE)]
    rents.sort(key=lambda each: (not each.period, not each.dollar_sign))
    return rents[0].weekly if rents else None
