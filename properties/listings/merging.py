"""Bringing what one record says into one listing. What the user set by hand gives way only to the user."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from properties.formats import rounded
from properties.listings.grid import AUSTRALIA
from properties.listings.identity import KeyedRecord
from properties.listings.models import RESULTS, Listing, ListingPrice, Status
from properties.listings.records import FACTS, WORDS

Kind = ListingPrice.Kind
# A sale that the user noted and one that a file gives are the same sale, if they are this close.
ONE_SALE = timedelta(days=120)


@dataclass(slots=True)
class ListingDraft:
    """A listing as it is being changed, with its history."""

    listing: Listing
    stored: dict[str, Any] | None = None  # its columns as they were read
    prices: list[ListingPrice] = field(default_factory=list)
    dropped_prices: list[int] = field(default_factory=list)
    facts: list[tuple[date, str, dict[str, Any]]] = field(default_factory=list)

    def drop_prices(self, is_wrong: Callable[[ListingPrice], bool]) -> None:
        self.dropped_prices += [price.pk for price in self.prices if price.pk and is_wrong(price)]
        self.prices = [price for price in self.prices if not is_wrong(price)]


@dataclass
class Merge:
    draft: ListingDraft
    claim: KeyedRecord
    source: str
    today: date
    news: Collection[str]  # the topics to take from the record
    typed: Collection[str] | None = None  # the facts that the user typed; None for an import
    centre: tuple[float, float] | None = None  # of the record's suburb
    aside: bool = False  # it is about letting a home that is for sale, so its status does not count
    correcting: bool = False  # the user is editing this listing, so no date makes the record old news
    withheld: list[str] = field(default_factory=list)  # the facts that stay as the user set them
    changed: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.listing, self.record = self.draft.listing, self.claim.record
        if self.record.status == "unknown" and self.typed is None and self.draft.stored:
            self.record = self.record.model_copy(update={"status": None})  # what is known of it stands
        self.day = self.record.day(self.today)
        if self.record.month_only:
            self.source = f"{self.source[:170]} (only the month is known)"
        self.status = self.record.status or self.listing.status
        self.same_sale = (
            self.status == self.listing.status
            and self.status in RESULTS
            and (
                self.correcting or ("status" in self.listing.edited and abs(self.day - self.listing.as_of) <= ONE_SALE)
            )
        )
        self.latest = self.day >= self.listing.as_of or self.same_sale or self.correcting

    def run(self) -> None:
        if self.claim.key and "address" in self.news and (self.latest or not self.listing.suburb):
            self._place()
        if "position" in self.news and self.latest:
            self._position()
        for name in (*FACTS, *WORDS):
            if name in self.news and self._may_replace(name):
                value = _cents(getattr(self.record, name))
                if value is None and name in (*WORDS, "property_type"):
                    value = ""
                self._set(name, None if name in WORDS else value, {name: value})
        if "offer" in self.news:
            self._offer()
        if "weekly_rent" in self.news:
            self._rent()
        if self.changed:
            self.draft.facts.append((self.day, self.source, self.changed))

    def _may_replace(self, fact: str) -> bool:
        """An older record only fills gaps."""
        return self.latest or fact in (self.typed or ()) or getattr(self.listing, fact) in (None, "")

    def _set(self, fact: str, logged: Any, columns: dict[str, Any]) -> bool:
        """Whether the listing now agrees. The log names a fact with None where its words should not be kept twice."""
        listing = self.listing
        if all(getattr(listing, name) == value for name, value in columns.items()):
            return True
        if self.typed is None and fact in listing.edited:
            self.withheld.append(fact)
            return False
        for name, value in columns.items():
            setattr(listing, name, value)
        self.changed[fact] = float(logged) if isinstance(logged, Decimal) else logged
        self._own(fact, fact in (self.typed or ()))
        return True

    def _own(self, fact: str, own: bool) -> None:
        if own != (fact in self.listing.edited):
            self.listing.edited = sorted({*self.listing.edited} ^ {fact})

    def _place(self) -> None:
        listing, record = self.listing, self.record
        moved = (listing.suburb, listing.state) != (record.suburb, record.state)
        street = "" if record.address_hidden else record.address
        # Another spelling of the same address is no change, unless the user is correcting it.
        if moved or listing.key != self.claim.key or bool(street) != bool(listing.address) or self.correcting:
            place = {"key": self.claim.key, "address": street, "suburb": record.suburb, "state": record.state}
            if not self._set("address", None, place):
                return
        if self.correcting or moved or (record.postcode and not (listing.postcode and "address" in listing.edited)):
            listing.postcode = record.postcode
        listing.example = record.example
        misplaced = record.address_hidden or (moved and not self.correcting)
        if listing.approximate or (misplaced and "position" not in listing.edited):
            listing.put_at(*self.centre or (None, None))

    def _position(self) -> None:
        north, east = self.record.latitude or 0, self.record.longitude or 0
        exact = not self.record.address_hidden and AUSTRALIA.holds(north, east)
        if exact and self._set("position", None, {"latitude": north, "longitude": east, "approximate": False}):
            self.listing.put_at(north, east, approximate=False)
        elif self.correcting and self._set("position", None, {"approximate": True}):
            self.listing.put_at(*self.centre or (None, None))

    def _offer(self) -> None:
        record = self.record
        if self.typed is None and self.status in RESULTS and not record.status:
            return  # nothing says whether its price is the sale's
        if self.latest and not self.aside and not self._take_offer():
            return
        low, high = _cents(record.price_low), _cents(record.price_high)
        if self.status in RESULTS and record.sold_on:
            self._note_price(self.status, record.sold_on, low, high)
        elif self.status not in RESULTS and low:
            self._note_price(Kind.ASKING, self.day, low, high)

    def _take_offer(self) -> bool:
        listing, record, status, was = self.listing, self.record, self.status, self.listing.status
        before, sold_on = (
            (listing.under_offer, len(self.changed)),
            listing.sold_on if self.same_sale and listing.pk else None,
        )
        if not self._set("status", status, {"status": status}):
            return False
        if record.under_offer is not None or status != Status.FOR_SALE:
            listing.under_offer = bool(record.under_offer) and status == Status.FOR_SALE
        # An asking price is not what it sold for, nor the other way about. The old one stays in the history.
        outdated = status != was and (status in RESULTS or was in RESULTS or status == Status.FOR_RENT)
        if outdated:
            self._own("price", False)
        if record.price_text is not None or record.price_low or outdated:
            price = {"price_low": _cents(record.price_low), "price_high": _cents(record.price_high)}
            if not record.price_low or any(getattr(listing, name) != value for name, value in price.items()):
                price["price_text"] = record.price_text or ""
            if not self._set("price", price["price_low"], price):
                return False
        if self.same_sale and record.sold_on:
            # The sale that the listing shows is being corrected, and must not count twice.
            shown, right = (status, sold_on), (record.sold_on, listing.price_low)
            self.draft.drop_prices(lambda old: (old.kind, old.date) == shown and (old.date, old.low) != right)
        redated = record.sold_on and (self.same_sale or self.typed is not None)
        if before != (listing.under_offer, len(self.changed)) or (redated and self.day != listing.as_of):
            listing.as_of, listing.source = self.day, self.source
        return True

    def _rent(self) -> None:
        rent = _cents(self.record.weekly_rent)
        current = self._may_replace("weekly_rent")
        if (not current or self._set("weekly_rent", rent, {"weekly_rent": rent})) and rent:
            self._note_price(Kind.RENT, self.day, rent, rent)

    def _note_price(self, kind: str, day: date, low: Decimal | None, high: Decimal | None) -> None:
        known = self.draft.prices
        earlier = sorted((each for each in known if each.kind == kind and each.date <= day), key=lambda each: each.date)
        # A dated row may be read again after others of its day. Otherwise a price can come back to an earlier one.
        dated = kind in RESULTS or self.record.date
        repeats = [each for each in earlier if dated and each.date == day] + ([] if kind in RESULTS else earlier[-1:])
        if not any((each.low, each.high) == (low, high) for each in repeats):
            known.append(ListingPrice(kind=kind, date=day, low=low, high=high, source=self.source))


def _cents(value: Any) -> Any:
    return rounded(value, 2) if isinstance(value, Decimal) else value
