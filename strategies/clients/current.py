"""Which client a request or a command acts for."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from properties.display.client_links import prefix_in, prefix_of
from properties.lib.requests import signed_in
from properties.lib.text import clean_text
from strategies.clients.models import Client
from strategies.lookup import own_or_404

LAST_USED = "client"  # in the session. It only decides where a plain address leads.


class NoClientNamed(Exception):
    """A write that could be meant for any of the user's clients."""


def first_client(user: User) -> Client:
    return user.clients.first() or Client.objects.get_or_create(user=user, name="Me")[0]


def chosen_client(user: User, id_or_name: str | None) -> Client:
    """The one that an integration names. Raises `Client.DoesNotExist` for one that is not the user's."""
    if not id_or_name:
        return first_client(user)
    with suppress(ValueError, Client.DoesNotExist):
        return user.clients.get(id=UUID(id_or_name))
    return user.clients.get(name=clean_text(id_or_name))


def own_client(request: HttpRequest, text: str) -> Client:
    return own_or_404(signed_in(request).clients.all(), text)


def page_client(request: HttpRequest) -> Client:
    """The client that the request names, as `ClientMiddleware` found it."""
    client: Client | None = getattr(request, "acting_for", None)
    if client is None:
        raise NoClientNamed
    return client


def shown_client(request: HttpRequest) -> Client:
    """For a page's heading and links, which an error page has too. Never for a write."""
    if getattr(request, "acting_for", None):
        return page_client(request)
    user = signed_in(request)
    clients = {prefix_of(client.id): client for client in user.clients.all()}
    last = next((client for client in clients.values() if str(client.id) == request.session.get(LAST_USED)), None)
    return clients.get(prefix_in(request)) or last or first_client(user)


def page_context(request: HttpRequest) -> dict[str, Any]:
    # An error page can be drawn before the sign-in middleware has run.
    if not hasattr(request, "user") or not request.user.is_authenticated:
        return {}
    return {"client": SimpleLazyObject(lambda: shown_client(request)), "clients": request.user.clients.all()}
