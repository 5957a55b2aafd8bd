"""The loan calculator: repayments, the balance over time, and what an offset or extra repayments save."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from properties.formats import listed, money, percent
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Money, Number, Part, Percent, Share
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.fields import Dollars, FixedYears, InterestOnlyYears, InterestRate, LoanYears, advanced
from strategies.finance.lending.loans import (
    LoanInput,
    Month,
    first_repayment,
    interest_in,
    paid_in,
    paying,
    rates_after,
    schedule,
)
from strategies.finance.rulebook import DEFAULTS, ZERO, cents
from strategies.finance.years import years_and_months

Frequency = Literal["monthly", "fortnightly", "weekly"]


class RepaymentsInput(Input):
    amount: Dollars | None = Field(None, title="Loan amount", description="Or give the purchase price.")
    interest_rate: InterestRate = Field(title="Interest rate")
    years: LoanYears = Field(title="Term in years")
    frequency: Frequency = "monthly"
    interest_only_years: InterestOnlyYears = Field(0, title="Interest-only years")
    offset_balance: Amount = Field(ZERO, title="Offset balance")
    extra_monthly: Amount = Field(ZERO, title="Extra repayment a month")
    after_years: Number | None = Field(None, gt=0, le=40, title="Show the balance after this many years")
    fixed_years: FixedYears = advanced(ZERO, "Years left at a fixed rate")
    revert_rate: InterestRate | None = advanced(None, "Rate after that")
    private_amount: Amount | None = advanced(None, "Private part of a rental's loan", "Such as a redraw.")
    rate_change: Percent = advanced(ZERO, "Change in the rate", "In points.", ge=-10, le=10)
    purchase_price: Dollars | None = advanced(None, "Purchase price")
    deposit_percent: Share = advanced(DEFAULTS["deposit_percent"], "Deposit")
    deposit: Amount | None = advanced(None, "Deposit in dollars", "In place of deposit_percent.")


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


class PayingFaster(Part):
    """Half the monthly amount each fortnight, or a quarter each week, which makes 13 months' worth a year."""

    repayment: Money
    interest_saved: Money
    months_saved: int


class Repayments(Calculation):
    monthly_repayment: Money = Field(description="The first one.")
    frequency: Frequency
    repayment: Money = Field(description="The first one, at that frequency. Totals and tables are for monthly ones.")
    fortnightly_repayment: Money
    weekly_repayment: Money
    paying_faster: PayingFaster | None = Field(description="Half the monthly amount a fortnight, or a quarter a week.")
    amount: Money
    interest_rate: Percent
    repayment_after_interest_only: Money | None
    repayment_after_fixed_rate: Money | None
    balance_after_years: Money | None = Field(description="After after_years.")
    deductible_interest: Money | None = Field(description="In the first year, given private_amount.")
    offset_saving_a_year: Money | None = Field(description="At first.")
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


def _terms(given: RepaymentsInput, notes: Notes) -> LoanInput:
    notes.defaults(given, "interest_only_years", "offset_balance", "extra_monthly")
    notes.check_percent("interest_rate", given.interest_rate)
    amount, price = given.amount, given.purchase_price
    if amount is None:
        if price is None:
            raise Problem("amount: give the loan amount, or purchase_price")
        if given.deposit is None:
            notes.defaults(given, "deposit_percent")
            notes.check_percent("deposit_percent", given.deposit_percent)
        amount = cents(price - (price * given.deposit_percent / 100 if given.deposit is None else given.deposit))
        if amount < 1:
            raise Problem(f"{'deposit_percent' if given.deposit is None else 'deposit'}: it leaves nothing to borrow")
    if given.fixed_years:
        notes.check_percent("revert_rate", notes.fill(given, "revert_rate", DEFAULTS["interest_rate"]))
    rate, later = rates_after(given.rate_change, given.interest_rate, given.fixed_years, given.revert_rate)
    if (given.private_amount or ZERO) > amount:
        raise Problem("private_amount: it is part of the loan, so cannot be larger")
    if given.interest_only_years > given.years:
        raise Problem("interest_only_years: cannot be longer than the loan's term")
    terms = given.model_dump(include=set(LoanInput.model_fields))
    terms.update(amount=amount, interest_rate=rate, revert_rate=later)
    return LoanInput.model_construct(**terms)


def _paying_faster(loan: LoanInput, monthly: Decimal, weekly: bool, interest: Decimal, months: int) -> PayingFaster:
    payment = cents(monthly / (4 if weekly else 2))
    new_interest, new_months = paying(loan, payment, 52 if weekly else 26)
    return PayingFaster(
        repayment=payment, interest_saved=max(ZERO, interest - new_interest), months_saved=max(0, months - new_months)
    )


def _owing_after(years: Decimal, loan: LoanInput, months: list[Month]) -> tuple[Decimal, str]:
    paid, when = months[: max(1, round(years * 12))], years_and_months(max(1, round(years * 12)))
    balance = cents(paid[-1].balance)
    return balance, (
        f"After {when} you owe **{money(balance)}**, having paid {money(loan.amount - balance)} off the loan "
        f"and {money(interest_in(paid))} of interest. "
    )


def _deductible(private: Decimal, loan: LoanInput, months: list[Month], notes: Notes) -> tuple[Decimal, str]:
    """Repayments come off both parts in proportion, so the share never changes. TR 2000/2."""
    share, interest = 1 - private / loan.amount, interest_in(months[:12])
    notes.assume(None, "The rest of the loan", "paid for a property that is let")
    return cents(interest * share), (
        f" With {money(private)} of it private, {percent(share * 100, 1)} of the interest is deductible: "
        f"**{money(interest * share)}** of the first year's {money(interest)}. A repayment reduces both parts alike, "
        "unless the loan is split."
    )


def _savings(loan: LoanInput, saved: Decimal, months_saved: int, from_offset: Decimal) -> str:
    by = listed([*["the offset"] * bool(loan.offset_balance), *["paying extra"] * bool(loan.extra_monthly)])
    sooner = f" and the loan is cleared **{years_and_months(months_saved)}** sooner" if months_saved else ""
    text = f" With {by}, you save **{money(saved)}** of interest{sooner}."
    return text + (f" The offset saves about {money(from_offset)} a year at first." if from_offset else "")


def calculate_loan(given: RepaymentsInput, today: date) -> Repayments:
    notes = Notes()
    loan = _terms(given, notes)
    months = schedule(loan)
    plain = schedule(loan.model_copy(update={"offset_balance": ZERO, "extra_monthly": ZERO}))
    first, total_interest = cents(months[0].payment), interest_in(months)
    saved, months_saved = interest_in(plain) - total_interest, len(plain) - len(months)
    step = loan.interest_only_years * 12
    after = months[step].payment if 0 < step < len(months) else None

    weekly = given.frequency == "weekly"
    each = {"monthly": first, "fortnightly": first_repayment(loan, 26), "weekly": first_repayment(loan, 52)}
    fixed = loan.fixed_months
    reverted = cents(months[fixed].payment) if fixed is not None and fixed < len(months) else None
    from_offset = cents(min(loan.offset_balance, loan.amount) * loan.interest_rate / 100)
    balance, owing = _owing_after(given.after_years, loan, months) if given.after_years else (None, "")
    deductible, claim = _deductible(given.private_amount, loan, months, notes) if given.private_amount else (None, "")
    faster = None if step or reverted else _paying_faster(loan, first, weekly, total_interest, len(months))
    period = given.frequency.removesuffix("ly")

    summary = (
        f"{owing}Repayments are **{money(each[given.frequency], cents=True)} a {period}** on {money(loan.amount)} at "
        f"{rate_text(loan.interest_rate)} over {loan.years} years."
    )
    if loan.extra_monthly:
        summary += f" That includes the {money(loan.extra_monthly)} a month extra."
    if given.frequency != "monthly":
        summary += f" Paid monthly, they are {money(first, cents=True)}."
    if after:
        summary += (
            f" When interest only ends after year {step // 12} they become **{money(after, cents=True)}** a month."
        )
    if reverted and fixed and loan.revert_rate is not None:
        summary += (
            f" When the fixed rate ends in {years_and_months(fixed)} they become **{money(reverted, cents=True)}** "
            f"a month, at {rate_text(loan.revert_rate)}."
        )
    summary += f" Interest comes to {money(total_interest)} in all.{claim}"
    if saved:
        summary += _savings(loan, saved, months_saved, from_offset)
    if faster and faster.months_saved and given.frequency != "monthly":
        summary += (
            f" Paying {'a quarter of' if weekly else 'half'} the monthly amount, "
            f"**{money(faster.repayment, cents=True)}** a {period}, makes 13 months' repayments a year. "
            f"That saves **{money(faster.interest_saved)}** of interest "
            f"and clears the loan {years_and_months(faster.months_saved)} sooner."
        )
    if loan.interest_only_years == len(months) / 12 == loan.years:
        notes.warn(f"The loan is interest only to the end, so the last payment is {money(months[-1].payment)}.")
    years = [months[start : start + 12] for start in range(0, len(months), 12)]
    return Repayments(
        summary=summary,
        findings=summary,
        frequency=given.frequency,
        repayment=each[given.frequency],
        fortnightly_repayment=each["fortnightly"],
        weekly_repayment=each["weekly"],
        paying_faster=faster,
        monthly_repayment=first,
        amount=loan.amount,
        interest_rate=loan.interest_rate,
        repayment_after_interest_only=after,
        repayment_after_fixed_rate=reverted,
        balance_after_years=balance,
        deductible_interest=deductible,
        offset_saving_a_year=from_offset or None,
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
