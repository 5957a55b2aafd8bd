"""Finding one piece of a client's saved work. Anyone else's is simply not found."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

from properties.errors import Problem

Saved = TypeVar("Saved", bound=Model)


def as_id(text: str) -> UUID | None:
    try:
        return UUID(text.strip())
    except ValueError:
        return None


def by_id(own: QuerySet[Saved], text: str, field: str) -> Saved:
    if (wanted := as_id(text)) and (found := own.filter(pk=wanted).first()):
        return found
    raise Problem(f"{field}: not found")
