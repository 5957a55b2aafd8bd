import json
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from properties.display.edit_forms import EditForm
from properties.display.schema_forms import SchemaForm
from properties.lib.edits import locked_if_posted
from properties.lib.errors import Problem
from properties.lib.requests import signed_in
from strategies.clients.current import page_client
from strategies.clients.models import Client
from strategies.finance.portfolio.inputs import NextPurchaseInput
from strategies.holdings.calendar_file import calendar_of, dates_of
from strategies.holdings.models import Holding
from strategies.holdings.owners import OwnerFields, change_owner, fields_of, losses_dropped, owner_rows, remove_owner
from strategies.holdings.records import HoldingRecord, delete_holding, leaving_with, record_of, store_holding
from strategies.holdings.review import review
from strategies.holdings.sale import SaleInput, opening_input, sale_of
from strategies.reports.downloads import download


def _own(request: HttpRequest, id: UUID) -> Holding:
    return get_object_or_404(Holding, id=id, client__user=signed_in(request))


@require_GET
def portfolio(request: HttpRequest) -> HttpResponse:
    client, today = page_client(request), timezone.localdate()
    owners = owner_rows(client)
    key_dates = dates_of(client, today)
    if not (ids := list(client.holdings.values_list("id", flat=True))):
        return render(request, "holdings/portfolio.html", {"owners": owners, "key_dates": key_dates})
    form = SchemaForm(NextPurchaseInput, request.GET)
    asked = form.input if form.is_valid() else NextPurchaseInput.model_validate({})
    try:
        result = review(client, asked, today)
    except Problem as problem:
        form.add_problem(problem)
        asked = NextPurchaseInput.model_validate({})
        result = review(client, asked, today)
    context = {
        "owners": owners,
        "key_dates": key_dates,
        "has_rentals": any(row.use != "home" for row in result.holdings),
        "form": form,
        "result": result.model_dump(mode="json"),
        "verdict": result.summary.partition("\n\n")[2],
        "rows": list(zip(ids, result.holdings, strict=False)),
        "report_input": json.dumps(asked.model_dump(mode="json", exclude_unset=True)),
    }
    return render(request, "holdings/portfolio.html", context, status=400 if form.errors else 200)


@require_GET
def calendar(request: HttpRequest) -> HttpResponse:
    return download(calendar_of(page_client(request), timezone.localdate()), "Property dates", "ics")


def _edit(request: HttpRequest, client: Client, id: UUID | None) -> HttpResponse:
    with locked_if_posted(request, client):
        holding = _own(request, id) if id else None
        saved = record_of(holding).model_dump(mode="json", exclude_unset=True) if holding else {}
        form = EditForm(HoldingRecord, request, saved, initial=None if holding else request.GET)
        if form.is_valid():
            gone = leaving_with(holding, form.input.owners) if holding else []
            try:
                stored = store_holding(client, form.input, holding, blank_clears=True)
            except Problem as problem:
                form.add_problem(problem)
            else:
                messages.success(request, f"Saved {stored}.{losses_dropped(gone)}")
                return redirect("/portfolio/new" if "another" in request.POST else "/portfolio")
    return render(request, "holdings/edit.html", {"form": form, "holding": holding}, status=form.status)


@require_http_methods(["GET", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    return _edit(request, page_client(request), None)


@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, id: UUID) -> HttpResponse:
    return _edit(request, _own(request, id).client, id)


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    holding = _own(request, id)
    losses = losses_dropped(leaving_with(holding))
    delete_holding(holding)
    messages.success(request, f"Removed {holding}.{losses}")
    return redirect("/portfolio")


@require_http_methods(["GET", "POST"])
def edit_owner(request: HttpRequest, id: int) -> HttpResponse:
    with locked_if_posted(request, client := page_client(request)):
        owner = get_object_or_404(client.owners, id=id)
        name, form = owner.name, EditForm(OwnerFields, request, fields_of(owner))
        if form.is_valid():
            try:
                change_owner(owner, form.changes)
            except Problem as problem:
                form.add_problem(problem)
            else:
                messages.success(request, f"Saved {owner}.")
                return redirect("/portfolio")
    return render(request, "holdings/owner.html", {"form": form, "owner": owner, "name": name}, status=form.status)


@require_POST
def delete_owner(request: HttpRequest, id: int) -> HttpResponse:
    owner = get_object_or_404(page_client(request).owners, id=id)
    remove_owner(owner)
    messages.success(request, f"Removed {owner}.")
    return redirect("/portfolio")


@require_GET
def sale(request: HttpRequest, id: UUID) -> HttpResponse:
    holding, result = _own(request, id), None
    form = SchemaForm(SaleInput, request.GET or opening_input(holding), fixed={"holding": holding.name})
    if form.is_valid():
        try:
            result = sale_of(holding, form.input, timezone.localdate()).model_dump(mode="json")
            form.show_assumed(result["assumptions"])
        except Problem as problem:
            form.add_problem(problem)
    return render(request, "holdings/sale.html", {"holding": holding, "form": form, "result": result})
