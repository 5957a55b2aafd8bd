"""Several properties in one message. A new one begins where a fact that the last one already has is given again."""

import re
from dataclasses import dataclass, field
from typing import Any

from agents.basic.reading.labelling import Labelled
from properties.market.places.in_messages import Spot

_KIND = re.compile(
    r"\b(?:(?P<home>home(?! loan)|ppor|residence|(?:my|our) (?:own )?(?:house|place)|live in"
    r"|(?:my|our) own (?:unit|apartment|flat))"
    r"|(?P<commercial>warehouse|shop|office|commercial)|(?P<rental>rentals?|investments?|ip(?:s|\d)?|units?|apartments?))\b"
)


_NEXT = re.compile(
    r"\b(?:buy|afford|add|go again|get(?= another| one more))\b[^.?!:,\d]{0,30}"
    r"\b(?:for|at|around|about|up to|an?|another) $"
)


@dataclass
class _Group:
    start: int
    end: int
    fields: dict[str, Any] = field(default_factory=dict)


def deals(numbers: list[Labelled], places: list[Spot]) -> list[dict[str, Any]]:
    """Each with a price and a rent."""
    groups = _groups(numbers, {"price": "purchase_price", "value": "purchase_price", "rent": "weekly_rent"})
    groups = [group for group in groups if len(group.fields) == 2]
    for index, group in enumerate(groups):
        if spot := _place_of(index, groups, places):
            group.fields |= {name: value for name, value in (("name", spot.name), ("state", spot.state)) if value}
    return [group.fields for group in groups]


def is_next_purchase(text: str, number: Labelled) -> bool:
    """As in "could we buy a third for 600k?"."""
    quantity = number.quantity
    is_price = number.name in ("price", "") and quantity.kind == "money" and quantity.value >= 50_000
    return is_price and bool(_NEXT.search(text[: quantity.start]))


def holdings(text: str, numbers: list[Labelled], places: list[Spot]) -> list[dict[str, Any]]:
    """Each with a value, and with its use."""
    names = {"price": "value", "value": "value", "owing": "owing", "loan": "owing", "debts": "owing"}
    numbers = [each for each in numbers if not is_next_purchase(text, each)]
    groups = _groups(numbers, names | {"land_value": "land_value", "rent": "weekly_rent"})
    groups = [group for group in groups if "value" in group.fields]
    kinds = list(_KIND.finditer(text))
    for index, group in enumerate(groups):
        opens = groups[index - 1].end if index else 0
        own = [kind for kind in kinds if opens <= kind.start() < group.end + 8]
        kind = own[0] if own else next((each for each in reversed(kinds) if each.start() < opens), None)
        # "House worth 980k. Rental worth 690k" sets the first apart from the rentals.
        apart = len(groups) == 1 or (index == 0 and any(each.lastgroup == "rental" for each in kinds))
        use = kind.lastgroup if kind else "home" if apart and "weekly_rent" not in group.fields else "rental"
        has_home = any(other.fields.get("use") == "home" for other in groups)
        group.fields["use"] = "rental" if use == "home" and has_home else use
        if (spot := _place_of(index, groups, places)) and spot.state:
            group.fields |= {"state": spot.state} | ({"perth_metro": True} if spot.name == "Perth" else {})
    return [group.fields for group in groups]


def _groups(numbers: list[Labelled], names: dict[str, str]) -> list[_Group]:
    groups: list[_Group] = []
    for number in numbers:
        quantity, label, value = number.quantity, number.name, number.value
        if not label and quantity.kind == "money":
            label = "price" if value >= 50_000 and not quantity.per else "rent" if value < 5_000 else ""
            value = quantity.each("week")
        if name := names.get(label):
            if not groups or name in groups[-1].fields:
                groups.append(_Group(quantity.start, quantity.end))
            groups[-1].fields[name], groups[-1].end = float(value), quantity.end
    return groups


def _place_of(index: int, groups: list[_Group], places: list[Spot]) -> Spot | None:
    """Places come before their figures all through a message, or after them. A state carries on to the next."""
    if not places:
        return None
    group = groups[index]
    if places[0].start < groups[0].start:
        earlier = [spot for spot in places if spot.start < group.end]
        return earlier[-1] if earlier else None
    closes = groups[index + 1].start if index + 1 < len(groups) else places[-1].end
    trailing = places[-1].start > groups[-1].start and len(places) >= len(groups)
    if trailing or (len(places) == 1 and places[0].start > groups[-1].end):
        return next((spot for spot in places if group.start < spot.start < closes), places[-1])
    return next((spot for spot in reversed(places) if spot.start < group.end), None)
