"""The user's own changes to listings. Each touches only what was given, and outlasts any import."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.text import Truncator

from properties.changes import announce
from properties.lib.errors import Problem
from properties.listings.addresses import find_locality, is_numbered
from properties.listings.details import Comparable, Details, ListingToSave, details_of, facts_in
from properties.listings.grid import cells_at
from properties.listings.identity import KeyedRecord, digest, identify
from properties.listings.merging import ListingDraft
from properties.listings.models import RESULTS, ImportedRow, Listing, Status, plain
from properties.listings.pasted import LONGEST_TEXT
from properties.listings.provenance import BY_HAND, FACT_NAMES, PASTED, shown
from properties.listings.records import WORDS, Record
from properties.listings.saving import Batch, lock_listings
from properties.listings.search import Found
from properties.shapes import Result

_PLACE = ("address", "suburb", "state", "postcode")
_POSITION = ("latitude", "longitude")


class SavedListing(Result):
    listing: Found


@dataclass
class Saving:
    """What saving a record does. Nothing is stored until the batch is written."""

    batch: Batch
    draft: ListingDraft

    @property
    def listing(self) -> Listing:
        return self.draft.listing

    @property
    def is_new(self) -> bool:
        return self.draft.stored is None

    @property
    def changes(self) -> str:
        """As in "price from $650,000 to $620,000"."""
        before, changed = Listing(**self.draft.stored or {}), {name for *_, names in self.draft.facts for name in names}
        return "; ".join(
            f"{label.lower()} from {_briefly(before, name)} to {_briefly(self.listing, name)}"
            for name, label in FACT_NAMES.items()
            if name in changed
        )


def _briefly(listing: Listing, fact: str) -> str:
    text = Truncator(shown(listing, fact)).chars(120)
    return f"“{text}”" if text and fact in WORDS else text or "nothing"


def rehearse(user: User, record: Record, typed: Collection[str], source: str) -> Saving:
    claim = identify(record, find_locality)
    key = claim.key
    for number in count(2):
        batch = Batch(user, source)
        batch.load([claim])
        draft = batch.find(claim)
        saving = Saving(batch, _add(batch, claim, draft, typed))
        # With no street number, only the very same again is the same property.
        if saving.is_new or not (claim.vague and saving.changes):
            break
        claim.key = digest(key, number)
    return saving


def _add(batch: Batch, claim: KeyedRecord, draft: ListingDraft | None, typed: Collection[str]) -> ListingDraft:
    record = claim.record
    if draft and not claim.vague:
        held = draft.listing
        if held.status in RESULTS and not record.status and record.price_low not in (None, held.price_low):
            raise Problem(
                f"status: you have this address as {held.get_status_display().lower()}. "
                "Say whether it is for sale again, or this is what it sold for."
            )
        if held.notes and record.notes and held.notes not in record.notes:
            both = held.notes if record.notes in held.notes else f"{held.notes}\n\n{record.notes}"
            if len(both) > LONGEST_TEXT:
                raise Problem(f"notes: with those that you already have, they are over {LONGEST_TEXT:,} characters")
            record = record.model_copy(update={"notes": both})
    return batch.merge(KeyedRecord(record, claim.key), draft, record.topics(), typed).draft


@transaction.atomic
def save_listing(user: User, record: Record, typed: Collection[str], source: str = "") -> Saving:
    """Add the property, or add to the one at its address. `typed` names the facts that are the user's own."""
    lock_listings(user)
    saving = rehearse(user, record, typed, source or (PASTED if record.description else BY_HAND))
    saving.batch.write()
    return saving


def save(user: User, given: ListingToSave) -> SavedListing:
    saving = save_listing(user, *given.read())
    listing = saving.listing
    summary = f"Saved [the listing in {listing.suburb} {listing.state}]({listing.get_absolute_url()})."
    again = "" if saving.is_new else " You already had it, so there is still just one."
    return SavedListing(summary=f"{summary} {listing.price_label}.{again}", listing=Found.of(listing))


def approval_to_save(user: User, given: ListingToSave, in_plan: bool) -> str | None:
    saving = rehearse(user, *given.read(), "")
    if saving.is_new:
        return f"Save {saving.listing} to your listings. {saving.listing.price_label}." if in_plan else None
    return f"Change your listing at {saving.listing}: {saving.changes}." if saving.changes else None


def locked_listing(user: User, listing_id: int) -> Listing:
    """As it stands now. No other writer can change it until the transaction ends."""
    lock_listings(user)
    return get_object_or_404(user.listings, pk=listing_id)


@transaction.atomic
def edit(user: User, listing_id: int, details: Details, fields: Collection[str]) -> Listing:
    """Change those fields and no others. One that is None in `details` becomes unknown."""
    listing = locked_listing(user, listing_id)
    before = details_of(listing)
    if details.status not in (None, listing.status):
        before.pop("price", None)  # it may well have sold at its asking price
    fields = [name for name in fields if plain(getattr(details, name)) != before.get(name)]
    batch = Batch(user, BY_HAND)
    batch.load(pks=[listing.pk])
    draft, typed = batch.by_pk[listing.pk], facts_in(fields)
    record = Details.model_construct(**{name: getattr(details, name) for name in fields}).record()
    if "position" in typed:
        record = _with_position(record, {name: before.get(name) for name in _POSITION if name not in fields})
    if typed & {"status", "price"}:
        record = _with_offer(record, draft, fields)
    place = {name: getattr(record if name in fields else listing, name) for name in _PLACE}
    claim = KeyedRecord(record.model_copy(update=place | {"example": listing.example}), listing.key)
    if "address" in typed:
        claim = _readdressed(user, listing, claim.record, fields)
    news = {"offer" if fact in ("status", "price") else fact for fact in typed}
    batch.merge(claim, draft, news, typed, correcting=True)
    batch.write()
    return draft.listing


def _with_position(record: Record, unchanged: dict[str, Any]) -> Record:
    record = record.model_copy(update=unchanged)
    if (record.latitude is None) != (record.longitude is None):
        raise Problem("latitude: give both the latitude and the longitude, or neither")
    return record


def _with_offer(record: Record, draft: ListingDraft, fields: Collection[str]) -> Record:
    """The status and price in full, as either one changes what the other means."""
    listing, more = draft.listing, dict[str, Any]()
    status = listing.status if listing.status in RESULTS and "status" not in fields else record.status or listing.status
    if "price" in fields and record.price_text is None:
        more["price_text"] = ""
    if status in RESULTS and status == listing.status:
        more["sold_on"] = record.sold_on or listing.sold_on
        more |= {} if "price" in fields else {"price_low": listing.price_low, "price_high": listing.price_high}
    elif status in RESULTS:
        more["sold_on"] = record.sold_on or timezone.localdate()
    elif status != listing.status and not listing.price_low:
        # It was marked sold or let by mistake, or the sale fell through.
        draft.drop_prices(lambda price: price.kind == listing.status and not price.low and price.source == BY_HAND)
        if "price" not in fields and status == Status.FOR_SALE and (asked := listing.last_asked):
            more |= {"price_low": asked.low, "price_high": asked.high}
    return record.model_copy(update=more | {"status": status} | ({} if status in RESULTS else {"sold_on": None}))


def _readdressed(user: User, listing: Listing, record: Record, fields: Collection[str]) -> KeyedRecord:
    if {"suburb", "state"} & set(fields) and "postcode" not in fields:
        # The old postcode is kept only for want of a better one, as when a spelling is corrected.
        where = find_locality(record.suburb, record.state, "") if record.suburb and record.state else None
        if where and (where.postcode or where.state != listing.state):
            record = record.model_copy(update={"postcode": where.postcode})
    claim = identify(record, find_locality)
    if (claim.record.address, claim.record.suburb, claim.record.state) == (
        listing.address,
        listing.suburb,
        listing.state,
    ):
        claim.key = listing.key
    elif not is_numbered(claim.record.address):
        claim.key = digest(listing.key, listing.pk) if is_numbered(listing.address) else listing.key
    if claim.key != listing.key:
        if user.listings.filter(key=claim.key).exists():
            raise Problem("address: you have another listing at that address")
        # A file that still has the old address is about this listing.
        ImportedRow.objects.update_or_create(user=user, key=listing.key, defaults={"listing": listing})
    return claim


@transaction.atomic
def follow_imports(user: User, listing_id: int, fact: str) -> None:
    """Give up the user's hold on a fact, so that the next file that gives it sets it."""
    listing = locked_listing(user, listing_id)
    listing.edited = [each for each in listing.edited if each != fact]
    listing.save(update_fields=["edited"])
    ImportedRow.objects.filter(listing=listing).update(files=[])


@transaction.atomic
def delete_listing(user: User, listing_id: int) -> None:
    lock_listings(user)
    listing = user.listings.filter(pk=listing_id)
    user.address_checks.filter(key__in=listing.values("key")).delete()  # one made before it was saved has no link to it
    listing.delete()
    announce(user.pk, "listings")


def place_the_unplaced(user: User) -> None:
    """A suburb's position may have been imported since its listings were."""
    unplaced = user.listings.filter(status__in=Status.values, cell_0=None)
    for suburb, state, postcode in list(unplaced.values_list("suburb", "state", "postcode").distinct()[:200]):
        if centre := find_locality(suburb, state, postcode).centre:
            found = unplaced.filter(suburb=suburb, state=state, postcode=postcode)
            found.update(latitude=centre[0], longitude=centre[1], **cells_at(*centre))


def add_comparable(listing: Listing, sale: Comparable) -> None:
    listing.comparables.update_or_create(address=sale.address, date=sale.date, defaults=sale.model_dump())
    announce(listing.user_id, "listings")
