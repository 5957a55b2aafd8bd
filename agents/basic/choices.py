"""Facts that are said in words: the kind of loan, the owner, a goal, an appetite for risk."""

import re
from functools import cache
from typing import Any

from agents.basic.vocabulary import any_of, table

_NOT = re.compile(r"(?:\bnot|n't|\bno|\bnever|\bnon-?|\binstead of|\brather than|\bwithout)(?: \w+){0,2} ?$")


@cache
def _choices() -> list[tuple[dict[str, Any], re.Pattern[str]]]:
    return [(row, any_of(row["words"])) for row in table("choices")["choice"]]


def choices(text: str) -> dict[str, Any]:
    """`text` is in lower case. The last mention of a fact wins."""
    mentions = []
    for row, pattern in _choices():
        for match in pattern.finditer(text):
            if row["name"] == "goal" and (
                text[: match.start()].endswith(" or ") or text[match.end() :].startswith(" or ")
            ):
                continue  # "cash flow or growth?" chooses neither
            denied = _NOT.search(text[max(0, match.start() - 30) : match.start()])
            if (said := row.get("denied" if denied else "value")) is not None:
                mentions.append((match.end(), len(match[0]), row["name"], said))
    # Of two mentions that end together, as in "not comfortable with debt", the longer is the truer.
    return {name: said for _, _, name, said in sorted(mentions, key=lambda mention: mention[:2])}
