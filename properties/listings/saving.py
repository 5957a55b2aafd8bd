"""Merging records into a user's listings. One address is one property, and what it said before is kept."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from django.contrib.auth.models import User
from django.db import models, transaction
from django.utils import timezone

from properties.changes import announce
from properties.errors import Problem
from properties.formats import rounded
from properties.listings.addresses import address_key, find_locality, is_withheld, split_address
from properties.listings.grid import AUSTRALIA
from properties.listings.models import Listing, ListingFact, ListingPrice, Status
from properties.listings.records import Record
from properties.market.bulk import insert, update

FACTS = (
    *("property_type", "bedrooms", "bathrooms", "car_spaces", "land_area", "building_area", "year_built"),
    *("new_dwelling", "land_value", "annual_strata", "annual_council_rates"),
)
WORDS = ("headline", "description", "url", "notes")
RESULTS = (Status.SOLD, Status.NOT_SOLD)
_COLUMNS = [field.attname for field in Listing._meta.concrete_fields]


class UnknownListing(Problem):
    """A feed's news of a listing that we never had."""


class Batch:
    """Records are merged in memory and written at once, so a large file holds the store only briefly."""

    def __init__(self, user: User, source: str) -> None:
        self.user, self.source, self.today = user, source[:200], timezone.localdate()
        self.locality = cache(find_locality)
        self.listings: dict[str, Listing] = {}
        self.by_id: dict[str, Listing] = {}
        self.stored: dict[int, dict[str, Any]] = {}
        self.prices = defaultdict[int, list[ListingPrice]](list)  # by id() of the listing, as a new one has no key
        self.facts: list[tuple[Listing, date, dict[str, Any]]] = []

    def settle(self, record: Record) -> tuple[Record, str]:
        """The record with its place made certain, and the key of its address ("" for news that has only an id)."""
        if record.external_id and not record.address and not record.suburb:
            return record, ""
        street, suburb, state, postcode = split_address(record.address, record.suburb)
        where = self.locality(suburb, record.state or state, record.postcode or postcode)
        street = "" if is_withheld(street) else street
        place = {"address": street, "suburb": where.suburb, "state": where.state, "postcode": where.postcode}
        # With no address, only the same id or the same description is the same property.
        name = street or record.external_id or record.model_dump_json(include={*FACTS, *WORDS, "price_low"})
        return record.model_copy(update=place), address_key(name, where.suburb, where.state)

    def load(self, settled: Sequence[tuple[Record, str]]) -> None:
        """Fetch the listings that these records may be about, with their prices."""
        for start in range(0, len(settled), 500):
            some = settled[start : start + 500]
            found = [
                *self.user.listings.filter(key__in=[key for _, key in some]),
                *self.user.listings.filter(external_id__in=[each.external_id for each, _ in some if each.external_id]),
            ]
            fresh = {listing.pk: listing for listing in found if listing.pk not in self.stored}
            for listing in fresh.values():
                self.listings[listing.key] = self.by_id[listing.external_id] = listing
                self.stored[listing.pk] = _values(listing)
            for price in ListingPrice.objects.filter(listing__in=list(fresh)):
                self.prices[id(fresh[price.listing_id])].append(price)

    def merge(self, record: Record, key: str) -> Listing:
        day = min(max(filter(None, [record.date, record.sold_on]), default=self.today), self.today)
        by_id = self.by_id.get(record.external_id) if record.external_id else None
        if by_id and not record.address and not record.address_hidden:
            key = ""
        listing = self.listings.get(key) or by_id
        if not listing:
            if not key:
                raise UnknownListing("no address, and its id is not that of a listing you have")
            listing = Listing(user_id=self.user.pk, key=key, as_of=day, status=record.status or Status.FOR_SALE)
        latest = day >= listing.as_of
        # A property that is for sale and for rent at once stays for sale, under the id of the sale.
        aside = listing.status == Status.FOR_SALE and record.status == "for_rent" and listing is not by_id
        if key and (latest or not listing.suburb):
            self._place(listing, record, key)
        if record.external_id and latest and not aside:
            if by_id:
                by_id.external_id = ""
            listing.external_id, self.by_id[record.external_id] = record.external_id, listing
        self._note_prices(listing, record, day)
        self._note_facts(listing, record, day, latest)
        if latest and not aside:
            self._bring_up_to_date(listing, record, day)
        return listing

    def _place(self, listing: Listing, record: Record, key: str) -> None:
        self.listings.pop(listing.key, None)
        self.listings[key] = listing
        moved = (listing.suburb, listing.state) != (record.suburb, record.state)
        listing.key, listing.suburb, listing.state, listing.example = key, record.suburb, record.state, record.example
        listing.address = "" if record.address_hidden else record.address
        listing.postcode = record.postcode or listing.postcode
        if not record.address_hidden and AUSTRALIA.holds(record.latitude or 0, record.longitude or 0):
            listing.put_at(record.latitude or 0, record.longitude or 0, approximate=False)
        elif listing.approximate or record.address_hidden or moved:
            listing.put_at(*self.locality(record.suburb, record.state, record.postcode).centre or (None, None))

    def _bring_up_to_date(self, listing: Listing, record: Record, day: date) -> None:
        before = _values(listing)
        status = record.status or listing.status
        # An asking price is not what it sold for, nor the other way about.
        stale = status != listing.status and (status in RESULTS or listing.status in RESULTS)
        if record.price_text is not None or record.price_low or stale or status == Status.FOR_RENT:
            listing.price_low, listing.price_high = _cents(record.price_low), _cents(record.price_high)
            listing.price_text = record.price_text or ""
        listing.status = status
        if record.under_offer is not None or status != Status.FOR_SALE:
            listing.under_offer = bool(record.under_offer) and status == Status.FOR_SALE
        if _values(listing) != before or not listing.source:
            listing.as_of, listing.source = day, self.source

    def _note_prices(self, listing: Listing, record: Record, day: date) -> None:
        low, high, rent = _cents(record.price_low), _cents(record.price_high), _cents(record.weekly_rent)
        status = record.status or listing.status
        if status in RESULTS and record.sold_on:
            self._note_price(listing, status, record.sold_on, low, high)
        elif status not in RESULTS and low:
            self._note_price(listing, ListingPrice.Kind.ASKING, day, low, high)
        if rent:
            self._note_price(listing, ListingPrice.Kind.RENT, day, rent, rent)
        if (rent and (day >= listing.as_of or not listing.weekly_rent)) or (
            status == Status.FOR_RENT and record.price_text is not None
        ):
            listing.weekly_rent = rent

    def _note_price(self, listing: Listing, kind: str, day: date, low: Decimal | None, high: Decimal | None) -> None:
        known = self.prices[id(listing)]
        earlier = sorted((each for each in known if each.kind == kind and each.date <= day), key=lambda each: each.date)
        repeats = [each for each in earlier if each.date == day] + ([] if kind in RESULTS else earlier[-1:])
        if not any((each.low, each.high) == (low, high) for each in repeats):
            known.append(ListingPrice(kind=kind, date=day, low=low, high=high, source=self.source))

    def _note_facts(self, listing: Listing, record: Record, day: date, latest: bool) -> None:
        changes = {}
        for name in (*FACTS, *WORDS):
            value, known = getattr(record, name), getattr(listing, name)
            value = _cents(value) if isinstance(value, Decimal) else value
            if value not in (None, "", known) and (latest or known in (None, "")):
                setattr(listing, name, value)
                if name in FACTS:
                    changes[name] = float(value) if isinstance(value, Decimal) else value
        if changes:
            self.facts.append((listing, day, changes))

    def changes(self, listing: Listing) -> list[str]:
        """The columns of a stored listing that the batch has changed."""
        return [name for name, value in _values(listing).items() if value != self.stored[listing.pk][name]]

    def write(self) -> tuple[int, int]:
        """Store all of it or none. Gives the numbers of listings added and changed."""
        new = [listing for listing in self.listings.values() if not listing.pk]
        changed = defaultdict[tuple[str, ...], list[Listing]](list)
        for listing in self.listings.values():
            if listing.pk and (names := self.changes(listing)):
                changed[tuple(names)].append(listing)
        updates = {names: _rows(listings, [*names, "id"]) for names, listings in changed.items()}
        rows = _rows(new)
        prices = [(each, price) for each in self.listings.values() for price in self.prices[id(each)] if not price.pk]
        price_rows = _rows([price for _, price in prices])
        fact_rows = _rows([ListingFact(date=day, values=values, source=self.source) for _, day, values in self.facts])
        with transaction.atomic():
            for columns, updated in updates.items():
                update(Listing, columns, updated)
            insert(Listing, _COLUMNS[1:], rows)
            for start in range(0, len(new), 500):
                keys = [listing.key for listing in new[start : start + 500]]
                for key, pk in self.user.listings.filter(key__in=keys).values_list("key", "pk"):
                    self.listings[key].pk, self.listings[key]._state.adding = pk, False
            _insert_history(ListingPrice, [listing for listing, _ in prices], price_rows)
            _insert_history(ListingFact, [listing for listing, _, _ in self.facts], fact_rows)
            announce(self.user.pk, "listings")
        return len(new), sum(map(len, changed.values()))


def save_listing(user: User, record: Record, source: str) -> Listing:
    """Add the property, or update the one at its address."""
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)  # so a form sent twice has one effect
        batch, listing = rehearse(user, record, source)
        batch.write()
    return listing


def rehearse(user: User, record: Record, source: str = "") -> tuple[Batch, Listing]:
    """What saving would do, with nothing written. The listing has a `pk` only if it is already stored."""
    batch = Batch(user, source)
    settled = batch.settle(record)
    batch.load([settled])
    return batch, batch.merge(*settled)


def _cents(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else rounded(amount, 2)


def _values(listing: Listing) -> dict[str, Any]:
    return {name: listing.__dict__[name] for name in _COLUMNS}


def _rows(objects: Sequence[models.Model], columns: Sequence[str] = ()) -> list[list[Any]]:
    """Those columns of each object, or all after its id, as the database takes them."""
    every = {field.attname: field for field in objects[0]._meta.concrete_fields} if objects else {}
    fields = [every[name] for name in columns or list(every)[1:]]
    rows = [[getattr(each, field.attname) for field in fields] for each in objects]
    database = transaction.get_connection()
    for at, field in enumerate(fields):
        if isinstance(field, models.DateField | models.JSONField):  # the drivers take the rest as they are
            for row in rows:
                row[at] = field.get_db_prep_save(row[at], database)
    return rows


def _insert_history(model: type[models.Model], listings: list[Listing], rows: list[list[Any]]) -> None:
    """The listing is each row's first column, and is known only now."""
    columns = [field.attname for field in model._meta.concrete_fields[1:]]
    insert(model, columns, [[listing.pk, *row[1:]] for listing, row in zip(listings, rows, strict=True)])
