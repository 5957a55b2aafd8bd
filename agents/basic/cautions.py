"""What an answer must say beside its figures: what was left out or guessed, and the warnings that qualify them."""

import re
from collections.abc import Collection

from agents.basic.desk import Json
from agents.basic.inputs import Sheet
from agents.basic.understanding import Ask
from agents.basic.wording import phrase
from agents.tools.registry import all_tools
from properties.formats import listed

# Words that speak of an input, and the facts of which one should then have been read.
_TOPICS = {
    "deposit_percent": ("the deposit", r"deposit|down ?payment", {"deposit_percent", "deposit", "lvr", "loan"}),
    "vacancy_weeks": ("vacancy", r"vacan\w+|empty|untenanted", {"vacancy_weeks", "vacancy_percent"}),
    "management_percent": ("management", r"manage(?:r|ment)", {"management_percent"}),
    "rate_change": (
        "the interest rate",
        r"(?<!council )(?<!water )(?<!tax )rates? (?:\w+ ){0,2}(?:up|down|ris\w+|fall\w*|higher|lower|jump\w*|drop\w*)"
        r"|(?:increase|rise|cut|fall|drop|higher|lower) (?:\w+ ){0,3}rates?",
        {"interest_rate", "rate_rise", "rate_fall", "rate_factor", "council_rates"},
    ),
    "interest_only": (
        "the kind of loan",
        r"principal(?! (?:place|residence))"
        r"|(?:switch|swap|convert|revert)\w* (?:\w+ ){0,4}(?:loan|repayments|mortgage)"
        r"|(?:start|begin)\w* \w+ing (?:\w+ ){0,3}(?:loan|mortgage|debt)",
        {"interest_only", "interest_only_years", "either_loan"},
    ),
}
# Warnings that come with nearly every result of their kind, and say nothing of the figures in this one.
_STANDING = re.compile(
    r"not checked|registered for GST|agree to the margin scheme|going concern|no confirmed legal definition"
    r"|lender (?:uses|has) its own|Stamp duty is not included|Land tax is left out|Families and seniors",
    re.I,
)
_MOST_WARNINGS = 4


def not_used(ask: Ask, used: Collection[str], ignoring: Collection[str] = ("bedrooms", "age")) -> str:
    """It goes before any figure, since the figure may not be the one that she asked for."""
    spare = [fact for fact in ask.fresh if fact in ask.said and fact not in {*used, *ignoring}]
    words = [*filter(None, (phrase(ask, fact) for fact in spare)), *ask.unread]
    return f"**I did not use {listed(words)}.**" if words else ""


def too_unclear(ask: Ask) -> str:
    """With two amounts unread, the others may have been misread too, so no figure is given."""
    amounts = [each for each in ask.unread if each.startswith("$")]
    if len(amounts) < 2:
        return ""
    return (
        f"**What are {listed(amounts)}?** I have not worked this out without them. "
        "Put a word beside each, such as price, rent or costs."
    )


def left_out(ask: Ask, sheet: Sheet) -> str:
    fields = all_tools()[sheet.tool].input_model.model_fields
    unread = [
        name
        for field, (name, words, facts) in _TOPICS.items()
        if field in fields and facts.isdisjoint(ask.fresh) and re.search(rf"\b(?:{words})\b", ask.text)
    ]
    gaps = [not_used(ask, sheet.used)]
    if guessed := [phrase(ask, fact) for fact in ask.known.get("guessed", ()) if fact in sheet.used]:
        gaps.append(f"**I had to guess at {listed(guessed)}.**")
    if unread and ask.job != "risk" and not re.search(r"\b(?:same|(?:what|how much|how big an?) deposit)\b", ask.text):
        gaps.append(f"**I could not read what you said about {listed(unread)}.**")
    if not any(gaps):
        return ""
    return " ".join([*filter(None, gaps), "If that matters, reword it or use the form below."])


def warnings(result: Json, before: Json | None = None) -> str:
    """Those that change what a figure means, for a reader who has no card. A follow-up gives only the new ones."""
    known = (before or {}).get("warnings", ())
    found = [each for each in result.get("warnings", ()) if not _STANDING.search(each)]
    found = [each for each in found if each not in known or " was read as " in each]
    if len(found) > _MOST_WARNINGS:
        found[_MOST_WARNINGS:] = ["The form has more warnings."]
    return f"**Note:** {' '.join(found)}" if found else ""
