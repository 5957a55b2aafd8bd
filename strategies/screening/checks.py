"""One listing against a brief. What the listing does not say is unknown, and never a pass."""

from collections.abc import Callable
from decimal import Decimal
from typing import Literal, get_args

from pydantic import Field

from properties.listings.models import Listing
from properties.market.places.names import place_key
from properties.planning.results import AddressCheck, Hazard
from properties.shapes import Money, Part, Percent
from properties.states import STATE_NAMES, read_state
from strategies.screening.pricing import Buyer, Offered, cash_needed, highest_offer, weekly_cost
from strategies.strategy.criteria import Criteria

Outcome = Literal["pass", "unknown", "fail"]
# "Offers over" names no top, so such a listing passes only with this much room above its floor.
ROOM_OVER_FLOOR = Decimal("1.1")


class CriterionCheck(Part):
    criterion: str
    outcome: Outcome


class Screened(Part):
    listing_id: int
    listing: str
    verdict: Outcome
    checks: list[CriterionCheck]
    asking: str
    price: Money | None = Field(description="The lowest quoted. The figures are worked at it.")
    weekly_rent: Money | None
    gross_yield: Percent | None
    cash_needed: Money | None
    weekly_cost: Money | None = Field(description="Negative where it pays its way.")
    highest_offer: Money | None = None
    limited_by: str = ""
    mapped_for: list[Hazard] = Field([], description="By its saved check of the maps. Empty is no all-clear.")


def offered(listing: Listing) -> Offered | None:
    if not (state := read_state(listing.state)):
        return None
    held_apart = ("purchase_price", "weekly_rent", "state", "use")
    known = tuple((name, value) for name, value in listing.cash_flow_inputs.items() if name not in held_apart)
    commercial = listing.property_type == "commercial"
    return Offered(state, "commercial" if commercial else "residential", listing.weekly_rent or None, known)


def _outcome(met: bool | None) -> Outcome:
    return "unknown" if met is None else "pass" if met else "fail"


def _across_the_range(listing: Listing, fits: Callable[[Decimal], bool], knowable: bool = True) -> bool | None:
    """True if the whole asking range fits, False if none of it does."""
    if not (knowable and listing.price_low):
        return None
    if not fits(listing.price_low):
        return False
    return fits(listing.price_high or listing.price_low * ROOM_OVER_FLOOR) or None


def _in_suburbs(listing: Listing, suburbs: list[str]) -> bool:
    """A brief may write a suburb alone, or with its state or postcode."""
    endings = ("", listing.state, listing.postcode, f"{listing.state} {listing.postcode}")
    spellings = {place_key(f"{listing.suburb} {ending}") for ending in endings}
    return any(place_key(suburb) in spellings for suburb in suburbs)


def _facts_met(listing: Listing, brief: Criteria) -> dict[str, bool | None]:
    met: dict[str, bool | None] = {}
    if brief.states:
        met["State"] = listing.state in brief.states if listing.state in STATE_NAMES else None
    if brief.suburbs:
        met["Suburb"] = _in_suburbs(listing, brief.suburbs)
    if brief.property_types:
        met["Type"] = listing.property_type in brief.property_types if listing.property_type else None
    if brief.min_bedrooms:
        met["Bedrooms"] = None if listing.bedrooms is None else listing.bedrooms >= brief.min_bedrooms
    if brief.min_land_size:
        met["Land"] = None if listing.land_area is None else listing.land_area >= brief.min_land_size
    return met


def _money_met(listing: Listing, brief: Criteria, buyer: Buyer, facts: Offered | None) -> dict[str, bool | None]:
    budget, least, cash, weekly = brief.budget, brief.min_yield, brief.max_cash, brief.max_weekly_cost
    rent = listing.weekly_rent or Decimal(0)
    met: dict[str, bool | None] = {}
    if budget is not None:
        met["Budget"] = _across_the_range(listing, lambda price: price <= budget)
    if least:
        met["Yield"] = _across_the_range(listing, lambda price: rent * 52 * 100 >= least * price, rent > 0)
    if facts is None:
        return met | {name: None for name, limit in (("Cash", cash), ("Weekly cost", weekly)) if limit is not None}
    if cash is not None:
        met["Cash"] = _across_the_range(
            listing, lambda price: cash_needed(buyer, facts.state, facts.use, price) <= cash
        )
    if weekly is not None:
        fits = _across_the_range(listing, lambda price: weekly_cost(buyer, facts, price) <= weekly, rent > 0)
        # With no income the cost is before tax, and a tax saving might yet bring it within the limit.
        saves_tax = listing.new_dwelling or listing.property_type == "commercial"
        met["Weekly cost"] = None if fits is False and saves_tax and not buyer.incomes else fits
    return met


def screen_one(listing: Listing, brief: Criteria, buyer: Buyer, maps: AddressCheck | None = None) -> Screened:
    facts, price = offered(listing), listing.price_low or None
    met = _facts_met(listing, brief) | _money_met(listing, brief, buyer, facts)
    on_map = {hazard: maps.is_on_map(hazard) if maps else None for hazard in get_args(Hazard)}
    met |= {f"No {each} mapped": None if on_map[each] is None else not on_map[each] for each in brief.avoid}
    return Screened(
        listing_id=listing.pk,
        listing=str(listing),
        verdict="fail" if False in met.values() else "unknown" if None in met.values() else "pass",
        checks=[CriterionCheck(criterion=criterion, outcome=_outcome(each)) for criterion, each in met.items()],
        asking=listing.price_label,
        price=price,
        weekly_rent=listing.weekly_rent,
        gross_yield=listing.gross_yield,
        cash_needed=cash_needed(buyer, facts.state, facts.use, price) if facts and price else None,
        weekly_cost=weekly_cost(buyer, facts, price) if facts and price and facts.weekly_rent else None,
        mapped_for=[hazard for hazard, shown in on_map.items() if shown],
    )


def add_highest_offer(row: Screened, listing: Listing, brief: Criteria, buyer: Buyer) -> None:
    if facts := offered(listing):
        row.highest_offer, row.limited_by = highest_offer(buyer, facts, brief)
