"""Appraising an address, and starting a listing's due diligence report."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from properties.appraisal.from_listing import address_of
from properties.appraisal.shapes import Appraisal, AppraisalInput
from properties.display.rewording import without_its_field
from properties.display.schema_forms import SchemaForm
from properties.lib.errors import Problem
from properties.lib.requests import signed_in
from properties.listings.details import Details, facts_in
from properties.listings.editing import save_listing
from properties.listings.models import plain
from properties.planning.checking import check_address
from properties.planning.results import AddressInput
from strategies.clients.current import page_client
from strategies.diligence.offers import appraise_for
from strategies.diligence.reporting import can_be_checked, draft_due_diligence


def _as_listing(given: AppraisalInput, found: Appraisal) -> dict[str, Any]:
    """Only what the user typed, and not what was taken from a past sale."""
    typed: dict[str, Any] = {"property_type": given.dwelling, "land_area": given.land_area, "bedrooms": given.bedrooms}
    typed |= {"price": given.asking_price, **found.model_dump(include={"address", "suburb", "state", "postcode"})}
    return {name: str(plain(value)) for name, value in typed.items() if value is not None}


@require_GET
def appraisal(request: HttpRequest) -> HttpResponse:
    form = SchemaForm(AppraisalInput, request.GET or None)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        try:
            found = appraise_for(page_client(request), form.input)
            context |= {"result": found.model_dump(mode="json"), "listing": _as_listing(form.input, found)}
        except Problem as problem:
            form.add_problem(problem)
    return render(request, "diligence/form.html", context, status=400 if form.errors else 200)


@require_POST
def save(request: HttpRequest) -> HttpResponse:
    form = SchemaForm(Details, request.POST)
    try:
        if not form.is_valid():
            raise Problem("That address could not be saved. Appraise it again.")
        typed = facts_in(form.input.model_dump(exclude_none=True))
        return redirect(save_listing(signed_in(request), form.input.record(), typed).listing)
    except Problem as problem:
        messages.error(request, without_its_field(str(problem)))
        return redirect("/appraisal")


@require_POST
def report(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(signed_in(request).listings, pk=listing_id)
    client = page_client(request)
    if can_be_checked(listing):
        with suppress(Problem):  # the report then says that it was not checked
            check_address(client.user, AddressInput.model_validate(address_of(listing)))
    try:
        return redirect(draft_due_diligence(client, listing, {}, with_household=True))
    except Problem as problem:
        messages.error(request, without_its_field(str(problem)))
        return redirect(listing)
