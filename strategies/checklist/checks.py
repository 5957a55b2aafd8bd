"""What to check before buying, and where. What the maps showed is added, but only the user ticks anything."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction
from pydantic import Field

from properties.formats import long_date
from properties.lib.edits import lock
from properties.lib.errors import Problem
from properties.lib.text import literal
from properties.planning.saved import saved_check
from properties.shapes import Input, Part, Result
from properties.states import State, StateCode, read_state
from strategies.clients.models import Client
from strategies.finance.purchase.duty import state_in_a_sentence
from strategies.profiles.models import profile_of
from strategies.shortlist.editing import find_item
from strategies.shortlist.models import ShortlistItem

ON_THE_MAPS = {"flood": ["flood"], "bushfire": ["bushfire"], "planning": ["zone", "heritage", "state_heritage"]}


class ChecklistInput(Input):
    state: State | None = Field(None, description="Default: the shortlisted property's, or the user's.")
    item: str | None = Field(None, max_length=300, description="A shortlisted property, to show what is ticked.")


class Check(Part):
    key: str
    stage: str
    title: str
    detail: str
    where: str
    source: str | None = None
    done: bool = False
    maps_showed: str | None = None


class Checklist(Result):
    state: str
    item: str | None
    checks: list[Check]

    def compact(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"checks": {"__all__": {"key", "stage"}}}, exclude_defaults=True)


@cache
def _written() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _maps_showed(item: ShortlistItem) -> dict[str, str]:
    if not (saved := saved_check(item.client.user_id, item.address, item.suburb, item.state)):
        return {}
    ending = f"Checked on {long_date(saved.checked_on)}{'' if saved.whole_lot else ', at one point of the lot'}."
    found = {key: [getattr(saved.checks, name) for name in names] for key, names in ON_THE_MAPS.items()}
    return {key: " ".join([*(f"{each.label}: {each.text}." for each in rows), ending]) for key, rows in found.items()}


def checks_for(state: StateCode, item: ShortlistItem | None = None) -> list[Check]:
    done = set(item.ticks.values_list("check_key", flat=True)) if item else set()
    local, showed = _written()["states"][state], _maps_showed(item) if item else {}
    return [
        Check(
            done=check["key"] in done,
            maps_showed=showed.get(check["key"]),
            **{name: text.format_map(local) for name, text in check.items()},
        )
        for check in _written()["checks"]
    ]


@transaction.atomic
def tick(item: ShortlistItem, key: str, done: bool) -> None:
    if key not in {check["key"] for check in _written()["checks"]}:
        raise Problem("check: not found")
    item.client.lock()
    lock(item)
    if done:
        item.ticks.get_or_create(check_key=key)
    else:
        item.ticks.filter(check_key=key).delete()
    item.client.announce("shortlist")


def likely_state(client: Client, item: ShortlistItem | None, given: str | None) -> StateCode | None:
    return read_state((item and item.state) or given or profile_of(client).facts.get("state", ""))


def checklist(client: Client, given: ChecklistInput) -> Checklist:
    item = find_item(client, given.item) if given.item else None
    if not (state := likely_state(client, item, given.state)):
        raise Problem("state: say which state or territory the property is in")
    checks = checks_for(state, item)
    return Checklist(summary=_summary(state, checks), state=state, item=str(item.id) if item else None, checks=checks)


def _summary(state: StateCode, checks: list[Check]) -> str:
    left = [check for check in checks if not check.done]
    if not left:
        return "You have ticked every check for this property."
    first = [check for check in left if check.key in ("flood", "bushfire", "building", "contract", "title")] or left[:5]
    lines = "\n".join(
        f"- **{check.title}.** {literal(check.maps_showed or check.detail)} Where: {check.where}." for check in first
    )
    did = "checked **only the maps**" if any(check.maps_showed for check in checks) else "**not checked** any of them"
    return (
        f"There are {len(left)} things to check in {state_in_a_sentence(state)}, and Propure has {did}. "
        f"These matter most:\n\n{lines}\n\n"
        f"The rest are on the [checklist](/checklist?state={state})."
    )
