"""Matching texts by their words, for search where there are no embeddings."""

import re

_COMMON = (
    "a about an and any are as at be but by can did do does for from had has have how i if in is it me my of on or "
    "our said say that the their there this to us was we were what when where which who why will with would you"
)
COMMON = frozenset(_COMMON.split())
MOST_TERMS = 12


def terms(query: str) -> list[str]:
    """The words worth looking for, without the endings that change from one sentence to the next."""
    words = [word for word in re.findall(r"\w+", query.lower()) if word not in COMMON]
    stems = (re.sub(r"(?<=\w{4})(ing|ed|es|s)$", "", word) for word in words)
    return list(dict.fromkeys(stems))[:MOST_TERMS]


def share_found(wanted: list[str], text: str) -> float:
    """The share of the terms that begin a word of the text."""
    found = sum(bool(re.search(rf"(?<![^\W_]){re.escape(term)}", text, re.I)) for term in wanted)
    return found / len(wanted) if wanted else 0


def excerpt(text: str, wanted: list[str], length: int = 240) -> str:
    line = " ".join(text.split())
    first = min((at for term in wanted if (at := line.lower().find(term)) >= 0), default=0)
    start = 0 if first < length // 2 else line.rfind(" ", 0, first - length // 4) + 1
    return ("…" if start else "") + line[start : start + length] + ("…" if start + length < len(line) else "")
