"""Saving, changing and removing shortlisted suburbs and properties."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from properties.formats import listed, long_date, money, rounded
from properties.lib.edits import lock
from properties.lib.errors import Problem
from properties.listings.addresses import address_key
from properties.listings.models import Listing
from properties.market.places.lookup import find_place, split_place
from properties.market.places.names import place_key, proper_name
from properties.shapes import Amount, Input, Price
from properties.states import State
from strategies.choices import AS_KEY
from strategies.clients.models import Client
from strategies.lookup import by_id_or_name
from strategies.shortlist.models import Kind, ShortlistItem, Stage

StageName = Annotated[Literal["watching", "inspecting", "offer_made", "under_contract", "bought", "rejected"], AS_KEY]
PLACE = ("address", "suburb", "state")


class NewItem(Input):
    suburb: str | None = Field(None, max_length=80, title="Suburb")
    state: State | None = Field(None, title="State")
    address: str | None = Field(None, max_length=160, title="Street address", description="Leave out for a suburb.")
    listing_id: int | None = Field(None, ge=1, lt=2**63, description="Stands for the address, price and rent.")
    price: Price | None = Field(None, title="Price")
    weekly_rent: Amount | None = Field(None, title="Weekly rent")
    note: str | None = Field(None, max_length=2000, title="Note")


class ItemName(Input):
    item: str = Field(max_length=300, description="Its id, address or suburb.")


class ItemFields(Input):
    stage: StageName | None = Field(None, title="Stage")
    rejected_because: str | None = Field(None, max_length=300, title="Reason for rejecting")
    price: Price | None = Field(None, title="Price")
    weekly_rent: Amount | None = Field(None, title="Weekly rent")
    inspection_date: date | None = Field(None, title="Inspection")
    auction_date: date | None = Field(None, title="Auction or offers close")
    cooling_off_date: date | None = Field(None, title="Cooling-off ends")
    finance_date: date | None = Field(None, title="Finance due")
    settlement_date: date | None = Field(None, title="Settlement")


class ItemUpdate(ItemFields, ItemName):
    note: str | None = Field(None, max_length=2000, description="Added to its notes.")


def key_dates(item: ShortlistItem) -> list[tuple[date, str]]:
    fields = ItemFields.model_fields
    dates = [(getattr(item, name), str(fields[name].title)) for name in fields if name.endswith("_date")]
    return sorted(each for each in dates if each[0])


def find_item(client: Client, wanted: str) -> ShortlistItem:
    return by_id_or_name(client.shortlist.all(), wanted, "item", lambda item: [str(item), item.address or item.suburb])


def _listed_property(client: Client, listing_id: int) -> ShortlistItem:
    listing = Listing.objects.filter(user_id=client.user_id, id=listing_id).first()
    if not listing:
        raise Problem("listing_id: not found")
    return ShortlistItem(
        address=(listing.address[:160] or f"Listing {listing.pk}") + " (made-up example)" * listing.example,
        suburb=listing.suburb[:80],
        state=listing.state,
        postcode=listing.postcode,
        listing_id=str(listing.pk),
        price=listing.price_low,
        weekly_rent=listing.weekly_rent,
    )


def _named_place(given: NewItem) -> ShortlistItem:
    suburb, state, postcode = split_place(given.suburb or "")
    if not place_key(suburb):
        raise Problem("suburb: give the suburb that it is in")
    if given.state and state and state != given.state:  # Mount Victoria is in New South Wales
        suburb = given.suburb or ""
    if not (state := given.state or state):
        match = find_place(suburb, postcode=postcode, suggest=False)
        states = sorted({place.state for place in ([match.place] if match.place else match.candidates)})
        if len(states) > 1:
            raise Problem(f"state: there is a {proper_name(suburb)} in {listed(states)}. Which is it?")
        state = "".join(states)
    address = " ".join((given.address or "").split())
    return ShortlistItem(address=address, suburb=proper_name(suburb), state=state, postcode=postcode or "")


def _identify(item: ShortlistItem) -> None:
    item.kind = Kind.PROPERTY if item.address else Kind.SUBURB
    street = re.sub(r"[^\w/-]", "", item.address.lower())
    item.key = f"{street}|{place_key(item.suburb)}|{item.state}"[:400]


def _twin_of(item: ShortlistItem) -> ShortlistItem | None:
    """Another item at this address, however that one is spelt."""
    wanted = address_key(item.address, item.suburb, item.state)
    for other in item.client.shortlist.filter(state=item.state).exclude(id=item.id):
        if other.key == item.key or address_key(other.address, other.suburb, other.state) == wanted:
            return other
    return None


def draft(client: Client, given: NewItem) -> ShortlistItem:
    """The item that would be saved."""
    item = _listed_property(client, given.listing_id) if given.listing_id else _named_place(given)
    item.client = client
    _identify(item)
    item.price = given.price or item.price
    item.weekly_rent = given.weekly_rent or item.weekly_rent
    return item


def _with_note(notes: str, note: str | None) -> str:
    note = (note or "").strip()
    return notes if f"\n{note}\n" in f"\n{notes}\n" else f"{notes}\n{note}".strip()


def _take_figures(item: ShortlistItem, new: ShortlistItem) -> list[str]:
    """A newer price or rent replaces the saved one, which is kept in the notes."""
    said = []
    for name in ("price", "weekly_rent"):
        before, after, what = getattr(item, name), getattr(new, name), str(ItemFields.model_fields[name].title).lower()
        if before and after and before != after:
            said.append(f"The {what} is now {money(after)}, and was {money(before)}.")
            note = f"The {what} was {money(before)} until {long_date(timezone.localdate())}."
            item.notes = _with_note(item.notes, note)
        setattr(item, name, after or before)
    return said


@transaction.atomic
def save_item(client: Client, given: NewItem) -> tuple[ShortlistItem, bool, str]:
    """Saving one that is there already adds to it and loses nothing. Also gives whether it is new, and what moved."""
    new = draft(client, given)
    client.lock()
    same_listing = client.shortlist.filter(listing_id=new.listing_id).first() if new.listing_id else None
    item = same_listing or _twin_of(new) or new
    said = _take_figures(item, new) + ["It is still marked as rejected."] * (item.stage == Stage.REJECTED)
    item.listing_id = item.listing_id or new.listing_id
    item.notes = _with_note(item.notes, given.note)
    item.save()
    client.announce("shortlist")
    return item, item is new, "".join(f" {each}" for each in said)


def changes_for(item: ShortlistItem, given: ItemUpdate) -> dict[str, Any]:
    wanted = given.model_dump(include=set(ItemFields.model_fields), exclude_none=True)
    if given.rejected_because:
        wanted.setdefault("stage", Stage.REJECTED.value)
    wanted["notes"] = _with_note(item.notes, given.note)
    return {name: value for name, value in wanted.items() if value != getattr(item, name)}


def _shown(name: str, value: Any) -> str:
    if value in (None, ""):
        return "not set"
    if name == "stage":
        return str(Stage(value).label).lower()
    return long_date(value) if isinstance(value, date) else money(value) if isinstance(value, Decimal) else f"“{value}”"


def describe_changes(item: ShortlistItem, given: ItemUpdate) -> list[str]:
    return [
        f"add the note “{given.note}”"
        if name == "notes"
        else f"{str(ItemFields.model_fields[name].title).lower()} "
        f"from {_shown(name, getattr(item, name))} to {_shown(name, value)}"
        for name, value in changes_for(item, given).items()
    ]


def _relocate(item: ShortlistItem) -> None:
    place = _named_place(NewItem.model_construct(**{name: getattr(item, name) or None for name in PLACE}))
    item.address, item.suburb, item.state, item.postcode = place.address, place.suburb, place.state, place.postcode
    _identify(item)
    if _twin_of(item):
        raise Problem(f"address: {item} is on the shortlist already")


@transaction.atomic
def change_item(item: ShortlistItem, changes: dict[str, Any]) -> None:
    """None clears a field."""
    item.client.lock()
    postcode = lock(item).postcode
    for name, value in changes.items():
        blank = "" if name in (*PLACE, "notes", "rejected_because") else None
        setattr(item, name, rounded(value, 2) if isinstance(value, Decimal) else blank if value is None else value)
    if changes.keys() & set(PLACE):
        _relocate(item)
        if not changes.keys() & {"suburb", "state"}:
            item.postcode = postcode
    item.save()
    item.client.announce("shortlist")


@transaction.atomic
def update_item(client: Client, given: ItemUpdate) -> tuple[ShortlistItem, bool]:
    """Also says whether anything differed."""
    client.lock()
    item = find_item(client, given.item)
    change_item(item, changes := changes_for(item, given))
    return item, bool(changes)


@transaction.atomic
def remove_item(item: ShortlistItem) -> None:
    item.client.lock()
    item.client.announce("shortlist")
    item.delete()
