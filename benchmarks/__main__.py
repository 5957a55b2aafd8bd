"""Every benchmark, or those named: `make bench`, `make bench ONLY="load faults"`."""

import os
import platform
import subprocess
import sys

ALL = [
    "start_up",
    "projection",
    "figures",
    "first_token",
    "turn_cpu",
    "plans",
    "growth",
    "load",
    "faults",
    "dashboard",
    "screening",
    "ranking",
    "backtest",
    "imports",
    "map_search",
]

if unknown := set(sys.argv[1:]) - set(ALL):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(ALL)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", flush=True)
failed = []
for name in sys.argv[1:] or ALL:
    print(f"\n== {name} ==", flush=True)
    if subprocess.run([sys.executable, "-u", "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)
