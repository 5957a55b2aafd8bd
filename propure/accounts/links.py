"""One-time links: to sign in, and to join by invitation."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from propure.accounts.models import Invitation, SignInLink, digest_of

LINK_LIFE = timedelta(minutes=15)
INVITATION_LIFE = timedelta(days=7)
DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def site_address() -> str:
    """Where the site is, for a command that has no request to ask."""
    served = settings.PROPURE_HOME / "address"
    return settings.PROPURE_URL or (served.read_text().strip() if served.is_file() else "") or DEFAULT_ADDRESS


def sign_in_link(user: User, base_url: str) -> str:
    secret, now = secrets.token_urlsafe(32), timezone.now()
    SignInLink.objects.filter(expires_at__lte=now).delete()
    SignInLink.objects.create(user=user, digest=digest_of(secret), expires_at=now + LINK_LIFE)
    return f"{base_url.rstrip('/')}{settings.LOGIN_URL}/{secret}"


def find_link(secret: str) -> SignInLink | None:
    live = SignInLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    return live.select_related("user").filter(digest=digest_of(secret)).first()


def invitation_link(user: User, name: str, base_url: str) -> str:
    secret = secrets.token_urlsafe(32)
    user.invitations.create(name=name, digest=digest_of(secret), expires_at=timezone.now() + INVITATION_LIFE)
    return base_url.rstrip("/") + reverse("join", args=[secret])


def find_invitation(secret: str) -> Invitation | None:
    live = Invitation.objects.filter(expires_at__gt=timezone.now(), user__is_active=True, user__is_superuser=True)
    return live.filter(digest=digest_of(secret)).first()


def spend(link: SignInLink | Invitation) -> bool:
    """Of two requests that bring the same link at once, only one deletes its row."""
    return link.delete()[0] > 0
