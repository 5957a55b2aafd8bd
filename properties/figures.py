"""Finding the amounts and percentages in a text. Years, dates, postcodes and list numbers are not figures."""

import re
from dataclasses import dataclass
from decimal import Decimal

MONEY, PERCENT, BARE = "money", "percent", "bare"
SCALES = {"k": 10**3, "thousand": 10**3, "grand": 10**3, "m": 10**6, "mil": 10**6, "million": 10**6}
SCALES |= {"b": 10**9, "bn": 10**9, "billion": 10**9}

NUMBER = re.compile(
    r"""(?P<dollar>(?:\b(?:AU?)\$|\$|\bAUD)\ ?[-−]?)?
    (?<![\d.])(?P<digits>\d{1,3}(?:,\d{3}){1,4}(?!\d)
        |(?<=\$)\d{1,3}(?:[ \u00a0\u202f]\d{3}){1,3}(?![\d,.]\d|\d)|\d{1,15}(?!\d))
    (?P<decimals>\.\d{1,8})?
    (?P<scale>(?:k|m|b|bn)\b(?![²³])|\ ?(?:thousand|grand|mil|million|billion)\b)?
    (?P<unit>\ ?%|\ ?per\ ?cent\b|\ percentage\ points?\b|\ (?:dollars|AUD)\b)?""",
    re.I | re.X,
)
RANGE = re.compile(r" ?(?:-|–|—|to) ?")
HEDGE = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|approx\.?|nearly|almost|close to|some)|~|≈)[ *_−-]*$", re.I
)
ADDRESS = re.compile(r"\]\([^)\s]*\)|https?://\S+")


@dataclass(frozen=True)
class Written:
    start: int
    end: int
    kind: str
    value: Decimal  # without its sign: "costs $244" and "−$244" are the same figure
    unit: Decimal  # of the last digit shown

    def matches(self, value: Decimal) -> bool:
        return abs(abs(value) - self.value) <= self.unit / 2

    @property
    def is_round(self) -> bool:
        """Under three significant digits, a match may be chance."""
        return self.value < 100 * self.unit


def numbers_in(text: str) -> list[Written]:
    """Every number. One with no sign of its kind is BARE: a figure only where a user or a model gave it as an input."""
    text = ADDRESS.sub(lambda found: " " * len(found[0]), text)
    found = list(NUMBER.finditer(text))
    numbers: list[Written] = []
    for index, each in enumerate(found):
        kind, scale = _kind(each), _scale(each)
        before = found[index - 1] if index else None
        after = found[index + 1] if index + 1 < len(found) else None
        # In "$610-640k" and "5 to 6%", the two ends share their signs.
        if after and _is_range(text, each, after) and not each["scale"] and not each["unit"]:
            if _kind(after) == PERCENT and kind == BARE and _digits(each) <= 100:
                kind = PERCENT
            elif kind == MONEY and _digits(each) <= _digits(after):
                scale = _scale(after)
        if before and kind == BARE and before["dollar"] and _is_range(text, before, each):
            kind = MONEY if _digits(before) <= _digits(each) < 3 * _digits(before) else BARE
        value = _digits(each) * scale
        unit = Decimal(1).scaleb(-len((each["decimals"] or ".")[1:])) * scale
        if value and not each["decimals"] and HEDGE.search(text[max(0, each.start() - 20) : each.start()]):
            # In "about $22,300" the zeros are rounding, but two digits are always meant.
            while value % (unit * 10) == 0 and value >= 100 * unit:
                unit *= 10
        numbers.append(Written(each.start(), each.end(), kind, value, unit))
    return numbers


def figures_in(text: str) -> list[Written]:
    return [number for number in numbers_in(text) if number.kind != BARE]


def _kind(found: re.Match[str]) -> str:
    unit, scale = (found["unit"] or "").strip().lower(), (found["scale"] or "").strip().lower()
    if unit.startswith(("%", "per")):
        return PERCENT
    if found["dollar"] or unit or scale in ("k", "grand"):
        return MONEY
    # "1.2m" is a price, but "400m" is the walk to the station.
    return MONEY if scale == "m" and found["decimals"] else BARE


def _digits(found: re.Match[str]) -> Decimal:
    return Decimal(re.sub(r"\D", "", found["digits"]) + (found["decimals"] or ""))


def _scale(found: re.Match[str]) -> int:
    return SCALES.get((found["scale"] or "").strip().lower(), 1)


def _is_range(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    return bool(RANGE.fullmatch(text, first.end(), second.start()))
