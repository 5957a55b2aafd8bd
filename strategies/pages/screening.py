from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from properties.display.labels import label, written
from properties.display.schema_forms import SchemaForm
from properties.lib.errors import Problem
from properties.lib.schemas import flat_schema
from strategies.clients.current import page_client
from strategies.clients.models import Client
from strategies.reports.downloads import download
from strategies.screening.export import screening_csv, screening_workbook
from strategies.screening.screen import ScreeningInput, screen
from strategies.shortlist.editing import NewItem, save_item
from strategies.shortlist.models import Stage
from strategies.strategy.criteria import Criteria, criteria_of, current_strategy

PAGE_SIZE = 50
EXPORTS = {"csv": screening_csv, "xlsx": screening_workbook}


def _brief_lines(brief: Criteria) -> list[tuple[str, str]]:
    fields = flat_schema(Criteria)["properties"]
    given = brief.model_dump(mode="json", exclude_defaults=True)
    return [(label(name, fields[name]), written(value, fields[name])) for name, value in given.items() if value != []]


def _shortlist(request: HttpRequest, client: Client) -> HttpResponse:
    """Then back to the same row, as the user is working down a list."""
    form = SchemaForm(NewItem, {"listing_id": request.POST.get("listing_id")})
    here = f"/screening?{request.GET.urlencode()}"
    if form.is_valid():
        with suppress(Problem):
            save_item(client, form.input)
            return redirect(f"{here}#listing-{form.input.listing_id}")
    messages.error(request, "That listing could not be shortlisted. It may have been deleted.")
    return redirect(here)


@require_http_methods(["GET", "POST"])
def screening(request: HttpRequest) -> HttpResponse:
    client = page_client(request)
    if request.method == "POST":
        return _shortlist(request, client)
    order = {name: request.GET[name] for name in ("sort", "descending") if request.GET.get(name)}
    form = SchemaForm(ScreeningInput, request.GET, fixed=order, hide=("sort", "descending"))
    strategy = current_strategy(client)
    brief = _brief_lines(criteria_of(strategy)) if strategy else []
    context: dict[str, Any] = {"client": client, "form": form, "strategy": strategy, "brief": brief}
    if not form.is_valid():
        return render(request, "screening/screening.html", context, status=400)
    today, page, extension = timezone.localdate(), request.GET.get("page", "1"), request.GET.get("export", "")
    try:
        if extension in EXPORTS:
            content = EXPORTS[extension](screen(client, form.input, today))
            return download(content, f"Screening {client.name} {today}", extension)
        result = screen(client, form.input, today, page, PAGE_SIZE)
    except Problem as problem:
        return render(request, "screening/screening.html", context | {"problem": problem})
    columns = {
        "listing": "Listing",
        "verdict": "Against the brief",
        "price": "Asking",
        "gross_yield": "Yield",
        "cash_needed": "Cash needed",
        "weekly_cost": f"Cost a week, {'after' if result.after_tax else 'before'} tax",
        "highest_offer": "Highest offer",
    }
    stages = dict(client.shortlist.values_list("listing_id", "stage"))
    context |= {
        "shortlisted": {id for id, stage in stages.items() if stage != Stage.REJECTED},
        "rejected": {id for id, stage in stages.items() if stage == Stage.REJECTED},
        "result": result.model_dump(mode="json", exclude={"results"}),
        "rows": result.results,
        "page": Paginator(range(result.screened), PAGE_SIZE).get_page(page),
        "columns": columns,
        "order": form.input,
    }
    return render(request, "screening/screening.html", context)
