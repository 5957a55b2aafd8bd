"""Whose a fact is, and whether it is a fact at all. What-ifs, goals and other people never reach the profile."""

import re
from typing import Literal

from agents.basic.reading.vocabulary import table

Whose = Literal["user", "couple", "unsaid", "other", "supposed"]

_WORDS = {name: words.replace("’", "'") for name, words in table("own_facts").items()}
_PARTNER = _WORDS["partner"]
_SUBJECTS: dict[Whose, str] = {
    "couple": rf"(?:{_PARTNER}) (?:and|&) (?:i|me)|(?:me|i) and (?:my |the )?(?:{_PARTNER})|we|our|couple",
    "other": rf"(?:{_PARTNER}|{_WORDS['others']})s?|clients|s?he|they|his|her|their",
    "user": r"i|im|ive|my|me(?= on)|client",
}
_SUBJECT = re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _SUBJECTS.items()) + r")\b")
_CLAUSE = re.compile(r"[,;:(]|\b(?:and(?! (?:have|earn|save)\b)|but|so)\b")


def whose(text: str, start: int, end: int, wishes: bool = False) -> Whose:
    """`wishes` is for a goal or a horizon, which are said with "want" and "hope"."""
    sentence = re.split(r"[.?!]\s|\n", text[:start])[-1]
    clause = _CLAUSE.split(sentence)[-1]
    plainly_said = not text[start:end].lstrip("$")[:1].isdigit() or re.search(_WORDS["stated"], clause)
    is_so = plainly_said and not re.search(_WORDS["not_yet"], clause) and not re.match(_WORDS["later"], text[end:])
    is_so = is_so and not re.search(_WORDS["retiring_on"], sentence)
    if re.search(_WORDS["supposing"], sentence) or not (is_so or (wishes and not re.search(_WORDS["perhaps"], clause))):
        return "supposed"
    if re.search(_WORDS["reported"], sentence):
        return "other"
    named = _SUBJECT.finditer(text[:start])
    subjects = [each for each in named if not re.search(_WORDS["no_subject"], text[: each.start()])]
    if subjects and re.fullmatch(_PARTNER, subjects[-1][0]) and subjects[-1].end() < start - len(clause):
        return "couple"  # "my wife earns 70k, 90k saved"
    return next((name for name in _SUBJECTS if subjects and subjects[-1][name]), "unsaid")


def is_anecdote(text: str, start: int) -> bool:
    """Whether it is in a sentence about an acquaintance alone, and the user's own figures come in another."""
    begins = max(text.rfind(end, 0, start) for end in (". ", "? ", "! ", "\n")) + 1
    sentence = re.split(r"[.?!]\s|\n", text[begins:])[0]
    if not re.match(_WORDS["anecdote"], sentence) or re.search(_WORDS["involved"], sentence):
        return False
    rest = text.replace(sentence, "")
    return bool(re.search(r"\b(?:i|im|we|mine|ours)\b[^.?!]*\d", rest)) and not re.search(_WORDS["together"], rest)


def is_anothers(text: str, start: int) -> bool:
    """Whether it is said of a property that someone else owns, in a message that is about the user's own."""
    owners = list(re.finditer(_WORDS["anothers"], text[:start]))
    if not owners or re.search(_WORDS["own_again"], text[owners[-1].end() : start]):
        return False
    return bool(re.search(r"\b(?:i|im|ive|we|mine|ours|(?:my|our) own)\b", text))


def is_partners(text: str, start: int) -> bool:
    """Whether "he" or "she" here is the user's partner: the last person named, or with nobody named, half of "we"."""
    people = list(
        re.finditer(rf"\b(?:(?P<theirs>her |his )?(?P<partner>{_PARTNER})|{_WORDS['others']})\b", text[:start])
    )
    people = [each for each in people if not re.fullmatch(_WORDS["in_passing"], each[0])]
    if people:
        return bool(people[-1]["partner"] and not people[-1]["theirs"])
    return bool(re.search(rf"\b(?:we|(?<!her )(?<!his )(?:{_PARTNER}))\b", text))
