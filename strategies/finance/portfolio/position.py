"""Where a set of holdings stands: debt, equity and a year's cash flow before income tax."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import Field

from properties.lib.errors import Problem
from properties.shapes import Money, Part, Percent
from strategies.finance.calculation import Notes
from strategies.finance.lending.loans import LoanInput, Month, paid_in, schedule
from strategies.finance.portfolio.inputs import HeldLoan, HeldProperty, HoldingUse, NextPurchaseInput
from strategies.finance.portfolio.land_tax import LandTaxBill, portfolio_land_tax
from strategies.finance.purchase.duty import check_price
from strategies.finance.rentals.deal import read_deal
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rentals.projection import Running, first_year
from strategies.finance.rulebook import DEFAULTS, ZERO, cents
from strategies.finance.ventures.projects import VENTURE_DEFAULTS

YEARS_LEFT = 30


class HoldingFigures(Part):
    name: str
    use: HoldingUse
    value: Money
    secured_debt: Money
    lvr: Percent
    usable_equity: Money = Field(description="Negative where it is already borrowed past the limit.")
    rent: Money | None = Field(description="Collected in a year.")
    expenses: Money | None
    land_tax: Money
    repayments: Money = Field(description="On the loans that paid for it.")
    cash_flow: Money | None


def _total(amounts: Iterable[Decimal | None]) -> Decimal | None:
    listed = list(amounts)
    return None if None in listed else sum(filter(None, listed), ZERO)


@dataclass(frozen=True)
class Position:
    rows: list[HoldingFigures]
    bills: list[LandTaxBill]

    @property
    def value(self) -> Decimal:
        return sum((row.value for row in self.rows), ZERO)

    @property
    def debt(self) -> Decimal:
        return sum((row.secured_debt for row in self.rows), ZERO)

    @property
    def lvr(self) -> Decimal:
        return cents(self.debt / self.value * 100)

    @property
    def usable_equity(self) -> Decimal:
        return max(ZERO, sum((row.usable_equity for row in self.rows), ZERO))

    @property
    def land_tax(self) -> Decimal:
        return sum((row.land_tax for row in self.rows), ZERO)

    @property
    def cash_flow(self) -> Decimal | None:
        """Of the investments. The home's loan is a living cost."""
        return _total(row.cash_flow for row in self.rows if row.use != "home")


def coming_year(loan: HeldLoan, given: NextPurchaseInput, today: date, notes: Notes) -> list[Month]:
    interest_only = loan.interest_only_on(today)
    rate = given.interest_rate if loan.interest_rate is None else loan.interest_rate
    notes.check_percent("interest_rate", rate)
    if loan.interest_rate is None:
        notes.defaults(given, "interest_rate")
    if loan.years_left is None and not interest_only:
        notes.assume(None, "Loans with no term given", f"principal and interest over {YEARS_LEFT} years")
    terms = LoanInput.model_construct(
        amount=loan.balance,
        interest_rate=rate,
        years=YEARS_LEFT if interest_only else loan.years_left or YEARS_LEFT,
        interest_only_years=int(interest_only),
        offset_balance=loan.offset_balance,
    )
    return schedule(terms, 12)


def _running(holding: HeldProperty, today: date, notes: Notes) -> Running | None:
    """Rent and running costs. Loans and land tax are worked across the portfolio, so they are kept out."""
    if holding.use == "home" or holding.weekly_rent is None:
        return None
    expenses = holding.annual_expenses
    if expenses is None and holding.use == "commercial":
        notes.assume(None, "Commercial outgoings not given", "paid by the tenant")
        expenses = ZERO
    elif expenses is None:
        notes.cite(DEFAULTS)
        notes.assume(None, "Running costs not given", "typical rates, water, insurance, upkeep and any strata levies")
    notes.assume(None, "Weeks vacant a year", DEFAULTS["vacancy_weeks"])
    notes.assume(None, "Management fee", DEFAULTS["management_percent"], "percent")
    alone = DealInput(
        purchase_price=holding.value,
        weekly_rent=holding.weekly_rent,
        annual_expenses=expenses,
        land_tax=ZERO,
        property_type=holding.property_type or "house",
        deposit_percent=Decimal(100),
    )
    return first_year(read_deal(alone, today, Notes()))


def _secured_debts(holdings: Sequence[HeldProperty]) -> dict[int, Decimal]:
    names = [(holding.name or "").casefold() for holding in holdings]
    debts: dict[int, Decimal] = defaultdict(Decimal)
    for place, holding in enumerate(holdings):
        for loan in holding.loans:
            if loan.secured_on and names.count(loan.secured_on.casefold()) != 1:
                raise Problem(f"holdings.{place}.other_loans: secured_on must be the name of one of the holdings")
            debts[names.index(loan.secured_on.casefold()) if loan.secured_on else place] += loan.balance
    return debts


def position(holdings: Sequence[HeldProperty], given: NextPurchaseInput, today: date, notes: Notes) -> Position:
    bills, land_taxes = portfolio_land_tax(holdings, today, notes)
    debts = _secured_debts(holdings)
    notes.defaults(given, "lvr_limit_percent")
    rows = []
    for place, (holding, tax) in enumerate(zip(holdings, land_taxes, strict=True)):
        check_price("value", holding.value, notes)
        limit = given.lvr_limit_percent
        if holding.use == "commercial":
            limit = min(limit, 100 - VENTURE_DEFAULTS["commercial_deposit_percent"])
            notes.assume(None, "Most that a lender would lend on commercial property", limit, "percent")
        year = _running(holding, today, notes)
        loans = (loan for loan in holding.loans if not loan.private)
        repayments = sum((paid_in(coming_year(loan, given, today, notes)) for loan in loans), ZERO)
        rows.append(
            HoldingFigures(
                name=holding.name or f"Property {place + 1}",
                use=holding.use,
                value=holding.value,
                secured_debt=debts[place],
                lvr=cents(debts[place] / holding.value * 100),
                usable_equity=cents(holding.value * limit / 100 - debts[place]),
                rent=year.rent if year else None,
                expenses=year.expenses if year else None,
                land_tax=tax,
                repayments=repayments,
                cash_flow=year.cash_flow - repayments - tax if year else None,
            )
        )
    return Position(rows, bills)
