from django.utils import timezone
from pydantic import Field

from agents.tools.registry import Caller, tool
from strategies.screening.screen import Screening, ScreeningInput, screen


class ScreeningRequest(ScreeningInput):
    limit: int = Field(8, ge=1, le=100, description="How many listings to return.")


@tool("Screen the listings", agents=("analyst", "researcher", "strategist"), card="screening", outside=True)
def screen_listings(arguments: ScreeningRequest, caller: Caller) -> Screening:
    """Test every saved listing against the strategy's criteria, with cash needed, weekly cost and highest offer."""
    return screen(caller.client, arguments, timezone.localdate(), size=arguments.limit)
