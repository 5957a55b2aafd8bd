"""A run's events as they happen, with no gap or repeat. The page, the AI SDK streams and the terminal all read this."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar
from uuid import UUID

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.db import InterfaceError, OperationalError

from agents.models import ENDED_RUNS, Event, Run, Status
from chat import push

log = logging.getLogger(__name__)
Change = dict[str, Any]
Found = TypeVar("Found")
QUIET_SECONDS = 0.45


class ReadSoFar:
    """How much of a run a reader has had. It takes stored and pushed events in any order, and any number of times."""

    def __init__(self) -> None:
        self.number = 0
        self.ended = False
        self.behind = False  # a push showed that an earlier one was lost
        self._speaking: dict[str, int] = {}  # running steps, and their attempts
        self._texts: dict[str, str] = {}

    def take(self, events: list[Change]) -> Iterator[Change]:
        for event in events:
            if "number" in event:
                if event["number"] != self.number + 1:
                    self.behind |= event["number"] > self.number
                    continue
                self.number += 1
            yield from self._text(event) if event["type"] == "text" else self._other(event)

    def _text(self, event: Change) -> Iterator[Change]:
        step, known = event["step"], self._texts.get(event["step"], "")
        current = "number" in event or self._speaking.get(step) == event["attempt"]
        if current and event["offset"] <= len(known) and (new := event["text"][len(known) - event["offset"] :]):
            self._texts[step] = known + new
            yield {"type": "text", "step": step, "answer": event["answer"], "text": new, "whole": known + new}

    def _other(self, event: Change) -> Iterator[Change]:
        if event["type"] == "run":
            self.ended = event["status"] in ENDED_RUNS
        elif event["type"] == "reset" and not self._texts.pop(event["step"], ""):
            return
        elif event["type"] == "step":
            self._speaking[event["step"]] = event["attempt"] if event["status"] == Status.RUNNING else 0
        yield event


async def follow(run_id: UUID | str, after: int = 0) -> AsyncGenerator[Change]:
    """Ends when the run does, or is deleted. Events up to number `after` are not repeated."""
    push.listen_here()
    pushes: asyncio.Queue[list[Change]] = asyncio.Queue()
    subscribed = asyncio.Event()
    listener = asyncio.create_task(_listen(run_id, pushes, subscribed))
    position = ReadSoFar()
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(subscribed.wait(), QUIET_SECONDS)
        events = await _stored(run_id, 0)
        while events is not None:
            for event in events:
                for change in position.take([event]):
                    if position.number > after or "number" not in event:
                        yield change
            if position.ended:
                return
            events = None if position.behind else await _pushed(pushes)
            if events is None:
                position.behind = False
                events = await _stored(run_id, position.number)
    finally:
        listener.cancel()
        await asyncio.wait([listener], timeout=1)


async def _pushed(pushes: asyncio.Queue[list[Change]]) -> list[Change] | None:
    try:
        async with asyncio.timeout(QUIET_SECONDS):
            events = list(await pushes.get())
    except TimeoutError:
        return None
    while not pushes.empty():
        events += pushes.get_nowait()
    # A reader that has fallen behind needs only each step's newest unsaved text.
    newest = {event["step"]: event for event in events if "number" not in event}
    return [event for event in events if "number" in event or newest[event["step"]] is event]


async def _listen(run_id: UUID | str, pushes: asyncio.Queue[list[Change]], subscribed: asyncio.Event) -> None:
    layer, group = get_channel_layer(), push.run_group(run_id)
    try:
        channel = await layer.new_channel()
        await layer.group_add(group, channel)
        subscribed.set()
        try:
            while True:
                pushes.put_nowait((await layer.receive(channel))["events"])
        finally:
            await layer.group_discard(group, channel)
    except Exception as error:
        log.info("No pushes for run=%s, so its reader will poll: %r", run_id, error)


async def _stored(run_id: UUID | str, after: int) -> list[Change] | None:
    """None if the run is gone."""

    def read() -> list[Change] | None:
        try:
            last = Run.objects.values_list("last_event", flat=True).get(id=run_id)
            return (
                list(Event.objects.filter(run_id=run_id, number__gt=after).values_list("data", flat=True))
                if last > after
                else []
            )
        except Run.DoesNotExist:
            return None
        except (OperationalError, InterfaceError):
            return []  # the database is restarting; the next poll will catch up

    return await on_any_thread(read)


async def on_any_thread(read: Callable[[], Found]) -> Found:
    """By default every socket's queries would queue for one thread."""
    found: Found = await database_sync_to_async(read, thread_sensitive=False)()
    return found
