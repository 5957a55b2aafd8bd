"""A run and its steps in memory, with a record of what changed. Nothing here touches the database."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

from agents.models import ENDED_STEPS, Kind, Run, Status, Step


class Tree:
    def __init__(self, run: Run, steps: list[Step], now: datetime) -> None:
        self.run, self.steps, self.now = run, steps, now
        self.added: list[Step] = []
        self.changed: dict[UUID, set[str]] = defaultdict(set)
        self.run_changes: set[str] = set()
        self.events: list[dict[str, Any]] = []
        self.briefings: dict[frozenset[UUID], dict[str, Any]] = {}  # by the writes that came before each

    @property
    def root(self) -> Step:
        return self.steps[0]

    @property
    def by_rule(self) -> bool:
        """No language model has had a say in this turn."""
        return all(step.output.get("by_rule") for step in self.steps if step.kind == Kind.MODEL and step.output)

    def find(self, step_id: UUID | str | None) -> Step:
        for step in self.steps:
            if str(step.id) == str(step_id):
                return step
        raise Step.DoesNotExist("No such step.")

    def children(self, parent: Step) -> list[Step]:
        return [step for step in self.steps if step.parent_id == parent.id]

    def siblings(self, step: Step) -> dict[str, Step]:
        return {other.key: other for other in self.steps if other.parent_id == step.parent_id and other.key}

    def below(self, parent: Step) -> Iterator[Step]:
        for child in self.children(parent):
            yield child
            yield from self.below(child)

    def above(self, step: Step) -> Iterator[Step]:
        while step.parent_id:
            step = self.find(step.parent_id)
            yield step

    def model_steps(self, agent: Step) -> list[Step]:
        """The agent's model steps, without those that a retry replaced."""
        return [step for step in self.children(agent) if step.kind == Kind.MODEL and step.status != Status.SKIPPED]

    def add(self, parent: Step | None, kind: Kind, name: str, **fields: Any) -> Step:
        parent_id = parent.id if parent else None
        step = Step(run=self.run, parent_id=parent_id, position=len(self.steps), kind=kind, name=name, **fields)
        self.steps.append(step)
        self.added.append(step)
        self.announce(step)
        return step

    def update(self, step: Step, **fields: Any) -> None:
        if fields.get("status") in ENDED_STEPS:
            fields |= {"finished_at": self.now, "due_at": None, "not_before": None}
        for name, value in fields.items():
            setattr(step, name, value)
        self.changed[step.id] |= fields.keys()
        if fields.keys() & {"status", "version", "priority"}:
            self.announce(step)

    def update_run(self, **fields: Any) -> None:
        fields = {name: value for name, value in fields.items() if getattr(self.run, name) != value}
        for name, value in fields.items():
            setattr(self.run, name, value)
        self.run_changes |= fields.keys()
        if fields.keys() & {"status", "paused"}:
            run = self.run
            self.events.append({"type": "run", "status": str(run.status), "agent": run.agent, "paused": run.paused})

    def settle(self, step: Step, status: Status, error: str = "") -> None:
        """End a step, and everything under it that has not ended."""
        for each in (*self.below(step), step):
            if not each.ended:
                self.update(each, status=status, error=error)

    def say(self, step: Step, text: str) -> None:
        """Bring a model step's text up to `text`, starting again if it is not a continuation."""
        if not text.startswith(step.text):
            self.unsay(step)
        if len(text) > len(step.text):
            self.events.append(self.delta(step, text, len(step.text)))
            self.update(step, text=text)

    def unsay(self, step: Step) -> None:
        """Readers may hold pushed text that was never saved, so they are told even if the row is empty."""
        if step.kind == Kind.MODEL:
            self.events.append({"type": "reset", "step": str(step.id), "answer": step.parent_id == self.root.id})
            self.update(step, text="")

    def delta(self, step: Step, text: str, offset: int) -> dict[str, Any]:
        about = {"step": str(step.id), "answer": step.parent_id == self.root.id, "attempt": step.attempt}
        return {"type": "text", **about, "offset": offset, "text": text[offset:]}

    def announce(self, step: Step) -> None:
        self.events.append(
            {
                "type": "step",
                "step": str(step.id),
                "parent": str(step.parent_id) if step.parent_id else None,
                "kind": str(step.kind),
                "name": step.name,
                "title": step.title,
                "key": step.key,
                "status": str(step.status),
                "attempt": step.attempt,
                "version": step.version,
            }
        )
