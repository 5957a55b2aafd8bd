"""The highest price that savings and income allow, tested as a lender would."""

from bisect import bisect_left
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from properties.formats import listed, money, rounded
from properties.lib.errors import Problem
from properties.numbers.numerals import LARGEST_AMOUNT
from properties.states import STATE_NAMES, StateCode
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.lending import servicing
from strategies.finance.lending.borrowing_shapes import BorrowingInput, BorrowingPower, BudgetLine
from strategies.finance.lending.loans import monthly_repayment
from strategies.finance.lending.servicing import BORROWER
from strategies.finance.purchase.buying import mortgage_insurance, usual_buying_costs
from strategies.finance.purchase.duty import duty_relief, transfer_duty
from strategies.finance.purchase.first_home import DepositScheme, deposit_scheme
from strategies.finance.purchase.home_duty import Purchase
from strategies.finance.purchase.registration import registration_fees
from strategies.finance.rulebook import ZERO, cents, rule


def _highest_price(affordable: Callable[[Decimal], bool]) -> Decimal:
    """In whole thousands."""
    prices = range(1000, LARGEST_AMOUNT + 1, 1000)
    return Decimal(1000 * bisect_left(prices, True, key=lambda price: not affordable(Decimal(price))))


class _Purchase:
    """What a price asks of this buyer. With no state, the dearest duty is used, so the answer holds anywhere."""

    def __init__(self, given: BorrowingInput, today: date) -> None:
        self.given, self.today = given, today

    def loan(self, price: Decimal) -> Decimal:
        return cents(price * (1 - self.given.deposit_percent / 100))

    def state(self, price: Decimal) -> StateCode:
        return self.given.state or max(
            STATE_NAMES, key=lambda each: self._duty(each, price, Notes()) + registration_fees(each, price, self.today)
        )

    def _in(self, state: StateCode, price: Decimal) -> Purchase:
        return Purchase(state, price, self.today, self.given.buyer, self.given.new_dwelling, False, False)

    def _duty(self, state: StateCode, price: Decimal, notes: Notes) -> Decimal:
        general = transfer_duty(state, price, self.today, notes=notes)
        relief = duty_relief(self._in(state, price), "residential", general, notes)
        if relief.concession:
            notes.assume(None, f"The {relief.concession}", f"applies if {relief.conditions}")
        return relief.duty

    def scheme(self, notes: Notes) -> DepositScheme:
        """With no state, the one with the lowest cap."""
        states = [self.given.state] if self.given.state else STATE_NAMES
        schemes = (deposit_scheme(self._in(each, ZERO), self.given.regional, False, notes) for each in states)
        return min(schemes, key=lambda each: each.cap)

    def _guaranteed(self, price: Decimal, notes: Notes) -> bool:
        """By the 5% Deposit Scheme."""
        if self.given.buyer != "first_home" or self.given.deposit_percent >= 20:
            return False
        scheme = self.scheme(notes)
        if scheme.refusal(price, price - self.loan(price)):
            return False
        notes.defaults(self.given, "regional")
        notes.assume(None, "Mortgage insurance", f"none up to {money(scheme.cap)}, under the 5% Deposit Scheme")
        return True

    def duty(self, price: Decimal, notes: Notes | None = None) -> Decimal:
        return self._duty(self.state(price), price, notes or Notes()) if price else ZERO

    def lmi(self, price: Decimal, notes: Notes | None = None) -> Decimal:
        if self._guaranteed(price, notes or Notes()):
            return ZERO
        lmi = mortgage_insurance(self.loan(price), price, self.state(price), self.today, notes) if price else ZERO
        if lmi is None:
            raise Problem("deposit_percent: no mortgage insurance rates are held for a deposit under 5%")
        return lmi

    def costs(self, price: Decimal) -> Decimal:
        if self.given.buying_costs is not None:
            return self.given.buying_costs
        return usual_buying_costs(self.state(price), price, self.today, self.loan(price) > 0)

    def cash(self, price: Decimal) -> Decimal:
        return price - self.loan(price) + self.duty(price) + self.lmi(price) + self.costs(price) if price else ZERO

    def equity_drawn(self, price: Decimal) -> Decimal:
        return min(self.given.usable_equity, max(ZERO, self.cash(price) - self.savings))

    def borrowed(self, price: Decimal) -> Decimal:
        return self.loan(price) + (self.equity_drawn(price) if self.given.usable_equity else ZERO)

    @property
    def savings(self) -> Decimal:
        return max(ZERO, (self.given.savings or ZERO) - self.given.cash_buffer)


def _by_savings(given: BorrowingInput, today: date) -> Decimal:
    purchase = _Purchase(given, today)
    return _highest_price(lambda price: purchase.cash(price) <= purchase.savings + given.usable_equity)


def _elsewhere(given: BorrowingInput, least: Decimal, today: date) -> str:
    """How much further the savings would go in the cheapest state."""
    prices = {state: _by_savings(given.model_copy(update={"state": state}), today) for state in STATE_NAMES}
    best = max(prices, key=prices.__getitem__)
    return (
        f" Where duty and fees are lowest, in {best}, they allow {money(prices[best])}." if prices[best] > least else ""
    )


def _with_the_scheme(given: BorrowingInput, max_loan: Decimal | None, today: date, notes: Notes) -> Decimal:
    """The highest price within the 5% Deposit Scheme's cap, with the least deposit or as much more as income needs."""
    scheme = _Purchase(given, today).scheme(notes)
    notes.defaults(given, "regional")
    purchase = _Purchase(given.model_copy(update={"deposit_percent": scheme.least_percent}), today)

    def affordable(price: Decimal) -> bool:
        if price > scheme.cap or (spare := purchase.savings - purchase.cash(price)) < 0:
            return False
        return max_loan is None or purchase.loan(price) - spare <= max_loan

    return _highest_price(affordable)


def _scheme_elsewhere(given: BorrowingInput, least: Decimal, max_loan: Decimal | None, today: date) -> str:
    """How much further the scheme would go in the best state."""
    each_state = (given.model_copy(update={"state": state}) for state in STATE_NAMES)
    prices = {each.state: _with_the_scheme(each, max_loan, today, Notes()) for each in each_state}
    best = max(prices, key=prices.__getitem__)
    return f" That holds in any state, and in {best} it reaches {money(prices[best])}." if prices[best] > least else ""


def _usual_rent(price: Decimal) -> Decimal:
    return min(BORROWER["most_weekly_rent"], price * BORROWER["gross_yield"] / 5200)


def _estimated_rent(given: BorrowingInput, by_savings: Decimal | None, today: date, notes: Notes) -> Decimal:
    """A dearer property earns more rent, which supports a larger loan, so the two are found together."""
    purchase, surplus = _Purchase(given, today), sum(servicing.monthly_budget(given, today, Notes()).values(), ZERO)

    def serviced(price: Decimal) -> bool:
        most = servicing.loan_repaid_by(surplus + servicing.rent_counted(_usual_rent(price), today), given, today)
        return (by_savings is None or price <= by_savings) and purchase.borrowed(price) <= most

    rent = _usual_rent(_highest_price(serviced)) // 5 * 5
    gross = rate_text(notes.cite(BORROWER)["gross_yield"])
    notes.assume("weekly_rent", f"Expected weekly rent, estimated at a {gross} yield", rent, "money")
    return rent


def _loan_if(given: BorrowingInput, change: dict[str, Any], by_savings: Decimal | None, today: date) -> Decimal:
    changed = given.model_copy(update=change)
    if given.weekly_rent is None and given.buyer == "investor":
        changed = changed.model_copy(update={"weekly_rent": _estimated_rent(changed, by_savings, today, Notes())})
    return servicing.largest_loan(changed, today, Notes())


def _about_estimates(
    given: BorrowingInput, tested: BorrowingInput, by_savings: Decimal | None, today: date, notes: Notes
) -> str:
    """What the loan rests on that the user did not say."""
    text, guessed = "", []
    if given.weekly_rent is None and tested.weekly_rent:
        guessed.append(f"{money(tested.weekly_rent)} a week of rent from the property")
    if (housing := notes.assumptions.get("monthly_housing_cost")) and housing.value:
        guessed.append(f"{housing.text} a month for your own rent")
    if guessed:
        text += f" That counts an estimated {listed(guessed)}."
    if housing and housing.value:
        loan = _loan_if(given, {"monthly_housing_cost": ZERO}, by_savings, today)
        text += f" If you pay nothing for housing, the loan is about {money(loan)}."
    unsure = given.housing is None and given.buyer == "investor" and not given.owing
    if given.monthly_housing_cost and unsure and not servicing.pays_a_mortgage(given):
        loan = _loan_if(given, {"housing": "mortgage"}, by_savings, today)
        text += f" Your housing cost is taken as rent. If it is a mortgage, the loan is about {money(loan)}."
    return text


def _missing(given: BorrowingInput, has_funds: bool, has_income: bool) -> dict[str, str]:
    housed = given.monthly_housing_cost is not None or given.buyer != "investor"
    housed = housed or servicing.may_be_the_home_loan(given)
    unknown = {
        "savings": ("your savings", not has_funds),
        "annual_income": ("your income", not has_income),
        "monthly_housing_cost": ("your housing costs", not housed),
        "monthly_living_costs": ("your living costs", given.monthly_living_costs is None),
        "weekly_rent": ("the rent you expect", given.weekly_rent is None and given.buyer == "investor"),
        "state": ("the state you would buy in", given.state is None),
    }
    return {name: words for name, (words, absent) in unknown.items() if absent}


def debt_to_income(given: BorrowingInput, loan: Decimal, price: Decimal, today: date, notes: Notes) -> Decimal | None:
    """With a new loan for a purchase at this price. Rent counts as income."""
    wages = given.earnings.wages
    gross = sum(wages, ZERO) + ((given.weekly_rent or ZERO) + given.existing_weekly_rent) * 52
    if not wages or gross < 1:
        return None
    owing = sum((each.balance for each in servicing.debts(given, Notes())), ZERO)
    ratio = cents((loan + owing + given.credit_card_limits) / gross)
    if ratio >= (limit := rule("lending.serviceability", today)["debt_to_income"]):
        notes.warn(
            f"Debt would be {rounded(ratio, 1)} times income{f' after buying at {money(price)}' if price else ''}. "
            f"Banks must ration loans at {limit} times or more, except those for new dwellings."
        )
    return ratio


def calculate_borrowing_power(given: BorrowingInput, today: date, warn_of_debt: bool = True) -> BorrowingPower:
    """A caller with a price of its own turns off the warning of debt at the highest price."""
    has_funds = given.savings is not None or given.usable_equity > 0
    has_income = bool(given.earnings.wages)
    if not (has_funds or has_income):
        raise Problem("savings: give savings, annual_income or both")
    notes, rate_given = Notes(), "interest_rate" in given.model_fields_set
    notes.defaults(given, "buyer", "deposit_percent", "cash_buffer", "interest_rate", "loan_years")
    if not rate_given and given.buyer != "investor":
        rate = given.interest_rate - notes.cite(rule("decisions.defaults"))["home_rate_discount"]
        notes.assume("interest_rate", "Interest rate, for a home loan", rate, "percent")
        given = given.model_copy(update={"interest_rate": rate})
    purchase = _Purchase(given, today)
    notes.check_percent("interest_rate", given.interest_rate)
    notes.check_percent("deposit_percent", given.deposit_percent)
    notes.rule("lending.serviceability", today)
    if not rate_given:
        notes.rule("lending.defaults", today)
    tested_at, months = servicing.tested_terms(given, today)

    by_income = max_loan = surplus = stretched = None
    by_savings, tested, budget = _by_savings(given, today) if has_funds else None, given, {}
    if has_income:
        if given.weekly_rent is None and given.buyer == "investor":
            tested = given.model_copy(update={"weekly_rent": _estimated_rent(given, by_savings, today, notes)})
        budget = servicing.monthly_budget(tested, today, notes)
        surplus = sum(budget.values(), ZERO)
        most = max_loan = servicing.loan_repaid_by(surplus, given, today)
        if given.deposit_percent == 100 and not has_funds:
            raise Problem("savings: with no loan, the price depends on savings alone")
        if given.deposit_percent < 100 or given.usable_equity:
            by_income = _highest_price(lambda price: purchase.borrowed(price) <= most)
    price = min(limit for limit in (by_savings, by_income) if limit is not None)
    limited_by: Literal["savings", "income"] = "savings" if price == by_savings else "income"
    if limited_by == "income" and max_loan and purchase.savings and given.deposit_percent >= 20:
        funds = max_loan + purchase.savings
        stretched = _highest_price(lambda each: each + purchase.duty(each) + purchase.costs(each) <= funds)
        stretched = stretched if stretched > price else None
    may_use_scheme = given.buyer == "first_home" and "deposit_percent" not in given.model_fields_set
    guaranteed = _with_the_scheme(given, max_loan, today, notes) if may_use_scheme else ZERO
    with_scheme = guaranteed if guaranteed > max(price, stretched or ZERO) else None

    loan = purchase.borrowed(price)
    ratio = debt_to_income(tested, loan, price, today, notes if warn_of_debt else Notes())
    notes.fill(given, "buying_costs", purchase.costs(price))
    if given.state is None:
        notes.assume("state", "State, taken as the one with the highest duty and fees", purchase.state(price))
    missing = _missing(given, has_funds, has_income)

    summary = (
        f"You could buy for up to **{money(price)}**, limited by {limited_by}."
        if price
        else f"On these figures, {'savings do' if limited_by == 'savings' else 'income does'} **not allow a purchase**."
    )
    if with_scheme:
        summary = (
            f"You could buy for up to **{money(with_scheme)}** if you qualify for the 5% Deposit Scheme, which needs "
            "no mortgage insurance."
        )
        summary += "" if given.state else _scheme_elsewhere(given, with_scheme, max_loan, today)
        summary += f" With {rate_text(given.deposit_percent)} down, it is **{money(price)}**, limited by {limited_by}."
    elif may_use_scheme and given.state is None and limited_by == "savings":
        summary += " The 5% Deposit Scheme may take you further, up to a price that depends on the state."
    if by_savings:
        summary += (
            f" Savings{' and equity' if given.usable_equity else ''} alone allow **{money(by_savings)}** in "
            f"{given.state or 'any state'}, with a {rate_text(given.deposit_percent)} deposit, duty and "
            f"{money(purchase.costs(by_savings))} of costs."
        )
        summary += _elsewhere(given, by_savings, today) if given.state is None and limited_by == "savings" else ""
    if max_loan and by_income:
        whose = "your" if rate_given else "an assumed"
        summary += (
            f" Income supports a loan of about {money(max_loan)}, tested at {rate_text(tested_at)} "
            f"({whose} {rate_text(given.interest_rate)} "
            "plus a lender's buffer), "
            f"which is a price of {money(by_income)}."
        )
    if has_income:
        summary += _about_estimates(given, tested, by_savings, today, notes)
    if stretched:
        summary += f" Putting in all your savings as a larger deposit would reach {money(stretched)}."
    if given.earnings.note:
        summary += f" {given.earnings.note}"
    findings = summary
    if unknown := listed(list(missing.values())):
        summary += f" This is **provisional** until you give {unknown}."
        findings += f" This is **provisional**, as it was worked out without {unknown}."
    return BorrowingPower(
        summary=summary,
        findings=findings,
        max_price=price,
        limited_by=limited_by,
        provisional=bool(missing),
        missing=list(missing),
        max_price_by_savings=by_savings,
        max_price_by_income=by_income,
        max_price_with_larger_deposit=stretched,
        max_price_with_deposit_scheme=with_scheme,
        max_loan=max_loan,
        loan=loan,
        deposit=price - purchase.loan(price),
        duty=purchase.duty(price, notes),
        lmi=purchase.lmi(price, notes),
        cash_needed=purchase.cash(price),
        monthly_repayment=monthly_repayment(loan, given.interest_rate, months),
        assessment_rate=tested_at,
        monthly_surplus=surplus,
        budget=[BudgetLine(name=name, amount=amount) for name, amount in budget.items()],
        debt_to_income=ratio,
        **notes.fields(),
    )
