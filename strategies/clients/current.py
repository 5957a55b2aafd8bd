"""Which client a request or a command acts for."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from properties.requests import signed_in
from strategies.clients.models import Client
from strategies.lookup import own_or_404

SESSION_KEY = "client"


def first_client(user: User) -> Client:
    return user.clients.first() or Client.objects.get_or_create(user=user, name="Me")[0]


def current_client(request: HttpRequest) -> Client:
    user = signed_in(request)
    chosen = request.session.get(SESSION_KEY)
    return (user.clients.filter(id=chosen).first() if chosen else None) or first_client(user)


def page_context(request: HttpRequest) -> dict[str, Any]:
    # An error page can be drawn before the sign-in middleware has run.
    if not hasattr(request, "user") or not request.user.is_authenticated:
        return {}
    return {"client": SimpleLazyObject(lambda: current_client(request)), "clients": request.user.clients.all()}


def lock_client(client: Client) -> None:
    """Inside a transaction, make other changes to this client's saved work wait their turn."""
    Client.objects.select_for_update(no_key=True).get(id=client.id)


def own_client(request: HttpRequest, text: str) -> Client:
    return own_or_404(signed_in(request).clients.all(), text)


def page_client(request: HttpRequest) -> Client:
    """The client that the page was drawn for. Another tab may have switched since, and her facts must stay hers."""
    named = request.POST.get("client") or request.GET.get("client")
    if not named:
        return current_client(request)
    client = own_client(request, named)
    if request.method == "POST":
        request.session[SESSION_KEY] = str(client.id)
    return client
