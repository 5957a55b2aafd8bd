"""Doing one tool step."""

from dataclasses import replace
from typing import Any

from agents.engine import outside_text, results
from agents.engine.claims import Claim
from agents.engine.tree import Tree
from agents.figures.fractions import rates_as_said
from agents.figures.inputs import unsourced
from agents.figures.said import not_said
from agents.figures.sources import figures_of
from agents.models import Kind, Run, Status, Step
from agents.shared_context import give_entries
from agents.tools.registry import Caller, Tool, all_tools
from properties.lib.errors import Problem
from properties.lib.schemas import flat_schema
from properties.lib.store import release_connection
from properties.lib.text import clean_json, clean_text
from properties.numbers.in_answers import MONEY
from properties.shapes import Input, Result
from strategies.calculators import CALCULATORS
from strategies.profiles.models import profile_of


def caller_of(tree: Tree, step: Step) -> Caller:
    run = tree.run
    in_plan = any(above.kind == Kind.PLAN for above in tree.above(step))
    # After a denial the whole turn counts as a plan, so that the same save cannot be made outside one.
    denied = any(other.approved is False or other.error == results.SKIPPED for other in tree.steps)
    return Caller(run.user, run.client, run.conversation_id, in_plan or denied)


def question_for(tree: Tree, step: Step, tool: Tool, arguments: Input) -> str:
    """What the user must approve, or nothing."""
    caller = caller_of(tree, step)
    question = tool.approval and tool.approval(arguments, caller)
    given = arguments.model_dump(mode="json", exclude_unset=True)
    if not question and outside_text.may_be_steered(tree, step, tool, given):
        question = (tool.approval and tool.approval(arguments, replace(caller, in_plan=True))) or f"{tool.title}?"
        question += f"\n{outside_text.REASON}"
    return clean_text(question or "")


def run_tool(claim: Claim) -> None:
    tool, caller = all_tools()[claim.step.name], caller_of(claim.tree, claim.step)
    given, missing = give_entries(claim.step, tool.input_model, claim.tree.run)
    arguments, mended = _read(tool, given), _mended_rates(claim, tool, given)
    if mended:
        arguments = _read(tool, given := given | mended)
    notices: dict[str, Any] = {"missing_context": missing, "read_in_per_cent_as_the_user_said": mended}
    if tool.writes:
        # The question, the effect and the result share one transaction, so nothing can change between them.
        with claim.finishing() as (tree, step):
            if _unanswered(question := question_for(tree, step, tool, arguments), claim):
                _hold(tree, step, question)
            else:
                if tool.as_said and not (tree.by_rule or step.approved or step.version > 1):
                    _check_said(tree.run, arguments)
                _keep(tree, step, tool, tool.function(arguments, caller), given, notices)
        return
    release_connection()  # what follows may wait on the network
    if _unanswered(question := question_for(claim.tree, claim.step, tool, arguments), claim):
        with claim.finishing() as (tree, step):
            _hold(tree, step, question)
        return
    if question and claim.step.faults:
        raise Problem("The call was interrupted and may have taken effect, so it was not repeated. Check first.")
    result, assumed = tool.function(arguments, caller), _assumed(claim, tool, arguments)
    notices["you_assumed_so_tell_the_user"] = [each["text"] for each in assumed]
    with claim.finishing() as (tree, step):
        _keep(tree, step, tool, result, given, notices)
        tree.update(step, unsourced=assumed)


def _unanswered(question: str, claim: Claim) -> bool:
    """An approval covers what the user was shown. If the world has changed since, it is asked for again."""
    approved = claim.tree.run.approve_all or (claim.step.approved and question == claim.step.question)
    return bool(question) and not approved


def _hold(tree: Tree, step: Step, question: str) -> None:
    version = step.version + bool(step.approved)
    tree.update(step, status=Status.HELD, question=question, approved=None, version=version, due_at=None)


def _read(tool: Tool, given: dict[str, object]) -> Input:
    try:
        return tool.read(given)
    except Problem as problem:
        if "no such input" not in str(problem):
            raise
        raise Problem(
            f"{problem}. The inputs are: {', '.join(flat_schema(tool.input_model)['properties'])}."
        ) from problem


def _check_said(run: Run, arguments: Input) -> None:
    fields, saved = flat_schema(type(arguments))["properties"], profile_of(run.client).facts
    amounts = {
        name: value
        for name, value in arguments
        if value is not None and fields[name].get("x-unit") == MONEY and float(value) != saved.get(name)
    }
    if amounts and (unsaid := not_said(amounts, run)):
        raise Problem(
            f"{', '.join(unsaid)}: the user did not say this amount, so nothing was saved. "
            "Leave it out, ask the user, or add up their own amounts with work_out first."
        )


def _mended_rates(claim: Claim, tool: Tool, given: dict[str, object]) -> dict[str, float]:
    """Told of the slip, a small model gives up. What is saved, edited by the user or read by rule is left as it is."""
    run = claim.tree.run
    if tool.writes or claim.step.version > 1 or claim.tree.by_rule:
        return {}
    return rates_as_said(tool, given, run.prompt)


def _assumed(claim: Claim, tool: Tool, arguments: Input) -> list[dict[str, Any]]:
    if tool.name not in CALCULATORS or claim.step.version > 1 or claim.tree.by_rule:
        return []
    given = arguments.model_dump(mode="json", exclude_unset=True)
    return unsourced(tool, given, claim.step, claim.tree.run, claim.tree.steps)


def _keep(
    tree: Tree, step: Step, tool: Tool, result: Result, given: dict[str, object], notices: dict[str, Any]
) -> None:
    compact = clean_json(result.compact())
    if tool.outside or (tool.quotes and tool.quotes(result)):
        compact["notice"] = outside_text.NOTICE
    compact |= {name: notice for name, notice in notices.items() if notice}
    if given != step.arguments:
        tree.update(step, resolved=given)
    tree.update(
        step,
        status=Status.DONE,
        error="",
        output=clean_json(result.model_dump(mode="json")),
        compact=compact,
        figures=figures_of(tool, given, compact),
    )
