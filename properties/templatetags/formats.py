from django import template

from properties import formats

register = template.Library()


@register.filter
def money(value: formats.Figure | str) -> str:
    return formats.money(None if isinstance(value, str) else value)


@register.filter
def cents(value: formats.Figure | str) -> str:
    return formats.money(None if isinstance(value, str) else value, cents=True)


@register.filter
def percent(value: formats.Figure | str, places: int = 2) -> str:
    return formats.percent(None if isinstance(value, str) else value, places)
