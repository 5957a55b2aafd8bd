"""A month's budget as a lender tests it, and the largest new loan that what is left would repay."""

from bisect import bisect_left
from datetime import date
from decimal import Decimal

from properties.formats import money
from properties.lib.errors import Problem
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.lending.borrowing_shapes import BorrowingInput, ExistingLoan
from strategies.finance.lending.loans import monthly_repayment, repayment_factor
from strategies.finance.rulebook import DEFAULTS, ZERO, cents, rule
from strategies.finance.tax.income_tax import note_tax_rules, total_tax
from strategies.finance.tax.study_loan_and_surcharge import study_loan_repayment
from strategies.finance.years import financial_year

BORROWER = rule("estimates.borrower")
USUAL_MONTHS = 360
Budget = dict[str, Decimal]  # a month's amounts; a cost is negative


def _pay(given: BorrowingInput, today: date, notes: Notes) -> Budget:
    year, deduction = financial_year(today), notes.cite(rule("income_tax.work_deduction", today))["amount"]
    note_tax_rules("individual", year, notes)
    wages, take_home, repaid = given.earnings.wages, ZERO, ZERO
    for name in ("partner_study_loan", "partner_salary_packaging"):
        if getattr(given, name) and len(wages) < 2:
            raise Problem(f"{name}: give each person's income with it")
    for wage, whose in zip(wages, ("", "partner_"), strict=False):
        packaged, reported = getattr(given, f"{whose}salary_packaging"), getattr(given, f"{whose}fringe_benefits")
        if packaged:
            packaged, reported = _packaging(whose, wage, packaged, reported, today, notes)
        taxable = max(ZERO, wage - packaged - deduction)
        take_home += wage - total_tax(taxable, year)
        repaid += study_loan_repayment(taxable + (reported or ZERO), getattr(given, f"{whose}study_loan"), year, notes)
    return {"Pay after tax": take_home / 12, "Study loan repayments": -repaid / 12}


def _packaging(
    whose: str, wage: Decimal, packaged: Decimal, reported: Decimal | None, today: date, notes: Notes
) -> tuple[Decimal, Decimal]:
    """The pay that goes untaxed, and the larger amount that a study loan's test adds back for it."""
    table = notes.cite(rule("lending.salary_packaging", today))
    if packaged > wage:
        raise Problem(f"{whose}salary_packaging: it is part of the income, so cannot be larger")
    if packaged > (cap := table["charity_cap"] + table["meals_cap"]):
        notes.warn(f"Only {money(cap)} of salary packaging was counted: the most that a charity can pay untaxed.")
        packaged = cap
    notes.assume(None, "Packaged salary", "untaxed, and spent on living or housing costs")
    if reported is None:
        reported = cents(packaged * table["gross_up"]) if packaged > table["reported_over"] else ZERO
    return packaged, reported


def _living(given: BorrowingInput, notes: Notes) -> Decimal:
    adults = DEFAULTS["living_two_adults" if len(given.earnings.wages) > 1 else "living_one_adult"]
    floor = adults + given.children * DEFAULTS["living_each_child"]
    living: Decimal = notes.fill(given, "monthly_living_costs", floor)
    if living < floor:
        notes.warn(
            f"Living costs were raised from {money(living)} to {money(floor)} a month. "
            "A lender uses its benchmark for the household where that is higher."
        )
    return max(living, floor)


def may_be_the_home_loan(given: BorrowingInput) -> bool:
    return bool(given.existing_debt) or any(loan.home is not False for loan in given.existing_loans)


def pays_a_mortgage(given: BorrowingInput) -> bool:
    """Debt or equity with no rent coming in can only be the home's."""
    if given.housing:
        return given.housing == "mortgage"
    owns = may_be_the_home_loan(given) or given.usable_equity > 0
    return any(loan.home for loan in given.existing_loans) or (owns and not given.existing_weekly_rent)


def _rent_paid(given: BorrowingInput, notes: Notes) -> Decimal:
    if given.buyer != "investor":
        if given.monthly_housing_cost and not pays_a_mortgage(given):
            notes.assume(None, "The rent that you pay now", "ends when you move in, so it is not counted")
        return ZERO
    if given.monthly_housing_cost is not None:
        return ZERO if pays_a_mortgage(given) else given.monthly_housing_cost
    if given.housing != "rent" and (pays_a_mortgage(given) or may_be_the_home_loan(given)):
        notes.assume("monthly_housing_cost", "Housing cost a month, beyond any loans given", ZERO, "money")
        return ZERO
    rent = notes.cite(BORROWER)["rent_two_adults" if len(given.earnings.wages) > 1 else "rent_one_adult"]
    notes.assume("monthly_housing_cost", "Rent that you pay a month, estimated", rent, "money")
    return rent


def debts(given: BorrowingInput, notes: Notes) -> list[ExistingLoan]:
    """Every property loan, once. A mortgage known only by its repayment is given the balance that it would repay."""
    loans, repayment = list(given.existing_loans), given.monthly_housing_cost
    mortgage = bool(repayment) and pays_a_mortgage(given)
    if given.housing == "mortgage" and repayment is None and not given.owing:
        raise Problem("monthly_housing_cost: give the home loan's repayment, or its balance as existing_debt")
    if repayment:
        notes.fill(given, "housing", "mortgage" if mortgage else "rent")
    listed_already = any(loan.home is not False for loan in loans)
    if mortgage and may_be_the_home_loan(given):
        notes.assume(None, "Your housing cost", "the repayment on a loan given, so it is counted once")
    elif mortgage and repayment:
        balance = round(repayment / repayment_factor(given.interest_rate, USUAL_MONTHS), -3)
        notes.assume("existing_debt", "Home loan balance, estimated from its repayment", balance, "money")
        loans.append(ExistingLoan.model_construct(name="Home loan", balance=balance, monthly_repayment=repayment))
    if given.existing_debt:
        paid = repayment if mortgage and not listed_already else None
        loans.append(
            ExistingLoan.model_construct(name="Existing loans", balance=given.existing_debt, monthly_repayment=paid)
        )
    return loans


def _months_left(loan: ExistingLoan, rate: Decimal, notes: Notes) -> int:
    if loan.years_left:
        return max(1, round(loan.years_left * 12))
    paid, terms = loan.monthly_repayment, range(1, USUAL_MONTHS)
    if paid and not loan.interest_only_years:
        return 1 + bisect_left(terms, True, key=lambda months: monthly_repayment(loan.balance, rate, months) <= paid)
    notes.assume(None, "Years left on a loan with no term given", USUAL_MONTHS // 12)
    return USUAL_MONTHS


def _tested_repayments(given: BorrowingInput, buffer: Decimal, notes: Notes) -> Budget:
    """Each at its own rate plus the buffer, as principal and interest over the years that follow interest only."""
    lines: Budget = {}
    for number, loan in enumerate(debts(given, notes), 1):
        rate = given.interest_rate if loan.interest_rate is None else loan.interest_rate
        notes.check_percent("interest_rate", rate)
        months = _months_left(loan, rate, notes)
        repaying = months - round(loan.interest_only_years * 12)
        if loan.interest_only_years and repaying < 12:  # interest only to its end, so it would be refinanced
            repaying = max(months, USUAL_MONTHS - round(loan.interest_only_years * 12))
        name = f"{loan.name or ('Home loan' if loan.home else f'Loan {number}')}, tested at {rate_text(rate + buffer)}"
        tested = monthly_repayment(loan.balance, rate + buffer, repaying)
        lines[name] = lines.get(name, ZERO) - tested
    return lines


def rent_counted(weekly_rent: Decimal, today: date) -> Decimal:
    """A month's."""
    return weekly_rent * 52 / 12 * rule("lending.serviceability", today)["rent_counted"] / 100


def monthly_budget(given: BorrowingInput, today: date, notes: Notes) -> Budget:
    lending = notes.rule("lending.serviceability", today)
    notes.defaults(given, *([] if given.existing_loans else ["existing_debt"]))
    notes.defaults(given, "study_loan", "credit_card_limits", "monthly_other_repayments")
    if rent := (given.weekly_rent or ZERO) + given.existing_weekly_rent:
        notes.assume(None, "Share of rent that a lender counts", lending["rent_counted"], "percent")
    notes.warn(f"Each lender has its own test.{' No negative gearing benefit is counted.' * bool(rent)}")
    lines = {
        **_pay(given, today, notes),
        "Rent that a lender counts": rent_counted(rent, today),
        "Living costs": -_living(given, notes),
        "Rent that you pay": -_rent_paid(given, notes),
        **_tested_repayments(given, lending["buffer"], notes),
        "Car and personal loans": -given.monthly_other_repayments,
        "Credit cards": -given.credit_card_limits * lending["card_monthly"] / 100,
    }
    return {name: cents(amount) for name, amount in lines.items() if amount}


def tested_terms(given: BorrowingInput, today: date) -> tuple[Decimal, int]:
    """The new loan's rate with the buffer, and its months of principal and interest."""
    if given.interest_only_years >= given.loan_years:
        raise Problem("interest_only_years: must be shorter than loan_years")
    buffer = rule("lending.serviceability", today)["buffer"]
    return given.interest_rate + buffer, (given.loan_years - given.interest_only_years) * 12


def loan_repaid_by(surplus: Decimal, given: BorrowingInput, today: date) -> Decimal:
    return max(ZERO, surplus / repayment_factor(*tested_terms(given, today))) // 1


def largest_loan(given: BorrowingInput, today: date, notes: Notes) -> Decimal:
    """With no search for a price, so only the rent that is given counts."""
    return loan_repaid_by(sum(monthly_budget(given, today, notes).values(), ZERO), given, today)
