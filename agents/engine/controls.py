"""What a person can do to a run. Callers check that it is hers."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from agents.engine import references, results
from agents.engine.offers import Delegation
from agents.engine.plans import check_graph
from agents.engine.reopening import failed_parts, reopen
from agents.engine.tool_step import question_for
from agents.engine.transitions import changing, load, plant
from agents.engine.tree import Tree
from agents.models import Kind, Run, RunStatus, Status, Step
from agents.tools.registry import all_tools
from properties.lib.errors import Problem, validated
from properties.lib.text import clean_json

Id = UUID | str
NOT_STARTED = (Status.PENDING, Status.HELD, Status.QUEUED)


class Conflict(Problem):
    """The run has moved on since the caller looked."""

    status = 409


def cancel(run_id: Id) -> None:
    with changing(run_id) as tree:
        if tree.run.status == RunStatus.QUEUED:
            # It gets its root like any other run, but is never live beside the one ahead of it.
            plant(tree)
        if not tree.run.ended:
            tree.settle(tree.root, Status.CANCELLED, results.STOPPED)


def pause(run_id: Id) -> None:
    """Steps at work finish; no other starts."""
    with changing(run_id) as tree:
        if tree.run.ended:
            raise Conflict("This run has already ended.")
        tree.update_run(paused=True)


def resume(run_id: Id) -> None:
    with changing(run_id) as tree:
        tree.update_run(paused=False)


def approve(run_id: Id, step_id: Id, version: int) -> None:
    with changing(run_id) as tree:
        tree.update(_held(tree, step_id, version), status=Status.PENDING, approved=True)


def deny(run_id: Id, step_id: Id, version: int) -> None:
    with changing(run_id) as tree:
        step = _held(tree, step_id, version)
        tree.update(step, approved=False)
        tree.settle(step, Status.SKIPPED, results.DENIED)


def skip(run_id: Id, step_id: Id) -> None:
    with changing(run_id) as tree:
        step = tree.find(step_id)
        if step is tree.root or step.kind == Kind.MODEL:
            raise Problem("Only a tool, a delegation or a plan can be skipped. Stop the run instead.")
        if step.ended:
            raise Conflict("That step has already ended.")
        tree.settle(step, Status.SKIPPED, results.SKIPPED)


def reorder(run_id: Id, step_ids: Sequence[Id]) -> None:
    """Of these waiting steps, the first that is ready will start first."""
    with changing(run_id) as tree:
        steps = [tree.find(step_id) for step_id in step_ids]
        if len({step.parent_id for step in steps}) != 1 or len(set(steps)) != len(steps):
            raise Problem("steps: list steps of one plan, each once.")
        if any(step.status not in NOT_STARTED for step in steps):
            raise Conflict("One of those steps has already started.")
        top = max(other.priority for other in tree.steps) + len(steps)
        for place, step in enumerate(steps):
            tree.update(step, priority=top - place)


def edit(run_id: Id, step_id: Id, version: int, input: dict[str, Any]) -> None:
    """Change a waiting step's input. That makes a new version, which no earlier approval covers."""
    seen = load(run_id)
    # Worked out before the lock is taken, because an outside tool's question can need the network.
    changes = _edited(seen, _editable(seen, step_id, version), clean_json(input))
    with changing(run_id) as tree:
        step = _editable(tree, step_id, version)
        check_graph(
            {key: changes["needs"] if other is step else other.needs for key, other in tree.siblings(step).items()}
        )
        tree.update(step, version=version + 1, approved=None, due_at=None, not_before=None, **changes)


def retry(run_id: Id, step_id: Id | None = None) -> None:
    """Do again what failed or was stopped, or just one such step. What finished is kept."""
    with changing(run_id) as tree:
        run = tree.run
        parts = failed_parts(tree, tree.find(step_id) if step_id else None)
        if not parts:
            raise Conflict("There is nothing to retry.")
        later = Run.objects.filter(conversation_id=run.conversation_id, number__gt=run.number)
        earlier = Run.objects.filter(conversation_id=run.conversation_id, number__lt=run.number, finished_at=None)
        if run.ended and (later.exists() or earlier.exists()):
            raise Conflict("Only the latest answer can be retried, once the others have ended. Ask again instead.")
        reopen(tree, parts)


def _held(tree: Tree, step_id: Id, version: int) -> Step:
    step = tree.find(step_id)
    if step.status != Status.HELD:
        raise Conflict("That step is not waiting for an answer.")
    return _current(step, version)


def _editable(tree: Tree, step_id: Id, version: int) -> Step:
    step = tree.find(step_id)
    if step is tree.root or step.kind not in (Kind.TOOL, Kind.AGENT):
        raise Problem("Only the input of a tool or a delegation can be edited.")
    if step.status not in NOT_STARTED:
        raise Conflict("That step has already started.")
    return _current(step, version)


def _current(step: Step, version: int) -> Step:
    if step.version != version:
        raise Conflict(f"That step has changed: it is now at version {step.version}. Look at it again.")
    return step


def _edited(tree: Tree, step: Step, given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise Problem("input: must be a JSON object.")
    siblings = tree.siblings(step)
    referred = references.needed(given) if tree.find(step.parent_id).kind == Kind.PLAN else set()
    needs = sorted(set(step.needs) | referred)
    check_graph({key: needs if other is step else other.needs for key, other in siblings.items()})
    changes = {"input": given, "needs": needs, "resolved": None, "question": "", "status": Status.PENDING}
    if not all(siblings[key.rstrip("?")].ended for key in referred):
        return changes  # it can be checked only when its references are filled in
    resolved = references.fill(given, siblings) if referred else given
    if step.kind == Kind.AGENT:
        validated(Delegation, resolved)
        return changes
    tool = all_tools()[step.name]
    arguments = tool.read(resolved)
    if step.status == Status.HELD and (question := question_for(tree, step, tool, arguments)):
        return changes | {"resolved": resolved, "question": question, "status": Status.HELD}
    return changes
