"""What every agent is told before it speaks: the date, the client, the map and the shared context."""

from collections.abc import Callable
from typing import Any

from django.utils import timezone

from agents import shared_context
from agents.tools.registry import Caller
from properties.listings.map_view import current_filters
from strategies.known_facts import known_facts

# Higher apps add what only they know, such as standing preferences.
more_facts: list[Callable[[Caller], dict[str, Any]]] = []


def facts(caller: Caller) -> dict[str, Any]:
    extras = {
        "map": current_filters(caller.user.id, caller.client.id),
        "shared_context_keys": shared_context.keys(caller.conversation_id),
    }
    for source in more_facts:
        extras |= source(caller)
    known = {"today": timezone.localdate().isoformat(), **known_facts(caller.client)}
    return known | {name: value for name, value in extras.items() if value}
