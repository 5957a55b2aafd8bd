"""Applying a plan's sales, moves and new borrowing to its properties and loans. What cannot happen is refused."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from properties.formats import long_date, money, percent
from properties.lib.errors import Problem
from strategies.finance.calculation import Notes
from strategies.finance.portfolio.position import YEARS_LEFT
from strategies.finance.portfolio_plan.assets import Asset, asset_named, check_held
from strategies.finance.portfolio_plan.debts import Debt, LoanTerms, usual_rate
from strategies.finance.portfolio_plan.horizon import DAY, dollars
from strategies.finance.portfolio_plan.inputs import PLANNING, EventInput, PlanInput
from strategies.finance.rulebook import DEFAULTS, ZERO
from strategies.finance.years import years_later


class Lump(NamedTuple):
    """Cash that comes or goes on one day."""

    day: date
    amount: float
    asset: Asset  # what it is for
    buying: bool = False  # or else borrowing


def _in_order(given: PlanInput, *kinds: str) -> list[tuple[str, EventInput]]:
    """On one day, moving out comes before moving in."""
    chosen = [(f"events.{at}", each) for at, each in enumerate(given.events) if each.kind in kinds]
    return sorted(chosen, key=lambda pair: (pair[1].date, pair[1].kind != "move_out"))


def apply_sales(given: PlanInput, assets: list[Asset]) -> None:
    for at, sale in enumerate(given.sales):
        asset = asset_named(assets, sale.property, f"sales.{at}.property", "sell")
        if asset.sale_field.startswith("sales"):
            raise Problem(f"sales.{at}.property: “{asset.name}” is sold twice")
        asset.sale = None  # a sale stands in place of the purchase's own hold_years
        check_held(asset, sale.date, f"sales.{at}.date", "sell")
        asset.sale, asset.sale_field = sale, f"sales.{at}.property"


def _leave(asset: Asset, day: date) -> None:
    asset.lived[-1], asset.moved = (asset.lived[-1][0], day - DAY), True


def apply_moves(given: PlanInput, assets: list[Asset]) -> None:
    for field, event in _in_order(given, "move_in", "move_out"):
        doing, day = "move into" if event.kind == "move_in" else "move out of", event.date
        homes = [each for each in assets if each.is_home_on(day)]
        unnamed = not event.property and event.kind == "move_out" and homes
        asset = homes[0] if unnamed else asset_named(assets, event.property, f"{field}.property", doing)
        check_held(asset, day, f"{field}.date", doing)
        if asset.is_home_on(day) == (event.kind == "move_in"):
            why = "already" if event.kind == "move_in" else "not"
            raise Problem(f"{field}.property: cannot {doing} “{asset.name}” on {long_date(day)}: it is {why} your home")
        if event.kind == "move_out":
            _leave(asset, day)
            continue
        if asset.pool == "other" or any(each.kind != "individual" for each in asset.deal.owners):
            raise Problem(f"{field}.property: cannot {doing} “{asset.name}”: it is not a dwelling in your own names")
        for home in homes:
            _leave(home, day)
        asset.lived.append((day, asset.horizon.last))
        asset.moved = True


def _rate(event: EventInput, given: PlanInput, otherwise: Decimal) -> Decimal:
    return otherwise if event.interest_rate is None else max(ZERO, event.interest_rate + given.rate_change)


def _new_terms(event: EventInput, field: str, begin: int, months: int, rate: Decimal) -> LoanTerms:
    interest_only = 12 * (event.interest_only_years or 0)
    if interest_only > months:
        raise Problem(f"{field}.interest_only_years: cannot be longer than the loan's term")
    return LoanTerms(begin, begin + months, rate, begin + interest_only)


def _refinance(field: str, event: EventInput, asset: Asset, debts: list[Debt], given: PlanInput, notes: Notes) -> Lump:
    day = event.date
    own = [each for each in debts if each.secured_on is asset and each.owed_on(day)]
    if not (own := [each for each in own if each.month_of(day) < each.terms_on(day).end]):
        raise Problem(f"{field}.property: cannot refinance “{asset.name}” on {long_date(day)}, as it has no loan then")
    if event.amount:
        raise Problem(f"{field}.amount: refinancing keeps the balance. To borrow more, draw equity.")
    if (event.interest_rate, event.loan_years, event.interest_only_years) == (None, None, None):
        raise Problem(f"{field}.interest_rate: give the new rate, term or interest-only years for “{asset.name}”")
    for debt in own:
        now, month = debt.terms_on(day), debt.month_of(day)
        if month < now.fixed_until:
            notes.warn(f"Refinancing “{asset.name}” breaks a fixed rate. The lender's break cost is not included.")
        months = 12 * event.loan_years if event.loan_years else now.end - month
        debt.terms.append(_new_terms(event, field, month, months, _rate(event, given, now.rate_in(month))))
    if event.costs is None:
        notes.assume(None, "Cost of each refinancing", DEFAULTS["switching_costs"], "money")
    return Lump(day, -float(DEFAULTS["switching_costs"] if event.costs is None else event.costs) * asset.ours, asset)


def _purpose(field: str, event: EventInput, assets: list[Asset], notes: Notes) -> Asset | None:
    later = [each for each in assets if not each.deal.owned and each.first >= event.date]
    if event.pays_for:
        asset = asset_named(assets, event.pays_for, f"{field}.pays_for", "pay for")
        if asset not in later:
            raise Problem(f"{field}.pays_for: “{asset.name}” is paid for before the equity is drawn")
        return asset
    soon = min(
        (each for each in later if each.first <= years_later(event.date, 1)), key=lambda each: each.first, default=None
    )
    use = f"pays for {soon.name}" if soon else "is private, so its interest is not deductible"
    notes.assume(None, f"Equity drawn on {long_date(event.date)}", use)
    return soon


def _draw(
    field: str, event: EventInput, asset: Asset, purpose: Asset | None, debts: list[Debt], given: PlanInput
) -> Debt:
    if not event.amount:
        raise Problem(f"{field}.amount: give the equity to draw on “{asset.name}”")
    months, rate = 12 * (event.loan_years or YEARS_LEFT), _rate(event, given, usual_rate(given))
    debt = Debt(event.amount, event.date, [_new_terms(event, field, 0, months, rate)], asset, purpose, drawn=True)
    if purpose:  # only what the purchase needs can have been spent on it
        drawn = sum((each.amount for each in debts if each.drawn and each.paid_for is purpose), ZERO)
        debt.deductible = float(min(event.amount, max(ZERO, purpose.deal.cash_needed - drawn)) / event.amount)
    return debt


def end_at_sale(debt: Debt) -> Debt:
    """A loan is repaid when what secures it, or what it paid for, is sold."""
    sold = [each for each in (debt.secured_on, debt.paid_for) if each and each.sale]
    debt.repaid_with = min(sold, key=lambda each: each.last, default=None)
    return debt


def apply_borrowing(given: PlanInput, assets: list[Asset], debts: list[Debt], notes: Notes) -> list[Lump]:
    lumps, draws = [], []
    for field, event in _in_order(given, "refinance", "draw_equity"):
        doing = "refinance" if event.kind == "refinance" else "draw equity on"
        asset = asset_named(assets, event.property, f"{field}.property", doing)
        check_held(asset, event.date, f"{field}.date", doing)
        if event.kind == "refinance":
            lumps.append(_refinance(field, event, asset, debts, given, notes))
            continue
        debt = end_at_sale(_draw(field, event, asset, _purpose(field, event, assets, notes), debts, given))
        debts.append(debt)
        draws.append((field, debt))
        lumps.append(Lump(event.date, float(debt.amount) * debt.ours, debt.paid_for or asset))
    for field, debt in draws:
        _check_security(field, debt, debts, notes)
    return lumps


def _check_security(field: str, drawn: Debt, debts: list[Debt], notes: Notes) -> None:
    asset, day = drawn.secured_on, drawn.first
    owing = sum(each.balance_on(day) / (each.ours or 1) for each in debts if each.secured_on is asset)
    lvr, what = 100 * owing / asset.value_on(day), f"{money(drawn.amount)} on “{asset.name}” on {long_date(day)}"
    if lvr > 100:
        raise Problem(
            f"{field}.amount: cannot draw {what}. It would secure {money(dollars(owing))}, and be worth "
            f"{money(dollars(asset.value_on(day)))}."
        )
    if lvr > PLANNING["lvr_limit"]:
        notes.warn(f"Drawing {what} takes it to {percent(lvr, 0)} of its value. Mortgage insurance is not included.")
