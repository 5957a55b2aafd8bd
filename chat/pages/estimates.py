"""How long a run has left, from how long the same steps took before."""

import time
from functools import lru_cache
from statistics import median

from django.utils import timezone

from agents.models import Kind, Status, Step

AT_ONCE = 3
SAMPLE = 15


def usual_seconds(kind: str, name: str) -> float | None:
    return _usual(kind, name, int(time.monotonic() // 20))


@lru_cache(maxsize=256)
def _usual(kind: str, name: str, period: int) -> float | None:
    past = Step.objects.filter(kind=kind, name=name, status=Status.DONE, finished_at__isnull=False)
    times = past.order_by("-finished_at").values_list("started_at", "finished_at")[:SAMPLE]
    taken = [(finished - started).total_seconds() for started, finished in times if started and finished]
    return median(taken) if taken else None


def seconds_left(steps: list[Step]) -> float | None:
    """None until some step that is still to come has been timed before."""
    if not steps or all(usual_seconds(*_timed_as(step)) is None for step in steps if not step.ended):
        return None
    return _left(steps[0], steps)


def _timed_as(step: Step) -> tuple[str, str]:
    # A whole turn can be anything, so the agent at the root is timed by its model calls.
    return (Kind.MODEL if step.parent_id is None else step.kind), step.name


def _left(step: Step, steps: list[Step]) -> float:
    if step.ended:
        return 0
    children = [each for each in steps if each.parent_id == step.id]
    if not children:
        spent = (timezone.now() - step.started_at).total_seconds() if step.started_at else 0
        return max((usual_seconds(*_timed_as(step)) or 0) - spent, 0)
    own = {child.key: _left(child, steps) for child in children if not child.ended}
    # The longest chain of steps that need each other. A plan has no cycle, so this many rounds settle it.
    ends = dict(own)
    for _ in own:
        for child in children:
            if not child.ended:
                ends[child.key] = own[child.key] + max((ends.get(key.rstrip("?"), 0) for key in child.needs), default=0)
    to_answer = step.kind == Kind.AGENT and children[-1].kind != Kind.MODEL
    answer = (usual_seconds(Kind.MODEL, step.name) or 0) if to_answer else 0
    return max([sum(own.values()) / AT_ONCE, *ends.values()]) + answer
