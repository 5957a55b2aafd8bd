import json
import math
import os
import subprocess
import sys
import tempfile
import time
from argparse import SUPPRESS
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agents.evaluation.cases import Case, cases
from agents.evaluation.market import load_market
from agents.evaluation.report import Marked, as_text, totals
from agents.evaluation.running import run_case
from agents.llm.choice import choose
from agents.roster import roster
from chat.conversations import send_message, start_conversation
from properties.lib.errors import Problem
from properties.lib.saved_model import save_model, saved_model
from properties.lib.store import prepare_store
from propure.worker import worker_inside
from strategies.clients.current import first_client

# Emptied for the evaluation, so that it has its own store and uses none of the user's services but the model.
OUTSIDE = (
    *("DATABASE_URL", "REDIS_URL", "MCP_DOMAIN_URL", "MCP_REALESTATE_URL", "MCP_MARKET_URL"),
    *("DOMAIN_API_KEY", "PROPURE_SEARCH_PROVIDER", "SEARXNG_API_BASE"),
)


class Command(BaseCommand):
    help = "Score the configured model on the evaluation conversations, in a temporary store."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print every turn and the totals as JSON")
        parser.add_argument("--only", nargs="+", metavar="NAME", help="conversation ids, kinds, main or held_out")
        parser.add_argument("--limit", type=int, metavar="N", help="at most this many, spread over the kinds")
        parser.add_argument("--minutes", type=float, metavar="M", help="stop after this long, and score what was done")
        parser.add_argument("--store", type=Path, help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            for name in ("limit", "minutes"):
                if options[name] is not None and not options[name] > 0:
                    raise Problem(f"--{name} must be more than zero.")
            chosen = _spread(cases(options["only"]))[: options["limit"]]
            models = {agent: choose(agent).model for agent in roster()}
        except Problem as problem:
            raise CommandError(problem) from problem
        if options["store"] != settings.PROPURE_HOME:
            sys.exit(_in_a_temporary_store(options))
        marked = self._evaluate(chosen, 60 * (options["minutes"] or math.inf))
        found = totals(models, marked, not_run=len(chosen) - len(marked))
        self.stdout.write(json.dumps(found) if options["json"] else as_text(found))

    def _evaluate(self, chosen: list[Case], seconds: float) -> list[Marked]:
        prepare_store()
        load_market()
        marked, deadline = [], time.monotonic() + seconds
        with worker_inside():
            for case in chosen:
                session = start_conversation(first_client(User.objects.create_user(case.id)))
                if not (result := run_case(case, partial(send_message, session, approve_all=True), deadline)):
                    break
                marked.append(result)
                self.stderr.write("\n".join(result.lines()), style_func=str)
        return marked


def _spread(found: list[Case]) -> list[Case]:
    """One of each kind, then a second of each, so that a short run is a fair sample."""
    place = {case.id: sum(other.kind == case.kind for other in found[:at]) for at, case in enumerate(found)}
    return sorted(found, key=lambda case: place[case.id])


def _in_a_temporary_store(options: dict[str, Any]) -> int:
    """Settings are read once in a process, so another store takes another process."""
    with tempfile.TemporaryDirectory(prefix="propure-eval-") as folder:
        home = str(Path(folder).resolve())
        save_model(saved_model(), Path(home))
        command = [sys.executable, "-c", "from propure.command import main; main()", "eval", "--store", home]
        command += [f"--{name}={options[name]}" for name in ("limit", "minutes") if options[name]]
        command += ["--json"] * options["json"] + (["--only", *options["only"]] if options["only"] else [])
        return subprocess.call(command, env=os.environ | dict.fromkeys(OUTSIDE, "") | {"PROPURE_HOME": home})
