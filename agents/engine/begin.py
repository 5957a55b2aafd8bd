"""Accepting a turn."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from agents.engine import ownership
from agents.engine.transitions import changing, lock_conversation, plant
from agents.models import LIVE_RUNS, Run
from agents.roster import ORCHESTRATOR, roster
from properties.errors import Problem
from strategies.clients.models import Client


@transaction.atomic
def begin_run(conversation_id: UUID, client: Client, prompt: str, **options: Any) -> Run:
    """Start a run, or queue it behind the live one. `options` are fields of `Run`."""
    if options.get("agent") and options["agent"] not in roster():
        raise Problem(f"agent: choose one of {', '.join(roster())}.")
    if options.get("opening") and not roster()[ORCHESTRATOR].may_plan:
        raise Problem("Plans are turned off on this server (PROPURE_PLANS). Ask in words instead.")
    lock_conversation(conversation_id)
    runs = Run.objects.filter(conversation_id=conversation_id)
    last = runs.aggregate(last=Max("number"))["last"] or 0
    live = runs.filter(status__in=LIVE_RUNS).values_list("id", flat=True).first() if last else None
    run = Run.objects.create(
        conversation_id=conversation_id,
        number=last + 1,
        user_id=client.user_id,
        client=client,
        prompt=prompt,
        **options,
        **ownership.as_mine(timezone.now()),
    )
    with changing(live or run.id) as tree:
        if live:
            tree.update_run(paused=False)  # and with a run queued behind it, its held steps are denied
        else:
            plant(tree)
    return Run.objects.get(id=run.id) if live else tree.run
