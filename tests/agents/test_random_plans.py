"""Random plans, driven through failures, crashes, repeated deliveries and every control. No invariant may break."""

import json
import random
from collections import Counter
from contextlib import suppress

import pytest
from django.utils import timezone

from agents.engine import controls, sweep, work
from agents.engine.claims import Lost, claim
from agents.engine.transcript import answer_text
from agents.engine.transitions import load
from agents.llm.exchange import Call, Reply
from agents.llm.faults import ModelFault
from agents.models import Run, Step
from chat.follow import ReadSoFar
from chat.models import Preferences
from properties.lib.errors import Problem
from tests.support.openai_wire import check_history
from tests.support.talk import Talk
from tests.support.tools import plan, step

pytestmark = pytest.mark.both_modes
WORKING = ("queued", "running")


class World:
    """Stands where the broker, the workers, the model and the user would, and acts for one of them at a time."""

    def __init__(self, seed, client):
        self.random, self.talk = random.Random(seed), Talk(client)
        self.tasks, self.claims, self.names = [], [], iter(range(10**6))

    def respond(self, request):
        plain = ("role", "content", "tool_call_id")
        check_history(
            [
                {key: message[key] for key in plain if key in message}
                | {
                    "tool_calls": [
                        {key: call[key] for key in ("id", "type", "function")} for call in message.get("tool_calls", [])
                    ]
                }
                for message in request.messages
            ]
        )
        if self.random.random() < 0.1:
            raise self.random.choice([ModelFault("Busy."), Problem("Refused.")])
        if request.messages[-1]["role"] == "tool" and self.random.random() < 0.85:
            return Reply(text="An answer.")
        if request.facts.get("delegated"):
            return Reply(calls=[Call(each["tool"], each["input"]) for each in self.steps(2, delegate=False)])
        return Reply(text="A plan.", calls=[Call(*plan(*self.steps(self.random.randint(1, 7))))])

    def steps(self, count, delegate=True):
        made = []
        for index in range(count):
            needs = [
                f"s{other}{self.random.choice(['', '', '?'])}" for other in range(index) if self.random.random() < 0.3
            ]
            tool = self.random.choice(["probe", "probe", "probe_save", "delegate_to_analyst" if delegate else "probe"])
            cue = {
                "name": f"n{next(self.names)}",
                "fail": self.random.random() < 0.15,
                "faults": self.random.choice([0, 0, 0, 1, 9]),
            }
            made.append(
                step(
                    f"s{index}",
                    tool,
                    needs,
                    self.random.randint(0, 2),
                    **({"task": "Go"} if "delegate" in tool else cue),
                )
            )
        return made

    def deliver(self):
        if self.tasks:
            task = self.tasks.pop(self.random.randrange(len(self.tasks)))
            self.tasks += [task] * (self.random.random() < 0.2)
            self.claims += filter(None, [claim(task)])

    def finish(self):
        if self.claims:
            held = self.claims.pop(self.random.randrange(len(self.claims)))
            with suppress(Lost):
                work._attempt(held)
            self.claims += filter(None, [held.following])

    def time_passes(self, statuses=("queued",)):
        Step.objects.filter(status__in=statuses).update(due_at=timezone.now(), not_before=None)
        sweep.sweep()

    def leases_lapse(self):
        """The old workers stay in `claims`, and will try to finish late."""
        self.time_passes(WORKING)

    def meddle(self):
        run = self.random.choice(list(Run.objects.all()))
        target = self.random.choice(list(run.steps.all()) or [Step()])
        version = self.random.choice([target.version, target.version, 1])
        actions = [
            lambda: controls.skip(run.id, target.id),
            lambda: controls.edit(run.id, target.id, version, target.input),
            lambda: controls.reorder(run.id, [target.id]),
            lambda: controls.retry(run.id, target.id),
            lambda: controls.retry(run.id),
            lambda: controls.pause(run.id),
            lambda: controls.resume(run.id),
            lambda: controls.cancel(run.id),
            lambda: self.talk.send("More") if Run.objects.count() < 3 else None,
        ]
        with suppress(Problem, Step.DoesNotExist):
            self.random.choices(actions, [3, 2, 1, 4, 3, 1, 2, 1, 1])[0]()

    def answer(self):
        for held in Step.objects.filter(status="held")[:1]:
            self.random.choice([controls.approve, controls.approve, controls.deny])(held.run_id, held.id, held.version)


def check_invariants():
    runs = list(Run.objects.all())
    assert sum(run.status in ("running", "waiting") for run in runs) == any(not run.ended for run in runs)
    for run in runs:
        tree = load(run.id)
        assert sum(each.status in WORKING for each in tree.steps) <= 3
        active = Counter(each.parent_id for each in tree.steps if each.status in (*WORKING, "open"))
        assert max(active.values(), default=0) <= 3
        for each in tree.steps:
            assert not each.ended or all(below.ended for below in tree.below(each))
            assert (each.due_at is not None) == (each.status in WORKING)
            if each.status in (*WORKING, "open") and each.parent_id:
                siblings = tree.siblings(each)
                assert all(siblings[need].status == "done" for need in each.needs if need[-1] != "?")
        assert run.status != "waiting" or run.paused or any(each.status == "held" for each in tree.steps)
        assert run.ended == bool(tree.steps and tree.root.ended)


@pytest.mark.parametrize("seed", range(12))
def test_every_run_ends_and_no_invariant_breaks(seed, caller, probe, monkeypatch, django_capture_on_commit_callbacks):
    world = World(seed, caller.client)
    Preferences.objects.create(user=caller.user, review_plans=seed % 3 == 0)
    monkeypatch.setattr("agents.basic.answer.respond", world.respond)
    monkeypatch.setattr("agents.engine.claims.stopping.is_set", lambda: seed % 4 == 0)
    for module in ("transitions", "sweep"):  # a broker that loses one task in ten
        monkeypatch.setattr(
            f"agents.engine.{module}.send_tasks",
            lambda ids: world.tasks.extend(each for each in ids if world.random.random() > 0.1),
        )

    world.talk.send("Go")
    moves = [world.deliver, world.finish, world.time_passes, world.answer, world.leases_lapse, world.meddle]
    for turn in range(3000):
        calm = turn >= 70
        with django_capture_on_commit_callbacks(execute=True):
            if turn == 70:
                for run in Run.objects.all():
                    controls.resume(run.id)
            world.random.choices(moves, [8, 8, 2, 2, 0, 0] if calm else [8, 7, 2, 1, 0.7, 3])[0]()
        if not calm or turn % 10 == 0:
            check_invariants()
        if calm and not Run.objects.filter(finished_at=None).exists():
            break
    check_invariants()

    for run in Run.objects.all():
        assert run.ended and not run.steps.filter(error__contains="internal error").exists()
        events, position, texts = [event.data for event in run.events.all()], ReadSoFar(), {}
        for change in position.take(events):
            if change["type"] in ("text", "reset"):
                texts[change["step"]] = change.get("whole", "")
        assert position.number == run.last_event and position.ended
        assert all(texts.get(str(each.id), "") == each.text for each in run.steps.all())
        assert run.text == answer_text(load(run.id)) and json.dumps(run.transcript)
    saves = Step.objects.filter(name="probe_save", status="done")
    assert probe.saved == sorted(each.input["name"] for each in saves)
    assert all(each.approved for each in saves)
