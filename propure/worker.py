"""What runs beside Celery's pool in every worker, and the worker that runs inside the embedded server."""

import ctypes
import gc
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from uuid import UUID

from celery import signals
from django.db import DatabaseError, connection

from agents.engine import claims, sweep
from agents.engine.offers import offers
from agents.llm.choice import choose
from agents.roster import roster
from agents.tools.registry import all_tools
from properties.imports.jobs import sweep_imports
from properties.lib.errors import Problem
from properties.lib.store import release_connection
from propure.celery import app, new_app
from propure.wiping import wipe_when_quiet

log = logging.getLogger(__name__)
STEPS, IMPORTS = "celery", "imports"
GRACE_SECONDS = 8  # how long a stopping worker lets its steps run on before it hands them back


class Duties:
    """Timer threads, outside the pool, so that a full pool cannot let a lease lapse."""

    def __init__(self, only: set[UUID] | None = None) -> None:
        self._stopping = threading.Event()
        claims.stopping.clear()
        jobs: list[tuple[float, Callable[[], object]]] = [(2, sweep.renew_leases), (0.5, lambda: sweep.sweep(only))]
        if only is None:
            jobs += [(3, sweep_imports), (5, wipe_when_quiet), (2, _give_back_memory)]
        self._threads = [threading.Thread(target=self._repeat, args=job, name="duty", daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        claims.stopping.set()
        for thread in self._threads:
            thread.join(3)
        with suppress(DatabaseError):
            sweep.hand_back()

    def _repeat(self, seconds: float, job: Callable[[], object]) -> None:
        while not self._stopping.wait(seconds):
            try:
                job()
            except Exception as error:
                log.warning("A sweep failed, and will be repeated: %r", error)
            finally:
                release_connection()
        connection.close()


def _give_back_memory() -> None:
    """glibc keeps what each thread has freed, so one large import's peak would become the next one's floor."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def worker_inside(only: set[UUID] | None = None) -> Iterator[None]:
    """Work in this process while the block lasts. With `only`, just on those conversations, from a private queue."""
    if only is not None:
        app.conf.update(
            CELERY_BROKER_URL="memory://localhost", CELERY_BROKER_TRANSPORT_OPTIONS={"polling_interval": 0.01}
        )
    consume(STEPS)
    if only is None:
        consume(IMPORTS)
    duties = Duties(only)
    try:
        yield
    finally:
        duties.stop()


@signals.worker_ready.connect  # type: ignore[untyped-decorator]
def on_worker_ready(**_: Any) -> None:
    """A worker process also sweeps, and has one slot for imports."""
    warm_up()
    consume(IMPORTS)
    duties = Duties()

    def hand_back_soon(**_: Any) -> None:
        claims.stopping.set()
        timer = threading.Timer(GRACE_SECONDS, duties.stop)
        timer.daemon = True
        timer.start()

    signals.worker_shutting_down.connect(hand_back_soon, weak=False)


@cache
def consume(queue: str) -> None:
    """Start a real Celery worker on a thread. It lasts as long as the process."""
    pool = (
        {"pool_cls": "solo", "concurrency": 1, "prefetch_multiplier": 1}
        if queue == IMPORTS
        else {"prefetch_multiplier": 0}
    )
    quiet = {"without_heartbeat": True, "without_mingle": True, "without_gossip": True}
    # An app of its own, because a worker narrows its app's queues to those that it consumes.
    own = new_app()
    own.conf.update(app.conf.changes)
    if queue == IMPORTS:  # nobody is waiting on the millisecond, so an idle server need not wake for it
        own.conf.CELERY_BROKER_TRANSPORT_OPTIONS = {**own.conf.broker_transport_options, "polling_interval": 1}
    worker = own.WorkController(hostname=f"{queue}@propure", queues=[queue], use_eventloop=False, **pool, **quiet)
    threading.Thread(target=worker.start, name=f"worker-{queue}", daemon=True).start()


def warm_up() -> None:
    """Load now what the first question would otherwise wait for."""
    all_tools()
    for agent in roster().values():
        offers(agent, delegated=False, may_switch=True)
        with suppress(Problem):  # the run that meets a bad setting reports it
            if not choose(agent.name).is_basic:
                import agents.llm.hosted  # noqa: F401
    load_indexes()
    # A full collection through all of this would stop every stream for a second; benchmarks/shortcuts.py measures it.
    gc.freeze()


def load_indexes() -> bool:
    """Whether they match by meaning. The first time, this fetches the model and encodes every wording."""
    from agents.basic.choosing import job_index
    from agents.guide.search import guide_index
    from agents.tool_ranking import tool_index

    return all(index().prepare() for index in (job_index, guide_index, tool_index))
