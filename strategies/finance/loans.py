"""Loan repayments, month by month, as a lender works them: in whole cents, with the last payment clearing the debt."""

from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import NamedTuple

from properties.shapes import Amount, Input
from strategies.finance.fields import Dollars, InterestOnlyYears, InterestRate, LoanYears
from strategies.finance.rulebook import CENT, ZERO, cents


class LoanInput(Input):
    amount: Dollars
    interest_rate: InterestRate
    years: LoanYears
    interest_only_years: InterestOnlyYears = 0
    offset_balance: Amount = ZERO
    extra_monthly: Amount = ZERO


class Month(NamedTuple):
    payment: Decimal
    interest: Decimal
    balance: Decimal


def repayment_factor(interest_rate: Decimal, months: int) -> Decimal:
    """The monthly repayment of principal and interest on each dollar borrowed."""
    monthly = interest_rate / 1200
    return monthly / (1 - (1 + monthly) ** -months) if monthly > Decimal("1e-12") else Decimal(1) / months


def monthly_repayment(amount: Decimal, interest_rate: Decimal, months: int) -> Decimal:
    return cents(amount * repayment_factor(interest_rate, months))


def amortise(loan: LoanInput, months: int | None = None) -> tuple[list[Decimal], list[Decimal]]:
    """Each month's interest and closing balance until the loan is cleared, or for the first `months`."""
    term, interest_only = loan.years * 12, loan.interest_only_years * 12
    rate, offset, extra = loan.interest_rate, loan.offset_balance, loan.extra_monthly
    balance, required, divisor = loan.amount, ZERO, Decimal(1200)
    charges: list[Decimal] = []
    balances: list[Decimal] = []
    for month in range(min(term, months or term)):
        interest = (balance - offset) * rate / divisor if balance > offset else ZERO
        if month < interest_only:
            # Left unrounded, so that twelve months come to exactly a year's interest.
            balance -= extra
        else:
            if month == interest_only:
                required = monthly_repayment(balance, rate, term - month) + extra
            interest = interest.quantize(CENT, ROUND_HALF_UP)
            balance += interest - required
        charges.append(interest)
        if balance <= ZERO or month == term - 1:
            return charges, [*balances, ZERO]
        balances.append(balance)
    return charges, balances


def schedule(loan: LoanInput, months: int | None = None) -> list[Month]:
    charges, balances = amortise(loan, months)
    return [
        Month(opening - closing + interest, interest, closing)
        for interest, (opening, closing) in zip(charges, pairwise([loan.amount, *balances]), strict=True)
    ]


def interest_in(months: list[Month]) -> Decimal:
    return cents(sum((month.interest for month in months), ZERO))


def paid_in(months: list[Month]) -> Decimal:
    return cents(sum((month.payment for month in months), ZERO))
