"""Recording what users say about themselves."""

import re
from typing import Annotated, Any

from django.db import transaction
from pydantic import Field

from properties.formats import listed
from properties.lib.errors import Problem
from properties.market.places.lookup import locate
from properties.shapes import Result
from properties.states import StateCode, read_state
from strategies.choices import AS_LIST
from strategies.clients.models import Client
from strategies.profiles.changes import Change, changes, merged
from strategies.profiles.facts import PERSONAL, FactLine, Facts, fact_lines, label
from strategies.profiles.models import Profile, locked_profile
from strategies.profiles.people import mark_couple
from strategies.profiles.questions import answered, missing, next_question

SMALLEST_TOWN = 1000  # people. Whoever says "Texas" is unlikely to mean the one in Queensland.
CITIES: dict[StateCode, tuple[str, ...]] = {
    "NSW": ("sydney", "newcastle", "wollongong", "central coast"),
    "VIC": ("melbourne", "geelong", "ballarat", "bendigo"),
    "QLD": ("brisbane", "gold coast", "sunshine coast", "townsville", "cairns", "toowoomba"),
    "WA": ("perth",),
    "SA": ("adelaide",),
    "TAS": ("hobart", "launceston"),
    "ACT": ("canberra",),
    "NT": ("darwin", "alice springs"),
}
OPEN_QUESTION = "current"


class DiscoveryInput(Facts):
    declined: Annotated[list[str], AS_LIST] = Field(
        default_factory=list, max_length=30, description="Names of inputs the user will not give, or 'current'."
    )
    forget: Annotated[list[str], AS_LIST] = Field(
        default_factory=list, max_length=30, description="Names of saved facts that the user takes back."
    )


class Discovery(Result):
    profile: Facts
    recorded: list[FactLine]
    changed: list[Change] = Field(default_factory=list, description="Saved facts that were replaced or removed.")
    missing: list[str]
    next_question: str | None

    def compact(self) -> dict[str, Any]:
        return {"summary": self.summary, "profile": self.profile.known(), "next_question": self.next_question}


def state_of(city: str) -> StateCode | None:
    """The state that the text ends with, or that of a large city, or of the only town of that name."""
    name = " ".join(re.findall(r"[a-z]+", city.lower()))
    named = read_state(name.rpartition(" ")[2]) or read_state(name)
    if known := named or next((state for state, cities in CITIES.items() if name in cities), None):
        return known
    place = locate(city) if name else None
    return read_state(place.state) if place and (place.population or 0) >= SMALLEST_TOWN else None


def with_state(facts: dict[str, Any]) -> dict[str, Any]:
    state = state_of(facts.get("home_city", ""))
    return {"state": state} | facts if state else facts


def _state_after(facts: dict[str, Any], told: dict[str, Any]) -> dict[str, Any]:
    """A new home city brings its own state, or leaves it unknown, unless the state is given too."""
    city, before = told.get("home_city"), facts.get("home_city")
    if not city or told.get("state") or city.casefold() == (before or "").casefold():
        return {}
    state = state_of(city)
    return {"state": state} if state or before else {}


def _known(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in facts.items() if value is not None}


def _with_owners_marked(client: Client) -> Profile:
    """Before a change, while an income that an owner shares with the profile still shows who is who."""
    client.lock()
    mark_couple(client)
    return locked_profile(client)


@transaction.atomic
def capture(client: Client, given: DiscoveryInput) -> Discovery:
    if unknown := [name for name in given.declined if name not in (*Facts.model_fields, OPEN_QUESTION)]:
        raise Problem(f"declined: {unknown[0][:40]!r} is not one of this tool's inputs, or '{OPEN_QUESTION}'")
    told = with_state(given.known())
    for name in given.forget:
        if name not in Facts.model_fields:
            raise Problem(f"forget: {name[:40]!r} is not a fact. Use one of: {', '.join(Facts.model_fields)}")
        if name in given.known():
            raise Problem(f"forget: {name} is also given a value. Give it or forget it, not both")
    profile, forgotten = _with_owners_marked(client), set(given.forget)
    if {"partner_income", "household_income"} <= forgotten:  # there is no partner
        forgotten |= set(PERSONAL["partner"].values())
    declined = set(given.declined) - {OPEN_QUESTION}
    if OPEN_QUESTION in given.declined and (current := next_question(profile)):
        declined |= set(current.facts)

    kept = {name: value for name, value in profile.facts.items() if name not in forgotten}
    facts = _known(merged(kept, told) | _state_after(kept, told))
    changed = changes(profile.facts, facts)
    if facts != profile.facts or declined:
        # The user has replied, so the open question is spent, answered or not.
        profile.asked = sorted({*profile.asked, *profile.asking} - answered(facts))
    profile.facts = facts
    profile.declined = sorted({*profile.declined, *declined} - set(facts))
    question = next_question(profile)
    profile.asking = list(question.facts) if question else []
    profile.save()
    client.announce("profile")

    recorded = fact_lines(told)
    sentences = []
    if noted := [f"{line.label.lower()} {_in_sentence(line)}" for line in recorded if line.label != label("home_city")]:
        sentences.append(f"Noted: {listed(noted)}.")
    if removed := [label(each.fact).lower() for each in changed if each.new is None]:
        sentences.append(f"Taken off your profile: {listed(removed)}.")
    elif given.forget:
        sentences.append(f"Your profile holds no {listed([label(name).lower() for name in given.forget], 'or')}.")
    if declined:
        sentences.append("That is fine, and I won't ask again.")
    sentences.append(question.text if question else "That is all I need to recommend a strategy.")
    return Discovery(
        summary=" ".join(sentences),
        profile=Facts.model_validate(facts),
        recorded=recorded,
        changed=changed,
        missing=missing(facts),
        next_question=question.text if question else None,
    )


def _in_sentence(line: FactLine) -> str:
    return line.value if line.value.isupper() else line.value.lower()


@transaction.atomic
def edit_facts(client: Client, changes: dict[str, Any]) -> None:
    """The user's own edit, where None makes a fact unknown again."""
    profile = _with_owners_marked(client)
    profile.facts = _known(profile.facts | changes | _state_after(profile.facts, changes))
    profile.declined = [name for name in profile.declined if name not in profile.facts]
    profile.save()
    client.announce("profile")
