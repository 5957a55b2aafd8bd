"""The imported history of prices and rents that a plan's simulation draws on."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from properties.formats import rounded
from properties.lib.errors import Problem
from properties.market.periods import years_before
from properties.market.places.lookup import locate
from properties.market.series.readings import Series, series_by_region, series_for
from strategies.finance.calculation import FromHousehold, Taken
from strategies.finance.household.shapes import Household
from strategies.finance.portfolio_plan.inputs import ENOUGH_HISTORY, PlanInput

# A plan can be handed on as a report, which the licence of these sales does not allow.
NOT_FOR_REPORTS = "nsw-sales"


class Swings(NamedTuple):
    series: Series
    changes: list[float]  # per cent a year, oldest first


def _swings(series: Series) -> Swings:
    """Back from its latest figure, until a year is missing or thin."""
    later, changes = series.latest, []
    while not later.thin and (earlier := series.readings.get(years_before(later.period, 1))) and not earlier.thin:
        changes.append(float(rounded(100 * (later.value / earlier.value - 1), 2)))
        later = earlier
    return Swings(series, changes[::-1][-150:])


def _longest(held: Sequence[Series], measure: str) -> Swings | None:
    """The suburb's own, where it has enough."""
    usable = [each for each in held if each.kind.measure == measure and each.kind.source != NOT_FOR_REPORTS]
    found = [each for each in map(_swings, usable) if len(each.changes) >= ENOUGH_HISTORY]
    return max(
        found,
        key=lambda each: (each.series.kind.level != "region", each.series.kind.dwelling != "unit", len(each.changes)),
        default=None,
    )


def _held(given: PlanInput, household: Household) -> Sequence[Series]:
    """For the suburb named; or else for the capital of the state where most of the value is."""
    values = Counter[str]()
    for holding in given.holdings or household.holdings:
        values[holding.state or ""] += int(holding.value)
    for purchase in given.purchases:
        values[purchase.state or ""] += int(purchase.purchase_price)
    state = next((state for state, _ in values.most_common() if state), None)
    if not given.history_suburb:
        return series_by_region(state)[0] if state else []
    if not (place := locate(given.history_suburb) or locate(given.history_suburb, state)):
        raise Problem(f"history_suburb: “{given.history_suburb}” is not one known place. Give it with its state.")
    return series_for(place)


def add_past_swings(given: PlanInput, household: Household, taken: FromHousehold) -> None:
    if not given.paths or given.price_history or given.rent_history:
        return
    held, sources = _held(given, household), []
    for measure in ("price", "rent"):
        if found := _longest(held, measure):
            taken.inputs[f"{measure}_history"] = found.changes
            sources.append(f"{found.series.area}, {found.series.credit}")
    if sources:
        taken.inputs["history_source"] = "; ".join(dict.fromkeys(sources))[:300]
        taken.taken.append(Taken(field="history_suburb", label="Imported history", text=taken.inputs["history_source"]))
