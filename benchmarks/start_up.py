"""How long `propure tool` takes from starting to answering, beside importing Django, Celery and Pydantic."""

import statistics
import subprocess
import sys
import time

from benchmarks.rig import verdict
from tests.support.site import Site

RUNS, TARGET = 9, 1.5
BARE = "import django.db.models, django.core.management, celery.app.base; from pydantic import BaseModel"


def seconds(work):
    work()  # the first run also creates the store
    taken = []
    for _ in range(RUNS):
        started = time.monotonic()
        work()
        taken.append(time.monotonic() - started)
    return statistics.median(taken)


if __name__ == "__main__":
    site = Site()
    bare = seconds(lambda: subprocess.run([sys.executable, "-c", BARE], check=True))
    ours = seconds(lambda: site.command("tool", "calculate_stamp_duty", stdin='{"state": "QLD", "price": 650000}'))
    site.close()
    print(
        f"Imports alone {bare:.2f} s; propure tool {ours:.2f} s ({ours / bare:.1f} x)."
        f" Target {TARGET} s: {verdict(ours <= TARGET)}"
    )
