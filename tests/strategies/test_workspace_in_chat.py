import threading

from agents.engine import controls, work
from agents.models import Run, Step
from strategies.clients.editing import delete_client, name_client
from strategies.clients.mentions import other_client_meant
from strategies.clients.models import Client
from strategies.scenarios.models import Scenario
from strategies.strategy.models import Strategy
from tests.support.model_server import calls, say
from tests.support.servers import wait_for


def test_one_request_changes_every_scenario_after_one_approval(talk, call):
    for rate in (6, 6.5):
        call(
            "save_scenario", calculator="calculate_loan", inputs={"amount": 500000, "interest_rate": rate, "years": 30}
        )
    run = talk.ask("Put all my scenarios on 7.5%")
    held = run.steps.get(status="held")
    assert "from 6% to 7.50%" in held.question
    assert sorted(each.inputs["interest_rate"] for each in Scenario.objects.all()) == [6, 6.5]
    controls.approve(run.id, held.id, held.version)
    done = wait_for(lambda: Run.objects.filter(status="done").first(), what="the run to end")
    assert [each.inputs["interest_rate"] for each in Scenario.objects.all()] == [7.5, 7.5]
    assert "$3,496" in done.text
    assert done.unverified == []


def test_deleting_a_client_in_mid_answer_leaves_nothing_behind(talk, model, caller, caplog):
    Client.objects.create(user=caller.user, name="The Lees")
    deleted = threading.Event()
    model.script(calls(("capture_discovery_input", {"savings": 110000})), say("Noted", deleted, " and done."))
    talk.send("I have 110k saved")
    wait_for(lambda: Step.objects.filter(kind="model", status="running", text="Noted").exists(), 90, "the answer")
    delete_client(caller.client)
    deleted.set()
    wait_for(lambda: not work.in_hand, what="the worker to go idle")
    assert not Run.objects.exists()
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []


def test_what_is_said_of_another_client_is_not_saved_to_the_open_one(talk, caller):
    name_client(caller.client, "Ann Wu")
    other = Client.objects.create(user=caller.user, name="Priya Nair")
    for message in ("Set the brief for Priya Nair to cash flow houses in QLD under $700k", "Create a growth strategy"):
        said = talk.ask(message).text
        assert "this conversation is for Ann Wu" in said
        assert "Choose Priya Nair in the client menu" in said
    assert not Strategy.objects.exists()
    talk.ask("Create a growth strategy for Ann")
    assert (caller.client.strategies.count(), other.strategies.count()) == (1, 0)
    run = talk.ask("Change Priya's budget to $900k")
    assert (run.status, "Nothing was saved" in run.text) == ("done", True)  # and no approval is asked for


def test_a_client_is_told_from_a_street_a_town_and_an_ordinary_word(caller):
    name_client(caller.client, "Ann Wu")
    names = ("Me", "Priya Nair", "Will Smith", "Adelaide Jones", "The Lees", "Ann Wu SMSF")
    others = [Client.objects.create(user=caller.user, name=name) for name in names]
    meant = {
        "set the brief for priya to growth": "Priya Nair",
        "Priya earns 120k": "Priya Nair",
        "Give Priya a growth strategy": "Priya Nair",
        "Unlike Ann, Will wants cash flow": "Will Smith",
        "Add Dubbo to the lees' shortlist": "The Lees",
        "Create a strategy for Ann Wu SMSF": "Ann Wu SMSF",
        "Save a brief like Priya's for Ann": None,
        "Will I be able to borrow? Save 4 Smith St for me": None,
        "Add Adelaide to the shortlist": None,
    }
    for message, name in meant.items():
        assert getattr(other_client_meant(caller.client, others, [message]), "name", None) == name, message


def test_the_progress_line_says_what_was_done_and_not_who_did_it(talk, pages):
    talk.ask("Create a growth strategy")
    Client.objects.create(user=talk.session.client.user, name="Priya Nair")
    talk.ask("Create a cash flow strategy for Priya")
    page = pages.get(f"/chat/{talk.session.id}", follow=True).text
    assert "1 step: Save a strategy<" in page
    assert "1 step: Save a strategy (not done)<" in page
