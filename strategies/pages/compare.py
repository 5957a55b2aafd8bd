"""Saved scenarios and shortlisted properties, side by side."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from properties.display.charts import line_chart
from properties.display.form_values import query_string
from properties.lib.schemas import flat_schema
from strategies.calculators import CALCULATORS
from strategies.clients.current import page_client
from strategies.layouts.cells import input_lines
from strategies.layouts.parts import Cell, Table
from strategies.layouts.results import layout_of
from strategies.layouts.side_by_side import MOST_COLUMNS, by_label, lined_up, side_by_side
from strategies.lookup import own_or_404
from strategies.scenarios.models import Scenario
from strategies.scenarios.shortlisted import as_scenario, workable
from strategies.shortlist.models import Stage

# Only where more, or less, is plainly better for the buyer.
BEST = dict.fromkeys(
    ("net_cash_flow", "weekly_cash_flow", "gross_yield", "net_yield", "irr", "profit"), max
) | dict.fromkeys(("cash_needed", "total_interest", "break_even_rent"), min)
CHARTED = (
    ("calculate_roi", "equity", "Equity, on each one's assumed growth"),
    ("plan_portfolio", "net_worth", "Net worth, on each plan's assumptions"),
    ("plan_portfolio", "income_from_rent", "Income from rent after all loans, in today's dollars"),
)


def _with_the_best_marked(table: Table) -> Table:
    for row in table.rows:
        ranked = [cell for cell in row if cell.field in BEST and isinstance(cell.value, float)]
        if len({str(cell) for cell in ranked}) > 1:
            best = BEST[ranked[0].field](ranked, key=lambda cell: float(cell.value or 0))
            row[:] = [cell.model_copy(update={"tone": "best"}) if str(cell) == str(best) else cell for cell in row]
    return table


def _inputs(columns: list[Scenario]) -> Table:
    """Each input that any column gave, with the default that the others used."""
    given = [
        by_label(list(input_lines(each.inputs, flat_schema(CALCULATORS[each.calculator].input_model))))
        for each in columns
    ]
    asked = {label for each in given for label in each}
    for own, column in zip(given, columns, strict=True):
        assumed = (each for each in column.result["assumptions"] if each["label"] in asked - own.keys())
        own |= {each["label"]: Cell(value=f"{each['text']} (assumed)") for each in assumed}
    return lined_up("Inputs", given, [each.name for each in columns])


def _over_the_years(columns: list[Scenario], calculator: str, figure: str, title: str) -> SafeString | None:
    series: dict[str, dict[str, Any]] = {
        f"{at}. {each.name}{' (today’s dollars)' * each.result.get('todays_dollars', False)}": {
            year["financial_year"]: year[figure] for year in each.result["years"]
        }
        for at, each in enumerate(columns, 1)
        if each.calculator == calculator
    }
    years = sorted({year for each in series.values() for year in each})
    lines = {name: [each.get(year) for year in years] for name, each in series.items()}
    return line_chart(title, years, lines, "money") if lines else None


@require_safe
def compare_page(request: HttpRequest) -> HttpResponse:
    client = page_client(request)
    scenarios, items = client.scenarios.filter(calculator__in=CALCULATORS), workable(client)
    asked = {kind: list(dict.fromkeys(request.GET.getlist(kind))) for kind in ("scenario", "item")}
    if not any(asked.values()) and not request.headers.get("HX-Request"):
        if scenarios and "shortlist" not in request.GET:
            asked["scenario"] = [str(each.id) for each in scenarios[:2]]
        else:
            asked["item"] = [str(each.id) for each in items[:MOST_COLUMNS]]
    shown = {"scenario": asked["scenario"][:MOST_COLUMNS]}
    shown["item"] = asked["item"][: MOST_COLUMNS - len(shown["scenario"])]
    columns = [own_or_404(scenarios, each) for each in shown["scenario"]]
    links = [query_string({"scenario": str(each.id)}) for each in columns]
    for wanted in shown["item"]:
        columns.append(as_scenario(own_or_404(items, wanted)))
        links.append(query_string(columns[-1].inputs | {"scenario_name": columns[-1].name}))
    layouts = [layout_of(each.calculator, each.result) for each in columns]
    figures = side_by_side(layouts, [each.name for each in columns])
    context = {
        "client": client,
        "scenarios": scenarios.only("id", "name", "client"),
        "shortlisted": items,
        "unpriced": client.shortlist.exclude(id__in=items).exclude(stage=Stage.REJECTED).exclude(address=""),
        "asked": asked,
        "shown": shown,
        "too_many": shown != asked,
        "columns": list(zip(columns, links, layouts, strict=True)),
        "tables": [*map(_with_the_best_marked, figures), _inputs(columns)],
        "charts": [chart for each in CHARTED if (chart := _over_the_years(columns, *each))],
    }
    return render(request, "strategies/compare.html", context)
