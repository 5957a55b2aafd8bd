"""What is known about an investor. A fact that is left out is unknown, never zero."""

from typing import Annotated, Any, Literal

from pydantic import Field

from properties.formats import money
from properties.shapes import Amount, Input, Part
from properties.states import State
from strategies.choices import AS_KEY
from strategies.finance.fields import advanced
from strategies.finance.household.shapes import Housing, Role

Goal = Annotated[Literal["income", "growth", "quick_profit", "retirement"], AS_KEY]
Risk = Annotated[Literal["low", "medium", "high"], AS_KEY]
Experience = Annotated[Literal["none", "some", "experienced"], AS_KEY]


class Facts(Input):
    annual_income: Amount | None = Field(None, title="Yearly income before tax")
    partner_income: Amount | None = Field(None, title="Partner's yearly income")
    household_income: Amount | None = Field(
        None, title="Household's yearly income", description="A couple's combined income, if not given for each."
    )
    savings: Amount | None = Field(None, title="Savings")
    usable_equity: Amount | None = Field(None, title="Usable equity")
    weekly_rent_received: Amount | None = Field(None, title="Rent you receive a week")
    debts: Amount | None = Field(None, title="Debts in all")
    monthly_debt_repayments: Amount | None = Field(None, title="Other loan repayments a month")
    credit_card_limit: Amount | None = Field(None, title="Credit card limits")
    monthly_housing_cost: Amount | None = Field(None, title="Rent or home loan a month")
    monthly_living_cost: Amount | None = Field(None, title="Living costs a month")
    adults: int | None = Field(None, ge=1, le=6, title="Adults")
    children: int | None = Field(None, ge=0, le=20, title="Children")
    home_city: str | None = Field(None, max_length=80, title="Home city")
    state: State | None = Field(None, title="State")
    goal: Goal | None = Field(None, title="Goal")
    horizon_years: float | None = Field(None, ge=0, le=80, title="Years to invest")
    risk_tolerance: Risk | None = Field(None, title="Appetite for risk")
    hours_per_week: float | None = Field(None, ge=0, le=168, title="Hours a week to give")
    experience: Experience | None = Field(None, title="Experience")
    housing: Annotated[Housing, AS_KEY] | None = Field(None, title="Your home")
    taxable_income: Amount | None = Field(None, title="Taxable income", description="If it differs. Before property.")
    study_loan: Amount | None = Field(None, title="Study loan balance")
    fringe_benefits: Amount | None = advanced(None, "Reportable fringe benefits")
    hospital_cover: bool | None = Field(None, title="Hospital cover")
    carried_rental_loss: Amount | None = advanced(None, "Quarantined losses carried")
    carried_capital_loss: Amount | None = advanced(None, "Capital losses carried")
    partner_taxable_income: Amount | None = Field(None, title="Partner's taxable income")
    partner_study_loan: Amount | None = Field(None, title="Partner's study loan balance")
    partner_fringe_benefits: Amount | None = advanced(None, "Partner's fringe benefits")
    partner_hospital_cover: bool | None = Field(None, title="Partner's hospital cover")
    partner_carried_rental_loss: Amount | None = advanced(None, "Partner's quarantined losses")
    partner_carried_capital_loss: Amount | None = advanced(None, "Partner's capital losses")

    def known(self) -> dict[str, Any]:
        """The facts that have a value, as JSON."""
        given = self.model_dump(mode="json", exclude_none=True, include=set(Facts.model_fields))
        return {name: value for name, value in given.items() if value != ""}


_EACH_HAS = (
    *("taxable_income", "study_loan", "fringe_benefits", "hospital_cover"),
    *("carried_rental_loss", "carried_capital_loss"),
)
# Each field of a `Person`, and the fact that holds it.
PERSONAL: dict[Role, dict[str, str]] = {
    "you": {"annual_income": "annual_income"} | {name: name for name in _EACH_HAS},
    "partner": {"annual_income": "partner_income"} | {name: f"partner_{name}" for name in _EACH_HAS},
}


def has_partner(facts: dict[str, Any]) -> bool:
    return not facts.keys().isdisjoint({"household_income", *PERSONAL["partner"].values()})


class FactLine(Part):
    """One thing known, ready to show."""

    label: str
    value: str


def label(name: str) -> str:
    return Facts.model_fields[name].title or name


def fact_lines(known: dict[str, Any]) -> list[FactLine]:
    return [
        FactLine(label=label(name), value=_shown(name, known[name])) for name in Facts.model_fields if name in known
    ]


def _shown(name: str, value: Any) -> str:
    if name in ("home_city", "state"):
        return str(value)
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, str):
        return value.replace("_", " ").capitalize()
    return f"{value:g}" if name in ("adults", "children", "horizon_years", "hours_per_week") else money(value)
