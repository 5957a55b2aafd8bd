"""The year of a month that is named without one: the latest to have come for what was done, else the next."""

import re
from datetime import date

from django.utils import timezone

from agents.basic.reading.vocabulary import table
from properties.lib.files.cells import MONTHS
from properties.numbers.quantities import quantities

_WORDS = {name: words.replace("’", "'") for name, words in table("months").items()}
_MONTH = re.compile(_WORDS["month"], re.I | re.X | re.A)
_EVENT = re.compile(rf"\b(?:(?P<done>{_WORDS['done']})|{_WORDS['to_do']})\b")
_STEPS = {"last": -1, "this": 0, "next": 1}


def as_an_event(written: str, event: str) -> str:
    """A reply that is only a month, such as "what about in August?", with the event that it is the month of."""
    when = re.sub(_WORDS["reply"], "", written.strip(), flags=re.I).rstrip(".?!")
    return f"{event} in {when}" if event and _MONTH.fullmatch(f"in {when}") else written


def with_years(text: str) -> str:
    """From the end, so that a purchase can be put before the sale that follows it."""
    text = re.sub(_WORDS["month_off"], _named, text, flags=re.I | re.A)
    for found in reversed(list(_MONTH.finditer(text))):
        if year := _year(found, text[: found.start("month")].lower(), text[found.end() :].lower()):
            text = f"{text[: found.end('date')]} {year}{text[found.end() :]}"
    return text


def _named(found: re.Match[str]) -> str:
    today = timezone.localdate()
    year, month = divmod(12 * today.year + today.month - 1 + _STEPS[found[2].lower()], 12)
    return f"{found[1]} in {MONTHS[month]} {year}"


def _year(found: re.Match[str], before: str, after: str) -> int | None:
    today, month = timezone.localdate(), MONTHS.index(found["month"][:3].lower()) + 1
    if found["which"]:
        return today.year + _STEPS[found["which"].lower()]
    clause = re.split(r"[.?!;]\s|\n", before)[-1]
    if not (events := list(_EVENT.finditer(clause))) or re.search(
        _WORDS["another_subject"], clause[events[-1].end() :]
    ):
        return None
    selling = re.search(_WORDS["selling"], events[-1][0])
    if events[-1]["done"] and not re.search(_WORDS["not_yet_done"], clause[: events[-1].start()]):
        limit = min([today, *([] if selling else _sale_days(after))])
        return limit.year - (date(limit.year, month, 1) >= limit)
    start = max([today, *(_days(before) if selling and re.search(_WORDS["buying"], before) else [])])
    return start.year + (month < start.month)


def _days(text: str) -> list[date]:
    return [date.fromisoformat(each.text) for each in quantities(text) if each.kind == "date"]


def _sale_days(text: str) -> list[date]:
    return _days("".join(re.split(_WORDS["selling"], text, maxsplit=1)[1:]))[:1]
