"""Kinds of input that several calculators share."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from properties.numbers.numerals import LARGEST_AMOUNT
from properties.shapes import Money, Number, Percent
from strategies.finance.years import year_name


def _plausible(day: date) -> date:
    if not 1900 <= day.year <= 2100:
        raise ValueError("give a date between 1900 and 2100")
    return day


def _as_financial_year(text: str) -> str:
    found = re.fullmatch(r"(?:FY)?\s*(20[0-9]{2})\s*[-–/]\s*(?:20)?([0-9]{2})", text.strip(), re.I)
    if not found or not year_name(int(found[1])).endswith(found[2]):
        raise ValueError('give a financial year, such as "2026-27"')
    return year_name(int(found[1]))


def _as_choice(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    choice = "_".join(value.lower().split())
    return {"trust": "discretionary_trust", "family_trust": "discretionary_trust"}.get(choice, choice)


def _as_buyer(value: Any) -> Any:
    choice = _as_choice(value.replace("-", " ")) if isinstance(value, str) else value
    others = {"first_home_buyer": "first_home", "owner_occupier": "home"}
    return others.get(choice, choice) if isinstance(choice, str) else choice


OwnerKind = Annotated[Literal["individual", "company", "discretionary_trust", "smsf"], BeforeValidator(_as_choice)]
Use = Annotated[Literal["residential", "commercial"], BeforeValidator(_as_choice)]
Buyer = Annotated[Literal["investor", "home", "first_home"], BeforeValidator(_as_buyer)]
PropertyType = Literal["house", "unit", "townhouse", "apartment", "villa"]
Day = Annotated[date, AfterValidator(_plausible)]
CalendarYear = Annotated[int, Field(ge=1900, le=2100)]
FinancialYear = Annotated[str, AfterValidator(_as_financial_year)]
Dollars = Annotated[Money, Field(ge=1, le=LARGEST_AMOUNT)]  # a price or a loan, which other figures are divided by
SignedAmount = Annotated[Money, Field(ge=-LARGEST_AMOUNT, le=LARGEST_AMOUNT)]
InterestRate = Annotated[Percent, Field(ge=0, le=30)]
GrowthRate = Annotated[Percent, Field(ge=-20, le=30)]
LoanYears = Annotated[int, Field(ge=1, le=40)]
InterestOnlyYears = Annotated[int, Field(ge=0, le=40)]
FixedYears = Annotated[Number, Field(ge=0, le=15)]


def renamed(given: Any, **other_names: str) -> Any:
    """Takes the names that a caller would guess for a nested input. One given twice is left to be refused."""
    if not isinstance(given, dict):
        return given
    given = dict(given)
    for name, others in other_names.items():
        for other in others.split():
            if other in given and given.get(name) is None:
                given[name] = given.pop(other)
    return given


def also_called(**other_names: str) -> Any:
    """`renamed` as a model's validator."""
    return model_validator(mode="before")(lambda given: renamed(given, **other_names))


def advanced(default: Any, title: str, description: str | None = None, **limits: Any) -> Any:
    """A rarely needed input, which forms fold away."""
    return Field(default, title=title, description=description, json_schema_extra={"x-advanced": True}, **limits)
