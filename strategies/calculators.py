"""Every calculator, by its tool name. Chat, forms, saved scenarios and reports all run these same functions."""

from strategies.finance import duty, land_tax, loans, tax_return
from strategies.finance.calculation import Calculator
from strategies.finance.rulebook import rules_date

__all__ = ["CALCULATORS", "Calculator", "rules_date"]

_CORE = [
    Calculator(
        "calculate_stamp_duty",
        "Stamp duty",
        "Stamp duty and any foreign surcharge on an investment purchase.",
        duty.DutyInput,
        duty.Duty,
        duty.calculate_stamp_duty,
    ),
    Calculator(
        "calculate_loan",
        "Loan repayments",
        "Repayments and total interest, with interest only, an offset or extra repayments.",
        loans.LoanInput,
        loans.Loan,
        loans.calculate_loan,
    ),
    Calculator(
        "calculate_land_tax",
        "Land tax",
        "A year's land tax on all that one owner holds in a state.",
        land_tax.LandTaxInput,
        land_tax.LandTax,
        land_tax.calculate_land_tax,
    ),
    Calculator(
        "calculate_income_tax",
        "Income tax",
        "A year's income tax, and what a rental loss or profit does to it for each owner.",
        tax_return.IncomeTaxInput,
        tax_return.IncomeTax,
        tax_return.calculate_income_tax,
    ),
]

CALCULATORS: dict[str, Calculator] = {each.name: each for each in _CORE}
