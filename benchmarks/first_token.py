"""From sending a message to the first word at the websocket, beside calling the same model directly."""

import asyncio
import statistics
import time

from benchmarks.rig import p95, running, verdict
from tests.support.model_server import say

TURNS, THINKING, TARGET_MS = 40, 0.1, 60


async def direct(rig):
    body = {"model": "scripted", "stream": True, "messages": [{"role": "user", "content": "x"}]}
    started, taken = time.monotonic(), None
    async with rig.http.stream("POST", f"{rig.model.url}/v1/chat/completions", json=body) as reply:
        async for _ in reply.aiter_lines():
            taken = taken or time.monotonic() - started
    return taken * 1000


async def through_propure(tab, word):
    started = time.monotonic()
    _, heard = await asyncio.gather(tab.send(word), tab.until_answered(f"First{word}"))
    return (next(at for at, message in heard if f"First{word}" in message.get("content", "")) - started) * 1000


async def main():
    for mode in ("embedded", "scaled"):
        async with running(scaled=mode == "scaled") as rig:
            rig.model.script(lambda asked: say(THINKING, f"First{asked.prompt}", 0.1, " and the rest."))
            tab, bare, ours = await rig.tab(), [], []
            for count in range(TURNS):
                bare.append(await direct(rig))
                ours.append(await through_propure(tab, f"n{count}n"))
        base, median = statistics.median(bare), statistics.median(ours)
        print(
            f"{mode}: direct {base:.0f} ms, websocket {median:.0f} ms ({median / base:.2f} x):"
            f" {median - base:.0f} ms later"
            f" at the median of {TURNS}, {p95(ours) - base:.0f} ms at p95."
            f" Target {TARGET_MS} ms: {verdict(median - base <= TARGET_MS)}"
        )


if __name__ == "__main__":
    asyncio.run(main())
