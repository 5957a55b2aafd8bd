"""Jobs that run one calculator: ask for what it cannot do without, or else answer with its summary."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.utils import timezone

from agents.basic import cautions, wording
from agents.basic.desk import Desk, Json, Wanted
from agents.basic.inputs import Sheet, fill
from agents.basic.loose import PROFILE_FACTS
from agents.basic.understanding import Ask
from properties.formats import money

USUAL_LOAN_YEARS = 30
REFORM_DAY = "2027-07-01"
_HOLDING = {"weekly_cash_flow": "Cash flow a week", "net_cash_flow": "Cash flow a year"}
# What is set side by side when a follow-up changes an input.
_HEADLINES = {
    "calculate_stamp_duty": {"duty": "Stamp duty", "surcharge": "Foreign surcharge"},
    "calculate_land_tax": {"land_tax": "Land tax"},
    "calculate_income_tax": {"total": "Tax"},
    "calculate_loan": {"monthly_repayment": "Repayment a month", "total_interest": "Total interest"},
    "calculate_cash_flow": _HOLDING
    | {"monthly_repayment": "Repayment a month", "break_even_rent": "Break-even rent", "gross_yield": "Gross yield"},
    "calculate_roi": {"irr": "Return a year (IRR)", "profit": "Profit after tax"},
    "calculate_cgt": {"net_capital_gain": "Taxable gain", "tax": "Tax"},
    "calculate_buying_costs": {"cash_needed": "Cash needed", "lmi": "Mortgage insurance"},
    "calculate_borrowing_power": {"max_price": "Highest price"},
    "assess_risk": _HOLDING | {"stressed_weekly_cash_flow": "Stressed, a week"},
    "calculate_flip": {"profit": "Profit"},
    "calculate_development": {"profit": "Profit"},
    "calculate_commercial": {"net_cash_flow": "Cash flow a year", "net_yield": "Net yield"},
}
_ABOUT_HERSELF = (
    r"\b(?<!if )(?:i|we) (?:earn|make|have|pay|spend)\b|\b(?<!if )(?:i'?m|i am) on\b|\bmy (?:salary|income|wage)"
)


def calculate(ask: Ask, desk: Desk, sheet: Sheet, *, first: str = "", then: str = "") -> str:
    ask.calculation = None
    doubted = [*ask.known.get("rivals", ()), *(["interest_rate"] if "rate_factor" in ask.known else [])]
    sheet.missing += [fact for fact in doubted if fact not in sheet.missing]
    if sheet.missing:
        desk.run_all(*_remembering(ask, desk))
        return wording.paragraphs(
            wording.ask_for(ask, sheet), cautions.left_out(ask, sheet), wording.what_was_read(ask, sheet)
        )
    if unclear := cautions.too_unclear(ask):
        return wording.paragraphs(unclear, wording.what_was_read(ask, sheet))
    result = desk.run_all((sheet.tool, sheet.given), *_remembering(ask, desk))[0]
    if "error" in result:
        return wording.paragraphs(
            wording.summary(result), cautions.left_out(ask, sheet), wording.what_was_read(ask, sheet)
        )
    ask.calculation = {"calculator": sheet.tool, "input": sheet.given}
    change, before = "", desk.previous(sheet.tool) if ask.follows else None
    if before:
        change = wording.side_by_side(
            sheet.tool, _HEADLINES.get(sheet.tool, {}), {"Before": before.result, "After": result}
        )
    return wording.paragraphs(
        cautions.left_out(ask, sheet),
        first,
        wording.summary(result),
        _how_often(ask, result),
        change,
        cautions.warnings(result, before.result if before else None),
        wording.what_was_read(ask, sheet, assumed=bool(result.get("assumptions"))),
        then,
    )


def _how_often(ask: Ask, result: Json) -> str:
    if "monthly_repayment" not in result or not (period := ask.known.get("repayment_period")):
        return ""
    return f"**I work repayments out by the month only,** so I have no {period} figure. Your lender can quote one."


def _remembering(ask: Ask, desk: Desk) -> list[Wanted]:
    """What she says of herself in passing goes in her profile, so that she is not asked for it later."""
    if ask.asked_before not in PROFILE_FACTS.values() and not re.search(_ABOUT_HERSELF, ask.text):
        return []
    personal = ("annual_income", "partner_income", "savings", "monthly_housing_cost", "monthly_living_cost")
    told = {name: ask.known[PROFILE_FACTS[name]] for name in personal if PROFILE_FACTS[name] in ask.fresh}
    return [("capture_discovery_input", told)] if told and "incomes" not in ask.known else []


def with_profile(tool: str, ask: Ask, desk: Desk, *names: str, **settled: Any) -> Sheet:
    """The profile supplies these of its facts where the conversation has not."""
    saved = {PROFILE_FACTS.get(name, name): desk.profile[name] for name in names if name in desk.profile}
    borrowed = saved.keys() - ask.known.keys()
    sheet = fill(tool, Ask(known=saved | ask.known), **settled)
    if taken := [fact.replace("_", " ") for fact in sheet.used if fact in borrowed]:
        sheet.notes.append(f"From your profile: {', '.join(taken)}.")
    sheet.used = [fact for fact in sheet.used if fact not in borrowed]
    return sheet


def deal_sheet(tool: str, ask: Ask, desk: Desk, **settled: Any) -> Sheet:
    personal = ask.known.get("owner", "individual") == "individual" and "incomes" not in ask.known
    return with_profile(tool, ask, desk, *(["annual_income"] if personal else []), **settled)


def duty(ask: Ask, desk: Desk) -> str:
    sheet = fill("calculate_stamp_duty", ask)
    if ask.known.get("own_home"):
        sheet.notes.append(
            "**This is an investor's duty.** I do not cover concessions for a home that you will live in."
        )
    if sheet.missing or "states" not in ask.known:
        return calculate(ask, desk, sheet)
    results = desk.run_all(*((sheet.tool, sheet.given | {"state": state}) for state in ask.known["states"]))
    sheet.used.remove("state")
    return wording.paragraphs(
        cautions.left_out(ask, sheet), *map(wording.summary, results), wording.what_was_read(ask, sheet)
    )


def land_tax(ask: Ask, desk: Desk) -> str:
    in_perth = any(place["name"] == "Perth" for place in ask.known.get("places", ()))
    sheet = fill("calculate_land_tax", ask, perth_metro=in_perth or None)
    if values := ask.known.get("land_values"):
        sheet.given["other_land_value"] = sum(values[1:])
        sheet.used.append("land_values")
    return calculate(ask, desk, sheet)


def income_tax(ask: Ask, desk: Desk) -> str:
    loss = ask.known.get("rental_loss")
    sheet = deal_sheet("calculate_income_tax", ask, desk, rental_result=-loss if loss else None)
    sheet.used.append("rental_loss")
    if not sheet.given.keys() & {"taxable_income", "owners"}:
        sheet.missing.append("income")
    return calculate(ask, desk, sheet)


def _loan_sheet(ask: Ask) -> Sheet:
    known, settled = ask.known, dict[str, Any](years=ask.known.get("loan_years", USUAL_LOAN_YEARS))
    if known.get("interest_only") and "interest_only_years" not in known:
        settled["interest_only_years"] = settled["years"]
    if "loan" in known:
        ask = replace(ask, known={fact: value for fact, value in known.items() if fact != "price"})
    sheet = fill("calculate_loan", ask, **settled)
    sheet.used += ["loan_years", *(["interest_only"] if "interest_only_years" not in known else [])]
    if "loan_years" not in known:
        sheet.notes.append(f"I took the term to be {USUAL_LOAN_YEARS} years.")
    if not known.keys() & {"loan", "price"}:
        sheet.missing.insert(0, "loan")
    return sheet


def _on_either_loan(ask: Ask, desk: Desk, sheet_for: Callable[[Ask], Sheet]) -> str:
    """Asked to choose between interest only and P&I, it shows both."""
    if not ask.known.get("either_loan") or sheet_for(ask).missing:
        return calculate(ask, desk, sheet_for(ask))
    sheets = [sheet_for(replace(ask, known=ask.known | {"interest_only": each})) for each in (True, False)]
    only, both = desk.run_all(*((sheet.tool, sheet.given) for sheet in sheets))
    if "error" in both:
        return wording.summary(both)
    ask.known["interest_only"] = False
    table = wording.side_by_side(sheets[0].tool, _HEADLINES[sheets[0].tool], {"Interest only": only, "P&I": both})
    return wording.paragraphs(
        cautions.left_out(ask, sheets[1]),
        table,
        f"On P&I: {wording.summary(both)}",
        _how_often(ask, both),
        cautions.warnings(both),
        wording.what_was_read(ask, sheets[1]),
    )


def loan(ask: Ask, desk: Desk) -> str:
    return _on_either_loan(ask, desk, _loan_sheet)


def cash_flow(ask: Ask, desk: Desk) -> str:
    return _on_either_loan(ask, desk, lambda each: _holding_sheet(each, desk))


def _holding_sheet(ask: Ask, desk: Desk) -> Sheet:
    sheet = deal_sheet("calculate_cash_flow", ask, desk)
    if "state" not in sheet.given and not sheet.missing:
        sheet.notes.append("Tell me the state to include its duty and land tax.")
    return sheet


def returns(ask: Ask, desk: Desk) -> str:
    return calculate(ask, desk, _needing(deal_sheet("calculate_roi", ask, desk), "state"))


def risk(ask: Ask, desk: Desk) -> str:
    return calculate(ask, desk, deal_sheet("assess_risk", ask, desk))


def buying_costs(ask: Ask, desk: Desk) -> str:
    return calculate(ask, desk, with_profile("calculate_buying_costs", ask, desk, "savings"))


def borrowing(ask: Ask, desk: Desk) -> str:
    if "state" not in ask.known and (state := ask.known.get("home", {}).get("state")):
        ask.known["state"] = state
    sheet = with_profile("calculate_borrowing_power", ask, desk, *PROFILE_FACTS, "state")
    if not sheet.given.keys() & {"annual_income", "savings"}:
        sheet.missing.append("income")
    elif "savings" in sheet.given:
        _needing(sheet, "state")
    sheet.used.append("price")  # "Can I afford 700k?" is answered by the highest price
    return calculate(ask, desk, sheet)


def cgt(ask: Ask, desk: Desk) -> str:
    known, settled, notes = ask.known, dict[str, Any](purchase_price=None, sale_price=None), []
    used = []
    if known.get("valued_on", "")[:4] == REFORM_DAY[:4] and "value" in known:
        settled["value_1_july_2027"], used = known["value"], ["value", "valued_on"]
    elif "sale_price" not in known and "value" in known:
        settled["sale_proceeds"], used = known["value"], ["value"]
    if "cost_base" not in known and "price" in known:
        settled["cost_base"] = known["price"]
        used.append("price")
        notes.append("I took the price as the cost base. Adding duty and other costs would lower the gain.")
    if "sale_date" not in known and re.search(r"\b(?:now|today|this (?:year|month))\b", ask.text):
        known["sale_date"] = timezone.localdate().isoformat()
    sheet = deal_sheet("calculate_cgt", ask, desk, **settled)
    sheet.used += used
    sheet.notes += notes
    return calculate(ask, desk, sheet)


def flip(ask: Ask, desk: Desk) -> str:
    sheet = deal_sheet("calculate_flip", ask, desk)
    by_the_period = " a " in ask.said.get("holding_costs", "")
    return calculate(ask, desk, _needing(sheet, "months") if by_the_period else sheet)


def development(ask: Ask, desk: Desk) -> str:
    sheet = fill("calculate_development", ask)
    dearer_than_it_sells = not sheet.missing and ask.known["build_cost"] > ask.known["sale_price"]
    if dearer_than_it_sells and "build_cost" in ask.fresh and ask.asked_before != "build_cost":
        sheet.missing.append("build_cost")  # it may be the cost of them all
    return calculate(ask, desk, sheet)


def commercial(ask: Ask, desk: Desk) -> str:
    return calculate(ask, desk, fill("calculate_commercial", ask))


def smsf(ask: Ask, desk: Desk) -> str:
    if "use" not in ask.fresh and "property_type" in ask.fresh:
        ask.known["use"] = "residential"
    return calculate(ask, desk, fill("check_smsf", ask))


def compare(ask: Ask, desk: Desk) -> str:
    deals = ask.known["deals"]
    shared = None if all("state" in deal for deal in deals) else ask.known.get("state")
    sheet = deal_sheet("compare_properties", ask, desk, properties=deals, state=shared, property_type=None)
    read = (f"{money(deal['purchase_price'])} renting for {money(deal['weekly_rent'])} a week" for deal in deals)
    sheet.notes.append(f"The properties: {'; '.join(read)}.")
    ask.fresh, ask.unread = [fact for fact in ask.fresh if fact not in ("price", "rent")], []
    if not all("state" in deal for deal in deals):
        _needing(sheet, "state")
    return calculate(ask, desk, sheet)


def new_or_established(ask: Ask, desk: Desk) -> str:
    """The cash flow of the established home also gives the saving that a new one would make."""
    sheet = deal_sheet("calculate_cash_flow", ask, desk, new_dwelling=False)
    if not sheet.given.keys() & {"taxable_income", "owners"}:
        sheet.missing.append("income")
    ask.follows = False
    verdict = (
        "**On tax, new comes out ahead** at the same price and rent. Its losses still reduce tax on wages after "
        "1 July 2027, and only a new dwelling keeps the full CGT discount. These figures are for the established home:"
    )
    return calculate(ask, desk, sheet, first=verdict)


def _needing(sheet: Sheet, name: str) -> Sheet:
    if name not in (*sheet.given, *sheet.missing):
        sheet.missing.append(name)
    return sheet
