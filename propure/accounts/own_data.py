"""Taking one's data away, and deleting it. Tables are found by their links to the user, so new ones are covered."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from axes.utils import reset as forget_sign_in_attempts
from django.contrib.auth.models import User
from django.core import serializers
from django.db import models, transaction

from chat.conversations import delete_conversation
from properties.errors import Problem

SECRETS = {"password", "digest"}


def _routes(model: type[models.Model], lookup: str, passed: set[Any]) -> Iterator[tuple[type[models.Model], str]]:
    yield model, lookup
    for link in model._meta.get_fields(include_hidden=True):
        if not isinstance(link, models.ManyToOneRel) or link.related_model in passed:
            continue
        below, path = link.field.model, f"{link.field.name}__{lookup}"
        if link.on_delete is models.CASCADE:
            yield from _routes(below, path, passed | {below})
        elif model is User:
            yield below, path  # hers to see, but it outlives her, as usage does


def rows_of(user: User) -> dict[type[models.Model], models.QuerySet[Any]]:
    """Every row that belongs to the user, by table."""
    filters: dict[type[models.Model], models.Q] = {}
    for model, lookup in _routes(User, "pk", {User}):
        filters[model] = filters.get(model, models.Q()) | models.Q(**{lookup: user.pk})
    return {model: model._base_manager.filter(found).order_by("pk") for model, found in filters.items()}


def export(user: User) -> bytes:
    """A zip with one JSON file for each table that holds anything of the user's."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for model, rows in rows_of(user).items():
            if not rows.exists():
                continue
            hidden = SECRETS if model._meta.app_label in ("auth", "propure") else set()
            fields = [field.name for field in model._meta.concrete_fields if field.name not in hidden]
            with io.TextIOWrapper(archive.open(f"{model._meta.label_lower}.json", "w"), encoding="utf-8") as file:
                serializers.serialize("json", rows.iterator(), fields=fields, stream=file, indent=1)
    return buffer.getvalue()


def delete_account(user: User) -> None:
    others = User.objects.exclude(id=user.id)
    if user.is_superuser and others.exists() and not others.filter(is_superuser=True, is_active=True).exists():
        raise Problem("You are the only administrator. Make someone else one first, under Users in the admin.")
    with transaction.atomic():
        for conversation in user.conversations.all():
            delete_conversation(conversation)
        forget_sign_in_attempts(username=user.username)
        user.delete()
