"""From what is known to a calculator's input. Fields of one name mean one thing in every calculator."""

from dataclasses import dataclass, field
from typing import Any

from agents.basic.understanding import Ask
from agents.tools.registry import all_tools
from properties.form_values import query_string
from properties.schemas import flat_schema

# A field that is not here takes the fact of its own name.
_FACTS = {
    "purchase_price": "price",
    "land_price": "price",
    "weekly_rent": "rent",
    "amount": "loan",
    "years": "loan_years",
    "annual_expenses": "expenses",
    "taxable_income": "income",
    "annual_income": "income",
    "offset_balance": "offset",
    "extra_monthly": "extra_repayment",
    "growth_percent": "growth",
    "rent_growth_percent": "rent_growth",
    "inflation_percent": "inflation",
    "contract_date": "purchase_date",
    "sale_proceeds": "sale_price",
    "buying_costs": "legals",
    "legal_costs": "legals",
    "cash_buffer": "buffer",
    "existing_debt": "debts",
    "usable_equity": "equity",
    "children": "dependants",
    "monthly_housing_cost": "housing_costs",
    "monthly_living_costs": "living_costs",
    "monthly_other_repayments": "debt_repayments",
    "credit_card_limits": "card_limits",
    "renovation_cost": "renovation",
    "agent_percent": "selling_percent",
    "marketing_costs": "marketing",
    "build_cost_each": "build_cost",
    "sale_price_each": "sale_price",
    "contingency_percent": "contingency",
    "target_margin_percent": "margin",
    "fund_balance": "super_balance",
    "share_percent": "share",
}


@dataclass
class Sheet:
    """One calculator's input, as far as it can be filled in."""

    tool: str
    given: dict[str, Any] = field(default_factory=dict)
    used: list[str] = field(default_factory=list)  # the facts that went into it
    missing: list[str] = field(default_factory=list)  # the facts that it cannot do without
    notes: list[str] = field(default_factory=list)  # what was taken for granted

    @property
    def link(self) -> str:
        return f"/calculators/{self.tool}?{query_string(self.given)}".rstrip("?")


def fill(tool: str, ask: Ask, **settled: Any) -> Sheet:
    """`settled` holds fields that the job has decided for itself; None leaves one out."""
    schema, known, sheet = flat_schema(all_tools()[tool].input_model), ask.known, Sheet(tool)
    fields = schema["properties"]
    for name, about in fields.items():
        fact = _FACTS.get(name, name)
        if name in settled:
            sheet.given[name] = settled[name]
        elif fact in known and known[fact] in about.get("enum", [known[fact]]):
            sheet.given[name] = known[fact]
            sheet.used.append(fact)
    if "deposit_percent" in fields:
        _deposit(sheet, known, by_amount="deposit" in fields)
    if "vacancy_weeks" in fields and "vacancy_percent" in known:
        _derive(sheet, "vacancy_weeks", round(known["vacancy_percent"] * 0.52, 2), "vacancy_percent")
    if "rate_change" in fields:
        _rate_change(sheet, known, stresses="rate_rise" in fields)
    if "owners" in fields:
        _owners(sheet, known)
    sheet.given = {name: value for name, value in sheet.given.items() if value is not None}
    sheet.missing = [_FACTS.get(name, name) for name in schema.get("required", ()) if name not in sheet.given]
    return sheet


def _derive(sheet: Sheet, name: str, value: Any, *facts: str) -> None:
    sheet.given[name] = value
    sheet.used += facts


def _deposit(sheet: Sheet, known: dict[str, Any], by_amount: bool) -> None:
    price = known.get("price", 0)
    if "deposit_percent" in known:
        return
    if "lvr" in known:
        _derive(sheet, "deposit_percent", round(100 - known["lvr"], 6), "lvr")
    elif price > 0 and "deposit" in known and not by_amount:
        _derive(sheet, "deposit_percent", round(100 * known["deposit"] / price, 8), "deposit")
    elif price > 0 and "loan" in known:
        _derive(sheet, "deposit_percent", round(100 - 100 * known["loan"] / price, 8), "loan")


def _rate_change(sheet: Sheet, known: dict[str, Any], stresses: bool) -> None:
    if "rate_fall" in known:
        _derive(sheet, "rate_change", -known["rate_fall"], "rate_fall")
    elif "rate_rise" in known and not stresses:
        _derive(sheet, "rate_change", known["rate_rise"], "rate_rise")


def _owners(sheet: Sheet, known: dict[str, Any]) -> None:
    incomes, facts = known.get("incomes"), ["incomes"]
    if not incomes and {"income", "partner_income"} <= known.keys():
        incomes, facts = [known["income"], known["partner_income"]], ["income", "partner_income"]
    if not incomes:
        return
    shares = known.get("shares", [])
    if len(shares) != len(incomes):
        shares = [known["share"], 100 - known["share"]] if "share" in known and len(incomes) == 2 else []
    if not shares and not known.get("equal_shares"):
        sheet.notes.append("I took the owners' shares to be equal.")
    owners = [
        {"taxable_income": income} | ({"share_percent": shares[index]} if shares else {})
        for index, income in enumerate(incomes)
    ]
    sheet.given.pop("taxable_income", None)
    _derive(sheet, "owners", owners, *facts, "shares" if "shares" in known else "share")
