"""The tools that an agent is offered, in OpenAI's function format. Every word costs tokens on every call."""

from functools import cache
from typing import Any

from pydantic import Field

from agents.engine.plans import RunPlanInput
from agents.plan_templates import TEMPLATES
from agents.roster import ORCHESTRATOR, Agent, roster
from agents.tools.registry import Tool, all_tools, tools_of
from properties.lib.schemas import Schema, flat_schema
from properties.shapes import Input

DELEGATE, SWITCH, RUN_PLAN = "delegate_to_", "switch_to_", "run_plan"
OPEN_TOOLS = "open_tools"
KEPT = ("type", "enum", "description", "required")
HINTS = {"date": "YYYY-MM-DD. Never guess.", "percent": "In %"}


class Delegation(Input):
    task: str = Field(min_length=1)
    context: Any = None
    final: bool = False  # its answer goes to the user as it stands


class Handoff(Input):
    reason: str = Field(min_length=1)
    context: Any = None


def offers(agent: Agent, delegated: bool, may_switch: bool) -> list[dict[str, Any]]:
    """An agent that works for another one has only its own tools, which caps the depth of the tree."""
    own = (tool for tool in tools_of(agent.name) if tool.name != OPEN_TOOLS)
    offered = [_tool(tool, brief=agent.name == ORCHESTRATOR) for tool in own]
    if delegated:
        return offered
    for name in agent.delegates:
        other = roster()[name]
        task = _words("task", "")
        task["properties"]["final"] = {"type": "boolean"}
        offered.append(_function(DELEGATE + name, f"Get an answer about {other.trigger}.", task))
    for name in agent.handoffs if may_switch else ():
        other = roster()[name]
        when = (
            ""
            if name in agent.delegates
            else f" when {other.trigger}"
            if name == ORCHESTRATOR
            else f" for {other.trigger}"
        )
        passes = "" if name in agent.delegates else other.passes
        offered.append(_function(SWITCH + name, f"Hand over the conversation{when}.", _words("reason", passes)))
    return [*offered, _run_plan()] if agent.may_plan else offered


def in_full(tool: Tool) -> dict[str, Any]:
    return _tool(tool, brief=False)


def opener(names: list[str]) -> dict[str, Any]:
    """The tool that gives the named ones."""
    fields = {"names": {"type": "array", "items": {"type": "string", "enum": names}}}
    parameters = {"type": "object", "properties": fields, "required": ["names"]}
    return _function(OPEN_TOOLS, all_tools()[OPEN_TOOLS].description, parameters)


def _function(name: str, description: str, parameters: Schema) -> dict[str, Any]:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _words(required: str, context: str) -> Schema:
    described = {"description": context} if context else {}
    fields = {required: {"type": "string"}, "context": {"type": "string", **described}}
    return {"type": "object", "properties": fields, "required": [required]}


@cache
def _tool(tool: Tool, brief: bool) -> dict[str, Any]:
    return _function(tool.name, tool.description, _lean(flat_schema(tool.input_model), brief, top=True))


@cache
def _run_plan() -> dict[str, Any]:
    templates = "; ".join(
        f"{name}({', '.join(_lean(flat_schema(template.input_model), True)['properties'])})"
        for name, template in TEMPLATES.items()
    )
    description = (
        f"Run a job of several steps. Prefer a template with inputs: {templates}. "
        'Or give steps of tools and delegations; "{{id.field}}" in an input is an earlier step\'s result.'
    )
    return _function(RUN_PLAN, description, _lean(flat_schema(RunPlanInput), True, top=True))


def _lean(schema: Schema, brief: bool, top: bool = False) -> Schema:
    """Only what helps a model to fill it in. Bounds are left to validation, whose errors name them."""
    if "anyOf" in schema:
        schema = schema["anyOf"][0] | {key: value for key, value in schema.items() if key != "anyOf"}
    lean = {key: schema[key] for key in KEPT if key in schema and not (top and key == "description")}
    lean.setdefault("type", "string")
    if hint := HINTS.get(schema.get("format") or schema.get("x-unit", "")):
        lean["description"] = f"{lean.get('description', '')} {hint}".strip()
    if "items" in schema:
        lean["items"] = _lean(schema["items"], brief, top=True)
    if "properties" in schema:
        lean["properties"] = {
            name: _lean(field, brief)
            for name, field in schema["properties"].items()
            if not (brief and field.get("x-advanced"))
        }
    return lean
