"""The words that label numbers and name choices, from the TOML files in this folder."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rapidfuzz.distance import OSA


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files("agents.basic.reading") / f"{name}.toml").read_text(encoding="utf-8"))


def any_of(words: list[str]) -> re.Pattern[str]:
    shared = table("shared")
    pattern = re.sub(r"<(\w+)>", lambda name: f"({'|'.join(shared[name[1]])})", "|".join(words))
    # A contraction, as in "we've" or "isn't", begins a word of its own.
    return re.compile(rf"(?:(?<![a-z])|(?=n?'))(?:{pattern})(?![a-z])".replace("’", "'"))


@cache
def _spellings() -> dict[str, str]:
    return {slip: word for word, slips in table("spellings").items() for slip in slips}


def spelt_out(text: str) -> str:
    """Listed slips are put right, and so is any word that is one keystroke from a long word that matters."""
    text = re.sub(
        rf"\b(?:{'|'.join(_spellings())})\b", lambda slip: _spellings().get(slip[0].lower(), slip[0]), text, flags=re.I
    )
    return re.sub(r"\b[A-Za-z]{6,}\b", lambda word: _nearest(word[0]), text)


def _nearest(word: str) -> str:
    lower = word.lower()
    for known in table("shared")["often_mistyped"]:
        inflected = known in (lower[:-1], lower + "s")  # "compared", "suburb"
        if lower[0] == known[0].lower() and not inflected and OSA.distance(lower, known.lower()) == 1:
            return str(known)
    return word
