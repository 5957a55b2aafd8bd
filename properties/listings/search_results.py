"""The search tool's answer: the user's listings, Domain's where a key is set, and what to do if there are none."""

from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db.models import Q

from properties.formats import listed, money
from properties.lib.errors import Problem
from properties.listings import domain
from properties.listings.in_view import MOST_COUNTED
from properties.listings.models import Listing, Status
from properties.listings.search import Found, Matches, Search, find_listings
from properties.market.places.lookup import find_place


@dataclass
class Brief:
    """Criteria that the user did not give but their strategy did."""

    conditions: Q = field(default_factory=Q)
    words: list[str] = field(default_factory=list)


def search_properties(user: User, search: Search, brief: Brief) -> Matches:
    count, listings = find_listings(user, search, brief.conditions)
    sentences = [_found(search, count, listings) if count else _none_found(user, search)]
    if brief.words:
        sentences.append(f"From your strategy: {', '.join(brief.words)}.")
    if examples := sum(listing.example for listing in listings):
        sentences.append(f"**Made-up examples, not real homes: {examples} of those shown.**")
    live, warnings = None, []
    if search.live and not search.address and domain.can_search(search):
        try:
            live = [Found.of(listing) for listing in domain.search_domain(search)]
            sentences.append(f"Live from Domain: {len(live)} shown.")
            if ignored := domain.not_applied(search) + ["your strategy's criteria"] * bool(brief.words):
                sentences.append(caution := f"Domain's results ignore {listed(ignored)}.")
                warnings.append(caution)
        except Problem as problem:
            warnings.append(str(problem))
            sentences.append("Domain could not be searched, so its listings are missing.")
    return Matches(
        summary=" ".join(sentences),
        count=min(count, MOST_COUNTED),
        count_capped=count > MOST_COUNTED,
        results=[Found.of(listing) for listing in listings],
        domain_results=live,
        warnings=warnings,
    )


def _asked(search: Search, where: str = "") -> str:
    where = where or search.state or ("that part of the map" if search.bounds else "")
    return f"{Status(search.status).label.lower()}{where and ' in '}{where}" + "".join(
        f", {each}" for each in search.in_words()
    )


def _found(search: Search, count: int, listings: list[Listing]) -> str:
    places = sorted({f"{each.suburb} {each.state}" for each in listings}) if search.suburb else []
    number = f"More than {MOST_COUNTED:,}" if count > MOST_COUNTED else f"{count:,}"
    sentence = f"**{number}** of your listings {'is' if count == 1 else 'are'} {_asked(search, ' and '.join(places))}."
    if search.sort == "price" and listings and listings[0].price_low:
        sentence += f" The lowest price is {money(listings[0].price_low)}."
    return sentence


def _none_found(user: User, search: Search) -> str:
    match = find_place(search.suburb, search.state) if search.suburb else None
    where = f"{match.place.name} {match.place.state}" if match and match.place else "that suburb" if match else ""
    sentence = f"**None** of your listings is {_asked(search, where)}."
    if match and match.misspelt and match.candidates:
        sentence += f" Did you mean {' or '.join(f'{each.name} {each.state}' for each in match.candidates[:3])}?"
    if not user.listings.filter(status=search.status).exists():
        sentence += (
            " Propure has no feed of its own: paste a listing here, or add some on the [Listings](/listings) page."
        )
    if search.status == "for_sale" and user.listings.filter(status=Status.SOLD).exists():
        sentence += " Your past results are not homes for sale, and were not counted."
    return sentence
