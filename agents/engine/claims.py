"""A worker's hold on a step: an attempt number and a lease. A result from an older attempt is dropped."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.engine.ownership import LEASE
from agents.engine.transitions import changing, lock_run, record
from agents.engine.tree import Tree
from agents.models import Run, Status, Step

FIRST_BACKOFF = 1.0  # seconds; it doubles with each fault
LONGEST_BACKOFF = 120.0


class Lost(Exception):
    """The step is no longer this worker's: it was stopped, skipped, deleted or given to another."""


@dataclass(eq=False)
class Claim:
    tree: Tree  # as it was when the step was claimed
    step: Step
    lost: threading.Event = field(default_factory=threading.Event)

    @property
    def row(self) -> QuerySet[Step]:
        return Step.objects.filter(id=self.step.id, attempt=self.step.attempt, status=Status.RUNNING)

    @contextmanager
    def finishing(self) -> Iterator[tuple[Tree, Step]]:
        try:
            with changing(self.step.run_id) as tree:
                step = tree.find(self.step.id)
                if step.status != Status.RUNNING or step.attempt != self.step.attempt:
                    raise Lost
                yield tree, step
        except Run.DoesNotExist as error:
            raise Lost from error

    def renew(self) -> None:
        if not self.row.update(due_at=timezone.now() + LEASE):
            self.lost.set()

    def save_text(self, text: str) -> None:
        """Done twice a second while a model speaks, so it does not load the tree."""
        draft = Tree(self.tree.run, self.tree.steps, timezone.now())
        draft.say(self.step, text)
        with transaction.atomic():
            lock_run(self.step.run_id)
            if not self.row.update(text=text):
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
            fresh = {"started_at": tree.now, "due_at": tree.now + LEASE, "not_before": None}
            tree.update(step, status=Status.RUNNING, attempt=step.attempt + 1, **fresh)
    except Run.DoesNotExist:
        return None
    return Claim(tree, step)


def try_again(tree: Tree, step: Step, error: str, attempts: int, wait: float | None = None) -> None:
    """Queue a step that met a passing fault, after a backoff of at least `wait`; or fail it after enough tries."""
    tree.unsay(step)
    if step.faults + 1 >= attempts or (wait or 0) > LONGEST_BACKOFF:
        tree.settle(step, Status.FAILED, error)
        return
    backoff = FIRST_BACKOFF * 2**step.faults * random.uniform(0.75, 1)
    not_before = None if wait is None else tree.now + timedelta(seconds=max(wait, backoff))
    tree.update(step, status=Status.QUEUED, faults=step.faults + 1, error=error, not_before=not_before)
