"""How well a suburb suits a strategy. The weights are judgement, and no part predicts growth."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pydantic import Field

from properties.formats import money, percent
from properties.market.periods import is_year
from properties.shapes import Part

Summary = Mapping[str, Any]
FIT_FIELDS = ["sales", "price_period", "price_from", "renters_percent", "household_income", "houses_percent"]
NO_SKILL = (
    "In a backtest on Victorian and South Australian prices, past growth did not pick the suburbs that grew next, "
    "so it is never used to rank."
)


class FitMeasure(NamedTuple):
    name: str
    read: Callable[[Summary], float | None]
    worst: float
    best: float
    words: Callable[[float], str]


def _sales_a_quarter(row: Summary) -> float | None:
    sales: int | None = row["sales"]
    return sales and sales / (4 if is_year(row["price_from"] or row["price_period"]) else 1)


def _owners(row: Summary) -> float | None:
    return None if row["renters_percent"] is None else 100 - float(row["renters_percent"])


_YIELD = FitMeasure("Gross yield", lambda row: row["gross_yield"], 2, 6, percent)
_RESALE = FitMeasure("Ease of resale", _sales_a_quarter, 0, 60, lambda sales: f"{sales:.0f} sales a quarter")
_RENTERS = FitMeasure("Pool of tenants", lambda row: row["renters_percent"], 10, 40, lambda n: f"{percent(n, 0)} rent")
_OWNERS = FitMeasure("Pool of home buyers", _owners, 50, 85, lambda n: f"{percent(n, 0)} do not rent")
_INCOME = FitMeasure("Local incomes", lambda row: row["household_income"], 1000, 2800, lambda n: f"{money(n)} a week")
_HOUSES = FitMeasure("Supply of sites", lambda row: row["houses_percent"], 30, 90, lambda n: f"{percent(n, 0)} houses")

# For each strategy: its parts with their weights, and what matters but is in no public data.
RECIPES: dict[str, tuple[list[tuple[FitMeasure, int]], list[str]]] = {
    "CASH_FLOW": ([(_YIELD, 60), (_RENTERS, 25), (_RESALE, 15)], ["vacancy rate", "strata and insurance costs"]),
    "CAPITAL_GROWTH": ([(_YIELD, 40), (_RESALE, 30), (_OWNERS, 30)], ["future growth", "new supply"]),
    "RENOVATION_FLIP": ([(_RESALE, 50), (_OWNERS, 25), (_INCOME, 25)], ["days on market", "premium for renovation"]),
    "DEVELOPMENT": ([(_RESALE, 40), (_HOUSES, 35), (_INCOME, 25)], ["zoning and overlays", "lot sizes"]),
}


class FitPart(Part):
    name: str
    weight: int = Field(description="Out of 100.")
    score: int | None = Field(description="Out of 100. A missing part earns nothing, so gaps never lift a suburb.")
    basis: str


class Fit(Part):
    strategy: str
    score: int | None = Field(description="Out of 100; null where over half of the weight is missing.")
    parts: list[FitPart]
    missing: list[str]


def _score(measure: FitMeasure, row: Summary) -> int | None:
    _, read, worst, best, _ = measure
    if (value := read(row)) is None:
        return None
    return 0 if value <= worst else 100 if value >= best else round(100 * ((value - worst) / (best - worst)))


def fit_score(strategy: str, row: Summary) -> int | None:
    earned = missing = 0
    for measure, weight in RECIPES[strategy][0]:
        if (score := _score(measure, row)) is None:
            missing += weight
        else:
            earned += score * weight
    return None if missing > 50 else round(earned / 100)


def fit_of(strategy: str, row: Summary) -> Fit:
    measures, unmeasured = RECIPES[strategy]
    parts = [
        FitPart(
            name=measure.name,
            weight=weight,
            score=_score(measure, row),
            basis="No sound figure is held" if (value := measure.read(row)) is None else measure.words(value),
        )
        for measure, weight in measures
    ]
    missing = [part.name.lower() for part in parts if part.score is None] + unmeasured
    return Fit(strategy=strategy, score=fit_score(strategy, row), parts=parts, missing=missing)
