"""One turn of a conversation as the page shows it, whether it is being loaded or pushed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from agents.engine.offers import SWITCH
from agents.engine.profile_changes import changing_steps
from agents.models import Kind, Run, RunStatus, Status, Step
from agents.roster import ORCHESTRATOR
from chat.models import Message, Role
from chat.pages.estimates import seconds_left
from chat.pages.progress import Node, agent_title, tree
from chat.pages.results import has_card, outcome
from chat.pages.traced_figures import marked_answer

OPEN_CARDS = 3


@dataclass
class ShownTurn:
    run: Run
    nodes: list[Node]
    rating: int
    drawn: Collection[str] = ()  # the ids of the cards that the page has already

    @property
    def speaker(self) -> str:
        return agent_title(self.run.agent or ORCHESTRATOR)

    @property
    def handoffs(self) -> list[dict[str, Any]]:
        taken = (node.step for node in self.nodes if node.step.status == Status.DONE)
        return [
            {"to": agent_title(step.name.removeprefix(SWITCH)), "reason": step.input.get("reason", "")}
            for step in taken
            if step.name.startswith(SWITCH)
        ]

    @cached_property
    def tasks(self) -> list[Node]:
        """What counts towards progress. A delegation counts once, so that the total does not keep growing."""
        return [
            node
            for node in self.nodes
            if node.step.kind in (Kind.TOOL, Kind.AGENT) and node.parent and (node.in_plan or not node.parent.parent)
        ]

    @property
    def finished(self) -> int:
        return sum(node.step.ended for node in self.tasks)

    @property
    def failed(self) -> int:
        return sum(node.step.status == Status.FAILED for node in self.tasks)

    @property
    def can_pause(self) -> bool:
        return self.run.status == RunStatus.RUNNING and not self.run.paused

    @property
    def seconds_left(self) -> int | None:
        left = seconds_left([node.step for node in self.nodes]) if self.can_pause else None
        return None if left is None else round(left)

    @property
    def held(self) -> list[Node]:
        return [node for node in self.nodes if node.step.status == Status.HELD]

    @property
    def profile_changes(self) -> list[Step]:
        return changing_steps(node.step for node in self.nodes)

    @property
    def assumed(self) -> list[str]:
        return list(dict.fromkeys(each["text"] for node in self.nodes for each in node.step.unsourced))

    @cached_property
    def answer(self) -> SafeString:
        return marked_answer(self.run)

    @property
    def said(self) -> dict[str, str]:
        """The answer so far, by model step."""
        root = self.nodes[0].children if self.nodes else []
        return {str(node.step.id): node.step.text for node in root if node.step.kind == Kind.MODEL and node.step.text}

    @cached_property
    def cards(self) -> list[dict[str, Any]]:
        """The first few results are laid open. The rest, and a plan's repeats of one tool, are fetched on demand."""
        repeats = Counter(node.step.name for node in self.nodes if node.in_plan)
        cards: list[dict[str, Any]] = []
        room = OPEN_CARDS
        for node in sorted((node for node in self.nodes if has_card(node.step)), key=_order):
            opened = room > 0 and not (node.in_plan and repeats[node.step.name] > 1)
            room -= opened
            # Pushes leave a card alone, so a step that is run again needs a new id.
            name = f"{'card' if opened else 'fold'}-{node.step.id}-{node.step.attempt}"
            html = (
                render_to_string("chat/outcome.html", outcome(node.step)) if opened and name not in self.drawn else ""
            )
            cards.append({"id": name, "node": node, "opened": opened, "html": html})
        return sorted(cards, key=lambda card: not card["opened"])


def _order(node: Node) -> tuple[bool, int]:
    """Findings come before receipts for what was saved."""
    return bool(node.tool and node.tool.writes), node.step.position


def turns_of(runs: Sequence[Run], drawn: Collection[str] = ()) -> list[ShownTurn]:
    """Two queries, however many runs."""
    ids = [run.id for run in runs]
    steps = defaultdict(list)
    for step in Step.objects.filter(run__in=ids).defer("compact"):
        steps[step.run_id].append(step)
    ended = [run.id for run in runs if run.ended]
    ratings = dict(Message.objects.filter(run__in=ended, role=Role.ASSISTANT).values_list("run", "rating"))
    return [ShownTurn(run, tree(run, steps[run.id]), ratings.get(run.id, 0), drawn) for run in runs]
