"""What a listing's page adds to the listing: its worth, its suburb, and its cost to this client."""

from typing import Any

from django.utils import timezone

from properties.appraisal.from_listing import address_of, place_of, why_not_appraised
from properties.appraisal.shapes import AppraisalInput
from properties.display.form_values import query_string
from properties.display.rewording import for_a_person
from properties.lib.errors import Problem
from properties.listings.models import Listing, Status
from properties.market.suburbs.stats import suburb_stats
from properties.market.suburbs.which_suburb import SuburbInput
from strategies.calculators import CALCULATORS
from strategies.clients.models import Client
from strategies.diligence.costs import Costing, costing
from strategies.diligence.offers import appraise_for
from strategies.finance.household.running import read
from strategies.holdings.household import calculate_for
from strategies.layouts.results import layout_of


def _costs(client: Client, costs: Costing) -> dict[str, Any]:
    calculator = CALCULATORS[costs.calculator]
    shown = {"label": costs.label, "basis": costs.basis}
    shown["url"] = f"/calculators/{costs.calculator}?{query_string(costs.inputs)}"
    try:
        result = calculate_for(client, calculator, read(calculator, costs.inputs), timezone.localdate())
    except Problem as problem:
        return shown | {"summary": f"It could not be worked out. {for_a_person(str(problem), None)}"}
    return shown | {"summary": result.summary, "layout": layout_of(costs.calculator, result.model_dump(mode="json"))}


def evidence_about(listing: Listing, client: Client) -> dict[str, Any]:
    place, estimate = place_of(listing), None
    shown: dict[str, Any] = {"listing": listing, "not_appraised": why_not_appraised(listing, place)}
    if not shown["not_appraised"]:
        appraisal = appraise_for(client, AppraisalInput.model_validate(address_of(listing)))
        shown["appraisal"], estimate = appraisal.model_dump(mode="json"), appraisal.estimate
    if place:
        suburb = SuburbInput.model_validate(address_of(listing, street=False))
        shown["suburb"] = suburb_stats(suburb, client.user).model_dump(mode="json")
    if listing.status == Status.FOR_SALE and (costs := costing(listing, place, estimate, {})):
        shown["costs"] = _costs(client, costs)
    return shown
