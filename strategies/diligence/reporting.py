"""A due diligence report: one listing's worth, checks, suburb and costs, as a draft under the letterhead."""

from typing import Any

from django.utils import timezone

from properties.appraisal.appraise import appraise
from properties.appraisal.from_listing import address_of, place_of, why_not_appraised
from properties.appraisal.shapes import AppraisalInput
from properties.formats import counted, listed, long_date
from properties.lib.errors import Problem
from properties.listings.addresses import is_numbered
from properties.listings.models import Listing, plain
from properties.market.licences import nsw_sales_licence
from strategies.clients.models import Client
from strategies.diligence.costs import costing
from strategies.reports.drafting import SectionInput, create_draft
from strategies.reports.models import Report
from strategies.screening.screen import highest_offer_for


def _description(listing: Listing) -> str:
    rooms = {"bedroom": listing.bedrooms, "bathroom": listing.bathrooms, "car space": listing.car_spaces}
    facts = [counted(count, name) for name, count in rooms.items() if count]
    facts += [f"an area of {listing.land_area:,.0f} m²"] if listing.land_area else []
    if not facts:
        return ""
    return f"As listed on {long_date(listing.as_of)}, this {listing.property_type or 'property'} has {listed(facts)}."


def can_be_checked(listing: Listing) -> bool:
    return is_numbered(listing.address) and not listing.example


def draft_due_diligence(client: Client, listing: Listing, terms: dict[str, Any], with_household: bool) -> Report:
    """`terms` are inputs of the cash flow calculator, which replace the listing's."""
    place, estimate, sections, prose = place_of(listing), None, [], [_description(listing)]
    if why_not := why_not_appraised(listing, place):
        prose.append(why_not)
    else:
        given, (offer, limit) = address_of(listing), highest_offer_for(client, listing, timezone.localdate())
        if offer:
            given["highest_offer"] = plain(offer)
            prose.append(f"The highest offer is the most that the brief's limit on {limit} allows.")
        sections.append(SectionInput(calculator="appraise_property", input=given, label="What it is worth"))
        if not listing.price_low:
            own_only = nsw_sales_licence() is None
            estimate = appraise(AppraisalInput.model_validate(given), client.user, own_only=own_only).estimate
    if can_be_checked(listing):
        sections.append(SectionInput(calculator="check_address", input=address_of(listing), label="Zoning and hazards"))
    if place:
        sections.append(SectionInput(calculator="get_suburb_stats", input=address_of(listing, street=False)))
    if costs := costing(listing, place, estimate, terms):
        sections.append(SectionInput(calculator=costs.calculator, input=costs.inputs, label=costs.label))
    prose.append(costs.basis if costs else "No price is known, so no costs were worked out.")
    if not sections:
        raise Problem("suburb: there is nothing to report without a price, a street address or a known suburb")
    title = f"Due diligence: {listing}"[:160]
    return create_draft(client, title, " ".join(filter(None, prose)), sections, with_household)
