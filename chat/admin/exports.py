"""The dashboard's CSV files."""

from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Iterator
from decimal import Decimal
from typing import Any

from asgiref.sync import sync_to_async
from django.db.models import FloatField, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone

from agents.models import Usage
from agents.usage_totals import grouped
from chat.admin.dashboard import conversation_titles
from chat.admin.selection import NAMES
from strategies.reports.downloads import as_csv, download

GROUPS = NAMES | {"day": "Day", "conversation_id": "Conversation"}
IDS = {"conversation_id": "Conversation", "run_id": "Run"}
FIGURES = {
    "input_tokens": "Input tokens",
    "output_tokens": "Output tokens",
    "estimated": "Estimated",
    "latency_ms": "Time (ms)",
    "error": "Error",
}
CALL_COLUMNS = NAMES | IDS | FIGURES
CALLS_A_PIECE = 2000


def every_call(rows: QuerySet[Usage]) -> StreamingHttpResponse:
    """Sent a piece at a time, from an asynchronous generator: Django would gather a plain one into a list first."""

    async def pieces() -> AsyncIterator[bytes]:
        yield as_csv([["Time", "Cost (US$)", *CALL_COLUMNS.values()]])
        last = 0
        while found := await sync_to_async(_calls_after)(last, rows):
            piece, last = found
            yield piece

    return StreamingHttpResponse(pieces(), headers=dict(download(b"", "usage by call", "csv").headers))


def _calls_after(last: int, rows: QuerySet[Usage]) -> tuple[bytes, int] | None:
    """Some lines, and the id of the last. Each piece is its own query, so a reader who leaves holds no cursor open."""
    # Making a UUID or a Decimal of each value, only to write it as text, would double the time.
    ids = [Cast(name, TextField()) for name in IDS]
    columns: list[Any] = ["id", "created_at", Cast("cost", FloatField()), *NAMES, *ids, *FIGURES]
    calls = list(rows.filter(id__gt=last).order_by("id").values_list(*columns)[:CALLS_A_PIECE])
    zone = timezone.get_current_timezone()
    lines = (
        [at.astimezone(zone).isoformat(" ", "seconds"), _plain(cost), user, agent, model, _id(thread), _id(run), *rest]
        for _, at, cost, user, agent, model, thread, run, *rest in calls
    )
    return (as_csv(lines).removeprefix(BOM_UTF8), calls[-1][0]) if calls else None


def _id(text: str | None) -> str | None:
    """SQLite keeps a UUID without its hyphens."""
    return f"{text[:8]}-{text[8:12]}-{text[12:16]}-{text[16:20]}-{text[20:]}" if text and len(text) == 32 else text


def _plain(cost: Decimal | float | None) -> str:
    return "unknown" if cost is None else f"{cost:.8f}"


def totals_by(by: str, rows: QuerySet[Usage], request: HttpRequest) -> HttpResponse:
    return download(as_csv(_groups(by, rows, request)), f"usage by {GROUPS[by].lower()}", "csv")


def _groups(by: str, rows: QuerySet[Usage], request: HttpRequest) -> Iterator[list[Any]]:
    titled = by == "conversation_id"
    titles = conversation_titles(request, rows.values(by)) if titled else {}
    figures = ["Calls", "Errors", "Input tokens", "Output tokens", "Known cost (US$)", "Calls of unknown cost"]
    yield [GROUPS[by], *["Title"] * titled, *figures, "Mean time (ms)", "Longest time (ms)"]
    for key, each in sorted(grouped(rows, by).items(), key=lambda item: str(item[0])):
        yield [
            *(key, *[titles.get(key, "(deleted)" if key else "")] * titled),
            *(each.calls, each.errors, each.input_tokens, each.output_tokens, _plain(each.cost), each.unpriced),
            *(each.mean_ms, each.slowest_ms if each.timed else None),
        ]
