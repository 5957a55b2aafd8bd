"""The websocket that every signed-in page holds. On a chat page it also carries the conversation's turns."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import parse_qs
from uuid import UUID

from channels.auth import get_user
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.contrib.sessions.backends.db import SessionStore
from django.db.models import Q
from django.utils import timezone

from agents.models import ENDED_RUNS, Run
from chat.follow import on_any_thread
from chat.models import Session
from chat.pages.live_turn import LiveTurn
from properties.display.client_links import with_prefixed_links

log = logging.getLogger(__name__)

LOOK_EVERY = 3  # seconds. A push is only a hint, and a run begun by another process may send none.
OVERLAP = timedelta(seconds=5)  # A run's finishing time is taken a little before it commits.
MOST_TURNS = 50
CHECK_SIGN_IN_EVERY = 10  # seconds
HEAD_START = 0.05  # seconds. The worker gets its request off to the model before drawing takes the processor.


class PageSocket(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        self.user = self.scope.get("user")
        if self.user is None or not self.user.is_authenticated or not await self.allowed():
            await self.close()
            return
        self.groups = [f"user.{self.user.id}"]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        self.begin()

    async def allowed(self) -> bool:
        return True

    def begin(self) -> None:
        """Called once the socket is open."""

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        """Pages act by POST, which CSRF protects. Nothing sent here is read."""

    async def changed(self, event: dict[str, Any]) -> None:
        if not (event.get("prefix") and self.scope["prefix"]) or event["prefix"] == self.scope["prefix"]:
            await self.send_json({"changed": event["topic"]})

    async def run_started(self, event: dict[str, Any]) -> None:
        await self.send_json({"changed": "conversations"})


class ChatSocket(PageSocket):
    """Sends a snapshot of each turn that has changed since the page was drawn, then follows those that are live.

    The conversation need not exist yet: a new chat's page connects first, so that its first token is not late.
    """

    watcher: asyncio.Task[None] | None = None

    async def allowed(self) -> bool:
        self.conversation_id: UUID = self.scope["url_route"]["kwargs"]["session_id"]
        theirs = Session.objects.filter(id=self.conversation_id).exclude(user=self.user)
        return not await on_any_thread(theirs.exists)

    def begin(self) -> None:
        self.since = _moment(parse_qs(self.scope["query_string"].decode("latin-1")).get("since", [""])[0])
        self.turns: dict[UUID, asyncio.Task[int]] = {}
        self.wake = asyncio.Event()
        self.watcher = asyncio.create_task(self.watch())

    async def disconnect(self, code: int) -> None:
        if self.watcher:
            for task in (self.watcher, *self.turns.values()):
                task.cancel()

    async def changed(self, event: dict[str, Any]) -> None:
        if event["topic"] == "conversations":
            self.wake.set()
        await super().changed(event)

    async def run_started(self, event: dict[str, Any]) -> None:
        if str(event["session"]) == str(self.conversation_id):
            self.wake.set()
        await super().run_started(event)

    async def watch(self) -> None:
        checked_at = time.monotonic()
        try:
            while True:
                # While a turn is being followed, the next cannot start.
                ended = [turn.result() for turn in self.turns.values() if turn.done()]  # raises if one has crashed
                look = self.wake.is_set() or len(ended) == len(self.turns)
                self.wake.clear()
                if time.monotonic() - checked_at > CHECK_SIGN_IN_EVERY:
                    checked_at = time.monotonic()
                    if not await self.still_signed_in():
                        await self.close()
                        return
                for run_id, last_event in await on_any_thread(self.changed_runs) if look else ():
                    shown = self.turns.get(run_id)
                    if shown is None or (shown.done() and shown.result() != last_event):
                        self.turns[run_id] = asyncio.create_task(LiveTurn(run_id, self.send_html).show())
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.wake.wait(), LOOK_EVERY)
                    await asyncio.sleep(HEAD_START)
        except Exception:
            # The page reconnects, and starts again from a snapshot.
            log.exception("Lost track of conversation %s", self.conversation_id)
            await self.close()

    async def send_html(self, message: dict[str, Any]) -> None:
        await self.send_json(message | {"content": with_prefixed_links(self.scope["prefix"], message["content"])})

    async def still_signed_in(self) -> bool:
        """Signing out, a new password or a closed account must end the stream too."""
        user = await get_user({"session": SessionStore(self.scope["session"].session_key)})
        return bool(user.is_authenticated)

    def changed_runs(self) -> list[tuple[UUID, int]]:
        since, self.since = self.since - OVERLAP, timezone.now()
        runs = Run.objects.filter(conversation_id=self.conversation_id, user=self.user)
        changed = runs.filter(~Q(status__in=ENDED_RUNS) | Q(finished_at__gte=since)).order_by("-number")
        return list(changed.values_list("id", "last_event")[:MOST_TURNS])[::-1]


def _moment(timestamp: str) -> datetime:
    return datetime.fromtimestamp(int(timestamp) if timestamp.isdecimal() and len(timestamp) <= 10 else 0, UTC)
