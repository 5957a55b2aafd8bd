"""The scenario editor: any calculator as a form whose result follows each keystroke."""

import json
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from properties.display.form_values import query_string
from properties.display.schema_forms import SchemaForm
from properties.lib.errors import Problem
from strategies.calculators import CALCULATORS, Calculator
from strategies.clients.current import page_client
from strategies.clients.models import Client
from strategies.finance.rulebook import rules_date
from strategies.holdings.household import calculate_for
from strategies.lookup import own_or_404
from strategies.scenarios import saving
from strategies.scenarios.changing import save_changes, scenario_form
from strategies.scenarios.models import Scenario
from strategies.scenarios.result_amounts import shifts

GROUPS = {
    "Can I afford it?": (
        "calculate_borrowing_power",
        "calculate_buying_costs",
        "calculate_loan",
        "calculate_refinance",
        "calculate_portfolio",
    ),
    "Is it a good buy?": ("calculate_cash_flow", "calculate_roi", "assess_risk", "compare_properties"),
    "Which way should I go?": (
        "plan_portfolio",
        "compare_hold_or_sell",
        "compare_ownership",
        "compare_home_or_rentvest",
        "compare_uses_of_cash",
        "list_key_dates",
    ),
    "What tax will I pay?": (
        "calculate_stamp_duty",
        "calculate_land_tax",
        "calculate_income_tax",
        "calculate_cgt",
        "calculate_tax_on_gain",
        "calculate_depreciation",
    ),
}


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    others = [name for name in CALCULATORS if not any(name in names for names in GROUPS.values())]
    groups = {
        title: [CALCULATORS[name] for name in names]
        for title, names in (GROUPS | {"Other ways to invest": others}).items()
    }
    return render(request, "strategies/calculators.html", {"groups": groups, "rules_date": rules_date()})


def _opening_values(request: HttpRequest, calculator: Calculator, scenario: Scenario | None) -> Any:
    """A link's figures, or else the saved scenario's."""
    if SchemaForm(calculator.input_model, initial=request.GET).values:
        return request.GET
    return scenario.form_inputs if scenario else {}


def _worked(client: Client, calculator: Calculator, values: Any, scenario: Scenario | None) -> dict[str, Any]:
    form = SchemaForm(calculator.input_model, values)
    if form.is_valid():
        try:
            result = calculate_for(client, calculator, form.input, timezone.localdate()).model_dump(mode="json")
        except Problem as problem:
            form.add_problem(problem)
        else:
            return {
                "values": form.values,
                "input": form.given,
                "input_json": json.dumps(form.given),
                "result": result,
                "shifts": shifts(calculator, scenario.result, result) if scenario else [],
            }
    refused = [field for field in form if field.errors]
    blank = [field for field in refused if not form.values or field.field.widget.attrs.get("aria-required")]
    needed = [field for field in blank if not field.value()]
    return {
        "values": form.values,
        "needed": needed,
        "wrong": [field for field in refused if field not in needed],
        "problems": form.non_field_errors(),
        "named_holdings": [
            holding
            for holding in client.holdings.all()
            if any(holding.name in each for each in form.non_field_errors())
        ],
    }


@require_http_methods(["GET", "HEAD", "POST"])
def editor_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in CALCULATORS:
        raise Http404
    return editor(request, name, "strategies/calculator.html", {}, saved_at=lambda scenario: "/scenarios")


def editor(
    request: HttpRequest, name: str, template: str, more: dict[str, Any], saved_at: Callable[[Scenario], str]
) -> HttpResponse:
    client, calculator = page_client(request), CALCULATORS[name]
    asked = request.POST if request.method == "POST" else request.GET
    scenario = (
        own_or_404(client.scenarios.filter(calculator=name), asked["scenario"]) if asked.get("scenario") else None
    )
    values = request.POST if request.method == "POST" else _opening_values(request, calculator, scenario)
    about = {
        "scenario": str(scenario.id) if scenario else None,
        "scenario_name": asked.get("scenario_name", scenario.name if scenario else "")[:120] or None,
        "scenario_suburb": asked.get("scenario_suburb", scenario.suburb if scenario else "")[:120] or None,
    }
    # In the address too, as a reload brings back the values that were typed over these.
    seen = (asked.get("seen") or scenario_form(scenario).seen) if scenario else None
    context = {"client": client, "calculator": calculator, "scenario": scenario, "about": about}
    context |= (worked := _worked(client, calculator, values, scenario))

    if request.headers.get("HX-Request"):
        response = render(request, "strategies/calculator_update.html", context)
        if len(link := f"{request.path}?{query_string(worked['values'] | about | {'seen': seen})}") < 4000:
            response["HX-Replace-Url"] = link  # so that a reload or a copied link keeps what was typed
        return response
    status = 400 if "save" in request.POST else 200
    if scenario and request.POST.get("save") == "changes" and "result" in worked:
        edit = save_changes(scenario, request, timezone.localdate())
        if edit.is_valid():
            messages.success(request, f"Saved “{scenario}”.")
            return redirect(saved_at(scenario))
        values, seen, status = edit.values, edit.seen, edit.status
        about |= {name: values.get(name) for name in ("scenario_name", "scenario_suburb")}
        context |= _worked(client, calculator, values, scenario) | {"edit": edit}
    elif "save" in request.POST and "result" in worked:
        new = saving.NewScenario(
            calculator=name, inputs=worked["input"], name=about["scenario_name"], suburb=about["scenario_suburb"]
        )
        saved = saving.save(client, new, timezone.localdate(), with_household=True)
        messages.success(request, f"Saved “{saved}”.")
        return redirect(saved_at(saved))
    context |= {"form": SchemaForm(calculator.input_model, initial=values), "seen": seen}
    context["unsaved"] = "save" in request.POST and "result" not in worked
    return render(request, template, context | more, status=status)
