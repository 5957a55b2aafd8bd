"""Offering a model the tools that fit the message. All of the Analyst's would cost over 20,000 tokens a call."""

import json
from typing import Any

from agents.engine.history import WHOLE_TURNS
from agents.engine.offers import OPEN_TOOLS, in_full, opener
from agents.engine.tree import Tree
from agents.models import Status, Step
from agents.tools.registry import tools_of
from strategies.calculators import CALCULATORS

Offer = dict[str, Any]
# In characters: the most that is offered whole, the room for the tools that fit, and a tool that is always offered.
WHOLE, ROOM, SMALL = 30_000, 18_000, 650
CARRIED_OVER = 2  # tools of earlier turns, which a follow-up will call again
# For the Orchestrator's calculators: the least score, how far below the best another may be, and their room.
FITTING, BEHIND, CALCULATOR_ROOM = 0.55, 0.1, 7_500


def with_calculators(offered: list[Offer], tree: Tree) -> list[Offer]:
    """The Analyst's calculators that fit the message, so that one sum needs no delegation."""
    from agents.tool_ranking import nearest_tools

    held = {tool.name: in_full(tool) for tool in tools_of("analyst") if tool.name in CALCULATORS}
    scores = {name: score for name, score in nearest_tools(tree.run.prompt).items() if name in held}
    least = max(FITTING, max(scores.values(), default=0) - BEHIND)
    nearest = [name for name, score in scores.items() if score >= least]
    earlier = _used_before(tree, set(held))[:1] if tree.run.number > 1 else []
    chosen, room = {}, CALCULATOR_ROOM
    for name in dict.fromkeys([*nearest[:1], *earlier, *nearest]):
        if (size := len(json.dumps(held[name]))) <= room:
            chosen[name], room = held[name], room - size
    return [offer for offer in offered if _name(offer) not in chosen] + list(chosen.values())


def narrowed(offered: list[Offer], tree: Tree, agent: Step) -> list[Offer]:
    """The list is the same at each step of a turn, unless the model asks for more."""
    sizes = {_name(offer): len(json.dumps(offer)) for offer in offered}
    if sum(sizes.values()) <= WHOLE:
        return offered
    from agents.tool_ranking import nearest_tools

    large = {name for name, size in sizes.items() if size > SMALL}
    message = tree.run.prompt if agent is tree.root else str(agent.arguments.get("task", agent.title))
    nearest = [name for name in nearest_tools(message) if name in large]
    room = ROOM
    for name in dict.fromkeys([*nearest[:1], *_used_before(tree, large), *nearest]):
        if sizes[name] <= room:
            room -= sizes[name]
            large.remove(name)
    opened = (step for step in tree.children(agent) if step.name == OPEN_TOOLS and step.status == Status.DONE)
    rest = large - {name for step in opened for name in (step.output or {})["names"]}
    return [offer for offer in offered if _name(offer) not in rest] + [opener(sorted(large))]


def _name(offer: Offer) -> str:
    return str(offer["function"]["name"])


def _used_before(tree: Tree, among: set[str]) -> list[str]:
    earlier = Step.objects.filter(run__in=tree.run.recent(WHOLE_TURNS).exclude(id=tree.run.id), name__in=among)
    return list(earlier.order_by("-finished_at").values_list("name", flat=True)[:CARRIED_OVER])
