"""Keeping one turn up to date in one tab. Text goes out as it comes; the rest is redrawn from the database."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Any
from uuid import UUID

from django.template.loader import render_to_string
from django.utils.html import format_html

from agents.models import Run
from chat.follow import follow, on_any_thread
from chat.pages.live_text import LiveText
from chat.pages.progress import plain
from chat.pages.turns import ShownTurn, turns_of

REDRAW_EVERY = 0.25  # seconds, at most


class LiveTurn:
    def __init__(self, run_id: UUID, send: Callable[[dict[str, Any]], Awaitable[None]]) -> None:
        self.run_id, self.send = run_id, send
        self.text = LiveText(run_id)
        self.said: dict[str, str] = {}
        self.drawn: set[str] = set()
        self.stale = asyncio.Event()

    async def show(self) -> int:
        """Follow the run to its end. Gives the number of the last event that the page reflects."""
        try:
            turn = await self.redraw()
            if not turn.run.ended:
                self.said = turn.said
                async with asyncio.TaskGroup() as group:
                    redrawing = group.create_task(self.keep_redrawing())
                    await self.relay(turn.run.last_event)
                    redrawing.cancel()
                turn = await self.redraw()
            reached = turn.run.last_event if turn.run.ended else 0
        except* Run.DoesNotExist:  # The conversation was deleted.
            reached = 0
        return reached

    async def relay(self, drawn_to: int) -> None:
        if self.said:
            await self.send_answer()
        async with aclosing(follow(self.run_id, after=drawn_to)) as events:
            async for event in events:
                if event["type"] not in ("text", "reset"):
                    self.stale.set()
                elif event["answer"]:
                    self.said[event["step"]] = event.get("whole", "")
                    await self.send_answer()
                else:
                    preview = plain(event.get("whole", "")[-160:])
                    await self.send(
                        {"content": format_html('<hx-partial id="preview-{}">{}</hx-partial>', event["step"], preview)}
                    )

    async def send_answer(self) -> None:
        await self.send({"content": self.text.update("\n\n".join(filter(None, self.said.values())))})

    async def keep_redrawing(self) -> None:
        while True:
            await self.stale.wait()
            # A short turn is over before this, and is drawn only twice.
            await asyncio.sleep(REDRAW_EVERY)
            self.stale.clear()
            await self.redraw()

    async def redraw(self) -> ShownTurn:
        turn, message = await on_any_thread(self.draw)
        cards = {card["id"] for card in turn.cards}
        await self.send(message | {"results": bool(cards - self.drawn)})
        self.drawn = cards
        return turn

    def draw(self) -> tuple[ShownTurn, dict[str, Any]]:
        run = Run.objects.defer("transcript", "digest").get(id=self.run_id)
        [turn] = turns_of([run], self.drawn)
        message = {
            "turn": str(run.id),
            "number": run.number,
            "target": f"#turn-{run.id}",
            "swap": "outerMorph",
            "content": render_to_string("chat/turn.html", {"turn": turn, "run": run}).strip(),
            # Read out by screen readers, which would drown in the tokens.
            "news": plain(run.error or run.text, 2000) if run.ended else "A step needs your answer." * bool(turn.held),
        }
        return turn, message
