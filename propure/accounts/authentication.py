from typing import Any

from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from propure.accounts.tokens import bearer


class BearerAuthentication(BaseAuthentication):
    """Cookies are not accepted, so another site cannot make a signed-in browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, Any] | None:
        if not (header := request.headers.get("Authorization")):
            return None
        if user := bearer(header):
            return user, None
        raise AuthenticationFailed("The token is unknown or has been revoked. Send `Authorization: Bearer TOKEN`.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
