"""Django under ASGI, with each request's middleware and view run together on one long-lived thread.

Django's own handler starts a thread for each request, opens a database connection on it, and crosses to it and back for
every middleware. All our views are synchronous, so none of that is needed.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import cast

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

from properties.lib.store import release_connection

_threads = ThreadPoolExecutor(max_workers=100, thread_name_prefix="request")


class PagesHandler(ASGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self._respond, thread_sensitive=False, executor=_threads)(request)

    def _respond(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            release_connection()


class StaticFilesMiddleware:
    """servestatic's middleware is asynchronous, so only requests for static files are sent through it."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    @cached_property
    def serve(self) -> ServeStaticMiddleware:
        return ServeStaticMiddleware(sync_to_async(self.get_response))  # it looks through every static folder

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith(settings.STATIC_URL):
            return cast(HttpResponseBase, async_to_sync(self.serve)(request))
        return self.get_response(request)
