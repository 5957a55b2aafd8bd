"""Saved scenarios and shortlisted properties, side by side."""

from collections import Counter
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from properties.charts import line_chart
from properties.form_values import query_string
from properties.labels import label, written
from properties.schemas import flat_schema
from strategies.calculators import CALCULATORS
from strategies.clients.current import page_client
from strategies.clients.models import Client
from strategies.lookup import own_or_404
from strategies.scenarios import saving
from strategies.scenarios.figures import figures
from strategies.scenarios.models import Scenario
from strategies.shortlist.models import ShortlistItem, Stage

MOST_COLUMNS = 6
# Only where more, or less, is plainly better for the buyer.
BEST = dict.fromkeys(
    ("net_cash_flow", "weekly_cash_flow", "gross_yield", "net_yield", "irr", "profit"), max
) | dict.fromkeys(("cash_needed", "total_interest", "break_even_rent"), min)


class Cell(NamedTuple):
    text: str
    best: bool = False


def _as_scenario(client: Client, item: ShortlistItem) -> Scenario:
    inputs = {"purchase_price": item.price, "weekly_rent": item.weekly_rent, "state": item.state or None}
    new = saving.NewScenario(calculator="calculate_cash_flow", inputs=inputs, name=str(item)[:120], suburb=None)
    return saving.draft(client, new, timezone.localdate())


def figure_rows(columns: list[Scenario]) -> list[tuple[str, list[Cell]]]:
    """What every column has comes first. Of what only one has, its first few figures are enough."""
    found = [
        figures(CALCULATORS[each.calculator], each.result, rows=each.calculator != "calculate_roi") for each in columns
    ]
    shared = Counter(name for each in found for name, figure in each.items() if figure.value)
    rows = []
    for name in sorted(shared, key=lambda name: not all(name in each for each in found)):
        if sum(name in each for each in found) == 1 < len(found) and not any(name in list(each)[:4] for each in found):
            continue
        values = [value for each in found if name in each and (value := each[name].value) is not None]
        best = BEST[name](values) if name in BEST and len(set(values)) > 1 else None
        cells = [
            Cell(each[name].text, best is not None and each[name].value == best) if name in each else Cell("–")
            for each in found
        ]
        rows.append((next(each[name].label for each in found if name in each), cells))
    return rows


def input_rows(columns: list[Scenario]) -> list[tuple[str, list[Cell]]]:
    """Each input that any column gave, with the default that the others used."""
    schemas = [flat_schema(CALCULATORS[each.calculator].input_model)["properties"] for each in columns]
    rows = []
    for name in dict.fromkeys(name for each in columns for name in each.inputs):
        cells, title = [], name
        for column, fields in zip(columns, schemas, strict=True):
            assumed = next((each["text"] for each in column.result["assumptions"] if each["field"] == name), None)
            if name in column.inputs and name in fields:
                title = label(name, fields[name])
                cells.append(Cell(written(column.inputs[name], fields[name])))
            else:
                cells.append(Cell(f"{assumed} (assumed)" if assumed else "–"))
        rows.append((title, cells))
    return rows


def _equity_chart(columns: list[Scenario]) -> SafeString | None:
    series: dict[str, dict[str, Any]] = {
        f"{at}. {each.name}": {year["financial_year"]: year["equity"] for year in each.result["years"]}
        for at, each in enumerate(columns, 1)
        if each.calculator == "calculate_roi"
    }
    years = sorted({year for each in series.values() for year in each})
    lines = {name: [each.get(year) for year in years] for name, each in series.items()}
    return line_chart("Equity, on each one's assumed growth", years, lines, "money") if lines else None


@require_safe
def compare_page(request: HttpRequest) -> HttpResponse:
    client = page_client(request)
    scenarios = client.scenarios.filter(calculator__in=CALCULATORS)
    items = client.shortlist.filter(price__gte=1, weekly_rent__isnull=False).exclude(stage=Stage.REJECTED)
    asked = {kind: list(dict.fromkeys(request.GET.getlist(kind))) for kind in ("scenario", "item")}
    if not request.GET and not request.headers.get("HX-Request"):
        asked["scenario"] = [str(each.id) for each in scenarios[:2]]
    columns = [own_or_404(scenarios, each) for each in asked["scenario"][:MOST_COLUMNS]]
    links = [query_string({"scenario": str(each.id)}) for each in columns]
    for wanted in asked["item"][: MOST_COLUMNS - len(columns)]:
        columns.append(_as_scenario(client, own_or_404(items, wanted)))
        links.append(query_string(columns[-1].inputs | {"scenario_name": columns[-1].name}))
    context = {
        "client": client,
        "scenarios": scenarios.only("id", "name", "client"),
        "shortlisted": items,
        "asked": asked,
        "too_many": len(asked["scenario"]) + len(asked["item"]) > MOST_COLUMNS,
        "columns": list(zip(columns, links, strict=True)),
        "tables": {"Figures": figure_rows(columns), "Inputs": input_rows(columns)},
        "chart": _equity_chart(columns),
    }
    return render(request, "strategies/compare.html", context)
