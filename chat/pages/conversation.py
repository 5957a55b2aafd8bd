"""The chat page, and sending a message from it."""

import time
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from agents.llm.choice import choose
from agents.models import Run
from agents.plan_templates import TEMPLATES, Template
from agents.roster import ORCHESTRATOR, roster
from chat.conversations import send_message
from chat.models import Session
from chat.pages.history import recent
from chat.pages.refusals import refusals_as_text, refuse_anothers
from chat.pages.turns import turns_of
from properties.display.labels import written
from properties.display.schema_forms import SchemaForm
from properties.lib.errors import Problem
from properties.lib.rate_limits import count_message
from properties.lib.requests import signed_in
from properties.lib.schemas import flat_schema
from properties.market.models import Import
from properties.shapes import Input
from strategies.clients.current import page_client

TURNS_A_PAGE = 8
STARTERS = [
    ("Where to begin", "I want to buy my first investment property. Where do I start?"),
    ("First home", "How much cash does a first home buyer need for a $700k house in Brisbane, with a 5% deposit?"),
    ("Rent or buy", "Is it better to keep renting at $600 a week, or to buy a $750k home in Adelaide?"),
    ("Weekly cost", "A $650k house in Ipswich QLD rents for $600 a week. What will it cost me?"),
    ("Buying costs", "What is the stamp duty on an $800,000 investment property in Victoria?"),
    ("Suburb research", "What do houses sell and rent for in Aldinga Beach SA?"),
]


@require_safe
@never_cache
def page(request: HttpRequest, session_id: UUID | None = None) -> HttpResponse:
    """A new chat gets its id here and its row with its first message, so that a repeat cannot start two."""
    context: dict[str, Any] = {"since": int(time.time()), "key": uuid4(), "plans": _plans()}
    if session_id:
        session = get_object_or_404(Session, id=session_id, user=signed_in(request))
        context |= {"session": session, **_turns(session)}
    if not context.get("turns"):
        context |= {"starters": STARTERS, "no_data": not Import.objects.filter(status=Import.Status.PUBLISHED).exists()}
    context |= {"session_id": session_id or uuid4(), "basic": choose(ORCHESTRATOR).is_basic, **recent(request)}
    return render(request, "chat/page.html", context)


@require_safe
def earlier(request: HttpRequest, session_id: UUID, before: int) -> HttpResponse:
    session = get_object_or_404(Session, id=session_id, user=signed_in(request))
    return render(request, "chat/turns.html", {"session": session, **_turns(session, before)})


def _turns(session: Session, before: int | None = None) -> dict[str, Any]:
    runs = Run.objects.filter(conversation_id=session.id).defer("transcript", "digest").order_by("-number")
    found = list((runs if before is None else runs.filter(number__lt=before))[: TURNS_A_PAGE + 1])
    shown = found[:TURNS_A_PAGE][::-1]
    return {
        "turns": turns_of(shown),
        "before": shown[0].number if len(found) > TURNS_A_PAGE else None,
    }


def _plans() -> dict[str, Template]:
    return dict(TEMPLATES) if roster()[ORCHESTRATOR].may_plan else {}


def as_words(title: str, model: type[Input], given: dict[str, Any]) -> str:
    """What a button asks for, as the user's message."""
    fields = flat_schema(model)["properties"]
    return "\n".join([title, *(written({name: value}, {"properties": fields}) for name, value in given.items())])


def send_from_page(
    request: HttpRequest, session_id: UUID, text: str, key: str, opening: dict[str, Any] | None = None
) -> None:
    user, client = signed_in(request), page_client(request)
    count_message(user.id)
    with transaction.atomic():
        session, _ = Session.objects.get_or_create(id=session_id, defaults={"user": user, "client": client})
        if session.user_id != user.id:
            raise Http404
        if session.client_id == client.id:
            session.client = client  # saves fetching it again
        send_message(session, text, idempotency_key=key[:200], plan=opening)


@require_POST
@refusals_as_text
def send(request: HttpRequest, session_id: UUID) -> HttpResponse:
    send_from_page(request, session_id, request.POST.get("text", "").replace("\r\n", "\n"), request.POST.get("key", ""))
    return HttpResponse(status=204) if "HX-Request" in request.headers else redirect(f"/chat/{session_id}")


@require_http_methods(["GET", "POST"])
def start_plan(request: HttpRequest, session_id: UUID, name: str) -> HttpResponse:
    refuse_anothers(request, session_id)
    if (template := _plans().get(name)) is None:
        raise Http404
    form = SchemaForm(template.input_model, request.POST if request.method == "POST" else None, auto_id="plan-%s")
    if form.is_valid():
        try:
            text, key = as_words(template.title, template.input_model, form.given), request.POST.get("key", "")
            send_from_page(request, session_id, text, key, {"template": name, "inputs": form.given})
        except Problem as problem:
            form.add_problem(problem)
        else:
            return HttpResponse(status=204)
    return render(
        request, "chat/start_plan.html", {"template": template, "form": form, "key": request.POST.get("key") or uuid4()}
    )


@require_safe
def plans(request: HttpRequest, session_id: UUID) -> HttpResponse:
    refuse_anothers(request, session_id)
    return render(request, "chat/plans.html", {"plans": _plans(), "session_id": session_id})
