import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from agents.llm.choice import choose
from agents.roster import ORCHESTRATOR
from properties.imports.jobs import queue_import
from properties.lib.commands import UserCommand
from properties.lib.errors import Problem
from propure.accounts.links import sign_in_link
from propure.worker import warm_up, worker_inside

WARM_UP_SECONDS = 15  # waited for on the way out: a process that ends while a native library loads is aborted


class Command(UserCommand):
    help = "Serve the web app and the API. In embedded mode, also run the worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--import", dest="data", type=Path, metavar="PATH", help="import it in the background")
        parser.add_argument("--no-link", action="store_true", help="print no sign-in link, and make no account")

    def handle(self, *args: Any, **options: Any) -> None:
        from propure import web_server
        from propure.asgi import application

        if options["data"] and not options["data"].exists():
            raise Problem(f"There is nothing to import at {options['data']}.")
        # Threads that parse a big file must give way often, or streaming stutters.
        sys.setswitchinterval(0.001)
        with ExitStack() as running:
            web_server.serve(
                application, options["host"], options["port"], lambda port: self._start(port, options, running)
            )

    def _start(self, port: int, options: dict[str, Any], running: ExitStack) -> None:
        address = settings.PROPURE_URL or _address(options["host"], port)
        (settings.PROPURE_HOME / "address").write_text(address)
        link = "" if options["no_link"] else sign_in_link(self.user, address)
        if settings.EMBEDDED:
            warming = threading.Thread(target=warm_up, name="warm-up", daemon=True)
            running.enter_context(worker_inside())
            warming.start()
            running.callback(warming.join, WARM_UP_SECONDS)
        if options["data"]:
            queue_import([options["data"].resolve()], self.user)
        self._greet(address, link)

    def _greet(self, address: str, link: str) -> None:
        choice = choose(ORCHESTRATOR)
        model = (
            "basic mode; connect a model at /account/model, or set PROPURE_MODEL" if choice.is_basic else choice.model
        )
        self.stderr.write(f"Propure is running at {address} ({model}). Stop it with Ctrl-C.", style_func=str)
        if link:
            self.stdout.write("Sign in with this link. It works once, for 15 minutes; `propure login` makes another.")
            self.stdout.write(link)
            self.stdout.flush()


def _address(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
