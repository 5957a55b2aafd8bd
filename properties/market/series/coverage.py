"""What is held: by state, and by source with its age."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Max, Min, Q, Sum
from django.utils import timezone

from properties.market.models import SuburbSummary
from properties.market.series.readings import published
from properties.market.sources import SOURCES, DataSource
from properties.states import STATE_NAMES

# What no government gives away for a suburb.
UNPUBLISHED = {"QLD": "prices", "WA": "prices", "TAS": "prices", "ACT": "prices or rents", "NT": "prices or rents"}
OLD_MONTHS = 9


@dataclass
class SourceHeld:
    source: DataSource
    files: int = 0
    rows: int = 0
    first: date | None = None
    last: date | None = None

    @property
    def months_old(self) -> int:
        return max(0, (timezone.localdate() - self.last).days * 12 // 365) if self.last else 0

    @property
    def is_old(self) -> bool:
        return self.months_old >= OLD_MONTHS and self.source.name not in ("census", "seifa")


def holdings() -> list[SourceHeld]:
    totals = published().filter(computed=False).values("source")
    rows = totals.annotate(files=Count("id"), rows=Sum("kept"), first=Min("first_day"), last=Max("last_day"))
    held = {row["source"]: (row["files"], row["rows"], row["first"], row["last"]) for row in rows}
    return [SourceHeld(source, *held.get(name, ())) for name, source in SOURCES.items()]


def state_coverage() -> list[dict[str, object]]:
    """How many suburbs have a sound figure of each kind."""
    fields = {"prices": "price", "rents": "rent", "yields": "gross_yield"}
    counts = {name: Count("place", distinct=True, filter=~Q(**{field: None})) for name, field in fields.items()}
    held = {row["state"]: row for row in SuburbSummary.objects.values("state").annotate(**counts)}
    return [
        {"name": name, "unpublished": UNPUBLISHED.get(state, ""), **held.get(state, {"state": state})}
        for state, name in STATE_NAMES.items()
    ]
