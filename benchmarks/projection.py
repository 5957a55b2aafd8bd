"""How long a 30-year after-tax projection takes: `python -m benchmarks.projection`."""

import statistics
import time
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from strategies.finance.calculation import Notes
from strategies.finance.deal import read_deal
from strategies.finance.projection import project, timeline
from strategies.finance.returns import RoiInput, calculate_roi
from strategies.finance.selling import rate_of_return, sell

TARGET_MS = 5
TODAY = date(2026, 12, 25)
DEAL = {
    "state": "VIC",
    "purchase_price": 650_000,
    "weekly_rent": 600,
    "deposit_percent": 12,
    "interest_only": True,
    "land_value": 380_000,
    "construction_cost": 250_000,
    "year_built": 2012,
    "hold_years": 30,
    "owners": [{"taxable_income": 180_000}, {"taxable_income": 60_000}],
}


def bare_schedule() -> None:
    """The baseline: 360 months of a loan in Decimal, and nothing else."""
    balance, rate, payment, cent = Decimal(572_000), Decimal("0.00575"), Decimal("3767.19"), Decimal("0.01")
    for _ in range(360):
        balance += (balance * rate).quantize(cent) - payment


def one_projection() -> None:
    given, notes = RoiInput.model_validate(DEAL), Notes()
    line = timeline(read_deal(given, TODAY, notes), given, notes)
    rate_of_return(sell(line, project(line, given.growth_percent)).flows)


def whole_tool() -> None:
    calculate_roi(RoiInput.model_validate(DEAL), TODAY).model_dump(mode="json")


def median_ms(work: Callable[[], None]) -> float:
    work()
    times = []
    for _ in range(300):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times) * 1000


def main() -> None:
    baseline = median_ms(bare_schedule)
    print("Median CPU time of 300 runs: two owners, land tax, depreciation, mortgage insurance and the sale")
    print(f"{'Baseline: a bare 360-month loan schedule':<52}{baseline:6.2f} ms")
    for title, work, target in (
        ("30-year after-tax projection, from input to IRR", one_projection, f"  target under {TARGET_MS} ms"),
        ("calculate_roi: three growth cases, as JSON", whole_tool, ""),
    ):
        taken = median_ms(work)
        print(f"{title:<52}{taken:6.2f} ms  {taken / baseline:4.0f} x baseline{target}")


if __name__ == "__main__":
    main()
