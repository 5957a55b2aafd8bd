"""The OpenAPI schema, and the page that shows it."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

ERRORS = {
    "400": "Bad input. The message names the field.",
    "401": "No token, or an unknown one.",
    "404": "Not found, or not yours.",
    "429": "Over the rate limit. `Retry-After` says how many seconds to wait.",
}
ERRORS_OF_CHANGES = {
    "409": "It has changed since you looked.",
    "413": "The body is too large.",
    "415": "The body is not `application/json`.",
    "502": "An outside service failed. Try again.",
}


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "propure.accounts.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Make one on the Account page."}


def add_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    shape = {"type": "object", "required": ["error"], "properties": {"error": {"type": "string"}}}
    result["components"]["schemas"]["Error"] = shape
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            for status, meaning in (ERRORS if method == "get" else ERRORS | ERRORS_OF_CHANGES).items():
                operation["responses"][status] = {"description": meaning, "content": content}
    return result


@cache
def openapi() -> dict[str, Any]:
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


class SchemaView(APIView):
    @extend_schema(responses={200: dict})
    def get(self, request: Request) -> Response:
        """This document."""
        return Response(openapi())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html", {"schema": openapi()})
