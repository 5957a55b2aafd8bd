import threading

import pytest

from agents.models import Run
from tests.support.model_server import calls, fail, say
from tests.support.servers import wait_for
from tests.support.talk import settled

pytestmark = pytest.mark.usefixtures("worker")


@pytest.fixture
def messages(api):
    return f"/api/v1/sessions/{api.post('/api/v1/sessions').json()['id']}/messages"


@pytest.fixture
def send(api, messages):
    return lambda text, **more: f"/api/v1/runs/{api.post(messages, {'text': text}, **more).json()['run']}"


@pytest.fixture
def state(api):
    """The run's JSON, once it has ended or is waiting."""
    return lambda run: settled(Run(id=run.rsplit("/")[-1])) and api.get(run).json()


@pytest.mark.both_modes
def test_a_message_sent_twice_with_one_key_has_one_run_with_history_events_and_usage(api, model, messages, send, state):
    model.script(say("G'day."))
    run, again = (send("Hello \x00\ud83d", headers={"Idempotency-Key": "one"}) for _ in range(2))
    done = state(run)
    assert (again, done["status"], done["text"]) == (run, "done", "G'day.")
    history = [(each["role"], each["text"]) for each in api.get(messages).json()["results"]]
    assert history == [("user", "Hello \ufffd"), ("assistant", "G'day.")]
    events = api.get(f"{run}/events?after=2").json()["results"]
    assert [event["number"] for event in events] == list(range(3, done["last_event"] + 1))

    assert api.delete(messages.removesuffix("/messages")).status_code == 204
    assert api.get(run).status_code == 404
    assert [row["run"] for row in api.get("/api/v1/usage").json()["results"]] == [done["id"]]
    totals = api.get(f"/api/v1/usage/totals?session={done['session']}&since=2020-01-01").json()
    assert totals == {"calls": 1, "input_tokens": 100, "output_tokens": 20, "cost": None, "unpriced_calls": 1}


def test_held_steps_are_edited_reordered_approved_denied_and_skipped(api, model, send, state):
    saves = [{"id": key, "title": key, "tool": "create_strategy", "input": {"type": "SMSF"}} for key in "abc"]
    model.script(calls(("run_plan", {"steps": saves})), say("Done."))
    run = send("Plan it")
    ids = [step["id"] for step in state(run)["steps"][0]["steps"][1]["steps"]]
    a, b, c = (f"{run}/steps/{each}" for each in ids)

    assert api.post(f"{run}/reorder", {"steps": ids[::-1]}).status_code == 200
    assert api.post(f"{a}/edit", {"version": 1, "input": {"type": "HOPE"}}).status_code == 400
    assert api.post(f"{a}/edit", {"version": 1, "input": {"type": "CASH_FLOW"}}).status_code == 200
    assert api.post(f"{a}/approve", {"version": 1}).status_code == 409
    assert api.post(f"{a}/approve").status_code == 400
    assert api.post(f"{run}/pause").json()["paused"]
    for path, given in [(f"{a}/approve", {"version": 2}), (f"{b}/deny", {"version": 1}), (f"{c}/skip", {})]:
        assert api.post(path, given).status_code == 200
    assert api.get("/api/v1/strategies").json()["results"] == []
    api.post(f"{run}/resume")
    assert state(run)["status"] == "done"
    assert [each["type"] for each in api.get("/api/v1/strategies").json()["results"]] == ["CASH_FLOW"]


def test_a_run_is_stopped_and_a_failed_one_is_retried(api, model, send, state):
    model.script(say("So far", rest := threading.Event()), fail(401), say("Mended."))
    run = send("Go")
    wait_for(lambda: model.asked)
    assert api.post(f"{run}/cancel").json()["status"] == "cancelled"
    rest.set()
    failed = state(run := send("Again"))
    assert failed["status"] == "failed"
    api.post(f"{run}/steps/{failed['steps'][0]['steps'][0]['id']}/retry")
    assert state(run)["text"] == "Mended."
    assert api.post(f"{run}/retry").status_code == 409


def test_a_message_that_is_too_long_is_refused(api, messages, settings):
    settings.PROPURE_MAX_MESSAGE_CHARS = 10
    assert "limit is 10" in api.post(messages, {"text": "x" * 11}).json()["error"]
