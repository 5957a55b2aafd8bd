"""Many conversations at once, each streaming 20 chunks a second. Lag is from the model's write to the websocket."""

import asyncio
import re
import statistics
import time

from benchmarks.rig import p95, running, verdict
from tests.support.model_server import Reply

TARGET_MS = 300
TOGETHER = 12  # seconds for which every conversation is streaming
WORD = re.compile(r"\bw(\d+)w\b")


def reply(sent, chunks):
    def parts(prompt):
        started = time.monotonic()
        for number in range(chunks):
            yield max(0.0, started + number / 20 - time.monotonic())
            sent[prompt, number] = time.monotonic()
            yield f"w{number}w" + (".\n\n" if number % 60 == 59 else " ")
        yield "Finished"

    return lambda asked: Reply(parts(asked.prompt))


async def converse(tab, prompt, delay, sent, chunks):
    await asyncio.sleep(delay)
    _, heard = await asyncio.gather(tab.send(prompt), tab.until_answered("Finished"))
    await tab.socket.close()
    arrived, whole = {}, True
    for at, message in heard:
        numbers = [int(number) for number in WORD.findall(message.get("content", ""))]
        whole &= numbers == list(range(numbers[0], numbers[-1] + 1)) if numbers else True
        for number in numbers:
            arrived.setdefault(number, at)
    whole &= numbers == list(range(chunks))
    return [(at - sent[prompt, number]) * 1000 for number, at in arrived.items()], whole


async def measure(rig, count, apart=1.0):
    """The conversations begin `apart` seconds after one another."""
    sent, chunks = {}, int(20 * (TOGETHER + count * apart))
    rig.model.script(reply(sent, chunks))
    tabs = [await rig.tab() for _ in range(count)]
    results = await asyncio.gather(*(converse(tab, f"c{n}", apart * n, sent, chunks) for n, tab in enumerate(tabs)))
    lags = [lag for each, _ in results for lag in each]
    together = min(sent[f"c{n}", chunks - 1] for n in range(count)) - max(sent[f"c{n}", 0] for n in range(count))
    whole = all(whole for _, whole in results)
    met = p95(lags) < TARGET_MS and whole and together > 0
    print(
        f"  {count:3} at once, begun {apart} s apart:"
        f" lag {statistics.median(lags):.0f} ms at the median, {p95(lags):.0f} ms at p95;"
        f" all streaming together for {max(together, 0):.0f} s;"
        f" text {'whole' if whole else 'LOST OR REPEATED'}: {verdict(met)}"
    )
    return p95(lags)


async def main():
    print(
        f"Target: p95 under {TARGET_MS} ms. One conversation alone is the baseline.\nPostgreSQL and Redis, two workers:"
    )
    async with running(scaled=True, workers=2) as rig:
        for count, apart in ((1, 1.0), (40, 0.05), (80, 1.0), (80, 0.25), (80, 0.05)):
            await measure(rig, count, apart)
    print("Embedded:")
    async with running() as rig:
        for count in (20, 40, 60):  # the worker has 64 threads
            await measure(rig, count)


if __name__ == "__main__":
    asyncio.run(main())
