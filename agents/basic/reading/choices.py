"""Facts that are said in words: the kind of loan, the owner, a goal, or a circumstance such as a former home."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from agents.basic.reading.vocabulary import any_of, table

_NOT = re.compile(
    r"(?:\bnot|n't|\bdont|\bno|\bnever|\bnon-?|\binstead of|\brather than|\bwithout)"
    r"(?: eligible for)?(?: \w+){0,2} ?$"
)
_NO_LONGER = re.compile(r"(?: \w+){0,2} (?:since|any ?more|for)\b")  # "I have not lived there since" is no denial


@dataclass(frozen=True)
class Phrase:
    name: str
    value: Any
    start: int
    end: int
    jobs: tuple[str, ...] = ()  # the only ones for which it counts


@cache
def _rows() -> list[tuple[dict[str, Any], re.Pattern[str]]]:
    rows = table("choices")["choice"] + table("circumstances")["choice"]
    return [(row, any_of(row["words"])) for row in rows if row["words"]]


def choices(text: str) -> list[Phrase]:
    """`text` is in lower case. They come in order, so that the last mention of a fact wins."""
    found = []
    for row, pattern in _rows():
        for match in pattern.finditer(text):
            either = text.endswith(" or ", 0, match.start()) or text.startswith(" or ", match.end())
            if row["name"] == "goal" and either:
                continue  # "cash flow or growth?" chooses neither
            if row["name"] == "owner" and re.match(r"[^.?!]* or [^.?!]*\?", text[match.end() :]):
                continue  # nor does "a trust or my own name?"
            denied = _NOT.search(text[max(0, match.start() - 30) : match.start()])
            denied = None if "says" in row and _NO_LONGER.match(text, match.end()) else denied
            if (value := row.get("denied" if denied else "value")) is not None:
                found.append(Phrase(row["name"], value, *match.span(), tuple(row.get("jobs", ()))))
    # Of two mentions that end together, as in "not comfortable with debt", the longer is the truer.
    return sorted(found, key=lambda each: (each.end, -each.start))


def circumstance(name: str) -> dict[str, Any]:
    """How to speak of it, and what to ask the guide about it."""
    return dict(next(row for row in table("circumstances")["choice"] if row["name"] == name and "says" in row))
