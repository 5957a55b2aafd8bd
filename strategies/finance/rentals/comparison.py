"""Two to five purchases on the same assumptions, and what drives the difference."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from pydantic import AliasChoices, Field

from properties.formats import money, percent
from properties.lib.errors import Problem
from properties.shapes import Input, Money, Part, Percent
from properties.states import State
from strategies.finance.calculation import Assumption, Calculation, Noted, Notes, rate_text
from strategies.finance.fields import GrowthRate, advanced
from strategies.finance.rentals.deal_inputs import FeaturesInput, OutlookInput, PropertyInput, TermsInput
from strategies.finance.rentals.projection import describe_income
from strategies.finance.rentals.returns import ESTIMATED, Roi, RoiInput, calculate_roi, estimates_in
from strategies.finance.rentals.risk import MeansInput, Rating, Risk, RiskInput, assess_risk
from strategies.finance.rulebook import ZERO, cents
from strategies.finance.turning_points import where_it_turns


class NamedInput(Input):
    name: str | None = Field(None, max_length=120, validation_alias=AliasChoices("name", "label"))


class ComparedInput(PropertyInput, NamedInput):
    growth_percent: GrowthRate | None = advanced(None, "Its own price growth a year")


class CandidatesInput(Input):
    properties: list[ComparedInput] = Field(min_length=2, max_length=5)


class CompareInput(MeansInput, OutlookInput, TermsInput, FeaturesInput, CandidatesInput):
    """What a property leaves out, it takes from the shared inputs."""

    rank_by: Literal["irr", "cash_flow", "net_yield"] = Field(
        "irr",
        title="Rank by",
        json_schema_extra={"x-labels": {"irr": "Return after tax", "cash_flow": "Cash flow", "net_yield": "Net yield"}},
    )
    rate_rise: Percent = Field(Decimal(2), ge=0, le=15, title="Rate rise to test", description="In points.")


class Compared(Part):
    name: str
    rank: int
    state: State | None
    purchase_price: Money
    weekly_rent: Money
    duty: Money | None
    cash_needed: Money
    gross_yield: Percent
    net_yield: Percent
    net_cash_flow: Money
    weekly_cash_flow: Money
    stressed_weekly_cash_flow: Money
    growth_percent: Percent
    irr: Percent | None
    irr_low: Percent | None
    irr_high: Percent | None
    profit: Money
    risk: Rating


class Driver(Part):
    name: str
    amounts: list[Money] = Field(description="Over the hold, for each property. They sum to its profit.")
    advantage: Money = Field(description="Of the best over the next best, for each $100,000 of price.")


class Best(Part):
    name: str
    state: State | None
    purchase_price: Money
    weekly_rent: Money
    inputs: dict[str, Any] = Field(description="For calculate_roi.")


class Comparison(Calculation):
    best: Best
    properties: list[Compared] = Field(description="In the order given.")
    drivers: list[Driver]


def _profit_parts(price: Decimal, roi: Roi) -> dict[str, Decimal]:
    def total(name: str) -> Decimal:
        return sum((getattr(year, name) for year in roi.years), ZERO)

    return {
        "Rent": total("rent"),
        "Running costs": total("land_tax") - total("expenses"),
        "Land tax": -total("land_tax"),
        "Interest": -total("interest"),
        "Duty and buying costs": price - roi.cash_needed - roi.loan,
        "Price growth": roi.sale.price - price,
        "Selling costs": -roi.sale.selling_costs,
        "Income tax and CGT": roi.total_tax_saving - roi.sale.tax,
    }


def _drivers(rows: list[Compared], returns: list[Roi], best: int, second: int) -> list[Driver]:
    parts = [_profit_parts(row.purchase_price, roi) for row, roi in zip(rows, returns, strict=True)]

    def scaled(index: int, name: str) -> Decimal:
        return parts[index][name] / rows[index].purchase_price * 100_000

    return [
        Driver(
            name=name,
            amounts=[each[name] for each in parts],
            advantage=cents(scaled(best, name) - scaled(second, name)),
        )
        for name in parts[0]
        if any(each[name] for each in parts)
    ]


def _mention(name: str, index: int) -> str:
    """A name is the user's text: one that holds a figure or markup stays out of the summary."""
    return (
        name
        if re.fullmatch(r"[\w ,.'’/()&-]+", name) and not re.search(r"\d\s*[km]\b", name)
        else f"Property {index + 1}"
    )


def _once(names: list[str], texts: list[list[str]]) -> list[str]:
    said = (
        text if all(text in other for other in texts) else f"{name}: {text}"
        for name, own in zip(names, texts, strict=True)
        for text in own
    )
    return list(dict.fromkeys(said))


def _notes(names: list[str], returns: list[Roi], shared: list[Assumption]) -> Noted:
    """What holds for all is said once. The rest names its property."""
    notes: Noted = {
        "assumptions": shared,
        "warnings": _once(names, [roi.warnings for roi in returns]),
        "cautions": _once(names, [roi.cautions for roi in returns]),
        "sources": [],
    }
    for index, (name, roi) in enumerate(zip(names, returns, strict=True)):
        for each in roi.assumptions:
            field = each.field if each.field in CompareInput.model_fields else None
            if all(each in other.assumptions for other in returns):
                notes["assumptions"] += [each.model_copy(update={"field": field})] if index == 0 else []
            else:
                own = f"properties.{index}.{field}" if field in ComparedInput.model_fields else field
                notes["assumptions"].append(each.model_copy(update={"field": own, "label": f"{each.label}, {name}"}))
        notes["sources"] += [each for each in roi.sources if each not in notes["sources"]]
    return notes


def _row(name: str, deal: RoiInput, roi: Roi, risk: Risk) -> Compared:
    return Compared(
        name=name,
        rank=0,
        state=deal.state,
        purchase_price=deal.purchase_price,
        weekly_rent=deal.weekly_rent,
        duty=roi.duty,
        cash_needed=roi.cash_needed,
        gross_yield=roi.gross_yield,
        net_yield=roi.net_yield,
        net_cash_flow=roi.net_cash_flow,
        weekly_cash_flow=risk.weekly_cash_flow,
        stressed_weekly_cash_flow=risk.stressed_weekly_cash_flow,
        growth_percent=deal.growth_percent,
        irr=roi.irr,
        irr_low=roi.cases[0].irr,
        irr_high=roi.cases[-1].irr,
        profit=roi.profit,
        risk=risk.rating,
    )


# How each ranking orders the rows, and how it is put in words. A return that cannot be worked out comes last.
RANKINGS: dict[str, tuple[Callable[[Compared], Any], Callable[[Compared], str]]] = {
    "irr": (
        lambda row: (row.irr is not None, row.irr or 0, row.profit),
        lambda row: (
            f"a profit of {money(row.profit)}"
            if row.irr is None
            else f"a return of {percent(row.irr)} a year after tax"
        ),
    ),
    "cash_flow": (lambda row: row.net_cash_flow, lambda row: f"a cash flow of {money(row.weekly_cash_flow)} a week"),
    "net_yield": (lambda row: row.net_yield, lambda row: f"a net yield of {percent(row.net_yield)}"),
}


def _summary(
    given: CompareInput, rows: list[Compared], names: list[str], order: list[int], drivers: list[Driver], income: str
) -> str:
    key, words = RANKINGS[given.rank_by]
    best, second = rows[order[0]], rows[order[1]]
    others = "; ".join(f"{names[index]}, {words(rows[index])}" for index in order[1:])
    verdict = "ties for first" if key(best) == key(second) else "comes out best"
    text = f"**{names[order[0]]}** {verdict}, with **{words(best)}**. Then: {others}."
    text += income * (given.rank_by == "irr")
    if leading := [each for each in sorted(drivers, key=lambda each: -each.advantage)[:2] if each.advantage >= 100]:
        reasons = " and ".join(f"{money(each.advantage)} on {each.name.lower()}" for each in leading)
        text += f" For each $100,000 of price, over {given.hold_years} years it beats {names[order[1]]} by {reasons}."
    text += (
        f" Its cash flow before tax is {money(best.weekly_cash_flow)} a week, or "
        f"{money(best.stressed_weekly_cash_flow)} with rates up {rate_text(given.rate_rise)}."
    )
    if len({row.growth_percent for row in rows}) > 1:
        return f"{text} Their growth rates differ, and are assumptions, not forecasts."
    return f"{text} All are assumed to grow at {rate_text(best.growth_percent)} a year, which is not a forecast."


def _where_it_turns(
    given: CompareInput, deals: list[RoiInput], returns: list[Roi], rows: list[Compared], names: list[str], today: date
) -> str:
    """Whether another would win, were one of the estimates of the best two wrong."""
    key = RANKINGS[given.rank_by][0]
    now = f"{names[[row.rank for row in rows].index(1)]} comes out best"

    def verdict(index: int, field: str, value: Decimal) -> str:
        roi = calculate_roi(deals[index].model_copy(update={field: value}), today, test_estimates=False)
        figures = {name: getattr(roi, name) for name in ("irr", "profit", "net_cash_flow", "net_yield")}
        tried = [row.model_copy(update=figures) if place == index else row for place, row in enumerate(rows)]
        return f"{names[max(range(len(rows)), key=lambda place: key(tried[place]))]} comes out best"

    return "".join(
        where_it_turns(f"{ESTIMATED[field]} of {names[index]}", estimate, now, partial(verdict, index, field), most)
        for index, row in enumerate(rows)
        if row.rank <= 2
        for field, estimate, most in estimates_in(deals[index], returns[index].assumptions)
    )


def compare_properties(given: CompareInput, today: date) -> Comparison:
    of_risk = {"rate_rise", *MeansInput.model_fields}
    shared = given.model_dump(exclude_unset=True, exclude={"properties", "rank_by", *of_risk})
    shared |= {"already_owned": False} if given.contract_date or given.settlement_date else {}
    deals = [
        RoiInput.model_validate(shared | each.model_dump(exclude_unset=True, exclude={"name"}))
        for each in given.properties
    ]
    states = [deal.state for deal in deals]
    if any(states) and None in states:
        raise Problem(f"properties.{states.index(None)}.state: give it, so that every property bears its duty")
    if len(set(states)) > 1 and (given.other_land or given.other_land_value):
        field = "other_land" if given.other_land else "other_land_value"
        raise Problem(f"{field}: land counts only in its own state, so give it on the property that is there")
    returns, rows = [], []
    for index, (each, deal) in enumerate(zip(given.properties, deals, strict=True)):
        stressed = deal.model_dump(exclude_unset=True, include=set(RiskInput.model_fields))
        try:
            returns.append(calculate_roi(deal, today, test_estimates=False))
        except Problem as problem:
            raise Problem(f"Property {index + 1}: {problem}") from problem
        means = given.model_dump(exclude_unset=True, include=of_risk)
        risk = assess_risk(RiskInput.model_validate(stressed | means), today, test_estimates=False)
        rows.append(_row((each.name or "").strip() or f"Property {index + 1}", deal, returns[-1], risk))
    order = sorted(range(len(rows)), key=lambda index: RANKINGS[given.rank_by][0](rows[index]), reverse=True)
    for rank, index in enumerate(order, 1):
        rows[index].rank = rank

    names, best = [_mention(row.name, index) for index, row in enumerate(rows)], rows[order[0]]
    drivers, notes = _drivers(rows, returns, order[0], order[1]), Notes()
    notes.defaults(given, "rank_by", "rate_rise")
    summary = _summary(given, rows, names, order, drivers, describe_income(returns[0].assumptions))
    summary += _where_it_turns(given, deals, returns, rows, names, today)
    return Comparison(
        summary=summary,
        findings=summary,
        best=Best(
            name=best.name,
            state=best.state,
            purchase_price=best.purchase_price,
            weekly_rent=best.weekly_rent,
            inputs=deals[order[0]].model_dump(mode="json", exclude_unset=True),
        ),
        properties=rows,
        drivers=drivers,
        **_notes(names, returns, notes.fields()["assumptions"]),
    )
