"""An appraisal beside what one client could pay."""

from django.utils import timezone

from properties.appraisal.appraise import appraise
from properties.appraisal.from_listing import listing_at
from properties.appraisal.shapes import Appraisal, AppraisalInput
from properties.listings.models import Listing
from strategies.clients.models import Client
from strategies.screening.screen import highest_offer_for


def appraise_for(client: Client, given: AppraisalInput) -> Appraisal:
    """The highest offer is screening's, on the listing at that address if there is one."""
    if given.highest_offer or given.as_of or not (place := given.match().place):
        return appraise(given, client.user)
    listing = listing_at(client.user, given.address, place)
    listing = listing or Listing(state=place.state, property_type=given.dwelling or "")
    offer, limit = highest_offer_for(client, listing, timezone.localdate())
    found = appraise(given.model_copy(update={"highest_offer": offer or None}), client.user)
    if offer:
        found.basis.append(f"The highest offer is set by the strategy's limit on {limit}. It says nothing of worth.")
    return found
