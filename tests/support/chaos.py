"""A fault run: people keep chatting while processes are killed, servers restart, sockets drop and the model fails."""

import asyncio
import random
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import httpx
import psycopg
from websockets.exceptions import WebSocketException

from tests.support.model_server import ModelServer, calls, fail, say
from tests.support.site import Site
from tests.support.tab import NO_RATE_LIMITS, Tab, signed_in_cookies

FAULTS = ("kill a worker", "kill the web process", "restart Redis", "restart PostgreSQL", "drop the websockets")
PATIENCE = 150  # seconds for one turn


def answer_to(prompt):
    return f"Start of {prompt} " + "word " * 30 + f"end of {prompt}."


class Chaos:
    def __init__(self, seed, people, turns_each, fault_every):
        self.random, self.people, self.turns_each, self.fault_every = (
            random.Random(seed),
            people,
            turns_each,
            fault_every,
        )
        self.accepted, self.tabs, self.faults, self.model_faults = [], [], Counter(), Counter()
        self.asked_at = {}  # each time that the model was asked, by prompt

    def reply(self, asked):
        """Each turn writes once and then speaks. A turn meets at most one model fault, so retries can get past it."""
        self.asked_at.setdefault(asked.prompt, []).append(time.monotonic())
        if not self.model_faults[asked.prompt] and self.random.random() < 0.12:
            self.model_faults[asked.prompt] += 1
            return self.random.choice([fail(500), fail(429, Retry_After=1), say("A false start", 0.1, finish="drop")])
        if not asked.results:
            return calls(("write_context", {"key": "log", "value": asked.prompt}))
        return say(*(part for word in answer_to(asked.prompt).split(" ") for part in (f"{word} ", 0.04)))

    async def person(self, tab, name):
        """Like the page: it sends again with the same key if unsure, and reconnects until it sees the answer."""
        tab.socket = None
        for number in range(self.turns_each):
            prompt = f"{name}t{number}x"
            async with asyncio.timeout(PATIENCE):
                while prompt not in self.accepted:
                    try:
                        await tab.send(prompt, key=prompt)
                        self.accepted.append(prompt)
                    except httpx.HTTPError:
                        await asyncio.sleep(0.5)
                while True:
                    try:
                        tab.socket or await tab.open()
                        *_, (_, shown) = await tab.until_answered(prompt)
                        break
                    except (WebSocketException, OSError):
                        tab.socket = None
                        await asyncio.sleep(0.5)
            assert shown["news"].strip() == answer_to(prompt), shown["news"]

    def strike(self, fault, site):
        if fault == "kill a worker":  # its replacement is slow to start, so the other must take over
            victim = site.workers.pop(0)
            victim.kill()
            victim.wait()
            site.start_worker()
        elif fault == "kill the web process":
            site.web.kill()
            site.web.wait()
            site.start_web()
        else:
            server = site.redis if fault == "restart Redis" else site.postgres
            server.stop()
            time.sleep(1)
            server.start()

    async def trouble(self, site):
        while True:
            for fault in self.random.sample(FAULTS, len(FAULTS)):
                await asyncio.sleep(self.fault_every)
                self.faults[fault] += 1
                if fault == "drop the websockets":
                    for tab in self.tabs:
                        tab.socket and tab.socket.transport.abort()
                else:
                    await asyncio.shield(asyncio.to_thread(self.strike, fault, site))

    async def play(self, site):
        cookies = signed_in_cookies(site)
        async with httpx.AsyncClient(timeout=30) as http:
            self.tabs = [Tab(site, cookies, http) for _ in range(self.people)]
            trouble = asyncio.create_task(self.trouble(site))
            try:
                await asyncio.gather(*(self.person(tab, f"p{number}") for number, tab in enumerate(self.tabs)))
            finally:
                trouble.cancel()
                with suppress(asyncio.CancelledError):
                    await trouble

    def run(self):
        """The run's counts. The first three should be zero."""
        model = ModelServer()
        model.script(self.reply)
        with Site(env=model.env | NO_RATE_LIMITS, scaled=True, workers=2) as site:
            site.settled(site.send("warm"))
            asyncio.run(self.play(site))
            with psycopg.connect(site.env["DATABASE_URL"]) as database:
                runs = database.execute("SELECT prompt, status, text FROM agents_run WHERE prompt <> 'warm'").fetchall()
                writes = Counter(value for (value,) in database.execute("SELECT value FROM agents_contextentry"))
                again = database.execute("SELECT count(*) FROM agents_step WHERE attempt > 1").fetchone()[0]
        model.close()
        answered = Counter(prompt for prompt, status, text in runs if status == "done" and text == answer_to(prompt))
        gaps = [
            later - earlier
            for times in (self.asked_at[each] for each in self.accepted)
            for earlier, later in pairwise(times)
        ]
        return {
            "messages lost or answered twice": sum(answered[prompt] != 1 for prompt in self.accepted),
            "writes lost or doubled": sum(writes[prompt] != 1 for prompt in self.accepted),
            "runs stuck": sum(status in ("queued", "running", "waiting") for _, status, _ in runs),
            "turns": len(self.accepted),
            "steps tried again": again,
            "model faults": self.model_faults.total(),
            "requests refused as malformed": len(model.refusals),
            "usual gap between a turn's model calls, s": round(sorted(gaps)[len(gaps) // 2], 2),
            "longest gap, outages included, s": round(max(gaps), 1),
            **self.faults,
        }
