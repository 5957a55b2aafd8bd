"""Stopping, queueing, repeating and recovering."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Value
from django.db.models.functions import Concat
from django.utils import timezone

from agents.engine import claims, controls, sweep, work
from agents.engine.claims import Lost, claim
from agents.engine.transitions import send_tasks
from agents.models import ContextEntry, Run, Step, Usage
from chat.conversations import delete_conversation
from properties.lib.errors import Problem
from tests.support.model_server import calls, say
from tests.support.servers import wait_for
from tests.support.talk import Talk, settled

pytestmark = pytest.mark.both_modes


def together(*jobs):
    def run(job):
        try:
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@pytest.mark.parametrize("model", ["openai", "gemini"], indirect=True)
def test_after_a_stop_during_a_tool_call_the_provider_accepts_the_history(model, talk, probe):
    model.script(calls(("probe", {"wait": True}), text="Let me look."), say("Next."))
    run = talk.send("Go")
    wait_for(lambda: probe.started)
    controls.cancel(run.id)
    probe.gates["x"].set()

    assert (settled(run).status, settled(run).text) == ("cancelled", "Let me look.")
    assert talk.ask("Something else").text == "Next."
    assert run.steps.get(kind="tool").status == "cancelled"


def test_a_stop_in_mid_answer_keeps_the_text_and_hangs_up(model, talk):
    model.script(say("The first half", gate := threading.Event(), " and the rest."), say("Again."))
    run = talk.send("Go")
    wait_for(run.steps.filter(text="The first half").exists)
    controls.cancel(run.id)
    wait_for(lambda: not work.in_hand)
    gate.set()
    assert settled(run).text == "The first half"
    assert Usage.objects.get().estimated

    controls.retry(run.id)
    assert settled(run).text == "Again."


def test_at_most_three_calls_run_at_once(model, talk, probe):
    model.script(calls(*[("probe", {"name": name, "wait": True}) for name in "abcde"]), say("Done."))
    run = talk.send("Go")
    wait_for(lambda: len(probe.started) == 3)
    assert run.steps.filter(status="pending").count() == 2
    for name in "abcde":
        probe.gates[name].set()
    assert settled(run).status == "done"


def test_a_message_sent_meanwhile_is_queued_and_then_answered_in_order(model, talk):
    model.script(say("One", gate := threading.Event()), say("Two"), say("Four"))
    first = talk.send("1")
    second, third, fourth = talk.send("2"), talk.send("3"), talk.send("4")
    assert second.status == "queued"
    controls.cancel(third.id)
    gate.set()
    assert [settled(run).text for run in (first, second, third, fourth)] == ["One", "Two", "", "Four"]


def test_messages_sent_at_the_same_moment_are_all_answered(model, talk):
    model.script(lambda asked: say(f"About {asked.prompt}"))
    runs = together(*[lambda n=n: talk.send(str(n)) for n in range(6)])
    assert [settled(run).text for run in runs] == [f"About {n}" for n in range(6)]


def test_a_form_sent_twice_has_one_effect(model, talk):
    model.script(say("Once."))
    first, second = together(*[lambda: talk.send("Go", idempotency_key="k")] * 2)
    assert first.id == second.id
    assert settled(first).text == "Once." and talk.session.messages.count() == 2


def test_a_task_delivered_twice_has_one_effect(model, talk, probe, monkeypatch):
    monkeypatch.setattr("agents.engine.transitions.send_tasks", lambda ids: send_tasks(ids * 3))
    model.script(calls(("probe_save", {})), say("Saved."))
    assert talk.ask("Go", approve_all=True).text == "Saved."
    assert probe.saved == ["x"] and len(model.asked) == 2


def test_a_task_that_the_broker_lost_is_sent_again(model, talk, monkeypatch):
    monkeypatch.setattr("agents.engine.transitions.send_tasks", lambda ids: None)
    monkeypatch.setattr("agents.engine.transitions.RESEND_AFTER", timedelta(0))
    model.script(say("Found."))
    assert talk.ask("Go").text == "Found."


def test_a_worker_takes_one_next_step_itself_unless_it_is_stopping(model, talk, probe, monkeypatch):
    sent = []
    monkeypatch.setattr("agents.engine.transitions.send_tasks", lambda ids: sent.extend(ids) or send_tasks(ids))
    model.script(lambda asked: say("Done.") if asked.results else calls(("probe", {}), ("probe", {"name": "y"})))
    assert talk.ask("Go").text == "Done."
    assert [Step.objects.get(id=each).kind for each in sent] == ["model", "tool"]

    sent.clear()
    monkeypatch.setattr(claims.stopping, "is_set", lambda: True)
    assert talk.ask("Again").text == "Done."
    assert [Step.objects.get(id=each).kind for each in sent] == ["model", "tool", "tool", "model"]


def test_each_request_of_a_turn_begins_with_the_one_before(model, talk):
    duty = ("calculate_stamp_duty", {"state": "QLD", "price": 650000})
    model.script(calls(duty), calls(duty), say("Done."))
    talk.ask("Duty on $650,000 in QLD?")
    _, second, third = (asked.messages for asked in model.asked)
    assert third[: len(second)] == second


def test_leases_are_renewed_together_but_for_a_step_that_was_taken_over(transactional_db, caller, monkeypatch):
    monkeypatch.setattr("agents.engine.transitions.send_tasks", lambda ids: None)
    kept, taken = (claim(Talk(caller.client).send("Go").steps.get(kind="model").id) for _ in range(2))
    Step.objects.filter(id=taken.step.id).update(attempt=2)
    Step.objects.filter(kind="model").update(due_at=timezone.now())
    claims.renew([kept, taken])
    assert (kept.lost.is_set(), taken.lost.is_set()) == (False, True)
    assert Step.objects.get(due_at__gt=timezone.now()) == kept.step


def test_a_crowd_of_writers_waits_for_a_transaction_and_holds_up_no_reader(transactional_db, user):
    def write():
        with transaction.atomic():
            return User.objects.filter(id=user.id).update(last_name=Concat("last_name", Value("x")))

    with ThreadPoolExecutor(1) as crowd, transaction.atomic():
        write()
        writing = crowd.submit(together, *[write] * 8)
        assert together(User.objects.get)[0].last_name == ""
        write()
    assert writing.result() == [1] * 8 and User.objects.get().last_name == "x" * 10


def test_a_write_that_fails_leaves_nothing_behind(model, talk, probe):
    model.script(calls(("probe_save", {"fail": True})), say("Sorry."))
    talk.ask("Go", approve_all=True)
    assert probe.started and not probe.saved


def test_a_step_in_hand_is_kept_though_its_lease_was_renewed_late(transactional_db, caller, monkeypatch):
    monkeypatch.setattr("agents.engine.transitions.send_tasks", lambda ids: None)
    step = Talk(caller.client).send("Go").steps.get(kind="model")
    monkeypatch.setattr(sweep, "in_hand", {claim(step.id)})
    Step.objects.filter(id=step.id).update(due_at=timezone.now())
    sweep.sweep()
    assert Step.objects.get(id=step.id).status == "running"


def test_the_result_of_an_older_attempt_is_dropped(transactional_db, caller, monkeypatch):
    monkeypatch.setattr("agents.engine.transitions.send_tasks", lambda ids: None)
    step = Talk(caller.client).send("Go").steps.get(kind="model")
    slow = claim(step.id)
    assert claim(step.id) is None
    Step.objects.filter(id=step.id).update(due_at=timezone.now())
    sweep.sweep()
    assert claim(step.id).step.attempt == 2
    with pytest.raises(Lost), slow.finishing():
        pass
    with pytest.raises(Lost):
        slow.save_text("late")


def test_deleting_a_conversation_in_mid_answer_keeps_only_its_usage(model, talk):
    model.script(calls(("write_context", {"key": "k", "value": "v"})), say("Half", gate := threading.Event(), "rest"))
    run = talk.send("Go")
    wait_for(run.steps.filter(text="Half").exists)
    delete_conversation(talk.session)
    gate.set()
    wait_for(lambda: not work.in_hand)
    assert (Run.objects.count(), ContextEntry.objects.count(), Usage.objects.count()) == (0, 0, 2)


@pytest.mark.parametrize(("text", "cause"), [(" \x00 ", "empty"), ("x" * 20_001, "limit is 20,000")])
def test_a_message_that_cannot_be_taken_says_why(caller, text, cause):
    with pytest.raises(Problem, match=cause):
        Talk(caller.client).send(text)
