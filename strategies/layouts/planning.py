"""The layout of a portfolio plan."""

from typing import Any

from strategies.layouts.arranging import Arrangement
from strategies.layouts.cells import tables_of
from strategies.layouts.parts import Cell, Chart

TODAY = "in today's dollars"
LABELS = {
    "financial_year": "Year",
    "net_worth_today": "Net worth at the end",
    "net_worth": "Net worth",
    "income_from_rent": "Income from rent",
    "opening_net_worth": "Net worth today",
    "opening_cash": "Cash today, with offsets",
    "debt_free_in": "Loans cleared in",
    "runs_out_in": "Cash runs out in",
    "goal.income": "Goal a year",
    "goal.met_in": "Goal met from",
    "goal.tested_in": "Goal tested in",
    "goal.income_then": "Income from rent that year",
    "goal.shortfall": "Short of the goal",
    "goal.met_with_savings_in": "Goal met from, spending savings too",
    "goal.net_rent_each": "Net rent of one more property, with no debt",
    "goal.properties_needed": "Debt-free properties that the goal takes",
    "goal.more_properties": "More that would make up the shortfall",
    "rate_effect": "Change in rates",
    "rate_effect.extra_repayments": "Change in repayments a year",
    "rate_effect.extra_after_tax": "Change in repayments, after tax",
    "rate_effect.extra_weekly": "Change in repayments a week, after tax",
    "rate_effect.net_worth_change": "What the change in rates does to net worth",
    "rate_effect.goal_met_before": "Goal met from, at unchanged rates",
    "rate_effect.with_savings_before": "Goal met from, at unchanged rates and spending savings too",
    "next_purchase.price": "One more property: price",
    "next_purchase.weekly_rent": "One more property: rent a week",
    "next_purchase.first_fits": "One more property first fits",
    "next_purchase.equity_drawn": "One more property: equity to draw",
    "ranges.paths": "Paths simulated",
    "ranges.chance_of_goal": "Chance of the goal",
    "ranges.goal_early": "Goal met in a tenth of paths by",
    "ranges.goal_late": "Goal met in nine tenths of paths by",
    "ranges.chance_of_running_out": "Chance of running out of cash",
    "ranges.runs_out_in": "Where cash runs out, the typical year",
    "net_worth_p10": "Net worth, 10th percentile",
    "net_worth_p50": "Net worth, 50th",
    "net_worth_p90": "Net worth, 90th",
    "income_p10": "Income, 10th percentile",
    "income_p50": "Income, 50th",
    "income_p90": "Income, 90th",
    "expenses": "Running costs",
    "land_tax": "Of which land tax",
    "private_loans": "Home and private loans",
    "rentals": "Rentals, after tax",
    "cash_flows.cash": "Closing cash",
    "purchases.name": "Purchase",
    "sales.name": "Sale",
    "owners.name": "Owner",
    "equity_drawn": "With equity of",
    "cash_after_tax": "Cash left",
}
POSITION = ("value", "debt", "cash", "net_worth", "income_from_rent")
RENTALS = ("rent", "expenses", "land_tax", "interest", "principal", "tax_saving", "after_tax_cash_flow")


def _headlines(result: Arrangement) -> None:
    last, let = result["years"][-1]["financial_year"], any(each["rent"] for each in result["years"])
    if result["rate_effect"]:
        result.headline("rate_effect.extra_repayments", f"in {result['rate_effect.financial_year']}")
        result.leave_out("rate_effect.financial_year")
    if result["goal"] and let:
        wanted, sooner = f"{result.text('goal.income')} a year from rent", result["goal.met_with_savings_in"]
        with_savings = f"; {sooner} if savings are spent too" if sooner != result["goal.met_in"] else ""
        result.headline("goal.met_in", wanted + with_savings, otherwise="Not met")
    elif result["goal"]:
        result.headline("goal.properties_needed", f"for {result.text('goal.income')} a year", otherwise="None would")
    knows_income = all(each["field"] != "taxable_income" for each in result["assumptions"])
    result.headline("net_worth_today", f"{last}, {TODAY}", when=knows_income)
    result.headline("income_from_rent", f"{last}, {TODAY}", when=not result["goal"])
    if result["ranges"] and knows_income:
        tested = f"by {result['goal.tested_in']}"
        result.headline("ranges.chance_of_goal", tested, when=result["goal"] and not result["rate_effect"])
        result.headline("ranges.chance_of_running_out", "simulated, and no forecast")
    result.rests_on("taxable_income")
    for line in result.layout.headlines:
        line.cell.places = 1


def _some_columns(result: Arrangement, title: str, columns: tuple[str, ...], note: str) -> None:
    fields = result.about("years")["items"]["properties"]
    shown = {name: fields[name] for name in ("financial_year", *columns)}
    own, *inner = tables_of(title, "years", result["years"], shown, result.labels)
    table = inner[0].model_copy(update={"named_by": 2}) if inner else own
    table.title, table.note = title, note
    table.rows = [[_to_the_dollar(cell) for cell in row] for row in table.rows]
    result.layout.tables.append(table)


def _to_the_dollar(cell: Cell) -> Cell:
    return cell.model_copy(update={"unit": "money"}) if cell.unit == "cents" else cell


def _charts(result: Arrangement, dollars: str) -> None:
    years, spread = result["years"], result["ranges.years"] or []

    def lines(title: str, series: dict[str, list[Any]]) -> None:
        labels = [each["financial_year"] for each in years]
        if len(labels) > 1:
            result.layout.charts.append(Chart(title=title, kind="lines", labels=labels, series=series))

    def with_range(name: str, simulated: str) -> dict[str, list[Any]]:
        levels = {f"{level}th percentile": [each[f"{simulated}_p{level}"] for each in spread] for level in (10, 50, 90)}
        return {"The plan": [each[name] for each in years]} | (levels if spread else {})

    lines(f"Net worth, {dollars}", with_range("net_worth", "net_worth"))
    if any(each["value"] for each in years):
        goal = {"Goal": [result["goal.income"]] * len(years)} if result["goal"] else {}
        lines(f"Income from rent after all loans, {TODAY}", with_range("income_from_rent", "income") | goal)
        result.chart("years", f"Value, debt and cash, {dollars}", "lines", "financial_year", "value", "debt", "cash")
        result.chart("years", "The rentals' cash flow after tax", "columns", "financial_year", "after_tax_cash_flow")


def plan(result: Arrangement) -> None:
    result.labels = LABELS
    dollars = TODAY if result["todays_dollars"] else "in future dollars"
    note = f"Amounts are {dollars}."
    position = (
        f"{note} Income from rent is after costs and every loan, before tax, {TODAY}. "
        "Net worth is before the costs and tax of selling."
    )
    _headlines(result)
    _charts(result, dollars)
    result.table("milestones", "Along the way", folded=False, note=position)
    result.table("purchases", "Each purchase, tested on its day", folded=False)
    result.table("sales", "Each sale", folded=False)
    _some_columns(result, "Position, year by year", POSITION, position)
    _some_columns(result, "The rentals, year by year", (*RENTALS, "quarantined_loss"), note)
    _some_columns(result, "Each owner's tax", ("owners",), f"{note} Income and tax are for the whole financial year.")
    result.table("cash_flows", "The household's cash, year by year", note=f"{note} The first year runs from today.")
    result.table("ranges.years", "Simulated ranges", note=f"These are no forecast. {result['ranges.basis']}")
    result.leave_out("years", "todays_dollars", "net_worth", "ranges.basis")
