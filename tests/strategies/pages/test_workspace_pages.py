import re
import uuid

import pytest
from django.utils.html import strip_tags

from agents.models import Run, Step
from agents.tools.registry import all_tools
from chat.models import Message, Session
from properties.templatetags.cards import tool_card
from strategies.clients.models import Client
from strategies.profiles.facts import Facts
from strategies.profiles.models import profile_of
from strategies.shortlist.models import ShortlistItem
from strategies.strategy.models import Strategy

PAGES = ["/profile", "/panel/profile", "/strategies", "/shortlist", "/checklist"]
MARKUP = "<img src=x onerror=alert(1)>"


def text(pages, path):
    response = pages.get(path)
    assert response.status_code == 200
    return response.content.decode()


@pytest.mark.parametrize("path", PAGES)
def test_an_investor_never_sees_the_word_client(pages, path):
    assert "client" not in strip_tags(text(pages, path)).lower()


def test_the_profile_form_holds_every_fact_and_a_blank_makes_one_unknown(pages, call, caller):
    call("capture_discovery_input", annual_income=95000, savings=110000)
    assert set(re.findall(r'name="(\w+)"', text(pages, "/profile"))) >= set(Facts.model_fields)
    pages.post("/profile", {"annual_income": "", "savings": "$120k", "home_city": "Hobart", "state": ""})
    assert profile_of(caller.client).facts == {"savings": 120000, "home_city": "Hobart", "state": "TAS"}
    assert "$120,000" in text(pages, "/panel/profile")


def test_a_bad_profile_entry_is_shown_again_and_nothing_is_saved(pages, caller):
    response = pages.post("/profile", {"annual_income": "lots", "savings": "5000"})
    assert response.status_code == 400
    assert b'value="lots"' in response.content
    assert profile_of(caller.client).facts == {}


def test_a_strategy_is_made_edited_activated_and_worked_through_without_chat(pages):
    pages.post("/strategies", {"type": "CASH_FLOW", "budget": "500,000", "states": ["SA", "WA"], "min_yield": "5"})
    strategy = Strategy.objects.get()
    path = f"/strategies/{strategy.id}"
    pages.post(path, {"type": "CASH_FLOW", "budget": "550k", "states": ["SA"], "min_yield": ""})
    pages.post(path, {"status": "ACTIVE"})
    pages.post(path, {"add_step": "Ring Jo"})
    pages.post(f"{path}/steps", {"text": "Ring Jo", "done": "on"})
    strategy.refresh_from_db()
    assert (strategy.status, strategy.budget, strategy.criteria) == ("ACTIVE", 550000, {"states": ["SA"]})
    assert strategy.next_steps[-1] == {"text": "Ring Jo", "done": True}
    assert "Budget from $500,000 to $550,000" in text(pages, "/strategies")


def test_moving_a_card_keeps_its_notes_and_rejecting_asks_why(pages):
    pages.post("/shortlist", {"suburb": "Kew", "state": "VIC", "address": "1 Elm St", "note": "North facing"})
    path = f"/shortlist/{ShortlistItem.objects.get().id}"
    assert pages.post(path, {"stage": "rejected"}).url.endswith(path)
    assert ShortlistItem.objects.get().notes == "North facing"
    pages.post(path, {"stage": "rejected", "rejected_because": "Damp", "notes": "", "finance_date": "2999-01-04"})
    assert "Damp" in text(pages, "/shortlist")
    assert "Coming up" not in text(pages, "/shortlist")
    pages.post(path, {"stage": "under_contract"})
    assert "4 January 2999" in text(pages, "/shortlist")


def test_a_check_can_be_ticked_and_unticked(pages, call):
    item = call("save_to_shortlist", address="1 Elm St", suburb="Kew", state="VIC")["items"][0]["item"]
    for _ in range(2):
        pages.post(f"/shortlist/{item}/checks", {"check": "flood", "done": "on"})
    assert "1 of 20 done" in text(pages, f"/checklist?item={item}")
    pages.post(f"/shortlist/{item}/checks", {"check": "flood"})
    assert "0 of 20 done" in text(pages, f"/checklist?item={item}")


def test_users_text_stays_text_in_pages_and_cards(pages, call):
    calls = {
        "capture_discovery_input": {"home_city": MARKUP},
        "create_strategy": {"type": "CASH_FLOW", "name": MARKUP, "suburbs": [MARKUP]},
        "list_strategies": {},
        "save_to_shortlist": {"suburb": "Kew", "state": "VIC", "address": MARKUP, "note": MARKUP},
    }
    shown = [tool_card(all_tools()[name], given, call(name, **given)) for name, given in calls.items()]
    for html in shown + [text(pages, path) for path in PAGES]:
        assert "&lt;img" in html
        assert MARKUP not in html


def test_another_users_client_is_not_found(pages, stranger):
    theirs = stranger.client.id
    assert pages.post("/clients/switch", {"client": theirs}).status_code == 404
    assert pages.post("/clients/switch", {"client": "nonsense"}).status_code == 404
    assert pages.post(f"/clients/{theirs}", {"delete": ""}).status_code == 404
    assert pages.get(f"/panel/profile?client={theirs}").status_code == 404


def test_client_names_are_distinct_and_the_last_client_stays(pages, caller):
    assert pages.post("/clients", {"name": " me "}).status_code == 400
    pages.post(f"/clients/{caller.client.id}", {"name": "Priya"})
    pages.post(f"/clients/{caller.client.id}", {"delete": ""})
    assert [client.name for client in caller.user.clients.all()] == ["Priya"]


@pytest.mark.both_modes
def test_deleting_a_client_takes_her_conversations_and_leaves_the_others(pages, caller):
    pages.post("/clients", {"name": "The Lees"})
    lees = Client.objects.get(name="The Lees")
    for client in (caller.client, lees):
        session = Session.objects.create(user=caller.user, client=client, id=uuid.uuid4())
        run = Run.objects.create(
            conversation_id=session.id, number=1, user=caller.user, client=client, status="running"
        )
        Step.objects.create(run=run, position=0, kind="agent", name="orchestrator")
        Message.objects.create(session=session, run=run, role="user")
    pages.post(f"/clients/{lees.id}", {"delete": ""})
    assert [model.objects.count() for model in (Client, Session, Run, Step, Message)] == [1] * 5
    assert "Your profile" in text(pages, "/profile")


def test_a_calculator_links_to_the_saved_property_that_stops_it(pages, call, caller):
    call("save_holding", name="Dubbo duplex", state="NSW", value=780000, weekly_rent=820)
    link = f'/portfolio/{caller.client.holdings.get().id}">Edit Dubbo duplex'
    assert link in text(pages, "/calculators/compare_hold_or_sell")
