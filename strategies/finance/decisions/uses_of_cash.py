"""What to do with a sum of money: the offset account, an index fund or a rental."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from pydantic import Field

from properties.formats import money, percent, rounded
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Percent
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.decisions.equal_cash import Savings, common_cash, total
from strategies.finance.decisions.funds import after_tax_percent, tax_on
from strategies.finance.decisions.inputs import JUDGED, FinanceInput, HorizonInput, adopt, note_horizon
from strategies.finance.decisions.rental import Rental, as_purchase
from strategies.finance.decisions.verdict import Choice, Decision, Verdict, find_flip, judge, rests_on_income
from strategies.finance.fields import Dollars, GrowthRate, InterestRate, LoanYears, advanced
from strategies.finance.lending.loans import LoanInput
from strategies.finance.rentals.deal import SETTLEMENT_DAYS, read_deal
from strategies.finance.rentals.deal_inputs import FeaturesInput
from strategies.finance.rentals.projection import note_income
from strategies.finance.rentals.selling import Flow, rate_of_return
from strategies.finance.rulebook import DEFAULTS, ZERO
from strategies.finance.tax.owners import Owner, OwnerInput, read_owners

OFFSET, FUND, PROPERTY = "The offset account", "An index fund", "An investment property"
PRICE_STEP = 5_000
CHEAPEST = 150_000  # below this, there is no property to speak of


class _Cash(Input):
    cash: Dollars = Field(title="Cash to put to work")
    home_loan: Amount | None = Field(None, title="Home loan", description="Less what is already offset. 0 for none.")
    home_interest_rate: InterestRate | None = Field(None, title="Home loan's rate")
    fund_return_percent: GrowthRate | None = Field(None, title="Index fund return before tax")
    purchase_price: Dollars | None = Field(None, description="What the cash buys if left out.")
    weekly_rent: Amount | None = None


class UsesOfCashInput(HorizonInput, FinanceInput, FeaturesInput, _Cash):
    """A property is among the choices once its state is given, and the offset account once a loan is."""

    owners: list[OwnerInput] | None = advanced(None, "Owners", "For a couple.", max_length=10)
    home_loan_years: LoanYears = advanced(25, "Years left on that loan")
    loan_for: Literal["home", "rental"] = advanced("home", "That loan paid for", "A rental's interest is deductible.")


class UseOfCash(Choice):
    return_percent: Percent | None = Field(description="A year, after tax, on all the cash put in.")


class UsesOfCash(Decision):
    fund_needs_percent: Percent | None = Field(description="The return after tax at which a fund matches the offset.")
    choices: list[UseOfCash]


def _owners(given: UsesOfCashInput, notes: Notes) -> list[Owner]:
    if given.owners:
        return read_owners(given.owners, notes)
    note_income(given, usual := DEFAULTS["taxable_income"], notes)
    return read_owners([OwnerInput(taxable_income=notes.fill(given, "taxable_income", usual))], notes)


def _fund(given: UsesOfCashInput, start: date, notes: Notes) -> Savings:
    if given.fund_return_percent is None:
        return Savings(start, given.hold_years, given.index_fund_percent)
    if "index_fund_percent" in given.model_fields_set:
        raise Problem("fund_return_percent: give the fund's return before tax or after it, but not both")
    notes.check_percent("fund_return_percent", given.fund_return_percent, Decimal("0.2"))
    terms = (given.cash, _owners(given, notes), start, given.hold_years, given.inflation_percent)
    kept = after_tax_percent(given.fund_return_percent, *terms)
    del notes.assumptions["index_fund_percent"]
    notes.assume(None, "Index fund return after tax", kept, "percent")
    notes.assume(None, "The fund's distributions, with no franking", JUDGED["fund_distribution"], "percent")
    return Savings(start, given.hold_years, kept)


def _knows_of_loan(given: UsesOfCashInput) -> bool:
    return given.home_loan is not None or given.home_interest_rate is not None


def _offset(given: UsesOfCashInput, fund: Savings, notes: Notes) -> Savings | None:
    """None with no loan, or none that is known of. A rate alone tells of a loan, but not of its size."""
    if given.home_loan == 0 or not _knows_of_loan(given):
        return None
    usual = given.interest_rate - (JUDGED["home_rate_discount"] if given.loan_for == "home" else 0)
    rate = notes.fill(given, "home_interest_rate", max(ZERO, usual))
    notes.check_percent("home_interest_rate", rate)
    notes.defaults(given, "loan_for", *["home_loan_years"] * bool(given.home_loan))
    if given.home_loan is None:
        notes.assume("home_loan", "Home loan", "always more than is in the offset")
    endless = LoanInput.model_construct(amount=Decimal("1e15"), interest_rate=rate, years=40)
    loan = endless.model_copy(update={"amount": given.home_loan, "years": given.home_loan_years})
    offset = replace(fund, loans=[loan if given.home_loan else endless])
    if given.loan_for == "home" or not (saved := min(given.cash, given.home_loan or given.cash) * rate / 100):
        return offset
    notes.assume(None, "Interest on the rental's loan", "is deductible against wages, so saving it adds to tax")
    return replace(offset, kept=1 - tax_on(saved, _owners(given, notes), fund.start) / saved)


def _price(given: UsesOfCashInput, today: date) -> Decimal:
    """The dearest that the cash buys."""
    low, high = 0, int(given.cash * 100 / max(given.deposit_percent, Decimal(1)) / PRICE_STEP) + 1
    while high - low > 1:
        middle = (low + high) // 2
        tried = as_purchase(given, purchase_price=middle * PRICE_STEP, weekly_rent=0)
        low, high = (middle, high) if read_deal(tried, today, Notes()).cash_needed <= given.cash else (low, middle)
    return Decimal(low * PRICE_STEP)


def _rental(given: UsesOfCashInput, today: date, notes: Notes) -> Rental | None:
    if given.state is None:
        if given.purchase_price or given.weekly_rent:
            raise Problem("state: give the property's state, for its duty and land tax")
        notes.prompt("Give a state to compare an investment property too.", in_a_report=None)
        return None
    price, own = given.purchase_price or _price(given, today), Notes()
    if given.purchase_price is None and price < CHEAPEST:
        notes.warn(f"{money(given.cash)} is too little for a {rate_text(given.deposit_percent)} deposit and costs.")
        return None
    rent = given.weekly_rent if given.weekly_rent is not None else rounded(price * JUDGED["gross_yield"] / 5200)
    rental = Rental.bought(as_purchase(given, purchase_price=price, weekly_rent=rent), today, own)
    if (needed := rental.line.deal.cash_needed) > given.cash:
        raise Problem(
            f"cash: that property takes {money(needed)} to buy, which is {money(needed - given.cash)} more. "
            "Lower its price or the deposit."
        )
    notes.fill(given, "purchase_price", price)
    notes.fill(given, "weekly_rent", rent)
    if given.weekly_rent is None:
        notes.warn(f"The rent is an estimate, at a gross yield of {rate_text(JUDGED['gross_yield'])}.")
    adopt(own, given, notes)
    return rental


def _fund_needs(offset: Savings, cash: list[Flow]) -> Decimal | None:
    def end_values(earning: Decimal) -> dict[str, Decimal]:
        saving = replace(offset, fund_percent=earning)
        return {OFFSET: saving.end_value(cash), FUND: replace(saving, loans=()).end_value(cash)}

    flip = find_flip(end_values, ZERO, OFFSET)
    return flip and flip.growth


def _detail(verdict: Verdict, rental: Rental | None, fund: Savings, needs: Decimal | None, cash: Decimal) -> str:
    said = [f"“{name}” ends at {money(verdict.values[name])}." for name in verdict.order]
    if rental:
        given = rental.line.deal.given
        said.append(
            f"The property costs {money(given.purchase_price)} and rents for {money(given.weekly_rent)} a week. What "
            f"it needs along the way goes into the other choices too, so each is given {money(cash)} in all."
        )
    said.append(f"The fund is taken to earn {percent(fund.fund_percent, 1)} after tax.")
    if needs is not None:
        said.append(f"It needs **{percent(needs, 1)}** after tax to match the offset, whose saving is certain.")
    return " ".join(said)


def _about_the_loan(given: UsesOfCashInput, offset: Savings) -> str:
    rate = rate_text(offset.loans[0].interest_rate)
    if given.home_loan is not None:
        return f" Your loan's rate is **assumed to be {rate}**." * (given.home_interest_rate is None)
    return f" The offset counts **only if you have a loan**, taken here as larger than the cash and at {rate}."


def compare_uses_of_cash(given: UsesOfCashInput, today: date) -> UsesOfCash:
    notes = Notes()
    note_horizon(given, notes)
    notes.cite(JUDGED)
    rental, start = _rental(given, today, notes), today + timedelta(days=SETTLEMENT_DAYS)
    fund = _fund(given, start, notes)
    offset = _offset(given, fund, notes)
    savings = ({OFFSET: offset} if offset else {}) | {FUND: fund}
    if not rental and not _knows_of_loan(given):
        raise Problem(
            "An offset account saves nothing without a loan, and none is known. Give what you owe on your home loan, "
            "and its rate. With no loan, give a state and a deposit that the cash covers, to compare a property."
        )
    if not rental and not offset:
        raise Problem("state: with no loan to offset, give a state and a deposit that the cash covers, for a property")

    def flows(growth: Decimal) -> tuple[list[Flow], list[Flow]]:
        own = rental.sold(growth).flows if rental else []
        return own, common_cash([own, [(start, -given.cash)]])

    def end_values(growth: Decimal) -> dict[str, Decimal]:
        own, cash = flows(growth)
        values = {name: each.end_value(cash) for name, each in savings.items()}
        return values | {PROPERTY: max(each.end_value(own, cash) for each in savings.values())} if rental else values

    verdict, cash = judge(end_values, given.growth_percent), flows(given.growth_percent)[1]
    needs = _fund_needs(offset, cash) if offset else None
    if rental:
        notes.assume(None, "Cash that the property does not need", "goes to the better of the other choices")
        notes.warn("The property is bought with borrowed money, so its result swings far more than the others.")
    else:
        verdict = replace(verdict, by_growth=[])
        for name in HorizonInput.model_fields.keys() - {"hold_years", "index_fund_percent"}:
            notes.assumptions.pop(name, None)
    opening = verdict.lead(fund.end) + (_about_the_loan(given, offset) if offset else "")
    opening += rests_on_income(given, notes, verdict.order[0], compare_uses_of_cash, today)
    opening += f" {verdict.turn()}" if rental else ""
    summary = findings = f"{opening}\n\n{_detail(verdict, rental, fund, needs, total(cash))}"
    if not _knows_of_loan(given):
        findings += "\n\n**The offset account is left out**, as no loan is known."
        summary = f"{findings} If you have one, give what you owe and its rate."
    paid_in = [(day, -amount) for day, amount in cash]
    return UsesOfCash(
        summary=summary,
        findings=findings,
        choices=[
            UseOfCash(
                **verdict.row(name), return_percent=rate_of_return([*paid_in, (fund.end, verdict.values[name])])[0]
            )
            for name in verdict.order
        ],
        end_date=fund.end,
        cash_put_in=total(cash),
        fund_needs_percent=needs,
        **verdict.fields(),
        **notes.fields(),
    )
