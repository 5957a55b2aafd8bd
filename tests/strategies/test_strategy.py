from dataclasses import replace

import pytest

from agents.tools.registry import Caller, all_tools
from properties.lib.errors import Problem
from strategies.clients.models import Client
from strategies.strategy.criteria import active_criteria
from strategies.strategy.models import Strategy


def approval(name, caller, **given):
    tool = all_tools()[name]
    return tool.approval(tool.read(given), caller)


def test_a_budget_of_under_a_cent_is_refused_and_not_kept(call):
    with pytest.raises(Problem, match=r"budget.*one cent"):
        call("create_strategy", type="SMSF", budget=0.001)
    assert call("list_strategies")["strategies"] == []


def test_a_new_strategy_starts_in_discovery_with_next_steps(call):
    made = call("create_strategy", type="cash flow", budget="650k", states="sa, Victoria", min_yield=4.5)
    assert (made["status"], made["type"], made["budget"]) == ("DISCOVERY", "CASH_FLOW", 650000)
    [listed] = call("list_strategies")["strategies"]
    assert listed["strategy_id"] == made["strategy_id"]
    assert listed["criteria"]["states"] == ["SA", "VIC"]
    assert listed["next_steps"]


def test_creating_needs_approval_only_in_a_plan(caller):
    assert approval("create_strategy", caller, type="CASH_FLOW") is None
    asked = approval("create_strategy", replace(caller, in_plan=True), type="CASH_FLOW", budget=500000)
    assert asked == "Save a new cash flow strategy (budget $500,000)."


def test_a_change_is_approved_and_recorded_in_the_same_words(call, caller):
    call("create_strategy", type="CASH_FLOW", budget=500000, min_bedrooms=3, suburbs=["Blakeview"])
    change = {"budget": 550000, "min_bedrooms": 3, "clear": ["suburbs"]}
    words = "udget from $500,000 to $550,000; suburbs from Blakeview to not set"
    assert approval("update_strategy", caller, **change) == f"Change the strategy “Cash flow”: b{words}."
    call("update_strategy", **change)
    assert Strategy.objects.get().history.first().description == f"B{words}"
    criteria = active_criteria(caller.client)
    assert (criteria.budget, criteria.min_bedrooms, criteria.suburbs) == (550000, 3, [])


@pytest.mark.both_modes
def test_activating_one_strategy_archives_the_other_and_says_so_first(call, caller):
    old = call("create_strategy", type="CASH_FLOW", budget=400000)["strategy_id"]
    call("update_strategy", status="active")
    new = call("create_strategy", type="CAPITAL_GROWTH", budget=900000)["strategy_id"]
    assert active_criteria(caller.client).budget == 400000
    assert "archive “Cash flow”" in approval("update_strategy", caller, strategy_id=new, status="ACTIVE")
    call("update_strategy", strategy_id=new, status="ACTIVE")
    assert Strategy.objects.get(id=old).status == "ARCHIVED"
    assert active_criteria(caller.client).budget == 900000


def test_a_change_that_changes_nothing_leaves_no_history(call):
    call("create_strategy", type="CASH_FLOW", budget=500000.5)
    assert call("update_strategy", budget=500000.5)["changes"] == []
    assert Strategy.objects.get().history.count() == 1


def test_the_strategy_of_another_user_or_client_is_not_found(call, caller, stranger):
    made = call("create_strategy", type="CASH_FLOW")["strategy_id"]
    other_client = Caller(caller.user, Client.objects.create(user=caller.user, name="The Lees"))
    for other, wanted in [(stranger, made), (other_client, made), (caller, "../1")]:
        with pytest.raises(Problem, match="not found"):
            all_tools()["update_strategy"].run({"strategy_id": wanted, "status": "ARCHIVED"}, other)
    assert active_criteria(other_client.client) is None


def test_suburbs_on_one_line_are_parted_but_a_suburb_keeps_its_state(call):
    for given in ("Werribee, Melton, Richmond, VIC", ["Werribee, Melton", "Richmond, VIC"]):
        saved = call("create_strategy", type="CASH_FLOW", suburbs=given)
        assert saved["criteria"]["suburbs"] == ["Werribee", "Melton", "Richmond, VIC"]
