import json
from decimal import Decimal

import pytest

from agents.engine.outline import outline
from agents.models import Usage
from tests.support.model_server import calls, say

pytestmark = pytest.mark.both_modes
both_wires = pytest.mark.parametrize("model", ["openai", "gemini"], indirect=True)
DUTY = ("calculate_stamp_duty", {"state": "QLD", "price": 650000, "contract_date": "2026-12-25"})
LOAN = ("calculate_loan", {"amount": 500000, "interest_rate": 6, "years": 30})


@both_wires
def test_a_one_tool_question_takes_two_model_calls(model, talk):
    model.script(calls(DUTY), lambda asked: say("Duty is ", f"${asked.results[0]['duty']:,}."))
    run = talk.ask("What is the duty on $650,000 in Queensland?")

    assert (run.status, run.text, run.unverified) == ("done", "Duty is $22,275.", [])
    assert len(model.asked) == 2
    result = outline(run)
    assert [step["kind"] for step in result["steps"][0]["steps"]] == ["model", "tool", "model"]
    assert (result["usage"]["input_tokens"], result["usage"]["output_tokens"]) == (200, 40)
    assert [message.text for message in talk.session.messages.all()] == [run.prompt, run.text]
    assert list(run.events.values_list("number", flat=True)) == list(range(1, run.last_event + 1))


def test_the_briefing_follows_what_the_turn_saves(model, talk):
    saving = ("capture_discovery_input", {"savings": 91_234})
    model.script(calls(DUTY), calls(saving), calls(LOAN), say("Done."))
    talk.ask("I have $91,234 saved")
    assert ["91234" in asked.messages[0]["content"] for asked in model.asked] == [False, False, True, True]


@pytest.mark.parametrize("model", ["gemini"], indirect=True)
def test_geminis_own_signatures_go_back_in_this_turn_and_the_next(model, talk):
    model.script(calls(DUTY, DUTY), say("Done."), say("Still here."))
    talk.ask("Duty?")
    (first,) = [signature for signature in model.signatures if signature in json.dumps(model.asked[1].body)]
    assert talk.ask("And?").status == "done"
    assert first in json.dumps(model.asked[2].body)


@pytest.mark.parametrize("model", ["gemini"], indirect=True)
def test_a_listed_model_has_a_cost(model, talk):
    model.script(say("Hello.", usage=(1_000, 100)))
    talk.ask("Hello")
    assert Decimal("0.00001") < Usage.objects.get().cost < Decimal("0.01")


def test_an_unknown_price_is_null(model, talk):
    model.script(say("Hello."))
    assert outline(talk.ask("Hello"))["usage"]["cost"] is None


@both_wires
def test_a_delegate_gets_the_conversation_and_only_the_caller_answers_the_user(model, talk):
    model.script(
        say("Noted."),
        calls(("delegate_to_analyst", {"task": "Work out the repayment", "context": "a 30-year loan"})),
        calls(LOAN),
        say("The analyst's own words."),
        say("It is $2,997.75 a month."),
    )
    talk.ask("I am looking at Ipswich.")
    run = talk.ask("What would $500k at 6% cost?")

    analyst = model.asked[2]
    assert (analyst.agent, analyst.prompt) == ("analyst", "Work out the repayment")
    assert all(text in json.dumps(analyst.messages) for text in ("Ipswich", "$500k at 6%", "a 30-year loan"))
    assert not [name for name in analyst.tools if name.startswith(("delegate", "switch", "run_plan"))]
    returned = model.asked[4].results[0]
    assert returned["answer"] == "The analyst's own words."
    assert returned["results"][0]["result"]["monthly_repayment"] == 2997.75
    assert (run.text, run.unverified) == ("It is $2,997.75 a month.", [])


def test_each_agent_can_have_its_own_model(model, talk, setenv):
    setenv("PROPURE_MODEL_ANALYST", "openai/bigger")
    model.script(calls(("delegate_to_analyst", {"task": "Think"})), say("Thought."), say("Done."))
    talk.ask("Go")
    assert [asked.model for asked in model.asked] == ["scripted", "bigger", "scripted"]
    assert sorted(Usage.objects.values_list("agent", "model"))[0] == ("analyst", "openai/bigger")


@pytest.mark.parametrize("model", ["gemini"], indirect=True)
@pytest.mark.parametrize(
    "agent", ["strategist", "analyst", "researcher", "web_researcher", "market_analyst", "report_writer"]
)
def test_gemini_accepts_every_agents_tools(model, talk, agent):
    model.script(say("Hello."))
    assert talk.ask("Hello", agent=agent).status == "done"
    assert model.asked[0].agent == agent


def test_a_later_call_in_a_reply_sees_what_an_earlier_one_recorded(model, talk):
    model.script(calls(("capture_discovery_input", {"savings": 110000}), ("list_strategies", {})), say("Kept."))
    run = talk.ask("I have $110k saved")
    first, second = run.steps.filter(kind="tool")
    assert first.finished_at <= second.started_at
    assert "110000" in model.asked[1].system


def test_the_orchestrators_prompt_and_schemas_stay_under_3000_tokens(model, talk):
    from agents.llm.library import litellm

    model.script(say("Hello."))
    talk.ask("Hello")
    sent = model.asked[0].system + json.dumps(model.asked[0].body["tools"], separators=(",", ":"))
    assert len(litellm.encode(model="gpt-4", text=sent)) < 3000
