"""A purchase in the investor's own numbers."""

from decimal import Decimal

from properties.formats import money, rounded
from strategies.finance.calculation import rate_text
from strategies.finance.rentals.cash_flow import calculate_cash_flow
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rulebook import DEFAULTS
from strategies.recommendation.first_purchase import EntryPurchase
from strategies.recommendation.funding import FundedPurchase, Means


def to_save(shortfall: Decimal) -> Decimal:
    """Rounded up to the thousand, so that saving it is enough."""
    return (shortfall / 1000).to_integral_value("ROUND_CEILING") * 1000


def _deposit_percent(purchase: FundedPurchase) -> Decimal:
    return 100 - purchase.loan / purchase.price * 100


def cash_breakdown(entry: EntryPurchase, purchase: FundedPurchase) -> str:
    deposit = f"{rate_text(rounded(_deposit_percent(purchase)))} down" if purchase.loan else "the whole price"
    insurance = "mortgage insurance, " if purchase.lmi else ""
    return (
        f"{money(purchase.cash_needed)} in cash ({deposit}, duty, {insurance}costs and "
        f"{money(purchase.other_cash)} {entry.other_cash_for})"
    )


def cannot_fund(entry: EntryPurchase, purchase: FundedPurchase, funds: Decimal | None = None) -> str:
    text = f"{entry.what.capitalize()} at {money(purchase.price)} takes {cash_breakdown(entry, purchase)}"
    if purchase.income_limits:
        supported = f"a loan of only {money(purchase.loan)}" if purchase.loan else "no loan"
        text += f", as your income supports {supported}"
    elif funds and purchase.available is not None and purchase.available < funds:
        text += ", and your income would not carry all of your equity as well"
    if purchase.shortfall is None:
        return f"{text}. Your savings are not known."
    return f"{text}. You are about {money(to_save(purchase.shortfall))} short."


def can_fund(entry: EntryPurchase, first: FundedPurchase, largest: FundedPurchase | None) -> str:
    if largest:
        return f"You could pay up to {money(largest.price)}, using {cash_breakdown(entry, largest)}."
    have = "" if first.available is None else f" You have {money(first.available)}."
    return f"{entry.what.capitalize()} at {money(first.price)} takes {cash_breakdown(entry, first)}.{have}"


def weekly_cash_flow(means: Means, purchase: FundedPurchase) -> Decimal:
    """Before tax. Cash that comes from equity is borrowed too, so its interest is counted."""
    given = {"purchase_price": purchase.price, "weekly_rent": purchase.weekly_rent, "state": means.facts.state}
    deal = DealInput.model_validate(given | {"deposit_percent": _deposit_percent(purchase)})
    drawn = max(Decimal(0), purchase.cash_needed - (means.facts.savings or 0)) if means.facts.usable_equity else 0
    return rounded(calculate_cash_flow(deal, means.today).weekly_cash_flow - drawn * DEFAULTS["interest_rate"] / 5200)


def holding(purchase: FundedPurchase, weekly: Decimal) -> str:
    effect = f"still cost you about {money(-weekly)}" if weekly < 0 else f"pay you about {money(weekly)}"
    return (
        f"At {money(purchase.price)}, with an assumed weekly rent of {money(purchase.weekly_rent)}, "
        f"it would {effect} a week before tax{', after principal and interest' if purchase.loan else ''}."
    )
