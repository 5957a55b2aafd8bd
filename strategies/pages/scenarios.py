"""The list of saved scenarios."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from properties.display.rewording import for_a_person
from properties.display.schema_forms import SchemaForm
from properties.lib.errors import Problem
from properties.lib.schemas import flat_schema
from strategies.clients.current import page_client
from strategies.scenarios import bulk, saving
from strategies.scenarios.drift import moved_inputs
from strategies.scenarios.results import MOST_LISTED, saved


def _winner(result: dict[str, Any]) -> str | None:
    """Of a decision between choices, whose amounts say only by how much."""
    return best if isinstance(best := result.get("best"), str) else None


@require_http_methods(["GET", "HEAD", "POST"])
def scenarios_page(request: HttpRequest) -> HttpResponse:
    client, today = page_client(request), timezone.localdate()
    posted = request.POST if request.method == "POST" else None
    form = SchemaForm(
        bulk.BulkChange,
        posted,
        initial=request.GET,
        hide=["scenarios"],
        fixed={"confirmed": "confirmed" in request.POST},
    )
    queries: list[str] = []
    if form.is_valid():
        try:
            request.session["scenarios_changed"] = bulk.apply(client, form.input, today).model_dump(mode="json")
        except bulk.Doubtful:
            queries = [for_a_person(doubt, flat_schema(bulk.BulkChange)) for doubt in bulk.doubts(form.input)]
        except Problem as problem:
            form.add_problem(problem)
        else:
            return redirect("/scenarios")
    page = Paginator(client.scenarios.all(), MOST_LISTED).get_page(request.GET.get("page"))
    context = {
        "client": client,
        "form": form,
        "queries": queries,
        "page": page,
        "rows": [(saved(each, today), _winner(each.result)) for each in page],
        "result": None if request.headers.get("HX-Request") else request.session.pop("scenarios_changed", None),
    }
    return render(request, "strategies/scenarios.html", context, status=400 if form.errors or queries else 200)


@require_POST
@transaction.atomic
def refresh(request: HttpRequest, id: UUID) -> HttpResponse:
    client = page_client(request)
    client.lock()
    scenario = get_object_or_404(client.scenarios, id=id)
    moved = moved_inputs(scenario)[0] if "follow_market" in request.POST else {}
    try:
        saving.rework(scenario, scenario.inputs | moved, timezone.localdate())
    except Problem as problem:
        messages.error(request, f"“{scenario}” was left as it was. {saving.explained(problem, scenario)}")
    else:
        scenario.medians = saving.medians_for(scenario)
        saving.store(scenario)
        messages.success(request, f"“{scenario}” is up to date.")
    return redirect("/scenarios")


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    client = page_client(request)
    scenario = get_object_or_404(client.scenarios, id=id)
    scenario.delete()
    client.announce("scenarios")
    messages.success(request, f"Deleted “{scenario}”.")
    return redirect("/scenarios")
