"""The listings pages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from properties.display.edit_forms import EditForm
from properties.display.form_values import query_string
from properties.display.schema_forms import SchemaForm
from properties.formats import listed
from properties.lib.edits import locked_if_posted
from properties.lib.errors import Problem
from properties.lib.requests import signed_in
from properties.lib.text import clean_text
from properties.listings import editing, examples
from properties.listings.details import Comparable, Details, details_of, typed_facts
from properties.listings.models import Listing, Status
from properties.listings.pasted import LONGEST_TEXT, parse_listing, read_listing
from properties.listings.provenance import facts_of
from properties.listings.search import SIDES, Search, matching

PAGE_SIZE = 50
_LIST_FILTERS = ("address", "suburb", "state", "property_type", "max_price", "min_bedrooms")
_FROM_THE_MAP = (*SIDES, "min_price")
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
    form = SchemaForm(
        Search, request.GET, fixed=fixed, hide=set(Search.model_fields) - {*_LIST_FILTERS, *_FROM_THE_MAP}
    )
    found = matching(user, form.input) if form.is_valid() else Listing.objects.none().order_by("id")
    page, elsewhere = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")), []
    if form.is_valid() and form.input.address and not page.object_list:
        elsewhere = [
            each for each, _ in tabs if matching(user, form.input.model_copy(update={"status": each})).exists()
        ]
    context = {
        "tabs": tabs,
        "elsewhere": elsewhere,
        "from_the_map": {name: request.GET[name] for name in _FROM_THE_MAP if request.GET.get(name)},
        "form": form,
        "filters": [form[name] for name in _LIST_FILTERS],
        "page": page,
        "has_examples": user.listings.filter(example=True).exists(),
    }
    return render(request, "listings/index.html", context | fixed)


@form_page
def add(request: HttpRequest) -> HttpResponse:
    """Pasted text fills the form in, and the user checks it before anything is saved."""
    text = clean_text(request.POST.get("text", "")).replace("\r\n", "\n").strip()[:LONGEST_TEXT]
    if "read" in request.POST or (text and not request.POST.get("suburb") and not request.POST.get("address")):
        return _read(request, text)
    form = SchemaForm(Details, request.POST if request.method == "POST" else None, initial=request.GET)
    if form.is_valid():
        try:
            record = form.input.record().model_copy(update={"description": text or None})
            saving = editing.save_listing(signed_in(request), record, typed_facts(form.input, read_listing(text)))
        except Problem as problem:
            form.add_problem(problem)
        else:
            changes = f"Changed: {saving.changes}." if saving.changes else "Nothing has changed."
            messages.success(request, "Saved." if saving.is_new else f"You already had this listing. {changes}")
            return redirect(saving.listing)
    context = {"form": form, "text": text, "filled": request.POST.get("filled", "")}
    return render(request, "listings/add.html", context, status=400 if form.is_bound else 200)


def _read(request: HttpRequest, text: str) -> HttpResponse:
    """Fill in what the user has not typed. `filled` holds what the last reading put in, which may be replaced."""
    read, before = SchemaForm(Details, initial=details_of(read_listing(text))), QueryDict(request.POST.get("filled"))
    filled = {name: value for name, value in read.initial.items() if value}
    typed = {
        name: value
        for name in read.fields
        if (value := request.POST.get(name, "").strip()) not in ("", before.get(name))
    }
    differing = [
        str(read.fields[name].label).lower() for name in filled if typed.get(name, filled[name]) != filled[name]
    ]
    context = {
        "form": SchemaForm(Details, initial=filled | typed),
        "text": text,
        "filled": query_string({name: value for name, value in filled.items() if name not in typed}),
        "differing": listed(differing),
        "parsed": parse_listing(text) if text else None,
        "nothing_to_read": not text,
    }
    return render(request, "listings/add.html", context)


@form_page
def edit(request: HttpRequest, listing_id: int) -> HttpResponse:
    with locked_if_posted(request, user := signed_in(request)):
        listing = _own(request, listing_id)
        form = EditForm(Details, request, details_of(listing))
        if form.is_valid():
            try:
                return redirect(editing.edit(user, listing.pk, form.input, form.changes))
            except Problem as problem:
                form.add_problem(problem)
    return render(request, "listings/edit.html", {"form": form, "listing": listing}, status=form.status)


@form_page
def detail(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    form = SchemaForm(Comparable, request.POST if request.method == "POST" else None)
    if form.is_valid():
        editing.add_comparable(listing, form.input)
        return redirect(f"{listing.get_absolute_url()}#comparables")
    context = {
        "listing": listing,
        "form": form,
        "facts": facts_of(listing),
        "prices": listing.prices.reverse(),
        "figures": query_string(listing.cash_flow_inputs),
    }
    return render(request, "listings/detail.html", context, status=400 if form.is_bound else 200)


@require_POST
def delete(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    editing.delete_listing(signed_in(request), listing.pk)
    messages.success(request, f"Deleted {listing}.")
    return redirect("/listings")


@require_POST
def follow_imports(request: HttpRequest, listing_id: int) -> HttpResponse:
    editing.follow_imports(signed_in(request), listing_id, request.POST.get("fact", ""))
    messages.success(request, "The next file that gives it will set it.")
    return redirect(f"/listings/{listing_id}")


@require_POST
def delete_price(request: HttpRequest, listing_id: int, price_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    listing.prices.filter(pk=price_id).delete()
    return redirect(listing)


@require_POST
def delete_comparable(request: HttpRequest, listing_id: int, comparable_id: int) -> HttpResponse:
    listing = _own(request, listing_id)
    listing.comparables.filter(pk=comparable_id).delete()
    return redirect(f"{listing.get_absolute_url()}#comparables")


@require_POST
def change_examples(request: HttpRequest) -> HttpResponse:
    (examples.remove_examples if "remove" in request.POST else examples.add_examples)(signed_in(request))
    return redirect("/listings")
