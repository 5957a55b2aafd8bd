"""CPU for a turn of three model calls, two tool calls and 300 chunks, beside bare litellm and other agent libraries."""

import asyncio
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.rig import running, verdict
from tests.support.model_server import Reply

ROUNDS, TURNS = 5, 12
TARGETS = {"embedded": 2.5, "scaled": 3}  # times the best peer
PEER_NAMES = ("openai-agents", "langgraph", "pydantic-ai")
PEERS = Path(__file__).parent / "peers"
PEER_VENV = Path(sys.prefix) / "peers"  # apart from ours, since OpenAI's SDK is also imported as `agents`


def reply(asked):
    words = [f"word{count} " for count in range(99)]
    if len(asked.results) == 2:
        return Reply([*words, "Finished"])
    return Reply([*words, "and "], [("calculate_stamp_duty", {"state": "QLD", "price": 650000})])


def peer_python():
    if not (PEER_VENV / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", PEER_VENV], check=True)
        subprocess.run([PEER_VENV / "bin/pip", "install", "--quiet", "-r", PEERS / "requirements.txt"], check=True)
        (PEER_VENV / "installed").touch()
    return PEER_VENV / "bin/python"


def loop_ms(python, name, model):
    command = [python, "-I", PEERS / "loops.py", name, f"{model.url}/v1", str(TURNS)]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()[-1])


async def propure_ms(rig):
    """As in a browser: the form post, and the page's websocket with its rendering."""
    taken = []
    for _ in range(3 + TURNS):
        tab, started = await rig.tab(), rig.cpu_seconds()
        await tab.turn("Go", "Finished")
        await tab.socket.close()
        taken.append(rig.cpu_seconds() - started)
    return sum(taken[3:]) * 1000 / TURNS


async def main():
    """All take turns, in several rounds, because a shared machine's speed drifts."""
    python, taken = peer_python(), defaultdict(list)
    async with running() as embedded, running(scaled=True) as scaled:
        for _ in range(ROUNDS):
            for mode, rig in (("embedded", embedded), ("scaled", scaled)):
                rig.model.script(reply)
                taken[mode].append(await propure_ms(rig))
            for name in (*PEER_NAMES, "litellm", "litellm-tuned"):
                taken[name].append(loop_ms(python if name in PEER_NAMES else sys.executable, name, embedded.model))
    median = {name: statistics.median(each) for name, each in taken.items()}
    best = min(median[name] for name in PEER_NAMES)
    for name, each in median.items():
        target = f". Target {TARGETS[name]} x: {verdict(each / best <= TARGETS[name])}" if name in TARGETS else ""
        spread = f"{min(taken[name]):.0f} to {max(taken[name]):.0f}"
        print(f"{name}: {each:.0f} ms ({spread}), {each / best:.2f} x the best peer{target}")


if __name__ == "__main__":
    asyncio.run(main())
