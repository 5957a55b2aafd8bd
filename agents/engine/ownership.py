"""Whose queue a run is on.

Redis is one queue that every worker shares, and its runs have no owner. An in-memory queue belongs to one process
(an embedded server, or `propure ask`), so its runs carry that process's name and a lease, and pass on when it lapses.
"""

import uuid
from datetime import datetime, timedelta
from typing import Any

from celery import current_app

from agents.models import Run

LEASE = timedelta(seconds=8)
_THIS_PROCESS = uuid.uuid4().hex


def my_name() -> str:
    return _THIS_PROCESS if current_app.conf.broker_url.startswith("memory") else ""


def as_mine(now: datetime) -> dict[str, Any]:
    return {"process": my_name(), "process_lease": now + LEASE if my_name() else None}


def is_mine(run: Run) -> bool:
    return run.process == my_name()
