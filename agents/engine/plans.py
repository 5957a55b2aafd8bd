"""Reading and checking a plan. It is refused whole, before anything runs, with a reason that a model can use."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any

from pydantic import Field, ValidationError

from agents.engine import references
from agents.plan_templates import TEMPLATES
from properties.lib.errors import Problem, describe
from properties.shapes import Input

MOST_STEPS = 30


class PlanStep(Input):
    id: Annotated[str, Field(pattern=r"^[\w-]{1,60}$")]
    title: str = ""
    tool: str
    input: dict[str, Any] = {}
    needs: list[str] = Field([], description="Ids of steps to wait for")
    priority: int = Field(0, ge=-1000, le=1000, description="Highest first")
    reads: list[str] = Field([], max_length=20, description="Shared context keys to give it")


class RunPlanInput(Input):
    steps: list[PlanStep] = []
    template: str = ""
    inputs: dict[str, Any] = Field({}, description="The template's inputs")


def read_plan(given: dict[str, Any], tools: set[str]) -> tuple[str, list[PlanStep]]:
    """The plan's title and steps, with the needs that their references imply."""
    if isinstance(given.get("steps"), list) and len(given["steps"]) > MOST_STEPS:
        raise Problem(f"steps: a plan can have at most {MOST_STEPS} steps, not {len(given['steps'])}. Split the job.")
    try:
        plan = RunPlanInput.model_validate(given)
        title, steps = ("Plan", plan.steps) if plan.steps else _from_template(plan)
    except ValidationError as error:
        raise Problem(describe(error)) from error
    ids = [step.id for step in steps]
    for step in steps:
        if ids.count(step.id) > 1:
            raise Problem(f"steps: the id {step.id} is used twice.")
        if step.tool not in tools:
            raise Problem(f"{step.id}: there is no tool {step.tool[:60]!r}. Use one of: {', '.join(sorted(tools))}.")
        step.needs = sorted(set(step.needs) | references.needed(step.input))
    check_graph({step.id: step.needs for step in steps})
    return title, steps


def check_graph(needs: dict[str, list[str]]) -> None:
    graph = {key: {need.rstrip("?") for need in wanted} for key, wanted in needs.items()}
    for key, wanted in graph.items():
        if missing := sorted(wanted - graph.keys()):
            raise Problem(f"{key} needs {missing[0][:60]!r}, but no step has that id.")
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        raise Problem(f"The steps form a cycle: {' -> '.join(error.args[1])}. Remove one of those needs.") from error


def _from_template(plan: RunPlanInput) -> tuple[str, list[PlanStep]]:
    if plan.template not in TEMPLATES:
        raise Problem(f"Give steps, or one of these templates: {', '.join(TEMPLATES)}.")
    template = TEMPLATES[plan.template]
    steps = template.steps(template.input_model.model_validate(plan.inputs))
    return template.title, [PlanStep.model_validate(step) for step in steps]
