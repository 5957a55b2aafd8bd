"""Usage rows added up. An unknown cost stays unknown."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from agents.models import Usage


def us_dollars(amount: Decimal | None) -> str:
    """A model call often costs less than a cent, and must not look free."""
    if amount is None:
        return "unknown"
    places = 2 if amount >= 1 or amount == round(amount, 2) else 4 if amount >= Decimal("0.001") else 6
    return "under US$0.000001" if amount and not round(amount, 6) else f"US${amount:,.{places}f}"


@dataclass(frozen=True)
class Totals:
    calls: int = 0
    errors: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    priced: int = 0
    known_cost: Decimal = Decimal(0)
    timed: int = 0
    total_ms: int = 0
    slowest_ms: int = 0

    def __add__(self, other: "Totals") -> "Totals":
        return _added([self, other])

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def unpriced(self) -> int:
        return self.calls - self.priced

    @property
    def cost(self) -> Decimal | None:
        """Of the priced calls; but free calls beside unpriced ones do not make a cost of nothing."""
        # SQLite adds decimals as floats.
        return None if self.unpriced and not self.known_cost else round(self.known_cost, 8)

    @property
    def cost_text(self) -> str:
        return us_dollars(self.cost) + (" + unknown" if self.unpriced and self.cost else "")

    @property
    def mean_ms(self) -> int | None:
        return round(self.total_ms / self.timed) if self.timed else None


def _added(parts: list[Totals]) -> Totals:
    *columns, slowest = zip(*(vars(each).values() for each in parts), strict=True)
    sums: list[Any] = [*map(sum, columns), max(slowest)]
    return Totals(*sums)


class LocalDay(TruncDate):
    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        """Django would call back into Python for each row. SQLite can use the zone that Django gave the process."""
        if not hasattr(time, "tzset") or time.strftime("%z") != timezone.localtime().strftime("%z"):
            return self.as_sql(compiler, connection)
        sql, parameters = compiler.compile(self.lhs)
        # The fraction is dropped, as SQLite would round 23:59:59.9999 into the next day.
        return f"date(substr({sql}, 1, 19), 'localtime')", parameters


def grouped(rows: QuerySet[Usage], *names: str) -> dict[Any, Totals]:
    """Totals by some columns, or by `day`, in two queries: an error's text is too long for the others' index."""
    groups = (rows.annotate(day=LocalDay("created_at")) if "day" in names else rows).values_list(*names).order_by()
    errors = {row[:-1]: row[-1] for row in groups.exclude(error="").annotate(Count("id"))}
    sums = groups.annotate(
        calls=Count("*"),
        read=Sum("input_tokens"),
        made=Sum("output_tokens"),
        priced=Count("cost"),
        known_cost=Sum("cost", default=0),
        timed=Count("latency_ms"),
        total_ms=Sum("latency_ms", default=0),
        slowest_ms=Max("latency_ms", default=0),
    )
    totals = {}
    for row in sums:
        key, (calls, *rest) = row[: len(names)], row[len(names) :]
        totals[key if len(names) > 1 else key[0]] = Totals(calls, errors.get(key, 0), *rest)
    return totals


def busiest_conversations(rows: QuerySet[Usage], most: int) -> dict[Any, Totals]:
    """Ranking by tokens alone, and totalling only the winners, takes half the time of totalling them all."""
    ranked = rows.values_list("conversation_id").annotate(tokens=Sum(F("input_tokens") + F("output_tokens")))
    ids = [key for key, _ in ranked.order_by("-tokens")[:most]]
    wanted = Q(conversation_id__in=ids) | (Q(conversation_id=None) if None in ids else Q())
    totals = grouped(rows.filter(wanted), "conversation_id")
    return {key: totals[key] for key in ids if key in totals}


def regrouped(totals: Iterable[tuple[Any, Totals]]) -> dict[Any, Totals]:
    parts = defaultdict(list)
    for key, each in totals:
        parts[key].append(each)
    return {key: _added(each) for key, each in parts.items()}
