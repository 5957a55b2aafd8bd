"""The MCP server at /mcp. It sits outside Django's middleware, so it checks the host, origin and token itself."""

import asyncio
import importlib
import io
import json
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest

from agents.tools.registry import Caller
from properties.lib.rate_limits import TooFast, count_request
from propure.accounts.tokens import bearer
from strategies.clients.current import chosen_client
from strategies.clients.models import Client


class Refused(Exception):
    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        self.status = status
        self.body = json.dumps({"error": message}).encode()
        self.headers = {"content-type": "application/json", **(headers or {})}


async def application(scope: Any, receive: Any, send: Any) -> None:
    try:
        caller = await database_sync_to_async(_admit)(ASGIRequest(scope, io.BytesIO()))
    except Refused as refusal:
        headers = [(name.encode(), value.encode()) for name, value in refusal.headers.items()]
        await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
        await send({"type": "http.response.body", "body": refusal.body})
        return
    # Importing mcp takes a second, which would stall every stream if it ran on the event loop.
    tools = await asyncio.to_thread(importlib.import_module, "propure.mcp_server.tools")
    await tools.serve(caller, scope, receive, send)


def _admit(request: HttpRequest) -> Caller:
    try:
        own_origin = f"{request.scheme}://{request.get_host()}"
    except DisallowedHost as error:
        raise Refused(400, "This host name is not allowed. Set PROPURE_URL to the public address.") from error
    if request.headers.get("Origin", own_origin) not in (own_origin, *settings.CORS_ALLOWED_ORIGINS):
        raise Refused(403, "This origin is not in PROPURE_ALLOWED_ORIGINS.")
    if not (user := bearer(request.headers.get("Authorization", ""))):
        message = "Send `Authorization: Bearer TOKEN`. Make a token on the Account page or with `propure token`."
        raise Refused(401, message, {"www-authenticate": "Bearer"})
    try:
        count_request(user.id)
        return Caller(user, chosen_client(user, request.GET.get("client")))
    except TooFast as error:
        raise Refused(429, str(error), {"retry-after": str(error.wait)}) from error
    except Client.DoesNotExist as error:
        raise Refused(404, "client: not found.") from error
