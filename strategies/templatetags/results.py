"""Parts of a calculator's result, for its card."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django import template

from properties.formats import money, percent
from strategies.words import in_plain_words

register = template.Library()
register.filter(in_plain_words)

UNITS: dict[str, Callable[[Any], str]] = {
    "": money,
    "cents": partial(money, cents=True),
    "share": partial(percent, places=0),
    "count": str,
}


@register.inclusion_tag("cards/parts/table.html")
def figure_table(rows: Sequence[dict[str, Any]], title: str, x: str, y: str, names: str) -> dict[str, Any]:
    """As for a chart, `x` names each row and `y` lists the figures. Each is money, or says its unit: "days:count"."""
    columns = [column.partition(":") for column in y.split(",")]
    first, *headings = names.split(",")
    return {
        "title": title,
        "first": first,
        "headings": headings,
        "rows": [(row[x], [UNITS[unit](row[name]) for name, _, unit in columns]) for row in rows],
    }
