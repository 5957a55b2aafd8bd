"""An agent's part of a turn as chat messages. It is derived from the tree, so no call can lack its result."""

import json
from typing import Any

from agents.engine import results
from agents.engine.tree import Tree
from agents.llm.exchange import Message
from agents.models import Kind, Status, Step

LONGEST_RESULT = 60_000  # characters; a longer one is cut down to its summary
LONGEST_IN_HISTORY = 24_000


def answer_text(tree: Tree) -> str:
    return "\n\n".join(step.text.strip() for step in tree.model_steps(tree.root) if step.text.strip())


def turn_messages(tree: Tree, agent: Step, brief: bool = False, longest: int = LONGEST_RESULT) -> list[Message]:
    """`brief` cuts each result down to its summary."""
    opening = tree.run.prompt if agent is tree.root else str(agent.arguments.get("task", agent.title))
    messages: list[Message] = [{"role": "user", "content": opening}]
    calls = {child.key: child for child in tree.children(agent)}
    for step in tree.model_steps(agent):
        if step.status != Status.DONE or not step.output:
            continue
        kept = {"model": step.output["model"], "provider_fields": step.output["provider_fields"]}
        asked = {"tool_calls": step.output["calls"]} if step.output["calls"] else {}
        messages.append({"role": "assistant", "content": step.text or None, **asked, **kept})
        for call in step.output["calls"]:
            content = _content(results.of_step(calls[call["id"]]), 0 if brief else longest)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})
    return messages


def ended_turn(tree: Tree) -> list[Message]:
    """The turn as history. It always closes with the assistant, as some models require."""
    messages = turn_messages(tree, tree.root, longest=LONGEST_IN_HISTORY)
    if tree.root.status != Status.DONE:
        partial = "".join(step.text for step in tree.model_steps(tree.root)[-1:] if step.status != Status.DONE)
        why = "failed" if tree.root.status == Status.FAILED else "was stopped by the user"
        messages.append({"role": "assistant", "content": f"{partial}\n\n[This answer {why}.]".strip()})
    return messages


def digest(tree: Tree) -> str:
    """What stands for the turn once it is old: the user's words on the first line, then what came of them."""
    lines = [f"User: {_line(tree.run.prompt, 700)}"]
    done = [step for step in tree.steps if step.kind == Kind.TOOL and step.status == Status.DONE]
    for step in done[-4:]:
        summary = str((step.compact or {}).get("summary", ""))
        lines.append(f"{step.name}({_line(_json(step.arguments), 350)}): {_line(summary, 300)}")
    return "\n".join([*lines, f"Answer: {_line(answer_text(tree), 300)}"])


def _content(result: dict[str, Any], longest: int) -> str:
    whole = _json(result)
    return _json(results.brief(result)) if len(whole) > longest else whole


def _json(value: Any) -> str:
    """Sorted: PostgreSQL reorders keys, and caches and signatures need a result to read the same at each step."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def _line(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length // 2]} … {line[-length // 2 :]}"
