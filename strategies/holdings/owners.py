"""The people, companies, trusts and funds on a client's titles."""

from decimal import Decimal
from typing import Any

from django.db import transaction
from pydantic import Field

from properties.formats import listed, money, rounded
from properties.lib.edits import lock
from properties.lib.errors import Problem
from properties.shapes import Amount, Input
from strategies.clients.models import Client
from strategies.finance.fields import OwnerKind
from strategies.finance.household.shapes import Person, Role
from strategies.profiles.facts import PERSONAL
from strategies.profiles.models import Owner, profile_of
from strategies.profiles.people import OWNER_FIGURES, mark_couple, owner_figures, people_of, save_owner

LOSSES = {"carried_rental_loss": "rental", "carried_capital_loss": "capital"}


class OwnerFields(Input):
    name: str = Field(min_length=1, max_length=60)
    kind: OwnerKind = Field(title="Kind of owner")
    role: Role | None = Field(
        None,
        title="Who this is",
        json_schema_extra={"x-labels": {"you": "You", "partner": "Your partner", "other": "Someone else"}},
    )
    taxable_income: Amount | None = Field(None, description="Before any property.")
    carried_rental_loss: Amount | None = Field(None, title="Quarantined losses carried forward")
    carried_capital_loss: Amount | None = Field(None, title="Capital losses carried forward")


def fields_of(owner: Owner) -> dict[str, Any]:
    figures = owner_figures(owner, profile_of(owner.client).facts)
    return {"name": owner.name, "kind": owner.kind, "role": owner.role or None} | figures


def owner_rows(client: Client) -> list[tuple[Owner, Person]]:
    """Each name on a title, with what is known of it."""
    owners = list(client.owners.prefetch_related("ownerships__holding"))
    people = {each.name: each for each in people_of(profile_of(client).facts, owners)}
    return [(owner, people[owner.name]) for owner in owners]


@transaction.atomic
def change_owner(owner: Owner, changes: dict[str, Any]) -> None:
    owner.client.lock()
    owner.name, owner.kind = changes.get("name", owner.name), changes.get("kind", owner.kind)
    owner.role = changes.get("role", owner.role) or ""
    if "role" in changes and owner.role in PERSONAL and owner.kind != "individual":
        raise Problem("role: only an individual can be you or your partner")
    if any(other.name.casefold() == owner.name.casefold() for other in owner.client.owners.exclude(id=owner.id)):
        raise Problem("name: another owner has that name")
    save_owner(owner, {name: changes[name] for name in OWNER_FIGURES if name in changes})
    mark_couple(owner.client)
    owner.client.announce("portfolio")


@transaction.atomic
def remove_owner(owner: Owner) -> None:
    """The others on each of its titles take up its share, in proportion to their own."""
    owner.client.lock()
    for title in lock(owner).ownerships.select_related("holding"):
        others = list(title.holding.ownerships.exclude(owner=owner))
        held = sum((each.share for each in others), Decimal(0))
        for each in others:
            each.share = rounded(each.share * 100 / held, 4)
            each.save(update_fields=["share"])
    owner.client.announce("portfolio")
    owner.delete()


def drop_if_untitled(owners: list[Owner]) -> list[Owner]:
    """An owner goes with its last title. If it stayed, its losses would pass unseen to the next owner of that name."""
    dropped = [owner for owner in owners if not owner.ownerships.exists()]
    Owner.objects.filter(id__in=[owner.id for owner in dropped]).delete()
    return dropped


def losses_dropped(owners: list[Owner]) -> str:
    """A sentence with the figures, so that they can be entered again."""
    losses = [
        f"{owner}'s {kind} loss of {money(getattr(owner, name))}"
        for owner in owners
        for name, kind in LOSSES.items()
        if getattr(owner, name)
    ]
    return f" With no property left, {listed(losses)} will no longer be counted." if losses else ""
