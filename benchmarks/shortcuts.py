"""What each short cut round a library is worth: Propure's CPU with it and without it, taking turns in one run.

One stays only while it saves a tenth on a figure that has a target.
"""

import asyncio
import resource
import statistics
import sys
from contextlib import AsyncExitStack, closing
from unittest.mock import patch

from benchmarks.first_token import THINKING
from benchmarks.load import measure
from benchmarks.rig import running, verdict
from benchmarks.turn_cpu import reply
from tests.support.model_server import say
from tests.support.site import Site

WORTH = 0.1
STARTS, TURNS, FIRST_WORDS, CROWDS = 5, 6, 24, 3

# Each runs before the `propure` command, and puts the library's own way back.
NO_FREEZE = "import gc; gc.freeze = lambda: None"
NO_PLAIN_TEXT = """
import contextlib, agents.llm.plain_text
agents.llm.plain_text.diverting_text = lambda *_: contextlib.nullcontext()
"""
NO_HANDLER = """
import os; os.environ["DJANGO_SETTINGS_MODULE"] = "propure.settings"
import django; django.setup()
from django.conf import settings
from propure import handler
handler.PagesHandler = handler.ASGIHandler
place = settings.MIDDLEWARE.index("propure.handler.StaticFilesMiddleware")
settings.MIDDLEWARE[place] = "servestatic.middleware.ServeStaticMiddleware"
"""


def started_after(code):
    return patch(
        "tests.support.site.MANAGE", [sys.executable, "-c", f"{code}\nfrom propure.command import main; main()"]
    )


def report(name, target, ours, without, of="CPU"):
    saved = 1 - ours / without
    print(
        f"{name}, on {target}: {ours * 1000:.0f} ms of {of}, and {without * 1000:.0f} ms without."
        f" It saves {saved:.0%}. Target {WORTH:.0%}: {verdict(saved >= WORTH)}"
    )


def start_up(site, code):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with started_after(code):
        site.command("tool", "calculate_stamp_duty", stdin='{"state": "QLD", "price": 650000}')
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


async def whole_turn(rig):
    rig.model.script(reply)
    tab, before = await rig.tab(), rig.cpu_seconds()
    await tab.turn("Go", "Finished")
    await tab.socket.close()
    return rig.cpu_seconds() - before


async def crowd_lag(code):
    """On new workers each time, whose first full collection is still to come."""
    with started_after(code):
        async with running(scaled=True, workers=2) as rig:
            return await measure(rig, 40, apart=0.05) / 1000


async def crowds():
    lags = [[await crowd_lag(code) for code in ("", NO_FREEZE)] for _ in range(CROWDS)]
    medians = map(statistics.median, zip(*lags, strict=True))
    report("No collection of what a worker loads at its start", "load", *medians, of="lag at p95")


async def first_word(rig):
    """From the form post until the model is asked, which is nearly all of the delay."""
    asked_at = []
    rig.model.script(lambda _: asked_at.append(rig.cpu_seconds()) or say(THINKING, "First"))
    tab = await rig.tab()
    await asyncio.sleep(0.05)  # the server is still opening the websocket
    before = rig.cpu_seconds()
    await tab.turn("Go", "First")
    await tab.socket.close()
    return asked_at[0] - before


async def means(measure, rigs, rounds):
    taken = [[await measure(rig) for rig in rigs] for _ in range(1 + rounds)]
    return [statistics.mean(column[1:]) for column in zip(*taken, strict=True)]


async def served():
    async with AsyncExitStack() as stack:
        rigs = []
        for code in ("", NO_PLAIN_TEXT, NO_HANDLER):
            with started_after(code):
                rigs.append(await stack.enter_async_context(running()))
        ours, no_plain_text, no_handler = rigs
        report("Our own request handler", "first_token", *await means(first_word, [ours, no_handler], FIRST_WORDS))
        report("Plain text read round litellm", "turn_cpu", *await means(whole_turn, [ours, no_plain_text], TURNS))


def started():
    with closing(Site()) as site:
        taken = [[start_up(site, code) for code in ("", NO_FREEZE)] for _ in range(STARTS)]
    report("No collection on exit", "start_up", *map(statistics.median, zip(*taken, strict=True)))


if __name__ == "__main__":
    asyncio.run(served())
    asyncio.run(crowds())
    started()
