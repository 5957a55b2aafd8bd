"""The admin's front page. The database adds up the usage rows, in the same few queries however many there are."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from agents.budgets import default_limit, site_limit, spent_this_month
from agents.models import Usage
from agents.usage_totals import Totals, busiest_conversations, grouped, regrouped, us_dollars
from chat.admin.selection import NAMES, Selection
from chat.models import Session
from properties.display.charts import bar_chart
from properties.lib.errors import Problem
from properties.lib.requests import signed_in

MOST_LINES = 12  # in a table; its export has them all
MOST_BARS = 92


@dataclass(frozen=True)
class UsageLine:
    label: str
    link: str
    totals: Totals


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    context["title"] = "Usage"
    if not signed_in(request).has_perm("agents.view_usage"):
        return context
    today = timezone.localdate()
    starts = {"7 days": 6, "30 days": 29, "This month": today.day - 1, "90 days": 89}
    periods = {name: str(today - timedelta(days=back)) for name, back in starts.items()} | {"All time": ""}
    given = {"since": periods["30 days"]} | {
        name: request.GET[name] for name in Selection.base_fields if name in request.GET
    }
    selection = Selection(given)

    def narrowed(**changes: Any) -> str:
        return f"?{urlencode(given | changes)}"

    context["selection"] = selection
    context["periods"] = [
        (name, narrowed(since=since, until=""), since == given["since"] and not given.get("until"))
        for name, since in periods.items()
    ]
    if not selection.is_valid():
        return context

    rows = selection.rows()
    days = grouped(rows, "day")
    tables = _tables(request, rows, days, narrowed)
    return context | {
        "total": sum(days.values(), Totals()),
        "tables": [(name, title, lines[:MOST_LINES], len(lines) >= MOST_LINES) for name, title, lines in tables],
        "charts": _charts(days),
        "budget": _budget(),
        "query": urlencode(given),
        "calls_query": urlencode(selection.lookups()),
    }


def _tables(
    request: HttpRequest, rows: QuerySet[Usage], days: dict[date, Totals], narrowed: Callable[..., str]
) -> list[tuple[str, str, list[UsageLine]]]:
    """Each has a column's name, a title and its lines. `narrowed` gives the link that filters to a line."""
    mixed = grouped(rows, *NAMES)
    busiest = busiest_conversations(rows, MOST_LINES)
    tables = []
    for place, (name, title) in enumerate(NAMES.items()):
        merged = regrouped((key[place], totals) for key, totals in mixed.items())
        ranked = sorted(merged.items(), key=lambda item: (-item[1].tokens, -item[1].calls, item[0]))
        tables.append((name, title, [UsageLine(key, narrowed(**{name: key}), totals) for key, totals in ranked]))
    titles = conversation_titles(request, list(busiest))
    tables.append(("conversation_id", "Conversation", [_thread(key, titles, each) for key, each in busiest.items()]))
    latest = sorted(days.items(), reverse=True)
    tables.append(
        ("day", "Day", [UsageLine(f"{day:%a %d %b %Y}", narrowed(since=day, until=day), x) for day, x in latest])
    )
    return tables


def conversation_titles(request: HttpRequest, ids: Any) -> dict[UUID, str]:
    """Of those that still exist. A title is the user's own words, so it is only for those who may read threads."""
    readable = signed_in(request).has_perm("chat.view_session")
    sessions = Session.objects.filter(id__in=ids).only("title")
    return {each.id: str(each) if readable else f"Conversation {str(each.id)[:8]}" for each in sessions}


def _thread(key: UUID | None, titles: dict[UUID, str], totals: Totals) -> UsageLine:
    if key in titles:
        return UsageLine(titles[key], reverse("admin:chat_session_change", args=[key]), totals)
    if key is None:
        return UsageLine("Outside any conversation", "", totals)
    return UsageLine(
        f"Deleted ({str(key)[:8]})", f"{reverse('admin:agents_usage_changelist')}?conversation_id={key}", totals
    )


def _charts(days: dict[date, Totals]) -> list[str]:
    if not days:
        return []
    span = [min(days) + timedelta(days=count) for count in range((max(days) - min(days)).days + 1)]
    each, pattern = ("day", "%d %b") if len(span) <= MOST_BARS else ("month", "%b %Y")
    nothing = Totals()
    bars = regrouped((day.strftime(pattern), days.get(day, nothing)) for day in span)

    def chart(title: str, series: dict[str, Callable[[Totals], Any]]) -> str:
        values = {name: [read(totals) for totals in bars.values()] for name, read in series.items()}
        return bar_chart(title, list(bars), values, unit="") if any(map(any, values.values())) else ""

    charts = [
        chart(f"Known cost a {each}, in US cents", {"Cost": lambda x: None if x.cost is None else x.cost * 100}),
        chart(f"Tokens a {each}", {"In": lambda x: x.input_tokens, "Out": lambda x: x.output_tokens}),
        chart(f"Calls and errors a {each}", {"Calls": lambda x: x.calls, "Errors": lambda x: x.errors}),
        chart("Mean time of a call, in milliseconds", {"Mean": lambda x: x.mean_ms}),
    ]
    return list(filter(None, charts))


def _budget() -> str:
    try:
        site, each = site_limit(), default_limit()
    except Problem as problem:
        return str(problem)
    text = f"Monthly budgets: {site} for the site, and {each} for each user by default."
    if not site:
        return text
    spend = spent_this_month()
    used = f"{spend.tokens:,} tokens, and {us_dollars(spend.dollars)} on models with a known price"
    return f"{text} Used this month: {used}.{' The site has run out.' if site.reached_by(spend) else ''}"
