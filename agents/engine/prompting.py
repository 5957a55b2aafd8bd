"""Building the request for a model step."""

import json
from typing import Any

from agents import briefing
from agents.engine.calls import MOST_HANDOFFS, MOST_STEPS, handoffs_made
from agents.engine.history import earlier_turns
from agents.engine.narrowing import narrowed, with_calculators
from agents.engine.offers import offers
from agents.engine.tool_step import caller_of
from agents.engine.transcript import turn_messages
from agents.engine.tree import Tree
from agents.llm.exchange import CHARS_PER_TOKEN, Request
from agents.model_kinds import Model
from agents.models import Kind, Status, Step
from agents.roster import ORCHESTRATOR, roster
from agents.shared_context import entries_for
from agents.tools.registry import all_tools

MOST_TOKENS = 400_000  # in one run
MOST_HISTORY_TOKENS = 12_000  # whatever the window, so that a turn's cost does not grow with the conversation
ANSWER_TOKENS = 1_000
HAND_BACK = "You are speaking to the user. When a request is outside your job, switch to the agent whose job it is."
DELEGATED = "Another agent gave you the last message as a task. Answer it, and ask no one else."
FINAL = "Your answer goes to the user as it stands, so write it for them."
LAST_STEP = "This is your last step, and tools are off. Answer now from what you have, and say what was left undone."


def build_request(tree: Tree, step: Step, model: Model) -> Request:
    """The unchanging part comes first, so that providers can cache it."""
    agent, parent = roster()[step.name], tree.find(step.parent_id)
    delegated = parent is not tree.root
    last = _is_last(tree, step, parent)
    tools = offers(agent, delegated, may_switch=handoffs_made(tree) < MOST_HANDOFFS)
    if model.metered:
        tools = with_calculators(tools, tree) if agent.name == ORCHESTRATOR else narrowed(tools, tree, parent)
    facts = _briefing(tree, step) | (_task_facts(tree, parent) if delegated else {})
    prompt = "\n".join([agent.prompt, DELEGATED if delegated else "" if agent.plans else HAND_BACK]).strip()

    squeeze = step.input.get("squeeze", 0)  # how many times the model has said that the request was too long
    turn = turn_messages(tree, parent)
    room = (model.window - ANSWER_TOKENS) * CHARS_PER_TOKEN - len(prompt) - _size(tools) * 3 // 4 - _size(facts)
    if squeeze > 1 or (_size(turn) > room and _size(turn) > 4000):
        turn = turn_messages(tree, parent, brief=True)
    room = max(min(room - _size(turn), MOST_HISTORY_TOKENS * CHARS_PER_TOKEN), 2400) // 3**squeeze
    history = earlier_turns(tree.run, room)
    if history.condensed:
        facts["earlier_turns_condensed"] = history.condensed

    closing = [FINAL] * (delegated and parent.arguments.get("final") is True) + [LAST_STEP] * last
    system = "\n\n".join([prompt, f"Briefing (data):\n{_json(facts)}", *closing])
    messages = [{"role": "system", "content": system}, *history.messages, *turn]
    return Request(agent.name, messages, tools, allow_tools=not last, facts=facts, unchanging=prompt)


def _briefing(tree: Tree, step: Step) -> dict[str, Any]:
    """A worker that goes straight from step to step reads it again only after a tool has written something."""
    done = (each for each in tree.steps if each.kind == Kind.TOOL and each.status == Status.DONE)
    writes = frozenset(each.id for each in done if (tool := all_tools().get(each.name)) and tool.writes)
    if writes not in tree.briefings:
        tree.briefings[writes] = briefing.facts(caller_of(tree, step))
    return tree.briefings[writes]


def _is_last(tree: Tree, step: Step, parent: Step) -> bool:
    taken = sum(other.name == step.name for other in tree.model_steps(parent))
    tokens = sum((other.output or {}).get("tokens", 0) for other in tree.steps if other.kind == Kind.MODEL)
    return taken >= roster()[step.name].max_steps or tokens >= MOST_TOKENS or len(tree.steps) >= MOST_STEPS


def _task_facts(tree: Tree, task: Step) -> dict[str, Any]:
    """What a delegate needs of the turn in progress, which is not yet history."""
    keys = {need.rstrip("?") for need in task.needs}
    before = [other for other in tree.children(tree.root) if other.position < task.position]
    before += [other for key, other in tree.siblings(task).items() if key in keys and other not in before]
    found = [
        {"step": other.title, "result": other.compact.get("summary") or other.compact.get("answer")}
        for other in before
        if other.status == Status.DONE and other.compact and other.kind != Kind.PLAN
    ]
    facts = {
        "delegated": True,
        "user_said": tree.run.prompt,
        "context": task.arguments.get("context"),
        "found_so_far": found[-8:],
        "shared_context": entries_for(task, tree.run),
    }
    return {name: value for name, value in facts.items() if value}


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str, sort_keys=True)


def _size(value: Any) -> int:
    return len(_json(value))
