"""The few sentences that basic mode writes itself. Every figure in them is the user's own or a tool's."""

import re
from typing import Any

from agents.basic.desk import Json
from agents.basic.inputs import Sheet
from agents.basic.understanding import Ask
from agents.tools.registry import all_tools
from properties.formats import listed, money, percent
from properties.schemas import flat_schema
from properties.text import literal

_NAMES = {
    "deposit_percent": "deposit",
    "lvr": "loan",
    "loan_years": "term",
    "interest_only_years": "interest only for",
    "vacancy_weeks": "vacant",
    "vacancy_percent": "vacancy",
    "management_percent": "management",
    "expenses": "other costs",
    "rate_rise": "rates up",
    "rate_fall": "rates down",
    "rent_fall_percent": "rent down",
    "price_fall_percent": "prices down",
    "hold_years": "held for",
    "selling_percent": "selling costs",
    "lease_years": "lease",
    "months": "taking",
    "purchase_date": "bought",
    "sale_date": "sold",
    "valued_on": "valued on",
}
_CHOICES: dict[tuple[str, Any], str] = {
    ("interest_only", True): "interest only",
    ("interest_only", False): "principal and interest",
    ("foreign", True): "foreign buyer",
    ("new_dwelling", True): "new dwelling",
    ("new_dwelling", False): "established",
    ("use", "commercial"): "commercial",
    ("owner", "company"): "owned by a company",
    ("owner", "discretionary_trust"): "owned by a trust",
    ("owner", "smsf"): "owned by an SMSF",
    ("related_party", True): "used by a member or relative",
    ("management_percent", 0): "self-managed",
    ("vacancy_weeks", 0): "no vacancy",
    ("deposit_percent", 0): "no deposit",
    ("deposit_percent", 100): "no loan",
}
QUESTIONS = {
    "state": "Which state or territory is it in?",
    "price": "What is the purchase price?",
    "rent": "What is the weekly rent?",
    "net_rent": "What is the net rent for a year?",
    "loan": "How much is the loan?",
    "interest_rate": "What is the interest rate now?",
    "land_value": "What is the land value? It is on the council rates notice, and is less than the price.",
    "income": "What is the yearly income, before tax?",
    "savings": "How much have you saved?",
    "purchase_date": "When did you buy it?",
    "sale_date": "When is the sale?",
    "cost_base": "What is the cost base: the price that you paid, with duty and other buying costs?",
    "sale_price": "What will it sell for?",
    "renovation": "What will the renovation cost?",
    "months": "How many months will it take from buying to selling?",
    "dwellings": "How many dwellings will you build?",
    "build_cost": "What will each dwelling cost to build, including GST?",
    "places": "Which suburb?",
}
CAN_DO = """\
- **What a property costs to hold:** give me the price, the weekly rent and the state.
- **Other sums:** duty, repayments, tax, borrowing power, flips, developments, commercial property and SMSF rules.
- **Suburbs:** "Tell me about Aldinga Beach SA", or "Which Adelaide suburbs have the best yields?"
- **A listing:** paste its text.
- **Your own plan:** "Where do I start?", your shortlist, scenarios, portfolio and reports.

Every [calculator](/calculators) also has a form."""


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(part for part in parts if part)


def summary(result: Json) -> str:
    if "error" in result:
        if re.search(r"\bThe user\b", result["error"]):
            return "That was not approved, so nothing was changed."
        error = result["error"].removeprefix("near: ").rstrip(".")
        said = literal(error) if error[:1].isupper() else f"I could not do that: {literal(error.replace('_', ' '))}"
        return said if error.endswith("?") else f"{said}."
    return str(result.get("summary") or result.get("answer") or "Done.")


def phrase(ask: Ask, fact: str) -> str:
    value = ask.known.get(fact)
    if fact in ask.said:
        return ask.said[fact] and f"{_NAMES.get(fact, fact.replace('_', ' '))} {ask.said[fact]}"
    if fact == "state":
        return str(value or "")
    return _CHOICES.get((fact, value), "") if isinstance(value, str | int) else ""


def what_was_read(ask: Ask, sheet: Sheet, assumed: bool = False) -> str:
    """The inputs, and the way to the form."""
    read = [text for fact in dict.fromkeys(sheet.used) if (text := phrase(ask, fact))]
    lines = [f"I read: {', '.join(read)}." if read else "", *sheet.notes]
    if sheet.missing:
        lines.append(f"Or [use the form]({sheet.link}).")
    else:
        what = "the assumptions" if assumed else "any of it"
        lines.append(f"You can [change {what} in the form]({sheet.link}).")
    return " ".join(filter(None, lines))


def question(ask: Ask, fact: str) -> str:
    ask.asked = fact
    if fact == "state" and (shared := ask.undecided):
        return f"Which {literal(shared['name'])} do you mean: the one in {listed(shared['states'], 'or')}?"
    if both := ask.known.get("rivals", {}).get(fact):
        return f"Which {fact.replace('_', ' ')} should I use: {listed(both, 'or')}?"
    return QUESTIONS.get(fact, f"What is the {fact.replace('_', ' ')}?")


def ask_for(ask: Ask, sheet: Sheet) -> str:
    """One question, with notice of any that will follow. The state is left to last, as a place may yet give it."""
    first, *rest = sorted(sheet.missing, key=lambda fact: fact == "state")
    later = f" I will also need the {listed([fact.replace('_', ' ') for fact in rest])}." if rest else ""
    return question(ask, first) + later


def table(heading: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, rule, *rows))


def side_by_side(tool: str, figures: dict[str, str], results: dict[str, Json]) -> str:
    """Those of the figures that differ between the results."""
    fields = flat_schema(all_tools()[tool].result_model, "serialization")["properties"]
    rows = []
    for name, label in figures.items():
        values = [result.get(name) for result in results.values()]
        if len(set(values)) > 1:
            is_rate = fields[name].get("x-unit") == "percent"
            rows.append([label, *(percent(each) if is_rate else money(each, "repayment" in name) for each in values)])
    return table(["", *results], rows) if rows else ""
