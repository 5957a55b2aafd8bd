"""CPU for a turn of three model calls, two tool calls and 300 chunks, beside bare litellm and other agent libraries."""

import asyncio
import subprocess
import sys
from pathlib import Path

from benchmarks.rig import running, verdict
from tests.support.model_server import Reply

TURNS = 30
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
    python, ours = peer_python(), {}
    for mode in ("scaled", "embedded"):
        async with running(scaled=mode == "scaled") as rig:
            rig.model.script(reply)
            ours[mode] = await propure_ms(rig)
            if mode == "embedded":
                bare, tuned = (loop_ms(sys.executable, name, rig.model) for name in ("litellm", "litellm-tuned"))
                peers = {
                    name: loop_ms(python, name, rig.model) for name in ("langgraph", "pydantic-ai", "openai-agents")
                }
    print(f"Bare litellm loop, as installed: {bare:.0f} ms. Async, with streaming logging off: {tuned:.0f} ms.")
    for mode, taken in ours.items():
        print(
            f"Propure, {mode}: {taken:.0f} ms."
            f" Target 2 x: {taken / bare:.2f} x the first, {verdict(taken <= 2 * bare)};"
            f" {taken / tuned:.2f} x the second, {verdict(taken <= 2 * tuned)}"
        )
    for name, taken in peers.items():
        print(f"{name}: {taken:.0f} ms ({taken / bare:.2f} x the first)")


if __name__ == "__main__":
    asyncio.run(main())
