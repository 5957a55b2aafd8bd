"""Loan repayments, month by month, as a lender works them: in whole cents, with the last payment clearing the debt."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from properties.formats import money
from properties.shapes import Amount, Input, Money, Part
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.fields import Dollars, InterestOnlyYears, InterestRate, LoanYears
from strategies.finance.rulebook import CENT, ZERO, cents


class LoanInput(Input):
    amount: Dollars = Field(title="Loan amount")
    interest_rate: InterestRate = Field(title="Interest rate")
    years: LoanYears = Field(title="Term in years")
    interest_only_years: InterestOnlyYears = Field(0, title="Interest-only years")
    offset_balance: Amount = Field(ZERO, title="Offset balance")
    extra_monthly: Amount = Field(ZERO, title="Extra repayment a month")

    @model_validator(mode="after")
    def _within_term(self) -> Self:
        if self.interest_only_years > self.years:
            raise ValueError("interest_only_years: cannot be longer than the loan's term")
        return self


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
    charges, balances = [], []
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


class LoanMonth(Part):
    month: int
    repayment: Money
    interest: Money
    principal: Money
    balance: Money


class LoanYear(Part):
    year: int
    repayments: Money
    interest: Money
    principal: Money
    balance: Money


class Loan(Calculation):
    monthly_repayment: Money = Field(description="The first one.")
    repayment_after_interest_only: Money | None
    final_repayment: Money
    first_year_interest: Money
    total_interest: Money
    total_repaid: Money
    months_to_repay: int
    interest_saved: Money = Field(description="By the offset and extra repayments.")
    months_saved: int
    years: list[LoanYear]
    schedule: list[LoanMonth]

    long_tables = ("years", "schedule")


def calculate_loan(given: LoanInput, today: date) -> Loan:
    notes = Notes()
    notes.defaults(given, "interest_only_years", "offset_balance", "extra_monthly")
    notes.check_percent("interest_rate", given.interest_rate)
    months = schedule(given)
    plain = schedule(given.model_copy(update={"offset_balance": ZERO, "extra_monthly": ZERO}))
    first, total_interest = cents(months[0].payment), interest_in(months)
    saved, months_saved = interest_in(plain) - total_interest, len(plain) - len(months)
    step = given.interest_only_years * 12
    after = months[step].payment if 0 < step < len(months) else None

    summary = (
        f"Repayments are **{money(first, cents=True)} a month** on {money(given.amount)} at "
        f"{rate_text(given.interest_rate)} over {given.years} years."
    )
    if after:
        summary += f" When interest only ends after year {step // 12} they become **{money(after, cents=True)}**."
    summary += f" Interest comes to {money(total_interest)} in all."
    if saved:
        sooner = f" and clears the loan {months_saved} months sooner" if months_saved else ""
        summary += f" The offset or extra repayment saves {money(saved)}{sooner}."
    if given.interest_only_years == len(months) / 12 == given.years:
        notes.warn(f"The loan is interest only to the end, so the last payment is {money(months[-1].payment)}.")
    years = [months[start : start + 12] for start in range(0, len(months), 12)]
    return Loan(
        summary=summary,
        monthly_repayment=first,
        repayment_after_interest_only=after,
        final_repayment=cents(months[-1].payment),
        first_year_interest=interest_in(months[:12]),
        total_interest=total_interest,
        total_repaid=paid_in(months),
        months_to_repay=len(months),
        interest_saved=saved,
        months_saved=months_saved,
        years=[
            LoanYear(
                year=number,
                repayments=paid_in(year),
                interest=interest_in(year),
                principal=paid_in(year) - interest_in(year),
                balance=cents(year[-1].balance),
            )
            for number, year in enumerate(years, 1)
        ],
        schedule=[
            LoanMonth(
                month=number,
                repayment=cents(payment),
                interest=cents(interest),
                principal=cents(payment - interest),
                balance=cents(balance),
            )
            for number, (payment, interest, balance) in enumerate(months, 1)
        ],
        **notes.fields(),
    )
