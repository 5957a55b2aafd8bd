"""Finding the numbers in a message, each with its kind: money, per cent, a length of time, a date or a bare number."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from django.utils import timezone

from properties.amounts import PER_YEAR, Period, Quoted, find_amounts
from properties.number_words import IN_WORDS, spoken


@dataclass(frozen=True)
class Quantity:
    kind: str  # money, hourly, daily, percent, number, date, financial_year, or a key of _UNITS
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


_UNITS = {
    "percent": r"%|per ?cent\b|pc\b|pct\b|(?:percentage )?points?\b|pp\b",
    "basis_points": r"bps?\b|basis points?\b",
    "years": r"(?:years?|yrs?|y)\b",
    "months": r"(?:months?|mths?|mos?)\b",
    "weeks": r"(?:weeks?|wks?)\b",
    "days": r"days?\b",
    "hours": r"(?:hours?|hrs?|h)\b",
    "km": r"(?:kms?|kilomet(?:re|er)s?)\b",
    "area": r"(?:m2|m²|sqm|sq ?m|square met(?:re|er)s?|acres?|ha|hectares?)(?!\w)",
    "bedrooms": r"(?:bed(?:room|der)?s?|br|bdr?m?s?)\b",
    "rooms": r"(?:bath(?:room)?s?|ba|car ?(?:spaces?|parks?)|cars?(?! loan)|garages?|storeys?)\b",
    "metres": r"(?<=\d\d\d)m\b",
}
_UNIT = re.compile(r"[ -]?(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _UNITS.items()) + ")")
_WEEKLY = re.compile(r"(?: dollars| bucks)? ?(?:(?:a|per|each|every) week|pw|weekly)\b")
_HOURLY = re.compile(r" ?(?:(?:an|per) |/ ?|p/?)(?:hour|hr|h)\b")
_DAILY = re.compile(r" ?(?:(?:a|per) |/ ?)(?:night|day)\b")
_NUMBER = re.compile(
    r"(?<![\w.$])(?<!\d,)(?:(?P<digits>\d{1,4}(?:\.\d{1,6})?|\.\d{1,4})(?:[-–]\d\d?(?:\.\d{1,3})?)?(?![\d])"
    rf"|(?P<words>{IN_WORDS})\b)"
)
_NEGATIVE = re.compile(r"(?:\b(?:minus|negative) |(?:^|\b(?:of|on|at|is|for|price|rent|growth|rates?) )[-−])$")

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)\b"
_DATES = [
    re.compile(rf"(?<![\w$.,]){pattern}")
    for pattern in (
        rf"{_YEAR}-(?P<month>\d\d)-{_DAY}\b",
        rf"{_DAY}[/.-](?P<month>\d\d?)[/.-]{_YEAR}",
        rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"(?P<which>next|last|this(?! may| mar\b)|this coming) {_MONTH}\b",
        rf"(?:in|since|by|late|early|mid)[ -]{_YEAR}(?![-/–]\d|[,.]\d)",
    )
]
_FINANCIAL_YEAR = re.compile(r"(?<![\w$])(?:fy ?)?(20\d\d)[-/–](?:20)?(\d\d)\b")
# Web and street addresses, "50/50", "3x1", "mid 600s" and most uses of the word "one" hold no quantity.
_NOT_QUANTITIES = re.compile(
    r"https?://\S+|\b50[/:-]50\b|\b[1-6]x[1-4](?:x[1-4])?\b|\b[1-6]/[1-4]/[0-4]\b|\$?\b\d\d0'?s\b"
    r"|\bcar(?= (?:loan|lease|debt|repayment|payment))"
    r"|(?<![\d$,.])\b(?:\d{1,4}/)?\d{1,4}[a-d]? (?!(?:in|on|at|for|a|per|down|to|the|and|near)\b)(?:[a-z]+ ){1,2}"
    r"(?:st|street|rd|road|ave|avenue|drive|dr|court|ct|crescent|cres|lane|parade|terrace|close|highway)\b"
    r"|(?<![\d.])\b(?:\d|two|three|four)(?= (?:more )?(?:rate )?(?:hikes|rises|cuts)\b)"
    r"|\b(?:this|that|which|the|new|best|first|second|top|another|established|old|no|good|each|last|other) one\b"
)


def quantities(text: str) -> list[Quantity]:
    """`text` is in lower case. The result is in reading order."""
    found: list[Quantity] = []
    for pattern in _DATES:
        found += filter(None, map(_date, pattern.finditer(text)))
        text = _blanked(pattern, text)
    for year in _FINANCIAL_YEAR.finditer(text):
        if (int(year[1]) + 1) % 100 == int(year[2]):
            found.append(Quantity("financial_year", Decimal(year[1]), *year.span(), text=f"{year[1]}-{year[2]}"))
            text = text[: year.start()] + " " * len(year[0]) + text[year.end() :]
    text = _blanked(_NOT_QUANTITIES, text)

    for number in _NUMBER.finditer(text):
        if quantity := _counted(text, number):
            found.append(quantity)
            text = text[: quantity.start] + "#" * (quantity.end - quantity.start) + text[quantity.end :]
    found += [_amount(text, quoted) for quoted in find_amounts(text)]
    found = [replace(each, value=-each.value) if _NEGATIVE.search(text[: each.start][-10:]) else each for each in found]
    found.sort(key=lambda quantity: quantity.start)
    for index in reversed(range(len(found) - 1)):
        old, new = found[index : index + 2]
        if (
            old.kind == new.kind == "percent"
            and text[: old.start].endswith("from ")
            and text[old.end : new.start] == " to "
        ):
            found[index : index + 2] = [replace(new, start=old.start)]
    return [each for each in found if not _is_withdrawn(text[: each.start][-20:], text[each.end :])]


def _is_withdrawn(before: str, after: str) -> bool:
    """As in "470k, not 450k" and "was 720k, now 690k"."""
    if re.search(r"\b(?:(?<!why )not|instead of|rather than|used to \w+) $", before):
        return True
    return before.endswith("was ") and bool(
        re.match(r",? (?:but )?(?:now )?(?:(?:now|reduced to|down to) )[$\d#]", after)
    )


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "#" * len(match[0]), text)


def _date(match: re.Match[str]) -> Quantity | None:
    """A month alone is taken as its first day, and a year alone as the last day of June."""
    parts = match.groupdict()
    month, day = parts.get("month", "6"), parts.get("day", "1" if "month" in parts else "30")
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        read = date(_year_of(parts["which"], number) if "which" in parts else int(parts["year"]), number, int(day))
    except ValueError:
        return None
    return Quantity("date", Decimal(read.year), *match.span(), text=read.isoformat(), rough="day" not in parts)


def _year_of(which: str, month: int) -> int:
    """ "Next March" is the first to come, and "last March" the latest to have gone."""
    today = timezone.localdate()
    if which == "last":
        return today.year - (month >= today.month)
    return today.year + (month <= today.month if which == "next" else month < today.month)


def _counted(text: str, number: re.Match[str]) -> Quantity | None:
    """A number with a unit, or one that is spelt out. Other digits are left for `find_amounts`."""
    value = spoken(number["words"]) if number["words"] else Decimal(number["digits"])
    if unit := _UNIT.match(text, number.end()):
        if unit.lastgroup == "basis_points":
            return Quantity("percent", value / 100, number.start(), unit.end())
        return Quantity(str(unit.lastgroup), value, number.start(), unit.end())
    if not number["words"]:
        return Quantity("number", value, *number.span()) if number[0].startswith(".") else None
    if weekly := _WEEKLY.match(text, number.end()):
        return Quantity("money", value, number.start(), weekly.end(), "week")
    return Quantity("money" if value >= 1000 else "number", value, *number.span(), spelt=True)


def _amount(text: str, quoted: Quoted) -> Quantity:
    if hourly := _HOURLY.match(text, quoted.end):
        return Quantity("hourly", quoted.low, quoted.start, hourly.end())
    if daily := _DAILY.match(text, quoted.end):
        return Quantity("daily", quoted.low, quoted.start, daily.end())
    is_money = quoted.dollar_sign or quoted.scale or quoted.period or quoted.low >= 10_000
    high = quoted.high if quoted.high != quoted.low else None
    if high and text[: quoted.start].endswith("from "):
        return Quantity("money" if is_money else "number", high, quoted.start, quoted.end, quoted.period)
    return Quantity("money" if is_money else "number", quoted.low, quoted.start, quoted.end, quoted.period, high)
