"""Finding the listings that records are about, merging them in memory, and writing the lot at once."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import cache
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from properties.changes import announce
from properties.lib.errors import Problem
from properties.listings.addresses import find_locality
from properties.listings.identity import KeyedRecord
from properties.listings.merging import ListingDraft, Merge
from properties.listings.models import Listing, ListingFact, ListingPrice, Status
from properties.market.bulk import in_pieces, insert, update

_COLUMNS = [field.attname for field in Listing._meta.concrete_fields]


class UnknownListing(Problem):
    """A feed's news of a listing that we never had."""


def lock_listings(user: User) -> None:
    """Writers take turns, as two that add one address have no row of their own to lock."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)


class Batch:
    """To write it, hold `lock_listings` from before it is loaded."""

    def __init__(self, user: User, source: str) -> None:
        self.user, self.source, self.today = user, source[:200], timezone.localdate()
        self.locality = cache(find_locality)
        self.drafts: list[ListingDraft] = []
        self.by_key: dict[str, ListingDraft] = {}
        self.by_id: dict[str, ListingDraft] = {}  # the feed's
        self.by_pk: dict[int, ListingDraft] = {}

    def load(self, claims: Sequence[KeyedRecord] = (), pks: Sequence[int] = ()) -> None:
        """Fetch the listings that these may be about, with their prices."""
        listings = self.user.listings
        for some in in_pieces(claims):
            ids = [claim.record.external_id for claim in some if claim.record.external_id]
            self._hold([*listings.filter(key__in=[claim.key for claim in some]), *listings.filter(external_id__in=ids)])
        for piece in in_pieces([pk for pk in pks if pk not in self.by_pk]):
            self._hold(listings.filter(pk__in=piece))

    def _hold(self, found: Iterable[Listing]) -> None:
        fresh = {
            listing.pk: ListingDraft(listing, _values(listing)) for listing in found if listing.pk not in self.by_pk
        }
        for pk, draft in fresh.items():
            self.by_pk[pk] = self.by_key[draft.listing.key] = self.by_id[draft.listing.external_id] = draft
            self.drafts.append(draft)
        for price in ListingPrice.objects.filter(listing__in=list(fresh)):
            fresh[price.listing_id].prices.append(price)

    def find(self, claim: KeyedRecord) -> ListingDraft | None:
        return self.by_key.get(claim.key) or self._with_id(claim)

    def _with_id(self, claim: KeyedRecord) -> ListingDraft | None:
        return self.by_id.get(claim.record.external_id) if claim.record.external_id else None

    def merge(
        self,
        claim: KeyedRecord,
        draft: ListingDraft | None,
        news: Collection[str],
        typed: Collection[str] | None = None,
        correcting: bool = False,
    ) -> Merge:
        """With no draft, the record becomes a new listing."""
        record, with_id = claim.record, self._with_id(claim)
        if with_id and not record.address and not record.address_hidden:
            claim, draft = KeyedRecord(record, ""), with_id
        if not draft:
            draft = self._begin(claim)
        listing, key = draft.listing, draft.listing.key
        centre = self.locality(record.suburb, record.state, record.postcode).centre if claim.key else None
        # A property that is for sale and for rent at once stays for sale, under the id of the sale.
        aside = not correcting and listing.status == Status.FOR_SALE and record.status == "for_rent"
        aside = aside and draft is not with_id
        merge = Merge(draft, claim, self.source, self.today, news, typed, centre, aside, correcting)
        if record.external_id and news and merge.latest and not aside:
            if with_id:
                with_id.listing.external_id = ""
            listing.external_id, self.by_id[record.external_id] = record.external_id, draft
        merge.run()
        if listing.key != key:
            self.by_key[listing.key] = self.by_key.pop(key)
        return merge

    def _begin(self, claim: KeyedRecord) -> ListingDraft:
        if not claim.key:
            raise UnknownListing("no address, and its id is not that of a listing you have")
        record = claim.record
        listing = Listing(user_id=self.user.pk, key=claim.key, as_of=record.day(self.today), source=self.source)
        if record.status == "for_rent":
            listing.status = Status.FOR_RENT
        self.by_key[claim.key] = draft = ListingDraft(listing)
        self.drafts.append(draft)
        return draft

    def write(self) -> None:
        changed = defaultdict[tuple[str, ...], list[ListingDraft]](list)
        for draft in self.drafts:
            if names := changes(draft):
                changed[tuple(names)].append(draft)
        for columns, drafts in changed.items():
            update(Listing, columns, [_row(draft.listing, [*columns, "id"]) for draft in drafts])
        for some in in_pieces([draft for draft in self.drafts if draft.stored is None]):
            insert(Listing, _COLUMNS[1:], [_row(draft.listing, _COLUMNS[1:]) for draft in some])
            new = {draft.listing.key: draft.listing for draft in some}
            for key, pk in self.user.listings.filter(key__in=new).values_list("key", "pk"):
                new[key].pk, new[key]._state.adding = pk, False
        for some in in_pieces(self.drafts):
            _write_history(some)
        announce(self.user.pk, "listings")


def changes(draft: ListingDraft) -> list[str]:
    """The columns of a stored listing that have changed."""
    stored = draft.stored
    return [name for name, value in _values(draft.listing).items() if value != stored[name]] if stored else []


def _write_history(drafts: Sequence[ListingDraft]) -> None:
    ListingPrice.objects.filter(pk__in=[pk for draft in drafts for pk in draft.dropped_prices]).delete()
    columns = ["kind", "date", "low", "high", "source"]
    prices = [[draft.listing.pk, *_row(each, columns)] for draft in drafts for each in draft.prices if not each.pk]
    insert(ListingPrice, ["listing_id", *columns], prices)
    facts = [
        [draft.listing.pk, str(day), source, json.dumps(values)]
        for draft in drafts
        for day, source, values in draft.facts
    ]
    insert(ListingFact, ["listing_id", "date", "source", "values"], facts)


def _values(listing: Listing) -> dict[str, Any]:
    return {name: listing.__dict__[name] for name in _COLUMNS}


def _row(saved: Listing | ListingPrice, columns: Sequence[str]) -> list[Any]:
    """As the database's driver takes them."""
    values = (saved.__dict__[name] for name in columns)
    return [json.dumps(each) if type(each) is list else str(each) if type(each) is date else each for each in values]
