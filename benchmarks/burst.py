"""Fifty turns sent together while other programs keep every core busy. A model call sent twice is paid for twice."""

import asyncio
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager

from benchmarks import turn_cpu
from benchmarks.rig import running, verdict

TURNS, CALLS = 50, 3


@contextmanager
def busy_cores():
    spinning = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count())]
    try:
        yield
    finally:
        for process in spinning:
            process.kill()
            process.wait()


async def seconds_for(rig, count):
    rig.model.script(turn_cpu.reply)
    tabs = [await rig.tab() for _ in range(count)]
    started = time.monotonic()
    await asyncio.gather(*(tab.turn(f"Go {number}", "Finished") for number, tab in enumerate(tabs)))
    taken = time.monotonic() - started
    await asyncio.gather(*(tab.socket.close() for tab in tabs))
    return taken


async def main():
    for mode, workers in (("embedded", 1), ("scaled", 2)):
        async with running(scaled=mode == "scaled", workers=workers) as rig:
            with busy_cores():
                alone, together = await seconds_for(rig, 1), await seconds_for(rig, TURNS)
            sent = Counter((asked.prompt, len(asked.results)) for asked in rig.model.asked)
        repeats = sent.total() - len(sent)
        print(
            f"{mode}: {TURNS} turns in {together:.1f} s, {together / alone:.0f} x one alone ({alone:.2f} s)."
            f" {len(sent)} model calls, {repeats} sent twice: {verdict(len(sent) == TURNS * CALLS and not repeats)}"
        )


if __name__ == "__main__":
    asyncio.run(main())
