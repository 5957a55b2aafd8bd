"""Numbers written in words."""

import re
from decimal import Decimal

_NUMERALS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
"""
_WORDS = dict(zip(_NUMERALS.split(), [*range(20), *range(20, 100, 10)], strict=True))
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
SCALES = {"k": 10**3, "thousand": 10**3, "thou": 10**3, "grand": 10**3}
SCALES |= dict.fromkeys(("m", "mil", "mill", "million", "mn"), 10**6)
IN_WORDS = (
    rf"(?:half an?|an?(?= (?:hundred|thousand|million|mil|percent|per cent)\b)|{_WORD})"
    rf"(?:(?:[ -]| and )(?:{_WORD}|hundred|point(?= (?:{_WORD})\b)|a half|{'|'.join(SCALES)})\b){{0,9}}"
)


def spoken(words: str) -> Decimal:
    """As in "six hundred and fifty thousand", "half a million", "six and a half", "one point two million"."""
    total = part = Decimal(0)
    place = Decimal(0)  # of the next digit after "point"
    for word in re.split(r"[ -]", words.replace("half an", "half").replace("half a", "half").replace("a half", "half")):
        if word == "point":
            place = Decimal("0.1")
        elif word in _WORDS:
            part += _WORDS[word] * (place or 1)
            place /= 10
        elif word in ("a", "an"):
            part = Decimal(1)
        elif word == "half":
            part += Decimal("0.5")
        elif word == "hundred":
            part = (part or 1) * Decimal(100)
        elif word in SCALES:
            total, part, place = total + (part or 1) * SCALES[word], Decimal(0), Decimal(0)
    return total + part
