"""A run of like purchases, each on the first day that it fits and leaves the household able to carry it."""

from datetime import date, timedelta
from typing import Any

from strategies.finance.calculation import Notes
from strategies.finance.portfolio_plan.affording import FittingPurchase, first_fit, tested_purchases
from strategies.finance.portfolio_plan.inputs import PlanInput, PurchaseInput
from strategies.finance.portfolio_plan.ledger import Ledger
from strategies.finance.portfolio_plan.plan import plain_ledger
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.years import years_later

YEARS_APART = 1
YEARS_TO_HOLD = 5  # a later purchase would show only its costs
NEXT_TRY = timedelta(days=184)
SLACK = 2_000  # drawn beyond the bare need


def _purchase(like: dict[str, Any], fit: FittingPurchase) -> dict[str, Any]:
    deal, day = fit.deal, fit.day.isoformat()
    purchase = like | {"purchase_price": int(deal.value), "weekly_rent": int(deal.given.weekly_rent)}
    if fit.equity_drawn:
        drawn = int(round(fit.equity_drawn, -3)) + SLACK
        deposit = {"name": "From equity", "amount": drawn, "secured_by": "other_property"}
        purchase["loans"] = [{"amount": int(deal.debt)}, deposit]
        purchase.pop("deposit_percent", None)
    return purchase | {"contract_date": day, "settlement_date": day}


def _holds_up(ledger: Ledger) -> bool:
    buffer = float(ledger.course.given.cash_buffer)
    after = ledger.years[ledger.course.horizon.index(ledger.course.purchases[-1].first) :]
    return all(each.within_reach[0] >= buffer for each in after) and tested_purchases(ledger)[-1].fits


def as_they_fit(given: PlanInput, like: dict[str, Any], most: int, today: date) -> list[dict[str, Any]]:
    """As a plan's `purchases`. `like` is one at today's price and rent."""

    def ledger_of(purchases: list[dict[str, Any]]) -> Ledger:
        listed = [PurchaseInput.model_validate(each) for each in purchases]
        return plain_ledger(given.model_copy(update={"purchases": listed}), today, Notes())

    chosen: list[dict[str, Any]] = []
    after, ledger, template = today, ledger_of([]), DealInput.model_validate(like | {"land_tax": 0})
    while len(chosen) < most:
        last = years_later(ledger.course.horizon.last, -YEARS_TO_HOLD * bool(chosen))
        if after > last or not (fit := first_fit(ledger, template, today, after)) or fit.day > last:
            break
        tried = [*chosen, _purchase(like, fit)]
        if _holds_up(with_it := ledger_of(tried)):
            chosen, ledger, after = tried, with_it, years_later(fit.day, YEARS_APART)
        else:
            after = (fit.day + NEXT_TRY).replace(day=1)
    return chosen
