"""What the replies of a check's layers mean. An empty reply or an error is never taken for an all-clear."""

from dataclasses import dataclass, field

from properties.formats import as_number
from properties.market.places.names import place_key
from properties.planning.layers import Layer
from properties.planning.results import LABELS, PARTLY_READ, Finding, Status
from properties.planning.services import MapReply

MOST_SHOWN = 4
_UNANSWERED = {"not_covered": "Not covered", "failed": "Could not be checked"}


@dataclass
class Answer:
    status: Status
    reason: str = ""
    found: dict[str, float | None] = field(default_factory=dict)  # each feature in words, with its number


def is_among(council: str, names: list[str]) -> bool:
    return any(place_key(council).startswith(place_key(name)) for name in names)


def is_asked(layer: Layer, council: str | None) -> bool:
    return not (layer.run_by and council) or is_among(council, [layer.run_by])


def unanswered(name: str, status: Status, reason: str, source: str, note: str = "") -> Finding:
    text = f"{_UNANSWERED[status]}: {reason}"
    return Finding(label=LABELS[name], status=status, text=text, source=source, note=note)


def _answer(layer: Layer, reply: MapReply, council: str | None, zone: Finding | None) -> Answer:
    if (reply := reply.of(layer)).failure:
        return Answer("failed", reply.failure)
    if reply.features:
        found = {layer.words_for(each.fields) or "On the map": layer.number_in(each.fields) for each in reply.features}
        order = sorted(found, key=lambda text: ([word not in text for word in layer.worst_first], text))
        return Answer("mapped", found={text: found[text] for text in order})
    if reply.cut_short:
        return Answer("failed", "its answer was cut short")
    if (layer.covers or layer.run_by) and not council:
        return Answer("failed", "the council is not known, and the map covers only some")
    if layer.covers and council and not is_among(council, layer.covers):
        return Answer("not_covered", f"this map holds nothing for {council}")
    if layer.needs_zone and zone and zone.status != "mapped":
        return Answer(zone.status, "no zone was found, so an empty answer says nothing")
    return Answer(layer.if_empty, "the map gave nothing for this land")


def judge(name: str, replies: list[tuple[Layer, MapReply]], council: str | None, zone: Finding | None) -> Finding:
    """A hazard on any of its layers counts. It is "not mapped" only where every one of them says so."""
    answers = [_answer(layer, reply, council, zone) for layer, reply in replies]
    source = "; ".join(dict.fromkeys(layer.source for layer, _ in replies))
    notes = [layer.note for layer, _ in replies if layer.note]
    if found := {text: number for answer in answers for text, number in answer.found.items()}:
        if any(each.status == "failed" for each in answers) or any(reply.cut_short for _, reply in replies):
            notes.insert(0, PARTLY_READ)
        if len(found) > 1 and name in ("zone", "minimum_lot_size", "height", "floor_space_ratio"):
            notes.insert(0, "It differs across the lot.")
        text = "; ".join(list(found)[:MOST_SHOWN]) + "; and more" * (len(found) > MOST_SHOWN)
        value = _strictest(name, [number for number in found.values() if number]) or text
        return Finding(label=LABELS[name], status="mapped", value=value, text=text, source=source, note=" ".join(notes))
    worst = min(answers, key=lambda each: ("failed", "not_covered", "not_mapped").index(each.status))
    if worst.status != "failed":
        notes += [layer.note_if_empty for layer, _ in replies if layer.note_if_empty]
    if worst.status != "not_mapped":
        return unanswered(name, worst.status, worst.reason, source, " ".join(notes))
    return Finding(label=LABELS[name], status="not_mapped", text="Not mapped here", source=source, note=" ".join(notes))


def _strictest(name: str, numbers: list[float]) -> float | None:
    if not numbers:
        return None
    return as_number(max(numbers) if name == "minimum_lot_size" else min(numbers))
