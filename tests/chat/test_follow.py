import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from chat import push
from chat.follow import follow
from tests.support.model_server import say

pytestmark = pytest.mark.both_modes
WORDS = [f"word{n} " for n in range(40)]


def read(run_id, after=0, on_text=lambda: None):
    """The text that a reader ends with, and the numbers that it saw."""

    async def gather():
        text, numbers = "", []
        async for change in follow(run_id, after):
            numbers += [change["number"]] if "number" in change else []
            if change["type"] == "reset":
                text = ""
            elif change["type"] == "text":
                text += change["text"]
                on_text()
        return text, numbers

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, gather()).result()


@pytest.mark.parametrize("trouble", ["none", "all lost", "lost, repeated and reordered"])
def test_a_reader_ends_with_the_whole_text_whatever_the_channel_layer_does(model, talk, monkeypatch, trouble):
    chance, real_send, late = random.Random(3), push.send, []

    def unreliable(group, message):
        late.extend([(group, message)] * chance.choice([0, 1, 1, 2]))
        chance.shuffle(late)
        while len(late) > 2 and trouble != "all lost":
            real_send(*late.pop())

    if trouble != "none":
        monkeypatch.setattr(push, "send", unreliable)
    seen = threading.Event()
    model.script(say("A false start", seen, finish="drop"), say(*(part for word in WORDS for part in (word, 0.02))))
    run = talk.send("Go")
    text, numbers = read(run.id, on_text=seen.set)
    assert text == "".join(WORDS)
    assert numbers == sorted(set(numbers))


def test_a_reader_can_carry_on_from_a_number(model, talk):
    model.script(say("One ", 0.7, "two"))
    run = talk.ask("Go")
    first = run.events.filter(data__type="text").first()
    assert first.data["text"] + read(run.id, after=first.number)[0] == "One two"
