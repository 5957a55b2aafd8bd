"""The user's own listings, and the map."""

from agents.tools.registry import Caller, tool
from properties.listings import pasted

RESEARCHERS = ("researcher", "market_analyst")


@tool("Read a listing", agents=RESEARCHERS, outside=True)
def parse_listing(arguments: pasted.PastedText, caller: Caller) -> pasted.ParsedListing:
    """Read the price, rent, rooms and place from a pasted listing, and give its gross yield. Saves nothing."""
    return pasted.parse_listing(arguments.text)
