"""Lower apps say here that something changed, and `chat` pushes the news to the user's open tabs."""

from django.db import transaction
from django.dispatch import Signal

changed = Signal()


def announce(user_id: int, topic: str) -> None:
    """On commit, raise the browser event `changed:<topic>` in each of the user's tabs."""
    transaction.on_commit(lambda: changed.send(None, user_id=user_id, topic=topic), robust=True)
