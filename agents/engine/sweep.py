"""Keeping leases alive, and finding work that was dropped. Recovery uses the same path as any other queued step."""

from contextlib import suppress
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from agents.engine import ownership
from agents.engine.claims import Lost, renew, try_again
from agents.engine.transitions import RESEND_AFTER, changing, send_tasks
from agents.engine.work import in_hand
from agents.models import LIVE_RUNS, Run, RunStatus, Status, Step, Usage

CRASH_ATTEMPTS = 8
INTERRUPTED = "The worker stopped in the middle of this step."
UNFINISHED = (RunStatus.QUEUED, *LIVE_RUNS)


def renew_leases() -> None:
    renew(list(in_hand))
    if name := ownership.my_name():
        # A run that waits for a person needs no process, and whichever gets the answer may take it.
        mine = Run.objects.filter(process=name, status__in=(RunStatus.QUEUED, RunStatus.RUNNING))
        if mine.exists():
            mine.update(**ownership.as_mine(timezone.now()))


def sweep(only: set[UUID] | None = None) -> None:
    """`only` limits the runs that this process may take over to those of some conversations."""
    now = timezone.now()
    # A busy machine can be late to renew a lease, but a step that this process has in hand was not dropped.
    working = [claim.step.id for claim in list(in_hand) if not claim.lost.is_set()]
    due = Step.objects.filter(due_at__lte=now).exclude(id__in=working, status=Status.RUNNING).order_by("due_at")
    if only is not None:
        due = due.filter(run__conversation_id__in=only)
    for step_id, run_id, status, process in due.values_list("id", "run_id", "status", "run__process")[:200]:
        if process != ownership.my_name() and not _take_over(run_id):
            continue
        if status == Status.RUNNING:
            _recover(run_id, step_id)
        elif Step.objects.filter(id=step_id, status=Status.QUEUED, due_at__lte=now).update(due_at=now + RESEND_AFTER):
            send_tasks([step_id])


def _take_over(run_id: UUID) -> bool:
    now = timezone.now()
    unowned = Run.objects.filter(Q(process_lease__lte=now) | Q(process_lease=None), id=run_id)
    return bool(unowned.exists() and unowned.update(**ownership.as_mine(now)))


def _recover(run_id: UUID, step_id: UUID) -> None:
    with suppress(Run.DoesNotExist), changing(run_id) as tree:
        step = tree.find(step_id)
        if step.status == Status.RUNNING and step.due_at and step.due_at <= tree.now:
            Usage.objects.filter(run_id=run_id, step_id=step_id, latency_ms=None).update(error=INTERRUPTED)
            try_again(tree, step, INTERRUPTED, CRASH_ATTEMPTS)


def hand_back() -> None:
    """On the way out, free this process's work at once, so that the next worker need not wait for leases to lapse."""
    for claim in list(in_hand):
        claim.lost.set()
        with suppress(Lost), claim.finishing() as (tree, step):
            try_again(tree, step, INTERRUPTED, CRASH_ATTEMPTS, wait=0)
    if name := ownership.my_name():
        mine = Run.objects.filter(process=name, status__in=UNFINISHED)
        Step.objects.filter(run__in=mine, status=Status.QUEUED).update(due_at=timezone.now())
        mine.update(process_lease=None)
