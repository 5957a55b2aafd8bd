import json
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from properties.errors import Problem
from properties.requests import signed_in
from properties.schema_forms import SchemaForm
from strategies.clients.current import page_client
from strategies.clients.models import Client
from strategies.finance.portfolio_inputs import NextPurchaseInput
from strategies.holdings.models import Holding
from strategies.holdings.records import HoldingRecord, delete_holding, record_of, store_holding
from strategies.holdings.review import portfolio_input, review
from strategies.holdings.sale import SaleInput, sale_of


def _own(request: HttpRequest, id: UUID) -> Holding:
    return get_object_or_404(Holding, id=id, client__user=signed_in(request))


@require_GET
def portfolio(request: HttpRequest) -> HttpResponse:
    client, today = page_client(request), timezone.localdate()
    if not (ids := list(client.holdings.values_list("id", flat=True))):
        return render(request, "holdings/portfolio.html", {"client": client})
    form = SchemaForm(NextPurchaseInput, request.GET)
    asked = form.input if form.is_valid() else NextPurchaseInput.model_validate({})
    try:
        result = review(client, asked, today)
    except Problem as problem:
        form.add_problem(problem)
        asked = NextPurchaseInput.model_validate({})
        result = review(client, asked, today)
    context = {
        "client": client,
        "form": form,
        "result": result.model_dump(mode="json"),
        "verdict": result.summary.partition("\n\n")[2],
        "rows": list(zip(ids, result.holdings, strict=False)),
        "report_input": json.dumps(portfolio_input(client, asked).model_dump(mode="json", exclude_unset=True)),
    }
    return render(request, "holdings/portfolio.html", context, status=400 if form.errors else 200)


def _edit(request: HttpRequest, client: Client, holding: Holding | None) -> HttpResponse:
    saved = record_of(holding).model_dump(mode="json", exclude_unset=True) if holding else request.GET
    form = SchemaForm(HoldingRecord, request.POST if request.method == "POST" else None, initial=saved)
    if form.is_valid():
        try:
            messages.success(request, f"Saved {store_holding(client, form.input, holding)}.")
            return redirect("/portfolio")
        except Problem as problem:
            form.add_problem(problem)
    context = {"client": client, "form": form, "holding": holding}
    return render(request, "holdings/edit.html", context, status=400 if form.errors else 200)


@require_http_methods(["GET", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    return _edit(request, page_client(request), None)


@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, id: UUID) -> HttpResponse:
    holding = _own(request, id)
    return _edit(request, holding.client, holding)


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    holding = _own(request, id)
    delete_holding(holding)
    messages.success(request, f"Removed {holding}.")
    return redirect("/portfolio")


@require_GET
def sale(request: HttpRequest, id: UUID) -> HttpResponse:
    holding, result = _own(request, id), None
    form = SchemaForm(SaleInput, request.GET, fixed={"holding": holding.name})
    if form.is_valid():
        try:
            result = sale_of(holding, form.input, timezone.localdate()).model_dump(mode="json")
        except Problem as problem:
            form.add_problem(problem)
    return render(request, "holdings/sale.html", {"holding": holding, "form": form, "result": result})
