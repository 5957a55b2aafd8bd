"""Connections to the store, and bringing it up to date so that no command needs a set-up step."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

MIGRATION_LOCK = 7_767_873  # any number that no other user of the database picks
WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")

_next_writer = threading.Lock()


def release_connection() -> None:
    """Give a pooled connection back. SQLite's is kept: opening one costs more than most steps do."""
    if connection.settings_dict["OPTIONS"].get("pool") and not connection.in_atomic_block:
        connection.close()


def line_up_writers(connection: Any, **_: Any) -> None:
    """SQLite has no queue: its writers poll, ever more slowly, so in a crowd the first to come would time out."""
    if connection.vendor == "sqlite" and _in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _in_turn)


def _in_turn(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    own = context["connection"]
    waits = not own.in_atomic_block and sql.startswith(WRITES)
    first = waits and _next_writer.acquire(timeout=own.settings_dict["OPTIONS"]["timeout"])
    try:
        return execute(sql, params, many, context)
    finally:
        if first:
            _next_writer.release()


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def prepare_store() -> None:
    with _alone():
        if needs_migrating():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    if settings.EMBEDDED:
        with FileLock(settings.PROPURE_HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
