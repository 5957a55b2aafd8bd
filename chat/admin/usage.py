"""Every model call, read-only."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase
from django.urls import path, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import Truncator
from unfold.admin import ModelAdmin

from agents.models import Usage
from agents.usage_totals import us_dollars
from chat.admin.exports import CALL_COLUMNS, GROUPS, every_call, totals_by
from chat.admin.selection import Selection


class ReadOnly(ModelAdmin):  # type: ignore[misc]
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Usage)
class UsageAdmin(ReadOnly):
    list_display = ["when", "username", "agent", "model", "tokens", "price", "milliseconds", "fault", "conversation"]
    list_filter = ["created_at", ("error", admin.EmptyFieldListFilter), "agent", "model", "estimated"]
    search_fields = ["username", "model", "error"]
    fields = ["created_at", *CALL_COLUMNS, "price", "step_id"]
    ordering = ["-id"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # the budgets are sums of these rows

    @admin.display(ordering="created_at")
    def when(self, usage: Usage) -> str:
        return f"{timezone.localtime(usage.created_at):%d %b %Y %H:%M}"

    @admin.display(description="in / out", ordering="input_tokens")
    def tokens(self, usage: Usage) -> str:
        return f"{usage.input_tokens:,} / {usage.output_tokens:,}"

    @admin.display(description="cost", ordering="cost")
    def price(self, usage: Usage) -> str:
        return us_dollars(usage.cost)

    @admin.display(description="time (ms)", ordering="latency_ms")
    def milliseconds(self, usage: Usage) -> int | None:
        return usage.latency_ms

    @admin.display(description="error")
    def fault(self, usage: Usage) -> str:
        return Truncator(usage.error).chars(60)

    def conversation(self, usage: Usage) -> str:
        if not usage.conversation_id:
            return ""
        link = reverse("admin:chat_session_change", args=[usage.conversation_id])
        return format_html('<a href="{}#run-{}">Review</a>', link, usage.run_id)

    def get_urls(self) -> list[Any]:
        return [path("export", self.admin_site.admin_view(self.export), name="usage-export"), *super().get_urls()]

    def export(self, request: HttpRequest) -> HttpResponseBase:
        if not self.has_view_permission(request):
            raise PermissionDenied
        selection, by = Selection(request.GET), request.GET.get("by", "call")
        if by != "call" and by not in GROUPS:
            return HttpResponseBadRequest(f"by: choose from call, {', '.join(GROUPS)}.", content_type="text/plain")
        if not selection.is_valid():
            return HttpResponseBadRequest(selection.errors.as_text(), content_type="text/plain")
        return every_call(selection.rows()) if by == "call" else totals_by(by, selection.rows(), request)
