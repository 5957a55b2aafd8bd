"""Bearer tokens, for the API and the MCP server."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from propure.accounts.models import Token, digest_of

# Recording every use would make each read a write.
USE_RECORDED_EVERY = timedelta(minutes=5)


def new_token(user: User, name: str) -> str:
    secret = f"propure_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=digest_of(secret), ending=secret[-4:])
    return secret


def bearer(authorization: str) -> User | None:
    """The user whose token is in this Authorization header."""
    scheme, _, secret = authorization.strip().partition(" ")
    if scheme.lower() != "bearer":
        return None
    token = Token.objects.select_related("user").filter(digest=digest_of(secret.strip()), user__is_active=True).first()
    if token is None:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > USE_RECORDED_EVERY:
        Token.objects.filter(id=token.id).update(used_at=now)
    return token.user
