"""Every benchmark, or those named: `make bench`, `make bench ONLY="load faults"`.

Some need the publishers' files, and run only with `make bench DATA=folder`.
"""

import os
import platform
import subprocess
import sys

ALL = [
    "start_up",
    "projection",
    "portfolio_plan",
    "figures",
    "basic_mode",
    "first_token",
    "turn_cpu",
    "shortcuts",
    "plans",
    "growth",
    "memory",
    "load",
    "burst",
    "faults",
    "dashboard",
    "screening",
    "ranking",
    "backtest",
    "appraisal",
    "imports",
    "map_search",
    "map_shading",
]
NEED_DATA = ["ranking", "backtest", "appraisal", "imports", "map_shading"]

if unknown := set(sys.argv[1:]) - set(ALL):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(ALL)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", flush=True)
chosen, failed = sys.argv[1:] or ALL, []
left_out = [] if os.environ.get("DATA") else [name for name in chosen if name in NEED_DATA]
for name in chosen:
    if name in left_out:
        continue
    print(f"\n== {name} ==", flush=True)
    if subprocess.run([sys.executable, "-u", "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
if left_out:
    print(f"\nLeft out: {', '.join(left_out)}. They need a folder of publishers' files: make bench DATA=folder")
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else 0)
