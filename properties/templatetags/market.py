from django import template

from properties import formats
from properties.market.periods import in_words

register = template.Library()


@register.filter
def period(value: str | None) -> str:
    return in_words(value) if value else ""


@register.filter
def dollars(value: formats.Figure) -> str:
    """Cents are shown only where the publisher gives them."""
    return formats.money(value, cents=bool(value and value % 1))
