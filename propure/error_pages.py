"""Django's own failures: a page for a person, and the API's error shape under /api."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults


def _for_api(request: HttpRequest) -> bool:
    return f"{request.path_info}/".startswith("/api/")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _for_api(request):
        return JsonResponse({"error": "The request is malformed, or its host name is not allowed."}, status=400)
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _for_api(request):
        hint = " Routes have no trailing slash." if request.path_info.endswith("/") else ""
        return JsonResponse({"error": f"Not found.{hint}"}, status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if _for_api(request):
        return JsonResponse({"error": "Something went wrong. The server's log has the cause."}, status=500)
    return defaults.server_error(request)
