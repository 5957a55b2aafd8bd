"""The shortlist as tools report it."""

from datetime import date
from typing import Any

from properties.lib.text import literal
from properties.listings.models import gross_yield
from properties.shapes import Money, Part, Percent, Result
from strategies.clients.models import Client
from strategies.shortlist.editing import key_dates
from strategies.shortlist.models import ShortlistItem


class ItemDate(Part):
    label: str
    on: date


class Item(Part):
    item: str
    name: str
    kind: str
    suburb: str
    state: str | None
    stage: str
    stage_label: str
    price: Money | None
    weekly_rent: Money | None
    gross_yield: Percent | None
    notes: str
    rejected_because: str
    key_dates: list[ItemDate]


class Shortlist(Result):
    items: list[Item]

    def compact(self) -> dict[str, Any]:
        rows = [item.model_dump(mode="json", exclude={"stage_label"}) for item in self.items[:40]]
        items = [{name: value for name, value in row.items() if value} for row in rows]
        return {"summary": self.summary, "items": items}


def _row(item: ShortlistItem) -> Item:
    return Item(
        item=str(item.id),
        name=str(item),
        kind=item.kind,
        suburb=item.suburb,
        state=item.state or None,
        stage=item.stage,
        stage_label=item.get_stage_display(),
        price=item.price,
        weekly_rent=item.weekly_rent,
        gross_yield=gross_yield(item.price, item.weekly_rent),
        notes=item.notes,
        rejected_because=item.rejected_because,
        key_dates=[ItemDate(label=label, on=on) for on, label in key_dates(item)],
    )


def reported(item: ShortlistItem, what: str) -> Shortlist:
    return Shortlist(summary=f"**{literal(str(item))}** {what} your [shortlist](/shortlist).", items=[_row(item)])


def list_all(client: Client) -> Shortlist:
    items = list(client.shortlist.all())
    lines = "\n".join(f"- {literal(str(item))}: {item.get_stage_display().lower()}" for item in items[:20])
    more = f"\n\nThe page has {len(items) - 20} more." if len(items) > 20 else ""
    summary = f"On your [shortlist](/shortlist):\n\n{lines}{more}" if items else "Your shortlist is empty."
    return Shortlist(summary=summary, items=[_row(item) for item in items])
