"""Clients never mix: nothing is saved in one's conversation while the user is speaking of another."""

from uuid import UUID

from agents.models import LIVE_RUNS, Run
from properties.lib.errors import Problem
from strategies.clients.mentions import other_client_meant
from strategies.clients.models import Client

MESSAGES_READ = 3  # a reply such as "cash flow", or "she has 90k saved", names nobody


def refuse_if_for_another(client: Client, conversation_id: UUID | None) -> None:
    if conversation_id is None or not (others := list(client.user.clients.exclude(id=client.id))):
        return
    runs = Run.objects.filter(conversation_id=conversation_id)
    begun = runs.filter(number__lte=runs.filter(status__in=LIVE_RUNS).values("number")[:1])
    said = begun.order_by("-number").values_list("prompt", flat=True)[:MESSAGES_READ]
    if other := other_client_meant(client, others, said):
        raise Problem(
            f"Nothing was saved: this conversation is for {client}, and you named another client, {other}. "
            f"Choose {other} in the client menu at the top of the page, and ask there. "
            f"If you do mean it for {client}, ask again with “for {client}”."
        )
