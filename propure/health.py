from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Only the database is asked: it is the truth, and work waits there while Redis is away."""
    try:
        User.objects.exists()
    except Error:
        return JsonResponse({"error": "The database cannot be reached, or has not been migrated."}, status=503)
    return JsonResponse({"status": "ok"})
