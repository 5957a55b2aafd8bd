"""Filling a listings search from the client's strategy, where the user gave no criteria of their own."""

from django.db.models import Q

from properties.formats import money, percent
from properties.listings.search import Search, suburbs_named, yields_at_least
from properties.listings.search_results import Brief
from properties.market.places.lookup import split_place
from strategies.clients.models import Client
from strategies.strategy.criteria import active_criteria


def brief_for(client: Client, search: Search, in_conversation: bool) -> Brief:
    """A form or a script gets just what it asked for, unless it asks for the strategy."""
    unasked = in_conversation and not search.in_words() and search.bedrooms is None and search.status == "for_sale"
    wanted = unasked if search.use_strategy is None else search.use_strategy
    if not wanted or not (criteria := active_criteria(client)):
        return Brief()
    filled: list[tuple[Q, str]] = []
    if criteria.budget and search.max_price is None:
        filled.append((Q(price_low__lte=criteria.budget), f"up to {money(criteria.budget)}"))
    if criteria.property_types and not search.property_type:
        filled.append((Q(property_type__in=criteria.property_types), " or ".join(criteria.property_types)))
    if criteria.min_bedrooms and search.min_bedrooms is None and search.bedrooms is None:
        filled.append((Q(bedrooms__gte=criteria.min_bedrooms), f"{criteria.min_bedrooms} or more bedrooms"))
    if criteria.min_land_size and search.min_land_area is None:
        filled.append((Q(land_area__gte=criteria.min_land_size), f"{criteria.min_land_size:,} m² of land or more"))
    if criteria.min_yield and search.min_yield is None:
        filled.append((yields_at_least(criteria.min_yield), f"a gross yield of {percent(criteria.min_yield)} or more"))
    if not (search.suburb or search.state or search.postcode or search.bounds):
        if criteria.states:
            filled.append((Q(state__in=criteria.states), f"in {' or '.join(criteria.states)}"))
        if criteria.suburbs:
            filled.append((Q(*(_in_suburb(client, name) for name in criteria.suburbs), _connector=Q.OR), "its suburbs"))
    return Brief(Q(*(condition for condition, _ in filled)), [words for _, words in filled])


def _in_suburb(client: Client, name: str) -> Q:
    state = split_place(name)[1]
    return Q(suburb__in=suburbs_named(client.user, name)) & (Q(state=state) if state else Q())
