"""Reading amounts, ranges and rents out of ordinary text: "$610-640k", "offers over 650 000", "$2,600 pcm"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from properties.formats import rounded
from properties.shapes import LARGEST_AMOUNT

Period = Literal["week", "fortnight", "month", "quarter", "half-year", "year"]
PER_YEAR: dict[Period, int] = {"week": 52, "fortnight": 26, "month": 12, "quarter": 4, "half-year": 2, "year": 1}
SMALLEST_PRICE = 10_000

_SCALES = {"k": 10**3, "g": 10**3, "t": 10**3, "m": 10**6, "b": 10**9}
_FIGURE = re.compile(
    r"""(?P<sign>(?:\bAUD?\s?\$?|\bA\$|\$)\s{0,2})?
    (?(sign)|(?<![\w.:])(?<!\d[,/]))
    (?P<whole>\d{1,3}(?:,\d{3}){1,3}(?!\d)
        |[1-9]\d{0,2}(?:\s\d{3}){1,2}(?!\d|,\d{3}|\s?(?:sq|m2|m²|k\b))
        |\d{1,3}(?:\.\d{3}){2}(?!\d)
        |\d{1,11}(?!\d))
    (?P<fraction>\.\d{1,6})?
    (?:\s?(?P<scale>k|grand|thousand|million|mill|mil|mn|m|billion|bn)(?=\b|p[.\s/]?[awm]\b))?""",
    re.I | re.X,
)
_NOT_MONEY = re.compile(
    r"""(?<![\d$,.])(?:\+61[\s-]?\(?\d\)?|\(0\d\)|0[2-478])(?:[\s-]?\d){8}(?!\d)  # telephone numbers
    |(?<![\d$,.])1[389]00[\s-]?\d{3}[\s-]?\d{3}(?!\d)
    |(?<![\d$,.])\d{1,4}([/.-])\d{1,2}\1\d{2,4}(?![\d,])  # dates
    |\bA[BC]N:?(?:\s?\d){9,11}
    |https?://\S+""",
    re.I | re.X,
)
_OTHER_UNIT = re.compile(
    r"\s?(?:%|per\s?cent|sq(?![a-z]{3})|m2|m²|square|ha\b|hectare|acre|km|met(?:re|er)|lit(?:re|er)|l\b|kw"
    r"|bed|bath|car\b|years?\b|yrs?\b|months?\b|weeks?\b|days?\b|people|residents|[ap]m\b|st\b|nd\b|rd\b|th\b)",
    re.I,
)
_EACH = r"(?:per\s{0,2}|p[./]?\s?|/\s?|a\s|each\s|every\s)"
_PERIOD = re.compile(
    rf"""\+?\s{{0,2}}(?:(?:dollars|rent|gross|net)\s)?\(?(?:
    (?P<week>{_EACH}(?:week|wk|w)|weekly)
    |(?P<fortnight>{_EACH}(?:fortnight|fn|f)|fortnightly)
    |(?P<month>{_EACH}(?:calendar\s)?(?:month|mth|mo|m)|p\.?c\.?m|monthly)
    |(?P<quarter>{_EACH}(?:quarter|qtr|q)|quarterly)
    |(?P<half_year>{_EACH}(?:half(?:[\s-]year)?|(?:6|six)\smonths)|half[\s-]?yearly|twice\s(?:a\syear|yearly)
        |six[\s-]monthly|(?:bi|semi)-?annually)
    |(?P<year>{_EACH}(?:annum|year|yr|y)|p[./]?a|yearly|annually))\b""",
    re.I | re.X,
)
_JOIN = re.compile(r"\s{0,3}(?:[-‐‑–—−~]|to|(?P<and>and|&))\s{0,3}", re.I)
_BETWEEN = re.compile(r"between\s{0,3}$", re.I)
_FLOOR_BEFORE = re.compile(
    r"\b(?:over|above|from|excess of|upwards of|at least|more than|starting(?: at)?|o/o|oo|oieo|o/a)[\s:]{0,3}$", re.I
)
_FLOOR_AFTER = re.compile(
    r"\s?(?:\+|plus\b)(?!\s?(?:gst|outgoings|sav|costs|\$|\d))|['’]?s\b|\s(?:and|or) (?:above|over|up)", re.I
)

_HUNDREDS = re.compile(r"\b(?:low|mid|high|early|late|upper)[\s-]{1,3}\$?[1-9]\d0(?=['’]?s\b)", re.I)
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
    text = _NOT_MONEY.sub(lambda found: "#" * len(found[0]), text)
    return [each for each in _quoted(text) if each.low <= (each.high or each.low) <= LARGEST_AMOUNT]


def _quoted(text: str) -> Iterator[Quoted]:
    position = 0
    while first := _FIGURE.search(text, position):
        before = text[max(0, first.start() - 20) : first.start()]
        last, low, high = first, _value(first), _value(first)
        period = _PERIOD.match(text, first.end())
        join = _JOIN.match(text, period.end() if period else first.end())
        second = join and (not join["and"] or _BETWEEN.search(before)) and _FIGURE.match(text, join.end())
        if second and (ends := _range(first, second)):
            last, (low, high) = second, ends
            period = _PERIOD.match(text, last.end()) or period
        position = max(last.end(), period.end() if period else 0)
        signed = bool(first["sign"] or last["sign"])
        if not signed and not period and _OTHER_UNIT.match(text, position):
            continue
        floor = last is first and (_FLOOR_BEFORE.search(before) or _FLOOR_AFTER.match(text, last.end()))
        named = next((name for name in PER_YEAR if period and period[name.replace("-", "_")]), None)
        scale = {10**3: "k", 10**6: "m", 10**9: "b"}.get(max(_scale(first), _scale(last)), "")
        yield Quoted(low, None if floor else high, named, first.start(), position, signed, scale)


def _scale(figure: re.Match[str]) -> int:
    return _SCALES.get((figure["scale"] or " ")[0].lower(), 1)


def _value(figure: re.Match[str], scale: int = 1) -> Decimal:
    value = Decimal(re.sub(r"\D", "", figure["whole"]) + (figure["fraction"] or "")) * _scale(figure) * scale
    return Decimal(int(value)) if value == int(value) else value


def _range(first: re.Match[str], second: re.Match[str]) -> tuple[Decimal, Decimal] | None:
    """In "$610-640k" one end borrows the other's scale. Ends far apart, as in "$650k - 4 bed", are no range."""
    lows = [_value(first, scale) for scale in ([1] if first["scale"] else [1, 10**3, 10**6])]
    borrows = not second["scale"] and not _OTHER_UNIT.match(second.string, second.end())
    highs = [_value(second), _value(second, _scale(first) if borrows else 1)]
    return next(((low, high) for high in highs for low in lows if 0 < high / 3 <= low <= high), None)


def in_thousands(text: str) -> str:
    """Agents write "mid $600s" for a price above $600,000, and for a rent above $600."""

    def written_out(found: re.Match[str]) -> str:
        before, after = text[max(0, found.start() - 40) : found.start()], text[found.end() :][:30].lstrip("'’")[1:]
        return found[0] if _OF_RENT.search(before) or _PERIOD.match(after) else f"{found[0]},000"

    return _HUNDREDS.sub(written_out, text)


def could_be_price(amount: Quoted) -> bool:
    if amount.period or amount.low < SMALLEST_PRICE:
        return False
    # Eight bare digits that do not end in zeros are a telephone number or a date.
    return amount.dollar_sign or amount.low < 10**7 or amount.low % 1000 == 0


def read_price(text: str) -> Quoted | None:
    """The price in a short text that is meant to hold one, such as a cell. "Auction" and "$600 pw" hold none."""
    prices = [each for each in find_amounts(in_thousands(text)) if could_be_price(each)]
    return next((each for each in prices if each.dollar_sign), prices[0] if prices else None)


def read_rent(text: str) -> Decimal | None:
    """The weekly rent in a short text that is meant to hold one. A range gives its lower end."""
    rents = [each for each in find_amounts(text) if each.low > 0 and (each.period or each.low < SMALLEST_PRICE)]
    rents.sort(key=lambda each: (not each.period, not each.dollar_sign))
    return rents[0].weekly if rents else None
