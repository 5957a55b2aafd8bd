"""What a worker does with one task, and the steps that this process has in hand."""

import logging

from django.db import InterfaceError, OperationalError

from agents.engine.claims import Claim, Lost, claim, try_again
from agents.engine.model_step import run_model
from agents.engine.tool_step import run_tool
from agents.llm.faults import ModelFault, TooLong
from agents.models import Kind, Status
from properties.lib.errors import PassingFault, Problem
from properties.lib.text import clean_text

log = logging.getLogger(__name__)
TOOL_ATTEMPTS = 3

in_hand: set[Claim] = set()


def run_step(step_id: str) -> None:
    try:
        held = claim(step_id)
        while held:
            step_id = str(held.step.id)
            in_hand.add(held)
            try:
                _attempt(held)
            finally:
                in_hand.discard(held)
            held = held.following
    except Lost:
        log.info("Step %s was stopped or taken over, so its result is dropped", step_id)
    except (OperationalError, InterfaceError) as error:
        log.warning("Step %s is left for the sweep, because the database failed: %s", step_id, error)


def _attempt(held: Claim) -> None:
    about = f"run={held.step.run_id} step={held.step.id} {held.step} attempt={held.step.attempt}"
    log.info("Started %s", about)
    try:
        (run_model if held.step.kind == Kind.MODEL else run_tool)(held)
    except (Lost, OperationalError, InterfaceError):
        raise
    except Problem as problem:
        log.info("Failed %s: %s", about, problem)
        _fail(held, problem)
    except Exception as error:
        log.exception("Crashed %s", about)
        _fail(
            held, Problem(f"{held.step.title} hit an internal error ({type(error).__name__}). The server's log has it.")
        )


def _fail(held: Claim, problem: Problem) -> None:
    message = clean_text(str(problem))[:2000]
    with held.finishing() as (tree, step):
        if isinstance(problem, TooLong):
            tree.update(step, input={"squeeze": step.input.get("squeeze", 0) + 1})
            try_again(tree, step, message, problem.attempts)
        elif isinstance(problem, ModelFault):
            try_again(tree, step, message, problem.attempts, problem.retry_after)
        elif isinstance(problem, PassingFault):
            try_again(tree, step, message, TOOL_ATTEMPTS, wait=0)
        else:
            tree.settle(step, Status.FAILED, message)
