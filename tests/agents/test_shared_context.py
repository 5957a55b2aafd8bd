import json

import pytest

from agents.models import ContextEntry
from chat.models import Preferences
from tests.support.model_server import calls, say
from tests.support.talk import Talk
from tests.support.tools import plan, statuses, step

pytestmark = pytest.mark.both_modes


def write(key, value, **more):
    return ("write_context", {"key": key, "value": value, **more})


def test_parallel_writers_lose_nothing(model, talk):
    writers = [{"id": value, "tool": "write_context", "input": {"key": "notes", "value": value}} for value in "abc"]
    model.script(calls(plan(*writers)), calls(("read_context", {"key": "notes"})), say("Done."))
    talk.ask("Go")
    entries = model.asked[2].results[1]["entries"]
    assert [entry["version"] for entry in entries] == [3, 2, 1]
    assert sorted(entry["value"] for entry in entries) == ["a", "b", "c"]


def test_a_stale_version_or_a_large_entry_is_refused(model, talk):
    model.script(calls(write("k", "one"), write("k", "two", version=0), write("big", "é" * 6000)), say("Done."))
    talk.ask("Go")
    _, stale, large = model.asked[1].results
    assert "version 1" in stale["error"] and "10 KB" in large["error"]
    assert ContextEntry.objects.count() == 1


def test_entries_are_found_by_their_words_in_their_own_conversation_only(model, talk, caller):
    search = ("search_context", {"query": "flooding"})
    model.script(
        calls(write("hazards", "Ipswich has flood risk"), write("rail", "A new line"), search),
        say("."),
        calls(search),
        say("."),
    )
    talk.ask("Go")
    Talk(caller.client).ask("Elsewhere")
    assert [entry["key"] for entry in model.asked[1].results[2]["entries"]] == ["hazards"]
    assert model.asked[3].results[0]["entries"] == []


def test_a_step_is_given_the_entries_that_it_declares_and_copes_without_them(model, talk, probe):
    tool = {"id": "tool", "tool": "probe", "input": {}, "reads": ["deal", "absent"]}
    agent = step("agent", "delegate_to_analyst", task="Look") | {"reads": ["deal", "absent"]}
    model.script(
        calls(write("deal", {"name": "from context", "other": 1}), plan(tool, agent)), say("Seen."), say("Done.")
    )
    assert statuses(talk.ask("Go")) == {"tool": "done", "agent": "done"}
    assert probe.started == ["from context"]
    assert "from context" in model.asked[1].system and "is missing" in model.asked[1].system
    assert '"missing_context": ["absent"]' in json.dumps(model.asked[2].results)


def test_standing_preferences_reach_every_agent(model, talk, user):
    Preferences.objects.create(user=user, instructions="No strata, ever.")
    model.script(
        calls(("delegate_to_analyst", {"task": "Look"})),
        say("."),
        calls(("switch_to_report_writer", {"reason": "r"})),
        say("."),
    )
    talk.ask("Go")
    assert all("No strata, ever." in asked.system for asked in model.asked)
