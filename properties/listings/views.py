"""The listings pages."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from properties.changes import announce
from properties.errors import Problem
from properties.files.archives import MB
from properties.files.documents import Document, check_size
from properties.formats import money
from properties.listings import editing, examples
from properties.listings.editing import Comparable, Details
from properties.listings.importing import LARGEST_FILE, MOST_ROWS, import_listings
from properties.listings.models import Listing, Status
from properties.listings.pasted import LONGEST_TEXT, parse_listing, read_listing
from properties.listings.saving import FACTS, save_listing
from properties.listings.search import Search, matching
from properties.requests import signed_in
from properties.schema_forms import SchemaForm
from properties.text import clean_text

PAGE_SIZE = 50
_LIST_FILTERS = ("suburb", "state", "property_type", "max_price", "min_bedrooms")
form_page = require_http_methods(["GET", "POST"])


def _own(request: HttpRequest, listing_id: int) -> Listing:
    return get_object_or_404(Listing, pk=listing_id, user=signed_in(request))


@require_GET
def index(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    counts = dict(user.listings.values_list("status").annotate(Count("id")).order_by())
    tabs = [(status, counts[status]) for status in Status if status in counts]
    fixed = {"status": request.GET.get("status") or next((status.value for status, _ in tabs), "for_sale")}
    fixed["sort"] = request.GET.get("sort") or "newest"
    form = SchemaForm(Search, request.GET, fixed=fixed, hide=set(Search.model_fields) - set(_LIST_FILTERS))
    found = matching(user, form.input) if form.is_valid() else Listing.objects.none().order_by("id")
    context = {
        "tabs": tabs,
        "form": form,
        "filters": [form[name] for name in _LIST_FILTERS],
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "has_examples": user.listings.filter(example=True).exists(),
    }
    return render(request, "listings/index.html", context | fixed)


@form_page
def add(request: HttpRequest) -> HttpResponse:
    """Pasted text fills the form in, and the user checks it before anything is saved."""
    text = clean_text(request.POST.get("text", ""))[:LONGEST_TEXT]
    if "read" in request.POST:
        form = SchemaForm(Details, initial=editing.details_of(read_listing(text)))
        return render(request, "listings/add.html", {"form": form, "text": text, "parsed": parse_listing(text)})
    form = SchemaForm(Details, request.POST if request.method == "POST" else None, initial=request.GET)
    if form.is_valid():
        try:
            record = form.input.record().model_copy(update={"description": text or None})
            listing = save_listing(signed_in(request), record, editing.PASTED if text else editing.BY_HAND)
        except Problem as problem:
            form.add_problem(problem)
        else:
            messages.success(request, "Saved.")
            return redirect(listing)
    return render(request, "listings/add.html", {"form": form, "text": text}, status=400 if form.is_bound else 200)


@form_page
def edit(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    form = SchemaForm(Details, request.POST if request.method == "POST" else None, initial=editing.details_of(listing))
    if form.is_valid():
        try:
            return redirect(editing.edit(signed_in(request), listing, form.input))
        except Problem as problem:
            form.add_problem(problem)
    return render(
        request, "listings/edit.html", {"form": form, "listing": listing}, status=400 if form.is_bound else 200
    )


@dataclass
class Fact:
    name: str
    value: Any
    source: str
    date: date

    @property
    def shown(self) -> str:
        if isinstance(self.value, bool):
            return "Yes" if self.value else "No"
        if isinstance(self.value, Decimal):
            return money(self.value)
        return f"{self.value:,.0f} m²" if isinstance(self.value, float) else str(self.value).capitalize()


@form_page
def detail(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    form = SchemaForm(Comparable, request.POST if request.method == "POST" else None)
    if form.is_valid():
        editing.add_comparable(listing, form.input)
        return redirect(f"{listing.get_absolute_url()}#comparables")
    latest = {name: said for said in listing.facts.all() for name in said.values}
    facts = [
        Fact(name, getattr(listing, name), latest[name].source, latest[name].date) for name in FACTS if name in latest
    ]
    context = {
        "listing": listing,
        "form": form,
        "facts": [fact for fact in facts if fact.value not in (None, "")],
        "prices": listing.prices.reverse(),
    }
    return render(request, "listings/detail.html", context, status=400 if form.is_bound else 200)


@require_POST
def delete(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    listing.delete()
    announce(listing.user_id, "listings")
    messages.success(request, f"Deleted {listing}.")
    return redirect("/listings")


@require_POST
def delete_comparable(request: HttpRequest, listing_id: int, comparable_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    get_object_or_404(listing.comparables, pk=comparable_id).delete()
    return redirect(f"{listing.get_absolute_url()}#comparables")


@form_page
def upload(request: HttpRequest) -> HttpResponse:
    reports, refusals = [], []
    for file in request.FILES.getlist("file"):
        name = clean_text(file.name or "The file")
        try:
            check_size(name, file.size or 0, LARGEST_FILE)
            reports.append(import_listings(signed_in(request), Document(name, file.read())))
        except Problem as problem:
            refusals.append(f"{problem} Nothing from it was saved.")
    if request.method == "POST" and not request.FILES:
        refusals.append("Choose a file first.")
    context = {"reports": reports, "refusals": refusals, "megabytes": LARGEST_FILE // MB, "rows": f"{MOST_ROWS:,}"}
    return render(request, "listings/upload.html", context, status=400 if refusals else 200)


@require_POST
def change_examples(request: HttpRequest) -> HttpResponse:
    (examples.remove_examples if "remove" in request.POST else examples.add_examples)(signed_in(request))
    return redirect("/listings")
