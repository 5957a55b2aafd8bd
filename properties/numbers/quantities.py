"""The numbers in a question, each with its kind: money, per cent, a length of time, a date or a bare number."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from django.utils import timezone

from properties.lib.files.cells import MONTHS
from properties.numbers.numerals import PER_YEAR, PERIOD, Numeral, Period, blanked, numerals, plain


@dataclass(frozen=True)
class Quantity:
    kind: str  # money, hourly, daily, percent, number, date, financial_year, or a unit such as years or bedrooms
    value: Decimal
    start: int
    end: int
    per: Period | None = None
    high: Decimal | None = None  # the top of a range
    text: str = ""  # a date or financial year, as the tools take it
    spelt: bool = False  # a small number in words, which counts things and is never a rate or an amount
    rough: bool = False  # a date that named no day
    short: Decimal | None = None  # what was written, where its thousands were left off

    def each(self, per: Period | None) -> Decimal:
        """The value for another period: "$2,600 a month" is 600 each week."""
        if not per or self.per in (None, per):
            return self.value
        return round(self.value * PER_YEAR[self.per or per] / PER_YEAR[per], 2)


_BY_TIME = re.compile(r" ?(?:(?:an?|per) |/ ?|p/?)(?:(?P<hourly>hour|hr|h)|(?P<daily>night|day))\b")
_NEGATIVE = re.compile(r"(?:\b(?:minus|negative) |(?:^|\b(?:of|on|at|is|for|price|rent|growth|rates?) )-)$")

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)\b"
_DATES = [
    re.compile(rf"(?<![\w$.,]){pattern}")
    for pattern in (
        rf"{_YEAR}-(?P<month>\d\d)-{_DAY}\b",
        rf"{_DAY}[/.-](?P<month>\d\d?)[/.-](?P<year>(?:19|20)?\d\d)\b(?!,\d)",
        rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH}[,.]? (?:of )?{_YEAR}",
        rf"(?<!/)(?P<month>\d\d?)/{_YEAR}",
        rf"(?P<which>next|last|this(?! may| mar\b)|this coming) {_MONTH}\b",
        r"(?:(?:(?<!put )(?<!chip )in|since|from|until|(?<!up )(?<!down )by|late|early|mid)[ -]"
        rf"|(?<=built )|(?<=bought )|(?<=purchased )){_YEAR}(?<!20[7-9]\d)(?![-/]\d|[,.]\d| to \d{{4}} ?[ap/])",
    )
]
_FINANCIAL_YEAR = re.compile(
    r"(?<![\w$/.,])(?:(?:fy ?(?:20)?|20|(?=[1-3]\d(?:/|-\d\d (?:fy|fin|tax y))))(?P<first>\d\d)[-/]|fy ?'?"
    r"|(?=20\d\d (?:fy|financial year|tax year)))"
    r"(?:20)?(?P<last>\d\d)(?![\w/%]|[.,]\d)"
)
# Street addresses, "50/50", "3x1", "mid 600s", the numbers of laws and most uses of the word "one" hold no quantity.
_NOT_QUANTITIES = re.compile(
    r"https?://\S+|\b(?:50|fifty)[ /:-](?:50|fifty)\b|\b[1-6]x[1-4](?:x[1-4])?\b|\b[1-6]/[1-4]/[0-4]\b"
    r"|\$?\b\d{1,3}0'?s\b|\b\d{3} visa\b|#\d+"
    r"|\b(?:sections?|sec|(?<!')s|(?:sub)?div|division|subclass|stage|tr|td|pcg)\.? \d+(?:[-/]\d+)?[a-z]?\b(?<!k)"
    r"(?![,.]\d| ?%)"
    r"|(?<![\d$,.])\b(?:\d{1,4}/)?\d{1,4}[a-d]? (?!(?:in|on|at|for|a|per|down|to|the|and|near)\b)(?:[a-z]+ ){1,2}"
    r"(?:st|street|rd|road|ave|avenue|drive|dr|court|ct|crescent|cres|lane|parade|terrace|close(?! to)|highway)\b"
    r"|(?<![\d.])\b(?:\d|two|three|four)(?= (?:more )?(?:rate )?(?:hikes|rises|cuts)\b)"
    r"|\b(?:this|that|which|the|new|best|first|second|top|another|established|old|no|good|each|last|other) one\b"
    r"(?! (?:point|mil|hundred|thousand|per ?cent))"
)


def quantities(text: str) -> list[Quantity]:
    """In reading order, each with its place in the text as given."""
    text = blanked(_NOT_QUANTITIES, plain(text))
    found: list[Quantity] = []
    for pattern, read in (*((each, _date) for each in _DATES), (_FINANCIAL_YEAR, _financial_year)):
        for day in filter(None, map(read, pattern.finditer(text))):
            found.append(day)
            text = text[: day.start] + "#" * (day.end - day.start) + text[day.end :]
    found += [_quantity(text, each) for each in numerals(text) if each.unit != "ordinal"]
    found.sort(key=lambda quantity: quantity.start)
    return [each for each in found if not _is_withdrawn(text[max(0, each.start - 20) : each.start], text[each.end :])]


def _quantity(text: str, low: Numeral) -> Quantity:
    high, before = low.top or low, text[max(0, low.start - 10) : low.start]
    is_money = low.dollars or low.scale > 1 or low.per or low.value >= (1000 if low.spelt else 10_000)
    kind = {"points": "percent", "things": "number", "": "money" if is_money else "number"}.get(low.unit, low.unit)
    found = Quantity(kind, -low.value if _NEGATIVE.search(before) else low.value, low.start, high.stop, low.per)
    if low.unit == "things" and (noun := re.search(r"[ -]?[a-z]+$", text[low.start : high.stop])) and not low.per:
        found = replace(found, end=low.start + noun.start())  # the noun says what is counted, so it stays in the text
    if low.per == "year" and not low.dollars and low.value < 20 and low.value % 1:  # "fixed at 5.89 p.a."
        return replace(found, kind="percent", per=None)
    if not low.unit and not low.per and (by_time := _BY_TIME.match(text, high.stop)):
        return replace(found, kind=str(by_time.lastgroup), end=by_time.end())
    if low.top and before.endswith("from "):  # "from 600 to 650" is a change, and the new value is the one meant
        return replace(found, value=high.value)
    spelt = low.spelt and kind == "number" and low.value < 100
    return replace(found, high=high.value if high.value != low.value else None, spelt=spelt)


def _is_withdrawn(before: str, after: str) -> bool:
    """As in "470k, not 450k" and "was 720k, now 690k"."""
    if re.search(r"\b(?:(?<!why )not|instead of|rather than|used to \w+) $", before):
        return True
    return before.endswith("was ") and bool(re.match(r",? (?:but )?(?:now )?(?:now|reduced to|down to) [$\d]", after))


def _financial_year(match: re.Match[str]) -> Quantity | None:
    first = int(match["last"]) - 1
    if first != int(match["first"] or first):
        return None
    return Quantity("financial_year", Decimal(2000 + first), *match.span(), text=f"{2000 + first}-{match['last']}")


def _date(match: re.Match[str]) -> Quantity | None:
    """A month alone is taken as its first day, and a year alone as the last day of June."""
    parts = match.groupdict()
    if PERIOD.match(match.string, match.end()) and "month" not in parts:  # "from 2000 a month"
        return None
    month, day = parts.get("month", "6"), parts.get("day", "1" if "month" in parts else "30")
    try:
        number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
        year = _year_of(parts["which"], number) if "which" in parts else int(parts["year"])
        read = date(year if year > 99 else year + (2000 if year < 70 else 1900), number, int(day))
    except ValueError:
        return None
    return Quantity("date", Decimal(read.year), *match.span(), text=read.isoformat(), rough="day" not in parts)


def _year_of(which: str, month: int) -> int:
    """ "Next March" is the first to come, and "last March" the latest to have gone."""
    today = timezone.localdate()
    if which == "last":
        return today.year - (month >= today.month)
    return today.year + (month <= today.month if which == "next" else month < today.month)
