"""Whether the rules let a self-managed super fund make a purchase. It gives facts and figures, and never advice."""

from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field

from properties.formats import long_date, money
from properties.shapes import Amount, Input, Money, Part, Share
from properties.states import State
from strategies.finance.calculation import Calculation, Notes
from strategies.finance.fields import Day, Dollars, InterestRate, PropertyType, Use, advanced
from strategies.finance.rentals.deal import read_deal
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rentals.projection import first_year
from strategies.finance.rulebook import ZERO, rule
from strategies.finance.tax.income_tax import note_tax_rules, total_tax
from strategies.finance.ventures.projects import VENTURE_DEFAULTS
from strategies.finance.years import financial_year

ADVICE = (
    "These are facts, not a recommendation. See a licensed financial adviser before you set up a fund or buy through "
    "one; ASIC's Moneysmart site has the register of advisers."
)
Outcome = Literal["pass", "fail", "unknown"]


class SmsfInput(Input):
    use: Use = "residential"
    borrowing: bool | None = Field(None, title="The fund would borrow")
    related_party: bool | None = Field(
        None, title="A related party would use it", description="A member, a relative or their business."
    )
    state: State | None = None
    purchase_price: Dollars | None = None
    weekly_rent: Amount | None = None
    fund_balance: Amount | None = Field(None, title="Cash in the fund")
    wholly_business_use: bool | None = advanced(None, "Used wholly and exclusively in a business")
    market_rent: bool = advanced(True, "Let at market rent")
    contract_date: Day | None = advanced(None, "Contract date")
    refinancing: bool = advanced(False, "Refinancing a loan from before 10 August 2026")
    deposit_percent: Share = advanced(VENTURE_DEFAULTS["commercial_deposit_percent"], "Deposit, if it borrows")
    interest_rate: InterestRate = advanced(VENTURE_DEFAULTS["commercial_interest_rate"], "Interest rate")
    annual_expenses: Amount | None = advanced(None, "Running costs a year")
    property_type: PropertyType | None = advanced(None, "Property type")
    land_value: Amount | None = advanced(None, "Land value", "For land tax.")


class RuleCheck(Part):
    rule: str
    outcome: Outcome
    reason: str


class Smsf(Calculation):
    allowed: bool | None = Field(description="By the rules checked. Null until the facts are given.")
    may_borrow: bool
    may_let_to_related_party: bool
    checks: list[RuleCheck]
    duty: Money | None = None
    cash_needed: Money | None = None
    fund_cash_left: Money | None = None
    net_cash_flow: Money | None = Field(None, description="In the first year, before tax.")
    fund_tax: Money | None = Field(None, description="On the first year's rent, before depreciation.")


def _borrowing(given: SmsfInput, business: bool, on: date, notes: Notes) -> tuple[bool, str]:
    starts = notes.cite(rule("ventures.smsf_borrowing", on)).starts
    if on < starts or given.refinancing:
        return True, f"Contracts and loans from before {long_date(starts)} may keep borrowing, and may be refinanced."
    limit = f"Since {long_date(starts)}, new borrowing by a fund is limited to business real property"
    if business:
        return True, f"{limit}, which this is while it is used wholly and exclusively in a business."
    return False, f"{limit}, and this is not. A fund may still buy it without a loan."


def _letting(given: SmsfInput, business: bool, on: date, notes: Notes) -> tuple[bool, str]:
    notes.cite(rule("ventures.smsf_related_parties", on))
    if business:
        return given.market_rent, "Business real property may be leased to a related business, but only at market rent."
    what = "dwelling" if given.use == "residential" else "property, unless it is business real property,"
    return False, f"A fund's {what} cannot be lived in by, or let to, a member or a relative, even at market rent."


def _outcome(permitted: bool, wanted: bool | None) -> Outcome:
    if permitted or wanted is False:
        return "pass"
    return "fail" if wanted else "unknown"


def _figures(given: SmsfInput, borrows: bool, business: bool, on: date, notes: Notes) -> dict[str, Any]:
    terms: dict[str, Any] = {"deposit_percent": 100, "interest_rate": given.interest_rate}
    if borrows:
        notes.defaults(given, "deposit_percent", "interest_rate")
        terms = {"deposit_percent": given.deposit_percent, "interest_rate": given.interest_rate}
    else:
        notes.assume(None, "Loan", "none; the fund pays cash")
    if business and given.annual_expenses is None:
        notes.assume("annual_expenses", "Outgoings", "paid by the tenant")
        terms["annual_expenses"] = ZERO
    of_the_property = {"state", "use", "purchase_price", "annual_expenses", "property_type", "land_value"}
    shared = given.model_dump(include=of_the_property, exclude_none=True)
    wanted = DealInput(**shared | terms, weekly_rent=given.weekly_rent or ZERO, owner="smsf", contract_date=on)
    working = Notes()
    deal = read_deal(wanted, on, working)
    notes.assume(None, "Buying costs apart from duty", deal.buying_costs, "money")
    for cited in working.rules:
        notes.cite(cited)
    notes.take_warnings(working)
    if deal.estimated_duty:
        notes.assume(None, "Stamp duty, estimated as the middle of the states'", deal.estimated_duty, "money")
    figures = {"duty": deal.duty, "cash_needed": deal.cash_needed}
    if given.fund_balance is not None:
        figures["fund_cash_left"] = given.fund_balance - deal.cash_needed
    if given.weekly_rent is not None:
        year, tax_year = first_year(deal), financial_year(on)
        note_tax_rules("smsf", tax_year, notes)
        notes.assume(None, "Running costs a year, with management and land tax", year.expenses, "money")
        for name in sorted(working.assumptions.keys() & {"land_value", "property_type"}):
            notes.assumptions[name] = working.assumptions[name]
        notes.warn("The fund's own accounting, audit and trust costs are not included.")
        taxable = max(ZERO, year.rent - year.expenses - year.interest)
        figures |= {"net_cash_flow": year.cash_flow, "fund_tax": total_tax(taxable, tax_year, "smsf")}
    return figures


def _describe(figures: dict[str, Any], borrows: bool) -> str:
    text = f"{'With a' if borrows else 'With no'} loan, the fund would need {money(figures['cash_needed'])} in cash"
    left: Decimal | None = figures.get("fund_cash_left")
    if left is not None:
        text += f", leaving {money(left)}" if left >= 0 else f", and is **{money(-left)} short**"
    if "net_cash_flow" in figures:
        text += f". Its cash flow would be {money(figures['net_cash_flow'])} a year before tax"
    return f"{text}."


def check_smsf(given: SmsfInput, today: date) -> Smsf:
    notes = Notes()
    on = notes.fill(given, "contract_date", today)
    notes.defaults(given, "use")
    business = notes.fill(given, "wholly_business_use", given.use == "commercial")
    (may_borrow, why_borrow), (may_let, why_let) = (
        _borrowing(given, business, on, notes),
        _letting(given, business, on, notes),
    )
    checks = [
        RuleCheck(rule="Borrowing", outcome=_outcome(may_borrow, given.borrowing), reason=why_borrow),
        RuleCheck(rule="Use by a member or relative", outcome=_outcome(may_let, given.related_party), reason=why_let),
    ]
    notes.warn("Not checked: who the seller is, the fund's deed and investment strategy, and any lender's terms.")
    failed = [check for check in checks if check.outcome == "fail"]
    allowed = False if failed else None if any(check.outcome == "unknown" for check in checks) else True
    if failed:
        verdict = "**No**, for two reasons." if len(failed) > 1 else "**No.**"
    else:
        verdict = "**These two rules allow it.**" if allowed else "**Only within these two rules.**"
    parts = [verdict, "\n".join(f"- {check.reason}" for check in failed or checks)]
    figures = {}
    if given.purchase_price is not None:
        borrows = bool(given.borrowing and may_borrow)
        figures = _figures(given, borrows, business, on, notes)
        parts.append(_describe(figures, borrows))
    summary = "\n\n".join([*parts, ADVICE])
    return Smsf(
        summary=summary,
        findings=summary,
        allowed=allowed,
        may_borrow=may_borrow,
        may_let_to_related_party=may_let,
        checks=checks,
        **figures,
        **notes.fields(),
    )
