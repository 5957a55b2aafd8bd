"""Whether a server, a worker or another command has the store open. The database is asked, so no trace can go stale."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from django.db import connection

PATIENCE = 2  # seconds, for a process that is just ending
# Tools such as psql give their own names, and so are not counted.
OTHER_SESSIONS = """
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
    AND usename = session_user AND application_name = current_setting('application_name')
"""


def store_is_in_use() -> bool:
    """Ask before Django connects, or its own connections count."""
    with connection.wrap_database_errors:
        return _postgres_is_in_use() if connection.vendor == "postgresql" else _sqlite_is_in_use()


def _postgres_is_in_use() -> bool:
    import psycopg

    deadline = time.monotonic() + PATIENCE
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as direct:
        while (found := direct.execute(OTHER_SESSIONS).fetchone()) and time.monotonic() < deadline:
            time.sleep(0.1)
    return bool(found)


def _sqlite_is_in_use() -> bool:
    """In WAL mode even an idle connection keeps a shared lock on the file."""
    if not (path := Path(connection.settings_dict["NAME"])).exists():
        return False
    with closing(sqlite3.connect(path, timeout=PATIENCE)) as direct:
        try:
            direct.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return True
    return False
