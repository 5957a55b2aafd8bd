"""The fault run at full size. Targets: nothing lost, doubled or stuck, and work resumed within 15 s."""

import tests.support.environment  # noqa: F401 (clears real settings and keys)
from tests.support.chaos import Chaos

if __name__ == "__main__":
    for label, value in Chaos(seed=1, people=8, turns_each=26, fault_every=10).run().items():
        print(f"{label}: {value}")
