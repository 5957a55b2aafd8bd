"""Three independent analyses with 2-second model calls: as one plan, and one after another."""

import asyncio
import time

from benchmarks.rig import running, verdict
from tests.support.model_server import Reply, say

THINKING, TARGET = 2.0, 2.5
DEAL = ("calculate_roi", {"state": "SA", "purchase_price": 700000, "weekly_rent": 620})


def reply(asked):
    if asked.agent == "analyst":
        return say(THINKING, "Analysed.") if asked.results else Reply([THINKING], [DEAL])
    if asked.results:
        return say(THINKING, "Finished.")
    steps = [{"id": f"s{n}", "tool": "delegate_to_analyst", "input": {"task": f"Suburb {n}"}} for n in range(3)]
    for n in (1, 2) if asked.prompt == "in turn" else ():
        steps[n]["needs"] = [f"s{n - 1}"]
    return Reply([THINKING], [("run_plan", {"steps": steps})])


async def main():
    async with running() as rig:
        taken = {}
        for way in ("in turn", "at once"):
            rig.model.script(reply)
            started = time.monotonic()
            await (await rig.tab()).turn(way, "Finished.")
            first, *_, last = rig.model.asked
            taken[way] = (last.at - first.at - THINKING, time.monotonic() - started)
    (serial, serial_turn), (parallel, parallel_turn) = taken.values()
    ratio = serial / parallel
    print(
        f"The analyses: {serial:.1f} s in turn, {parallel:.1f} s at once: {ratio:.2f} x."
        f" Target {TARGET}: {verdict(ratio >= TARGET)}"
    )
    print(
        f"With the Orchestrator's two calls: {serial_turn:.1f} s and {parallel_turn:.1f} s:"
        f" {serial_turn / parallel_turn:.2f} x"
    )


if __name__ == "__main__":
    asyncio.run(main())
