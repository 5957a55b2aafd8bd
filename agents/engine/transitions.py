"""Every change to a run happens here: under its lock, with its events, in one transaction. Tasks go out on commit."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import UUID

from celery import current_app
from django.db import connection, transaction
from django.utils import timezone

from agents.engine import ownership, results, transcript
from agents.engine.advance import advance
from agents.engine.calls import take_reply
from agents.engine.offers import RUN_PLAN
from agents.engine.signals import answer_changed, run_changed
from agents.engine.tree import Tree
from agents.figures.tracing import trace
from agents.llm.exchange import Call, Reply
from agents.models import ENDED_RUNS, LIVE_RUNS, Event, Kind, Run, RunStatus, Status, Step
from agents.roster import ORCHESTRATOR, roster

log = logging.getLogger(__name__)
RESEND_AFTER = timedelta(seconds=5)  # a queued step that nobody has claimed by then is sent again


def lock_conversation(conversation_id: Any) -> None:
    """The first run's row is the lock for all of them, so ending one run and accepting the next cannot cross."""
    if connection.features.has_select_for_update:  # SQLite's immediate transaction has locked everything already
        list(Run.objects.select_for_update().filter(conversation_id=conversation_id, number=1).values_list("id"))


def lock_run(run_id: UUID | str) -> None:
    if connection.features.has_select_for_update:
        lock_conversation(Run.objects.filter(id=run_id).order_by().values("conversation_id")[:1])


def load(run_id: UUID | str) -> Tree:
    run = Run.objects.get(id=run_id)
    return Tree(run, list(run.steps.all()), timezone.now())


@contextmanager
def changing(run_id: UUID | str) -> Iterator[Tree]:
    """Lock and load a run. Afterwards, whatever has become ready is started."""
    with transaction.atomic():
        lock_run(run_id)
        tree = load(run_id)
        had_ended = tree.run.ended
        yield tree
        carry_out(tree, had_ended)


def carry_out(tree: Tree, had_ended: bool = False) -> None:
    """Start what has become ready, and store the tree. The caller holds the lock."""
    if tree.run.status in LIVE_RUNS:
        _advance(tree)
    if tree.run.ended != had_ended:
        _write_answer(tree)
    _save(tree)
    if tree.run.ended and not had_ended:
        start_next(tree.run.conversation_id)


def start_next(conversation_id: UUID) -> None:
    """Start the oldest queued run if none is live. The caller holds the lock."""
    unfinished = Run.objects.filter(conversation_id=conversation_id).exclude(status__in=ENDED_RUNS)
    statuses = dict(unfinished.values_list("id", "status"))
    if statuses and set(statuses.values()) == {RunStatus.QUEUED}:
        with changing(next(iter(statuses))) as tree:
            plant(tree)


def plant(tree: Tree) -> None:
    """Give a queued run its root. Follow-ups stay with whoever spoke last."""
    run = tree.run
    agent = ORCHESTRATOR if run.opening else run.agent
    if not agent:
        before = Run.objects.filter(conversation_id=run.conversation_id, number=run.number - 1)
        agent = before.values_list("agent", flat=True).first() or ORCHESTRATOR
    tree.update_run(status=RunStatus.RUNNING, agent=agent)
    root = tree.add(None, Kind.AGENT, agent, title=roster()[agent].title, status=Status.OPEN, started_at=tree.now)
    if run.opening:
        step = tree.add(root, Kind.MODEL, agent, title=root.title, started_at=tree.now)
        call = Call(run.opening["tool"], run.opening["input"]) if "tool" in run.opening else Call(RUN_PLAN, run.opening)
        take_reply(tree, step, Reply(calls=[call], by_rule=True), model="", used_ids=set())


def _advance(tree: Tree) -> None:
    advance(tree)
    queued = Run.objects.filter(conversation_id=tree.run.conversation_id, status=RunStatus.QUEUED)
    # The user has moved on, so nothing may wait for an answer.
    while (held := [step for step in tree.steps if step.status == Status.HELD]) and queued.exists():
        for step in held:
            tree.update(step, approved=False)
            tree.settle(step, Status.SKIPPED, results.OVERTAKEN)
        advance(tree)


def write_answer_again(tree: Tree) -> None:
    """After the text of an ended run's steps has been changed."""
    if ended := tree.run.finished_at:
        _write_answer(tree)
        tree.update_run(finished_at=ended)


def _write_answer(tree: Tree) -> None:
    if tree.run.ended:
        text = transcript.answer_text(tree)
        figures = trace(text, tree.run, tree.steps)
        tree.update_run(
            text=text,
            error=tree.root.error if tree.run.status == RunStatus.FAILED else "",
            figures=figures,
            unverified=list(dict.fromkeys(each["text"] for each in figures if each["status"] == "unverified")),
            transcript=transcript.ended_turn(tree),
            digest=transcript.digest(tree),
            finished_at=tree.now,
        )
    else:
        tree.update_run(text="", error="", figures=[], unverified=[], finished_at=None)
    answer_changed.send(None, run=tree.run)


def _save(tree: Tree) -> None:
    run = tree.run
    ready = [step for step in tree.steps if step.status == Status.QUEUED and "status" in tree.changed.get(step.id, ())]
    # The sweep sends what waits for a backoff, and what belongs on another process's queue.
    sent = [step for step in ready if ownership.is_mine(run) and not step.not_before]
    for step in ready:
        tree.update(step, due_at=tree.now + RESEND_AFTER if step in sent else step.not_before or tree.now)
    Step.objects.bulk_create(tree.added)
    for step in tree.steps:
        if step.id in tree.changed and step not in tree.added:
            step.save(update_fields=tree.changed[step.id])
    if sent:
        transaction.on_commit(lambda: send_tasks([step.id for step in sent]))
    if tree.events:
        record(run.id, run.last_event, tree.events)
        tree.update_run(last_event=run.last_event + len(tree.events))
    run.save(update_fields=None if run._state.adding else tree.run_changes)


def record(run_id: UUID, last_number: int, events: list[dict[str, Any]]) -> None:
    numbered = [event | {"number": number} for number, event in enumerate(events, last_number + 1)]
    Event.objects.bulk_create(Event(run_id=run_id, number=event["number"], data=event) for event in numbered)
    transaction.on_commit(lambda: run_changed.send(None, run_id=run_id, events=numbered), robust=True)


def send_tasks(step_ids: list[UUID]) -> None:
    try:
        for step_id in step_ids:
            current_app.send_task("agents.run_step", [str(step_id)], retry=False, ignore_result=True)
    except Exception as error:  # the step is safe in the database, and the sweep will send it again
        log.warning("The queue is unavailable: %s", error)
