"""Telling when what a user says in one client's conversation is about another of their clients."""

import re
from collections.abc import Iterable, Iterator, Sequence

from properties.listings.addresses import STREET_TYPE
from properties.market.places.lookup import find_place
from properties.states import read_state
from strategies.clients.models import Client

_WORD = re.compile(r"[^\W\d_]{2,}")
_TELL_NOBODY_APART = """
    the and of me my mr mrs ms dr client new family trust pty ltd smsf super fund group holdings home property
    properties investment investments investor buyer
"""
_MEANT_FOR = re.compile(r"\b(?:for|client)\s+(?:the\s+)?$", re.I)
_AS_A_PERSON = re.compile(
    r"['’]s\b|:|\s+(?:earns?|makes?|has|have|wants?|needs?|owns?|owes?|lives?|saved|bought|prefers?|can|would)\b", re.I
)
_AS_A_STREET = re.compile(rf"\s+(?:{STREET_TYPE})\b", re.I)


def _words(names: Iterable[str]) -> set[str]:
    return {word.casefold() for name in names for word in _WORD.findall(name)} - set(_TELL_NOBODY_APART.split())


def _is_a_person(word: str, before: str, after: str) -> bool:
    """One word of a name may as well be a street, a town or the start of "Will I…?"."""
    if _AS_A_STREET.match(after):
        return False
    if _MEANT_FOR.search(before) or _AS_A_PERSON.match(after):
        return True
    if not word.istitle() or not re.search(r"[\w,] +$", before):
        return False
    return not read_state(word) and find_place(word, suggest=False).misspelt


def _mentions(text: str, own: Client, others: Sequence[Client]) -> Iterator[tuple[Client, bool]]:
    """Each client that is named, and whether it follows "for". Whole names go first, as one may hold another."""
    for client in sorted([own, *others], key=lambda each: -len(each.name)):
        if " " in client.name or client == own:
            whole = re.compile(rf"(?<!\w){re.escape(client.name)}(?!\w)", re.I)
            yield from ((client, bool(_MEANT_FOR.search(text[: at.start()][-20:]))) for at in whole.finditer(text))
            text = whole.sub("…", text)
    # A name on one of this client's titles or properties is theirs, whoever else has it.
    theirs = [*own.owners.values_list("name", flat=True), *own.holdings.values_list("name", flat=True)]
    called = {word: each for each in others for word in _words([each.name]) - _words(theirs)}
    called |= dict.fromkeys(_words([own.name]), own)
    for word in _WORD.finditer(text):
        if named := called.get(word[0].casefold()):
            before, after = text[: word.start()][-20:], text[word.end() : word.end() + 20]
            if _is_a_person(word[0], before, after):
                yield named, bool(_MEANT_FOR.search(before))


def other_client_meant(own: Client, others: Sequence[Client], newest_first: Iterable[str]) -> Client | None:
    """The latest message to name a client decides. One that names both is for `own` only if it says so."""
    for message in newest_first:
        found = list(_mentions(message, own, others))
        meant = [client for client, follows_for in found if follows_for] or [client for client, _ in found]
        if other := next((client for client in meant if client != own), None):
            return other
        if any(follows_for or own.name.casefold() != "me" for _, follows_for in found):
            return None
    return None
