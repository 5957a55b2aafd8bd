"""The map's page and panel, and the requests that its script makes."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_GET, require_http_methods
from pydantic import Field, ValidationError

from properties.display.client_links import prefix_in, with_prefixed_links
from properties.display.rewording import for_a_person
from properties.lib.errors import Problem, describe
from properties.lib.requests import signed_in
from properties.listings import domain
from properties.listings.clusters import draw
from properties.listings.editing import place_the_unplaced
from properties.listings.map_view import MapFilters, set_by_hand, stored_view
from properties.listings.models import Listing, PropertyType, Status
from properties.listings.search import Found, Search
from properties.listings.shading import backdrop
from properties.shapes import Input

Given = TypeVar("Given", bound=Input)


class View(MapFilters):
    zoom: int = Field(4, ge=0, le=22)


def _read(model: type[Given], query: QueryDict) -> Given:
    try:
        return model.model_validate({name: query.get(name) or None for name in model.model_fields})
    except ValidationError as error:
        raise Problem(for_a_person(describe(error))) from error


def _plain_refusals(view: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except Problem as problem:
            return HttpResponse(str(problem), status=400, content_type="text/plain; charset=utf-8")

    return answer


def _client_id(request: HttpRequest) -> UUID:
    try:
        return get_object_or_404(signed_in(request).clients, id=UUID(request.GET.get("client", ""))).id
    except ValueError:
        raise Http404 from None


def _context(request: HttpRequest) -> dict[str, Any]:
    place_the_unplaced(signed_in(request))
    return {
        "map_client": _client_id(request) if request.GET.get("client") else None,
        "tile_url": settings.PROPURE_TILE_URL,
        "types": PropertyType.choices,
        "statuses": Status.choices,
        "domain": domain.is_configured(),
    }


@require_GET
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "listings/map.html", _context(request))


@require_GET
def panel(request: HttpRequest) -> HttpResponse:
    return render(request, "listings/map_panel.html", _context(request))


@require_http_methods(["GET", "POST"])
@_plain_refusals
def filters(request: HttpRequest) -> HttpResponse:
    user, client_id = signed_in(request), _client_id(request)
    if request.method == "POST":
        set_by_hand(user, client_id, _read(MapFilters, request.POST), keep_highlight="clear" not in request.POST)
    return JsonResponse(stored_view(user.pk, client_id))


@require_GET
@_plain_refusals
def listings(request: HttpRequest) -> HttpResponse:
    view = _read(View, request.GET)
    drawing = draw(signed_in(request), view, view.zoom)
    rows = [Found.of(listing) for listing in drawing.listed]
    listed = render_to_string(
        "listings/map_list.html", {"drawing": drawing, "rows": rows, "view": request.GET.urlencode()}
    )
    html = with_prefixed_links(prefix_in(request), listed)
    return JsonResponse({"count": drawing.count, "capped": drawing.capped, "marks": drawing.marks(), "list": html})


@require_GET
@_plain_refusals
def suburbs(request: HttpRequest) -> HttpResponse:
    return JsonResponse(backdrop(_read(MapFilters, request.GET)))


@require_GET
def pin(request: HttpRequest, listing_id: int) -> HttpResponse:
    listing = get_object_or_404(Listing, pk=listing_id, user=signed_in(request))
    return render(request, "listings/line.html", {"row": Found.of(listing)})


@require_GET
@_plain_refusals
def live(request: HttpRequest) -> HttpResponse:
    if not domain.can_search(search := _read(Search, request.GET)):
        raise Problem("Domain can be searched for homes for sale, for rent or sold, once DOMAIN_API_KEY is set.")
    rows = [Found.of(listing) for listing in domain.search_domain(search)]
    return render(request, "listings/live.html", {"rows": rows})
