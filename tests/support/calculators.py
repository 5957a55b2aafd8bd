"""Runs a calculator on a fixed day, with no database."""

from datetime import date

from agents.tools.registry import all_tools
from strategies.calculators import CALCULATORS

TODAY = date(2026, 12, 25)

# An established house in Queensland that loses exactly $12,700 a year.
HOUSE = {
    "state": "QLD",
    "purchase_price": 650_000,
    "weekly_rent": 600,
    "interest_rate": 6.5,
    "interest_only": True,
    "management_percent": 8,
    "annual_expenses": 6_500,
}
COUPLE = [{"name": "Asha", "taxable_income": 180_000}, {"name": "Ben", "taxable_income": 60_000}]


def work(name, /, **given):
    """The result itself, with exact amounts. Bad input raises `Problem`, as it does from the tool."""
    return CALCULATORS[name].function(all_tools()[name].read(given), TODAY)


def figures(name, /, **given):
    return work(name, **given).model_dump(mode="json")


def assumed(result):
    return {each["field"] or each["label"]: each["value"] for each in result["assumptions"]}


def warns(result, words):
    return any(words in warning for warning in result["warnings"])
