"""What new facts do to saved ones, and taking that back."""

from typing import Any

from django.db import transaction

from properties.shapes import Part
from strategies.clients.models import Client
from strategies.profiles.facts import PERSONAL, Facts, fact_lines
from strategies.profiles.models import locked_profile

HOUSEHOLD, EARNERS = "household_income", ("annual_income", "partner_income")


class Change(Part):
    """A saved fact that was replaced or removed. Null is unknown."""

    fact: str
    old: bool | int | float | str | None
    new: bool | int | float | str | None
    text: str


def merged(saved: dict[str, Any], told: dict[str, Any]) -> dict[str, Any]:
    """The saved facts with the new ones, less any income that those have put out of date."""
    stale = {
        each["taxable_income"]
        for each in PERSONAL.values()
        if any(told.get(name, saved.get(name)) != saved.get(name) for name in (each["annual_income"], HOUSEHOLD))
    }
    facts = {name: value for name, value in saved.items() if name not in stale} | told
    if HOUSEHOLD not in facts or told.keys().isdisjoint((HOUSEHOLD, *EARNERS)):
        return facts
    wages = [facts[name] for name in EARNERS if name in facts]
    left = round(facts[HOUSEHOLD] - sum(wages))
    clash = left < 0 or (len(wages) == 2 and left != 0)
    if HOUSEHOLD in told:
        outdated = set(EARNERS) - set(told) if clash else set()
    else:
        outdated = (
            {HOUSEHOLD} if clash or any(saved[name] != facts[name] for name in EARNERS if name in saved) else set()
        )
    return {name: value for name, value in facts.items() if name not in outdated}


def changes(old: dict[str, Any], new: dict[str, Any]) -> list[Change]:
    """A fact that is only added is no change, unless it is an income that takes the place of another."""
    incomes = {HOUSEHOLD, *EARNERS}
    watched = old.keys() | (incomes if incomes & (old.keys() - new.keys()) else set())
    return [
        Change(fact=name, old=old.get(name), new=new.get(name), text=_told(name, old, new))
        for name in Facts.model_fields
        if name in watched and old.get(name) != new.get(name)
    ]


def _told(name: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    before, after = (fact_lines({name: facts[name]})[0] if name in facts else None for facts in (old, new))
    now = f"{after.label}: now {after.value}" if after else f"{before and before.label}: removed"
    return f"{now} (was {before.value})." if before else f"{now}."


@transaction.atomic
def undo(client: Client, made: list[Change]) -> list[Change]:
    """Put the old values back. Gives the changes that were left alone, because the fact has been changed since."""
    profile = locked_profile(client)
    overtaken = [each for each in made if profile.facts.get(each.fact) not in (each.new, each.old)]
    facts = profile.facts | {each.fact: each.old for each in made if each not in overtaken}
    profile.facts = {name: value for name, value in facts.items() if value is not None}
    profile.declined = [name for name in profile.declined if name not in profile.facts]
    profile.save()
    client.announce("profile")
    return overtaken
