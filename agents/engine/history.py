"""Earlier turns, fitted to the room that a model has. A turn is condensed whole, so calls keep their results."""

import json
import re
from dataclasses import dataclass

from agents.llm.exchange import Message
from agents.models import ENDED_RUNS, Run

WHOLE_TURNS = 8
# What users say of themselves, their wishes and their figures is what a later turn is most likely to need.
PERSONAL = re.compile(
    r"\b(my|our|we|I am|I'm|I’m|I have|I've|I earn|I want|I own|I live|remember|never|always|prefer)\b", re.I
)


@dataclass(frozen=True)
class History:
    messages: list[Message]
    condensed: list[str]


def earlier_turns(run: Run, room: int) -> History:
    """`room` is in characters. The latest turns come whole, those before as digests, the oldest as the user's words."""
    if run.number == 1:
        return History([], [])
    earlier = Run.objects.filter(conversation_id=run.conversation_id, number__lt=run.number, status__in=ENDED_RUNS)
    messages: list[Message] = []
    oldest_whole, left = run.number, room * 2 // 3
    for number, transcript in earlier.order_by("-number").values_list("number", "transcript")[:WHOLE_TURNS]:
        if (size := len(json.dumps(transcript, ensure_ascii=False))) > left:
            break
        messages, oldest_whole, left = transcript + messages, number, left - size
    if oldest_whole == 1:
        return History(messages, [])
    digests = list(earlier.filter(number__lt=oldest_whole).values_list("digest", flat=True))
    return History(messages, condense(digests, room // 3 + min(left, room // 6)))


def condense(digests: list[str], room: int) -> list[str]:
    kept: dict[int, str] = {}
    left = room // 2
    for index in reversed(range(len(digests))):
        if len(digests[index]) > left:
            break
        kept[index] = digests[index]
        left -= len(digests[index])
    left += room // 2
    seen = set()
    words = [(index, digest.partition("\n")[0]) for index, digest in enumerate(digests) if index not in kept]
    for index, line in sorted(words, key=lambda each: (-_worth(*each), -each[0])):
        if len(line) <= left and line not in seen:
            kept[index] = line
            seen.add(line)
            left -= len(line)
    return [kept[index] for index in sorted(kept)]


def _worth(index: int, line: str) -> int:
    statement = not line.endswith("?")
    return 2 * bool(PERSONAL.search(line)) + 2 * (index < 2) + statement + any(char.isdigit() for char in line)
