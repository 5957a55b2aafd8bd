"""How long a plan for ten properties takes, plain and with its ranges: `python -m benchmarks.portfolio_plan`."""

from benchmarks.projection import TODAY, bare_schedule, incomes, median_ms
from strategies.finance.portfolio_plan.inputs import PlanInput
from strategies.finance.portfolio_plan.plan import plan_portfolio
from tests.support.plans import FAMILY

STATES = ("NSW", "VIC", "QLD", "SA")


def ten_properties(paths: int) -> PlanInput:
    purchases = [
        {"state": state, "purchase_price": 700_000, "weekly_rent": 680, "contract_date": f"{2030 + 3 * at}-08-01"}
        for at, state in enumerate(STATES)
    ]
    own = {"taxable_income": next(incomes) + 200_000, "goal_income": 120_000, "purchases": purchases, "paths": paths}
    later = {"sales": [{"property": "Geelong unit", "date": 2045}], "events": [{"kind": "retire", "date": 2048}]}
    return PlanInput.model_validate(FAMILY | own | later)


def timed(paths: int, runs: int) -> float:
    return median_ms(lambda: plan_portfolio(ten_properties(paths), TODAY).model_dump(mode="json"), runs)


def main() -> None:
    baseline, plain, simulated = median_ms(bare_schedule), timed(0, 30), timed(1000, 10)
    print("A couple's home, five rentals, four purchases and a sale, over 30 years, as JSON. Median CPU time.")
    print(f"{'Baseline: 360 months of a loan in Decimal':<44}{baseline:8.2f} ms")
    print(f"{'The plain plan':<44}{plain:8.2f} ms {plain / baseline:5.0f} x baseline  target under 100 ms")
    print(
        f"{'With 1,000 paths':<44}{simulated:8.2f} ms {simulated / plain:5.1f} x plain     target under 2 s and 100 x"
    )


if __name__ == "__main__":
    main()
