"""Sending news over the channel layer, from any thread. A push is only a hint, so a lost one is not an error."""

import asyncio
import atexit
import logging
from concurrent.futures import Future, wait
from typing import Any
from uuid import UUID

from channels.layers import InMemoryChannelLayer, get_channel_layer

from agents.asyncio_thread import background_loop
from properties.display.client_links import prefix_of

log = logging.getLogger(__name__)
_listening_loop: asyncio.AbstractEventLoop | None = None
_on_their_way: set[Future[None]] = set()


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def run_group(run_id: UUID | str) -> str:
    return f"run.{run_id}"


def listen_here() -> None:
    """The in-memory layer works only on its listeners' event loop, which calls this."""
    global _listening_loop
    _listening_loop = asyncio.get_running_loop()


def send(group: str, message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    loop = _listening_loop if isinstance(layer, InMemoryChannelLayer) else background_loop()
    if loop and loop.is_running():
        sending = asyncio.run_coroutine_threadsafe(_send(layer, group, message), loop)
        _on_their_way.add(sending)
        sending.add_done_callback(_on_their_way.discard)


async def _send(layer: Any, group: str, message: dict[str, Any]) -> None:
    try:
        async with asyncio.timeout(1):
            await layer.group_send(group, message)
    except Exception as error:
        log.debug("A push to %s was lost: %r", group, error)


def on_run_changed(run_id: UUID, events: list[dict[str, Any]], **_: Any) -> None:
    send(run_group(run_id), {"type": "run.events", "events": events})


def on_changed(user_id: int, topic: str, client_id: UUID | None, **_: Any) -> None:
    send(user_group(user_id), {"type": "changed", "topic": topic, "prefix": client_id and prefix_of(client_id)})


@atexit.register
def _finish_sending() -> None:
    """A short command would otherwise end before the open tabs heard what it did."""
    wait(list(_on_their_way), timeout=0.3)
