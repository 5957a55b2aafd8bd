"""Whether an investor's savings and income can pay for a purchase, by the same calculators that they can run."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

from properties.numbers.numerals import LARGEST_AMOUNT
from strategies.finance.lending.borrowing import calculate_borrowing_power
from strategies.finance.lending.borrowing_shapes import BorrowingInput, BorrowingPower
from strategies.finance.lending.loans import monthly_repayment, repayment_factor
from strategies.finance.lending.servicing import rent_counted
from strategies.finance.purchase.buying import dearest_state, mortgage_insurance, usual_buying_costs
from strategies.finance.purchase.duty import transfer_duty
from strategies.finance.rulebook import DEFAULTS, ZERO, rule
from strategies.finance.tax.earnings import earnings
from strategies.profiles.facts import Facts
from strategies.recommendation.first_purchase import (
    CAUTIOUS_INCOME_MULTIPLE,
    INCOME_MULTIPLE,
    LOW_DEPOSIT_EXTRA_RESERVE,
    LOW_DEPOSIT_PERCENT,
    EntryPurchase,
)

HIGHEST_PRICE = 20_000_000


@dataclass(frozen=True)
class FundedPurchase:
    price: Decimal
    weekly_rent: Decimal
    loan: Decimal
    duty: Decimal
    lmi: Decimal
    other_cash: Decimal
    cash_needed: Decimal
    available: Decimal | None  # savings, and the equity that income allows to be drawn
    income_limits: bool  # the loan is smaller than the deposit would allow

    @property
    def shortfall(self) -> Decimal | None:
        return None if self.available is None else max(ZERO, self.cash_needed - self.available)

    @property
    def fundable(self) -> bool:
        """With savings unknown, the most that can be said is that income does not stand in the way."""
        return not self.income_limits if self.shortfall is None else self.shortfall == 0


class Means:
    def __init__(self, facts: Facts, today: date, weekly_rent: Decimal | None = None) -> None:
        self.facts, self.today, self.weekly_rent = facts, today, weekly_rent
        self.cautious = facts.risk_tolerance == "low"
        self.income_multiple = CAUTIOUS_INCOME_MULTIPLE if self.cautious else INCOME_MULTIPLE
        self.knows_funds = facts.savings is not None or bool(facts.usable_equity)
        self.earnings = earnings(facts.annual_income, facts.partner_income, facts.household_income)
        self.knows_income = bool(self.earnings.wages)
        self.funds = (facts.savings or ZERO) + (facts.usable_equity or ZERO)
        self.income = sum(self.earnings.wages, ZERO)

    def borrowing_input(self) -> BorrowingInput:
        facts = self.facts
        own, partner, *_ = *self.earnings.wages, None, None
        given = {
            "savings": facts.savings,
            "usable_equity": facts.usable_equity,
            "annual_income": own,
            "partner_income": partner or (ZERO if self.knows_income and (facts.adults or 1) > 1 else None),
            "state": facts.state,
            "children": facts.children,
            "monthly_living_costs": facts.monthly_living_cost,
            "existing_weekly_rent": facts.weekly_rent_received,
            "credit_card_limits": facts.credit_card_limit,
            "study_loan": facts.study_loan,
            "partner_study_loan": facts.partner_study_loan if partner else None,
        }
        # The debts may be the very loans that the repayments pay, so only the heavier of the two is counted.
        tested_at = DEFAULTS["interest_rate"] + rule("lending.serviceability", self.today)["buffer"]
        stated = (facts.monthly_housing_cost or ZERO) + (facts.monthly_debt_repayments or ZERO)
        if facts.debts and monthly_repayment(facts.debts, tested_at, 360) > stated:
            rent = {"housing": "rent", "monthly_housing_cost": facts.monthly_housing_cost}
            return BorrowingInput.model_validate(
                given | {"existing_debt": facts.debts} | (rent if facts.housing == "renting" else {})
            )
        paid = {
            "monthly_housing_cost": facts.monthly_housing_cost,
            "monthly_other_repayments": facts.monthly_debt_repayments,
        }
        return BorrowingInput.model_validate(given | paid)

    def power(self, weekly_rent: Decimal) -> BorrowingPower:
        given = self.borrowing_input().model_copy(update={"weekly_rent": weekly_rent})
        return calculate_borrowing_power(given, self.today)

    @cached_property
    def _without_rent(self) -> BorrowingPower:
        return self.power(ZERO)

    def most_to_borrow(self, weekly_rent: Decimal) -> Decimal:
        if not self.knows_income:
            return Decimal(LARGEST_AMOUNT)
        power = self._without_rent
        counted = rent_counted(weekly_rent, self.today)
        lent = ((power.monthly_surplus or ZERO) + counted) / repayment_factor(power.assessment_rate, 360)
        earned = self.income + (self.facts.weekly_rent_received or ZERO) * 52
        return max(ZERO, min(lent, earned * self.income_multiple)) // 1000 * 1000

    def rent_at(self, entry: EntryPurchase, price: Decimal) -> Decimal:
        if self.weekly_rent is not None and entry.yield_percent and entry.use == "residential":
            return self.weekly_rent
        return price * entry.yield_percent / 100 // 52

    def purchase(self, entry: EntryPurchase, price: Decimal, low_deposit: bool = False) -> FundedPurchase:
        """With no state, the dearest duty is used, so the answer holds anywhere."""
        state = self.facts.state or dearest_state(price, self.today, entry.use)
        duty = transfer_duty(state, price, self.today, entry.use)
        rent = self.rent_at(entry, price)
        most = self.most_to_borrow(rent)
        wanted = price * (100 - (LOW_DEPOSIT_PERCENT if low_deposit else entry.deposit_percent)) / 100
        loan = min(wanted, most)
        lmi = mortgage_insurance(loan, price, state, self.today) or ZERO
        other = max(Decimal(entry.other_cash), rent * entry.vacant_weeks) + LOW_DEPOSIT_EXTRA_RESERVE * low_deposit
        cash = price - loan + duty + lmi + usual_buying_costs(state, price, self.today) + other
        drawn = min(self.facts.usable_equity or ZERO, most - loan)
        available = (self.facts.savings or ZERO) + drawn if self.knows_funds else None
        return FundedPurchase(price, rent, loan, duty, lmi, other, cash, available, income_limits=most < wanted)

    def first_purchase(self, entry: EntryPurchase) -> FundedPurchase:
        """The entry purchase with the usual deposit, or with a low one where only that would do or comes closer."""
        usual = self.purchase(entry, Decimal(entry.price))
        if usual.fundable or self.cautious or not entry.low_deposit or usual.income_limits:
            return usual
        low = self.purchase(entry, Decimal(entry.price), low_deposit=True)
        return min(usual, low, key=lambda each: each.shortfall or ZERO)

    def largest_purchase(self, entry: EntryPurchase, first: FundedPurchase) -> FundedPurchase:
        """The dearest that the user could fund on the same terms, to the $5,000 below."""
        low_deposit = bool(first.lmi)
        prices = range(entry.price, HIGHEST_PRICE + 1, 5000)
        beyond = bisect_left(
            prices, True, key=lambda price: not self.purchase(entry, Decimal(price), low_deposit).fundable
        )
        return self.purchase(entry, Decimal(prices[beyond - 1]), low_deposit) if beyond else first
