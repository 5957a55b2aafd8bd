"""The many ways in which an answer may write a figure, each put into the plain form that the finder knows."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from properties.figures import Written, figures_in
from properties.number_words import IN_WORDS, spoken

_DIGITS = r"\d[\d,]{0,15}(?:\.\d{1,8})?"
_ALONE = r"(?<![\w$.,])(?<!\$ )(?<!AUD )"
_OF_MONEY = r"duty|price|costs?|rent|loss|profit|tax|loan|deposit|repayments?|interest|gain|equity|savings|income"
_NOT_MONEY = r"people|residents|homes|dwellings|houses|properties|sales|listings|australians|square|hectares"
_PLAIN: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern, re.I), plain)
    for pattern, plain in (
        (r"[\u00a0\u2009\u202f]", " "),
        (r"％|\\%", "%"),
        (r"＄", "$"),
        (r"(?<=\$)[*_]{1,2}(?=\d)|(?<=\d)[*_]{1,2}(?=%|[km]\b)", ""),
        (r"(?<![\w.])\.(?=\d)", "0."),
        (rf"\b(?:{IN_WORDS})(?= (?:per ?cent|dollars)\b)", lambda words: f"{spoken(words[0].lower()):f}"),
        (r"(?<=\d) ?(?:pc|pct|pp|per-cent)\b", "%"),
        (r"(?<![\d.,])(\d{1,4}) ?(?:bps?|basis points?)\b", lambda points: f"{Decimal(points[1]) / 100:f}%"),
        (r"(?<=\d) ?(?:mn|mill)\b", "m"),
        (rf"(\${_DIGITS}) (k|m|bn)\b", r"\1\2"),
        (r"(?<=\d)k(?=p\.?[aw]\b)", " thousand "),
        (r"(?<=\d)(?:\$(?!\d)| bucks\b)", " dollars"),
        (rf"({_ALONE}{_DIGITS})m(?= (?:frontage|ceilings?|wide|long|deep|high|setback|away)\b)", r"\1 metres"),
        (r"(?: -| to) (?=20[2-9]\d\b(?![,.]\d))", ", "),
        (rf"(?<=between )(\$?{_DIGITS}) and (?=\d)", r"\1 to "),
        # An amount without its dollar sign.
        (rf"{_ALONE}(?={_DIGITS} [mb]illion\b(?! (?:{_NOT_MONEY}|dollars)))", "$"),
        (rf"{_ALONE}(?<!\d[-–])(?!20\d\d )(?=\d[\d,]{{2,15}}(?:\.\d\d)? (?:a|per) (?:week|month|year)\b)", "$"),
        (rf"\b((?:{_OF_MONEY})(?: is| was| of| be|:) [*−-]{{0,3}})(?=\d{{1,3}},\d{{3}}|\d{{5}})", r"\1$"),
    )
]


def plainly(text: str) -> str:
    for pattern, plain in _PLAIN:
        text = pattern.sub(plain, text)
    return text


def figures_written(text: str) -> list[Written]:
    """Each with its place in the text as it was written."""
    plain_text, places = text, [(at, at + 1) for at in range(len(text))]
    for pattern, plain in _PLAIN:
        for found in reversed(list(pattern.finditer(plain_text))):
            new = plain(found) if callable(plain) else found.expand(plain)
            places[found.start() : found.end()] = _places_of(new, found, places)
        plain_text = pattern.sub(plain, plain_text)
    return [_placed(each, text, places[each.start][0], places[each.end - 1][1]) for each in figures_in(plain_text)]


def _places_of(new: str, found: re.Match[str], places: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """What begins both texts keeps its place. The rest of the new text stands for the rest of the old."""
    same = max(size for size in range(len(new) or 1) if found[0].startswith(new[:size]))
    rest, after = found.start() + same, places[min(found.end(), len(places) - 1)][0]
    span = (places[rest][0], places[found.end() - 1][1]) if rest < found.end() else (after, after)
    return places[found.start() : rest] + [span] * (len(new) - same)


def _placed(figure: Written, text: str, start: int, end: int) -> Written:
    """A mark on the page cannot begin outside bold text and end inside it."""
    if re.search(r"[*_]", text[start:end]) and (digits := re.compile(_DIGITS).search(text, start, end)):
        start, end = digits.span()
    return replace(figure, start=start, end=start + len(text[start:end].rstrip()))
