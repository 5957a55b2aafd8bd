"""Which client a request or a command acts for."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from properties.requests import signed_in
from strategies.clients.models import Client

SESSION_KEY = "client"


def first_client(user: User) -> Client:
    return user.clients.first() or Client.objects.get_or_create(user=user, name="Me")[0]


def current_client(request: HttpRequest) -> Client:
    user = signed_in(request)
    chosen = request.session.get(SESSION_KEY)
    return (user.clients.filter(id=chosen).first() if chosen else None) or first_client(user)


def page_context(request: HttpRequest) -> dict[str, Any]:
    if not request.user.is_authenticated:
        return {}
    return {"client": SimpleLazyObject(lambda: current_client(request)), "clients": request.user.clients.all()}


def lock_client(client: Client) -> None:
    """Inside a transaction, make other changes to this client's saved work wait their turn."""
    Client.objects.select_for_update(no_key=True).get(id=client.id)
