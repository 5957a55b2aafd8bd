"""A run's steps as the tree that the page shows."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from agents.engine import results
from agents.engine.offers import SWITCH, Delegation
from agents.models import Kind, Run, Status, Step
from agents.roster import ORCHESTRATOR, roster
from agents.tools.registry import Tool, all_tools
from properties.display.form_values import REFERENCE
from properties.display.labels import words
from properties.display.readouts import Readout, lay_out
from properties.display.rewording import for_a_person
from properties.formats import listed
from properties.lib.schemas import flat_schema
from properties.shapes import Input

GONE = (Status.DONE, Status.SKIPPED, Status.CANCELLED)
STATES = {
    Status.PENDING: "Waiting",
    Status.HELD: "Needs your answer",
    Status.QUEUED: "Starting",
    Status.RUNNING: "Working",
    Status.OPEN: "Working",
    Status.DONE: "Done",
    Status.FAILED: "Failed",
    Status.SKIPPED: "Skipped",
    Status.CANCELLED: "Stopped",
}


# These reasons are worded for a model. The step's own badge tells the user.
REWORDED = {
    results.DENIED: "",
    results.SKIPPED: "",
    results.STOPPED: "",
    results.OVERTAKEN: "Not done, because you sent a new message instead.",
}


def agent_title(name: str) -> str:
    """The user is talking to Propure. Only its specialists go by their own names."""
    if name == ORCHESTRATOR:
        return "Propure"
    return roster()[name].title if name in roster() else words(name)


def plain(markdown: str, most: int = 240) -> str:
    """The start of some Markdown as one line of text."""
    text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", markdown[: most * 3])
    text = " ".join(re.sub(r"(?m)^\s*(?:[-#>]+ |\|.*)|[*`]", "", text).split())
    text = re.sub(r"\\(?=\W|_)", "", text)
    return text if len(text) <= most else text[:most].rpartition(" ")[0] + "…"


def opening(summary: str) -> str:
    """A summary's conclusion: its first sentence, or two if the first is short."""
    text = plain(re.split(r"\n+(?:-|1\.) ", summary.strip())[0])
    return found[0] if (found := re.match(r".{60,}?[.?](?= [A-Z])", text)) else text


@dataclass(eq=False)
class Node:
    step: Step
    run: Run
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    @cached_property
    def tool(self) -> Tool | None:
        return all_tools().get(self.step.name) if self.step.kind == Kind.TOOL else None

    @property
    def title(self) -> str:
        if self.step.kind == Kind.MODEL:
            return f"{agent_title(self.step.name)}: {'writing' if self.step.text else 'thinking'}"
        if self.step.name == SWITCH + ORCHESTRATOR:
            return "Hand back to Propure"
        return REFERENCE.sub("…", self.step.title) or (self.tool.title if self.tool else words(self.step.name))

    @property
    def deed(self) -> str:
        """What was done. A delegation that goes by its agent's name is told by its tools, or else by its task."""
        if self.step.kind != Kind.AGENT or self.title != agent_title(self.step.name):
            return self.title
        parts = (each for each in self.children if each.step.kind != Kind.MODEL)
        deeds = dict.fromkeys(each.deed + " (not done)" * (each.step.status != Status.DONE) for each in parts)
        return ", ".join(deeds) or plain(str(self.step.input.get("task") or ""), 80) or self.title

    @property
    def state(self) -> str:
        return "Denied" if self.step.approved is False else STATES[Status(self.step.status)]

    @property
    def trouble(self) -> str:
        if self.step.status == Status.DONE or self.step.error in REWORDED:
            return REWORDED.get(self.step.error, "")
        model = self.input_model
        return for_a_person(self.step.error, flat_schema(model)) if model else self.step.error

    @property
    def input_model(self) -> type[Input] | None:
        return self.tool.input_model if self.tool else Delegation if self.step.kind == Kind.AGENT else None

    @property
    def preview(self) -> str:
        output = self.step.output if isinstance(self.step.output, dict) else {}
        if self.step.kind == Kind.MODEL:
            return plain(self.step.text[-160:]) if self.parent and self.parent.parent else ""
        if self.step.status == Status.PENDING and (waits := self.waits_for):
            return f"After: {', '.join(waits)}"
        said = output.get("summary") or output.get("answer") or self.step.input.get("task") or ""
        return opening(str(said)) if self.step.kind != Kind.PLAN and not self.step.name.startswith(SWITCH) else ""

    @property
    def siblings(self) -> list["Node"]:
        return self.parent.children if self.parent else []

    def needs(self, other: "Node") -> bool:
        return other.step.key in self.step.needs or f"{other.step.key}?" in self.step.needs

    @property
    def waits_for(self) -> list[str]:
        return [each.title for each in self.siblings if self.needs(each) and not each.step.ended]

    @property
    def takes_with_it(self) -> str:
        """The steps that cannot run if this one is skipped or denied, in words."""
        lost = [self]
        for step in lost:  # it grows as it is read
            lost += [each for each in self.siblings if step.step.key in each.step.needs and each not in lost]
        return listed([f"“{each.title}”" for each in lost[1:] if not each.step.ended])

    @property
    def in_plan(self) -> bool:
        return self.parent is not None and self.parent.step.kind == Kind.PLAN

    @cached_property
    def shown(self) -> list["Node"]:
        """A model call is worth a line only while it lasts, or if it failed. A plan stands in starting order."""
        left = [each for each in self.children if each.step.kind != Kind.MODEL or each.step.status not in GONE]
        if self.step.kind != Kind.PLAN:
            return left
        left.sort(key=lambda each: (not each.begun, -each.step.priority))
        ordered = []
        while left:
            free = next((each for each in left if not any(map(each.needs, left))), left[0])
            left.remove(free)
            ordered.append(free)
        return ordered

    @property
    def begun(self) -> bool:
        return bool(self.step.started_at) or self.step.status == Status.QUEUED

    @property
    def queue(self) -> list["Node"]:
        return [each for each in self.shown if each.waiting]

    @property
    def waiting(self) -> bool:
        return self.step.status == Status.PENDING and self.step.kind != Kind.MODEL and not self.run.ended

    @property
    def can_edit(self) -> bool:
        return self.input_model is not None and bool(self.input_model.model_fields)

    @property
    def can_rise(self) -> bool:
        """It can pass the waiting step above it, unless it needs that step."""
        queue = self.parent.queue if self.parent and self.waiting and self.in_plan else []
        return self in queue[1:] and not self.needs(queue[queue.index(self) - 1])

    @property
    def can_retry(self) -> bool:
        return self.step.status == Status.FAILED and self.in_plan

    @property
    def inputs(self) -> Readout:
        schema = flat_schema(self.tool.input_model) if self.tool else {}
        return lay_out(self._readable(self.step.arguments), schema)

    def _readable(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._readable(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._readable(item) for item in value]
        return REFERENCE.sub(self._source, value) if isinstance(value, str) else value

    def _source(self, reference: re.Match[str]) -> str:
        key = re.split(r"[.\[?]", reference[0].strip("{} "))[0]
        return next((f"(from “{each.title}”)" for each in self.siblings if each.step.key == key), reference[0])


def tree(run: Run, steps: list[Step]) -> list[Node]:
    """Every step in order of creation, linked to its parent. The first is the root."""
    nodes = {step.id: Node(step, run) for step in steps}
    for node in nodes.values():
        if node.step.parent_id:
            node.parent = nodes[node.step.parent_id]
            node.parent.children.append(node)
    return list(nodes.values())
