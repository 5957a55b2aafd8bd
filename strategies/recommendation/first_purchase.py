"""The smallest sensible first purchase for each strategy. These are Propure's judgement, shown as assumptions."""

from dataclasses import dataclass
from decimal import Decimal

from strategies.finance.fields import Use
from strategies.strategy.models import Type

# Someone who is not averse to risk may buy a home with less down, if they pay for insurance and keep more aside.
LOW_DEPOSIT_PERCENT = 10
LOW_DEPOSIT_EXTRA_RESERVE = 5_000
# A lender counts rent that has yet to be earned, so the loan is also held to a multiple of present income.
INCOME_MULTIPLE = 6
CAUTIOUS_INCOME_MULTIPLE = 4


@dataclass(frozen=True)
class EntryPurchase:
    what: str
    price: int
    deposit_percent: int
    yield_percent: Decimal
    other_cash: int
    other_cash_for: str
    least_years: float
    least_hours: int = 0
    low_deposit: bool = False
    vacant_weeks: int = 0  # of rent to keep aside, where that is more than other_cash
    use: Use = "residential"


ENTRIES = {
    Type.CASH_FLOW: EntryPurchase(
        what="a modest regional unit",
        price=250_000,
        deposit_percent=20,
        yield_percent=Decimal("5.2"),
        other_cash=5_000,
        other_cash_for="in reserve",
        least_years=3,
        low_deposit=True,
    ),
    Type.CAPITAL_GROWTH: EntryPurchase(
        what="an entry-level home in a large town or city",
        price=400_000,
        deposit_percent=20,
        yield_percent=Decimal("3.5"),
        other_cash=5_000,
        other_cash_for="in reserve",
        least_years=5,
        low_deposit=True,
    ),
    Type.RENOVATION_FLIP: EntryPurchase(
        what="a run-down home",
        price=400_000,
        deposit_percent=20,
        yield_percent=Decimal(0),
        other_cash=62_000,  # $50,000 of work, and six months of interest and rates
        other_cash_for="for the work and six months of holding it",
        least_years=0.5,
        least_hours=10,
        low_deposit=True,
    ),
    Type.DEVELOPMENT: EntryPurchase(
        what="a site for two dwellings",
        price=600_000,
        deposit_percent=30,
        yield_percent=Decimal(0),
        other_cash=270_000,  # 30% of $900,000 of building, fees and interest
        other_cash_for="as your share of the build",
        least_years=2,
        least_hours=10,
    ),
    Type.COMMERCIAL: EntryPurchase(
        what="a small shop or warehouse",
        price=600_000,
        deposit_percent=35,
        yield_percent=Decimal(6),
        other_cash=27_000,
        vacant_weeks=39,
        other_cash_for="to cover a vacancy",
        least_years=5,
        use="commercial",
    ),
}
