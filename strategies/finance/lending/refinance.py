"""What moving a loan to a new rate saves, and when that has paid for the move."""

from datetime import date
from decimal import Decimal
from itertools import accumulate, zip_longest
from typing import Annotated

from pydantic import Field

from properties.formats import counted, money
from properties.shapes import Amount, Input, Money, Number
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.fields import Dollars, InterestRate, advanced
from strategies.finance.lending.loans import monthly_repayment
from strategies.finance.rulebook import DEFAULTS, ZERO, cents
from strategies.finance.years import years_and_months

Years = Annotated[Number, Field(ge=1, le=40)]


class RefinanceInput(Input):
    balance: Dollars = Field(title="Loan balance")
    years_left: Years
    current_rate: InterestRate
    new_rate: InterestRate
    switching_costs: Amount = Field(
        DEFAULTS["switching_costs"], description="Discharge, application and registration fees, and any break cost."
    )
    cashback: Amount = ZERO
    new_years: Years | None = advanced(None, "New term in years", "The years left, if left out.")


class Refinance(Calculation):
    break_even_months: int | None = Field(description="By when the interest saved covers the net cost; null if never.")
    net_cost: Money = Field(description="Switching costs less the cashback.")
    current_repayment: Money = Field(description="A month, as are the next two.")
    new_repayment: Money
    monthly_saving: Money
    first_year_interest_saved: Money
    interest_saved: Money = Field(description="Over the whole loan.")
    net_saving: Money = Field(description="That, less the net cost.")


def _interest(balance: Decimal, rate: Decimal, months: int) -> list[Decimal]:
    payment, charges = monthly_repayment(balance, rate, months), []
    for _ in range(months):
        charges.append(cents(balance * rate / 1200))
        balance = max(ZERO, balance + charges[-1] - payment)
    return charges


def calculate_refinance(given: RefinanceInput, today: date) -> Refinance:
    notes = Notes()
    notes.defaults(given, "switching_costs", "cashback")
    notes.check_percent("current_rate", given.current_rate)
    notes.check_percent("new_rate", given.new_rate)
    notes.assume(None, "Both loans", "principal and interest, at rates that stay as they are")
    if "switching_costs" not in given.model_fields_set:
        notes.cite(DEFAULTS)
        notes.warn("Breaking a fixed rate, or mortgage insurance above 80% LVR, would cost much more than is assumed.")
    old_months, new_months = round(given.years_left * 12), round(notes.fill(given, "new_years", given.years_left) * 12)
    terms = (given.balance, given.current_rate, old_months), (given.balance, given.new_rate, new_months)
    before, after = (monthly_repayment(*each) for each in terms)
    charges = zip_longest(*(_interest(*each) for each in terms), fillvalue=ZERO)
    saved = list(accumulate((old - new for old, new in charges), initial=ZERO))
    cost = given.switching_costs - given.cashback
    net = saved[-1] - cost
    even = next((month for month, total in enumerate(saved) if total >= cost), None)
    if saved[1] <= 0 and net <= 0:  # a cashback on a dearer loan is a head start, and no break-even
        even = None

    move = f"Moving {money(given.balance)} from {rate_text(given.current_rate)} to {rate_text(given.new_rate)}"
    if even is None:
        summary = f"{move} **never pays for itself**."
    elif even:
        summary = f"{move} covers its {money(cost)} net cost in **{counted(even, 'month')}**."
    else:
        summary = f"{move} puts you **ahead at once**, as it has no net cost."
    if before != after:
        summary += (
            f" Repayments {'fall' if after < before else 'rise'} by **{money(abs(before - after))} a month**, "
            f"from {money(before)} to {money(after)}."
        )
    if saved[12] > 0:
        summary += f" The first year's interest is {money(saved[12])} less."
    summary += f" Over the whole loan you are {money(abs(net))} {'worse' if net < 0 else 'better'} off after costs."
    if new_months > old_months:
        summary += f" That counts the interest from paying for {years_and_months(new_months - old_months)} longer."
    return Refinance(
        summary=summary,
        findings=summary,
        break_even_months=even,
        net_cost=cost,
        current_repayment=before,
        new_repayment=after,
        monthly_saving=before - after,
        first_year_interest_saved=saved[12],
        interest_saved=saved[-1],
        net_saving=net,
        **notes.fields(),
    )
