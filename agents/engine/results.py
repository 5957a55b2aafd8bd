"""What a model is told of a step, however it ended."""

from typing import Any

from agents.models import Kind, Status, Step

NEEDS = "Not run, because it needs “{title}”, which did not finish."
DENIED = "The user denied this, so it was not done. Do not try it again unless they ask."
OVERTAKEN = "The user sent a new message instead of approving this, so it was denied and not done."
SKIPPED = "The user skipped this step."
STOPPED = "The user stopped the run before this finished."


def of_step(step: Step) -> dict[str, Any]:
    if step.status == Status.DONE:
        return step.compact or {}
    return {"error": step.error or STOPPED}


def of_agent(answer: str, children: list[Step]) -> dict[str, Any]:
    calls = [child for child in children if child.kind != Kind.MODEL]
    return {
        "answer": answer,
        "results": [{"tool": call.name, "input": call.arguments} | _outcome(call) for call in calls],
    }


def of_plan(children: list[Step]) -> dict[str, Any]:
    return {
        "steps": [
            {"id": child.key, "title": child.title, "tool": tool_name(child), "status": str(child.status)}
            | _outcome(child)
            for child in children
        ]
    }


def tool_name(step: Step) -> str:
    return f"delegate_to_{step.name}" if step.kind == Kind.AGENT else step.name


def _outcome(step: Step) -> dict[str, Any]:
    return {"result": of_step(step)} if step.status == Status.DONE else of_step(step)


def brief(result: Any) -> Any:
    """A result cut down to its summaries, for a model with little room."""
    if isinstance(result, list):
        return [brief(item) for item in result]
    if not isinstance(result, dict):
        return result[:1500] if isinstance(result, str) else result
    if "summary" in result:
        return {key: brief(result[key]) for key in ("summary", "notice") if key in result}
    return {key: brief(value) for key, value in result.items()}
