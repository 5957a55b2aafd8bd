"""The database and what it holds, Redis and the workers."""

import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import redis
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from agents.models import Step
from properties.lib.errors import Problem
from properties.lib.store import needs_migrating
from properties.market.series.coverage import holdings
from propure.accounts.own_data import administrators
from propure.backups.writing import unknown_migrations
from propure.celery import app
from propure.doctor import Finding

WORKER_SECONDS = 6
STEP_QUEUE = "celery"


def store() -> Iterator[Finding]:
    where = connection.settings_dict["NAME"]
    if settings.EMBEDDED and not where.exists():
        yield "ok", f"Embedded. {where} will be made on first use."
    elif settings.EMBEDDED:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check(1)")
            if (verdict := cursor.fetchone()[0]) != "ok":
                raise Problem(f"{where} is damaged ({verdict}). Move it away, and run `propure restore FILE`.")
        yield "ok", f"Embedded, in {where} ({where.stat().st_size / 1e6:,.0f} MB)."
    else:
        yield "ok", f"PostgreSQL {_postgres_version()}, database {where}."


def _postgres_version() -> int:
    """Asked directly, as the pool would wait ten seconds and then not say why."""
    import psycopg

    try:
        with psycopg.connect(**connection.get_connection_params()) as direct:
            return direct.info.server_version // 10_000
    except psycopg.Error as error:
        raise Problem(f"PostgreSQL cannot be used. Check DATABASE_URL, and that it is running. ({error})") from error


def store_is_ready() -> bool:
    return (not settings.EMBEDDED or Path(connection.settings_dict["NAME"]).exists()) and not needs_migrating()


def migrations() -> Iterator[Finding]:
    if settings.EMBEDDED and not Path(connection.settings_dict["NAME"]).exists():
        return
    if unknown_migrations(MigrationLoader(connection)):
        raise Problem("The store was made by a later release. Upgrade Propure, or restore an earlier backup.")
    if needs_migrating():
        yield "warning", "Some are not applied. The next command will apply them, or run `propure migrate`."
    else:
        yield "ok", "Up to date."


def _redis() -> redis.Redis:
    try:
        client = redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=3, socket_timeout=3)
        client.ping()
    except (redis.RedisError, ValueError) as error:
        raise Problem(f"Redis cannot be used. Check REDIS_URL, and that it is running. ({error})") from error
    return client


def queue() -> Iterator[Finding]:
    if not settings.EMBEDDED:
        _redis().close()
    yield "ok", "Not needed in embedded mode." if settings.EMBEDDED else "It answers."


def workers() -> Iterator[Finding]:
    if settings.EMBEDDED:
        late = Step.objects.filter(due_at__lt=timezone.now() - timedelta(minutes=1))
        if store_is_ready() and late.exists():
            yield "warning", "Unfinished work is waiting. `propure serve` will take it up."
        else:
            yield "ok", "`propure serve` is its own worker."
        return
    # A task for a step that does not exist goes the whole way to a worker, and does nothing there.
    with _redis() as client:
        sent = app.send_task("agents.run_step", [str(uuid4())], retry=False, ignore_result=True).id.encode()
        deadline = time.monotonic() + WORKER_SECONDS
        while mine := [each for each in client.lrange(STEP_QUEUE, 0, -1) if sent in each]:
            if time.monotonic() > deadline:
                client.lrem(STEP_QUEUE, 1, mine[0])
                raise Problem(
                    f"None took a task in {WORKER_SECONDS} s. Start `propure worker`, or more if all are busy."
                )
            time.sleep(0.1)
    yield "ok", "One took a task."


def accounts() -> Iterator[Finding]:
    if not store_is_ready() or not User.objects.exists():
        yield "ok", "None yet. `propure login` makes the administrator's."
    elif administrator := administrators().first():
        yield "ok", f"{administrator} is an administrator. Sign-up is {'on' if settings.PROPURE_SIGN_UP else 'off'}."
    else:
        yield "warning", "Nobody can open the admin. Run `propure createsuperuser`."


def data() -> Iterator[Finding]:
    held = [each for each in holdings() if each.files] if store_is_ready() else []
    if not held:
        yield "warning", "None is imported, so suburbs have only regional figures. Run `propure fetch`."
    elif old := [f"{each.source.name} ({each.months_old} months)" for each in held if each.is_old]:
        yield "warning", f"Getting old: {', '.join(old)}. `propure fetch` gets any newer editions."
    else:
        yield "ok", f"Recent, from {', '.join(each.source.name for each in held)}."
