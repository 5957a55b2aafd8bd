"""The user's own listings, and the map."""

from agents.tools.registry import Caller, tool
from properties.listings import details, editing, map_view, pasted, search, search_results
from strategies.strategy.searching import brief_for

RESEARCHERS = ("researcher", "market_analyst")


@tool("Read a listing", agents=RESEARCHERS, card="parsed_listing", outside=True)
def parse_listing(arguments: pasted.PastedText, caller: Caller) -> pasted.ParsedListing:
    """Read the price, rent, rooms and place from a pasted listing, and give its gross yield. Saves nothing."""
    return pasted.parse_listing(arguments.text)


def _approve_saving(arguments: details.ListingToSave, caller: Caller) -> str | None:
    return editing.approval_to_save(caller.user, arguments, caller.in_plan)


@tool(
    "Save a listing",
    agents=RESEARCHERS,
    card="saved_listing",
    writes=True,
    for_all_clients=True,
    approval=_approve_saving,
    quotes=lambda saved: True,
)
def save_listing(arguments: details.ListingToSave, caller: Caller) -> editing.SavedListing:
    """Save a listing from its pasted text or its details, or update the one at that address. Needs a suburb."""
    return editing.save(caller.user, arguments)


@tool("Search listings", agents=("orchestrator", *RESEARCHERS), card="listings", outside=True, looks_up=True)
def search_properties(arguments: search.Search, caller: Caller) -> search.Matches:
    """Search the user's listings, cheapest first."""
    brief = brief_for(caller.client, arguments, in_conversation=caller.conversation_id is not None)
    return search_results.search_properties(caller.user, arguments, brief)


@tool("Update the map", agents=("orchestrator", *RESEARCHERS), card="map_state", writes=True, scratch=True)
def update_ui_filters(arguments: map_view.MapChange, caller: Caller) -> map_view.MapState:
    """Move the user's map, set its filters or highlight suburbs. What is left out stays."""
    return map_view.change_map(caller.user, caller.client.id, arguments)
