"""A worker's hold on a step: an attempt number and a lease. A result from an older attempt is dropped."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from agents.engine.advance import advance
from agents.engine.ownership import LEASE, is_mine
from agents.engine.transitions import changing, lock_run, record
from agents.engine.tree import Tree
from agents.models import Run, Status, Step

FIRST_BACKOFF = 1.0  # seconds; it doubles with each fault
LONGEST_BACKOFF = 120.0

stopping = threading.Event()  # this process is on its way out, and takes no step that it was not sent


class Lost(Exception):
    """The step is no longer this worker's: it was stopped, skipped, deleted or given to another."""


@dataclass(eq=False)
class Claim:
    tree: Tree  # as it was when the step was claimed
    step: Step
    lost: threading.Event = field(default_factory=threading.Event)
    following: "Claim | None" = None  # on a step that this one made ready, which need not go round by the queue

    @contextmanager
    def finishing(self) -> Iterator[tuple[Tree, Step]]:
        try:
            with changing(self.step.run_id) as tree:
                step = tree.find(self.step.id)
                if step.status != Status.RUNNING or step.attempt != self.step.attempt:
                    raise Lost
                tree.run.user, tree.run.client = self.tree.run.user, self.tree.run.client
                tree.briefings = self.tree.briefings
                yield tree, step
                following = None if self.lost.is_set() or stopping.is_set() else _take_next(tree)
        except Run.DoesNotExist as error:
            raise Lost from error
        self.following = following

    def save_text(self, text: str) -> None:
        """Done twice a second while a model speaks, so it does not load the tree."""
        draft = Tree(self.tree.run, self.tree.steps, timezone.now())
        draft.say(self.step, text)
        with transaction.atomic():
            lock_run(self.step.run_id)
            row = Step.objects.filter(id=self.step.id, attempt=self.step.attempt, status=Status.RUNNING)
            if not row.update(text=text, due_at=timezone.now() + LEASE):
                raise Lost
            run = Run.objects.filter(id=self.step.run_id)
            last = run.values_list("last_event", flat=True).get()
            run.update(last_event=last + len(draft.events))
            record(self.step.run_id, last, draft.events)


def claim(step_id: UUID | str) -> Claim | None:
    """None if the step is not there to be taken, as when a task is delivered twice."""
    run_id = Step.objects.filter(id=step_id, status=Status.QUEUED).values_list("run_id", flat=True).first()
    if run_id is None:
        return None
    try:
        with changing(run_id) as tree:
            step = tree.find(step_id)
            if step.status != Status.QUEUED or (step.not_before and step.not_before > tree.now):
                return None
            return _take(tree, step)
    except Run.DoesNotExist:
        return None


def _take_next(tree: Tree) -> Claim | None:
    waiting = {step.id for step in tree.steps if step.status == Status.QUEUED}
    advance(tree)
    ready = [step for step in tree.steps if step.status == Status.QUEUED and step.id not in waiting]
    return _take(tree, ready[0]) if ready and is_mine(tree.run) else None


def _take(tree: Tree, step: Step) -> Claim:
    now = timezone.now()  # the tree's time can be from before a slow tool
    fresh = {"started_at": now, "due_at": now + LEASE, "not_before": None}
    tree.update(step, status=Status.RUNNING, attempt=step.attempt + 1, **fresh)
    return Claim(tree, step)


def renew(claims: list[Claim]) -> None:
    """All together, and waiting for no row: one by one, a busy worker would reach the last too late."""
    running = Step.objects.filter(id__in=[each.step.id for each in claims], status=Status.RUNNING).order_by()
    attempts = dict(running.values_list("id", "attempt"))
    for each in claims:
        if attempts.get(each.step.id) != each.step.attempt:
            each.lost.set()
    if kept := [each.step.id for each in claims if not each.lost.is_set()]:
        with transaction.atomic():
            free = running.filter(id__in=kept).select_for_update(skip_locked=True)
            Step.objects.filter(id__in=free.values("id")).update(due_at=timezone.now() + LEASE)


def try_again(tree: Tree, step: Step, error: str, attempts: int, wait: float | None = None) -> None:
    """Queue a step that met a passing fault, after a backoff of at least `wait`; or fail it after enough tries."""
    tree.unsay(step)
    if step.faults + 1 >= attempts or (wait or 0) > LONGEST_BACKOFF:
        tree.settle(step, Status.FAILED, error)
        return
    backoff = FIRST_BACKOFF * 2**step.faults * random.uniform(0.75, 1)
    not_before = None if wait is None else tree.now + timedelta(seconds=max(wait, backoff))
    tree.update(step, status=Status.QUEUED, faults=step.faults + 1, error=error, not_before=not_before)
