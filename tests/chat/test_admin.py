import csv
import io
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agents.models import Budget, Run, Step, Usage
from agents.usage_totals import grouped, us_dollars
from chat.admin import exports
from chat.conversations import start_conversation
from chat.models import Message, Session
from tests.support.model_server import calls, say

ALL_TIME = "/admin/?since="
NOON = datetime(2027, 3, 15, 1, tzinfo=UTC)


def use(**fields):
    plain = {"created_at": NOON, "username": "ann", "agent": "analyst", "model": "hosted", "cost": Decimal("0.1")}
    return Usage.objects.create(**plain | {"input_tokens": 100, "output_tokens": 10, "latency_ms": 200} | fields)


def tables(page):
    return {name: {line.label: line.totals for line in lines} for name, _, lines, _ in page.context["tables"]}


@async_to_sync
async def pieces_of(response):
    return [piece async for piece in response] if response.streaming else [response.content]


def exported(client, query):
    content = b"".join(pieces_of(client.get(f"/admin/agents/usage/export?{query}")))
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def turn(session, **fields):
    number = Run.objects.filter(conversation_id=session.id).count() + 1
    about = {"conversation_id": session.id, "user": session.user, "client": session.client, "status": "done"}
    run = Run.objects.create(number=number, **about | fields)
    Step.objects.create(run=run, position=0, kind="agent", name="orchestrator", status="done")
    return run


@pytest.mark.both_modes
def test_every_table_and_export_adds_up_to_the_rows_even_after_a_deletion(admin_client, caller):
    session = start_conversation(caller.client)
    turn(session)
    use(conversation_id=session.id)
    use(conversation_id=session.id, username="bo", cost=Decimal("0.20000001"), latency_ms=1000, error="It failed.")
    use(model="local", agent="memory", cost=None, latency_ms=None, created_at=NOON.replace(day=1))
    before = admin_client.get(ALL_TIME).context["total"]
    admin_client.post(f"/admin/chat/session/{session.id}/delete/", {"post": "yes"})
    assert not Session.objects.exists() and not Run.objects.exists()

    page = admin_client.get(ALL_TIME)
    total = page.context["total"]
    assert total == before
    assert (total.calls, total.errors, total.tokens, total.cost) == (3, 1, 330, Decimal("0.30000001"))
    assert (total.mean_ms, total.slowest_ms, total.cost_text) == (600, 1000, "US$0.3000 + unknown")
    assert page.text.count('role="img"') >= 4
    for name, lines in tables(page).items():
        assert (len(lines), sum(each.tokens for each in lines.values())) == (2, 330), name
        assert sum(each.errors for each in lines.values()) == 1, name
        costs = [row["Known cost (US$)"] for row in exported(admin_client, f"by={name}")]
        assert sum(Decimal(cost) for cost in costs if cost != "unknown") == total.cost, name


@pytest.mark.both_modes
def test_every_chosen_call_is_exported_once_a_piece_at_a_time(admin_client, monkeypatch):
    monkeypatch.setattr(exports, "CALLS_A_PIECE", 2)
    ids = {"conversation_id": uuid.uuid4(), "run_id": uuid.uuid4()}
    use(**ids, input_tokens=0, cost=Decimal("1234.56789012"), error='Said "no",\ntwice')
    for number in range(1, 5):
        use(username="bo"), use(input_tokens=number)
    response = admin_client.get("/admin/agents/usage/export?username=ann")
    assert response.is_async and "usage-by-call.csv" in response["Content-Disposition"]
    assert len(pieces_of(response)) == 4
    rows = exported(admin_client, "username=ann")
    assert [(row["Time"], row["Input tokens"]) for row in rows] == [("2027-03-15 12:00:00+11:00", x) for x in "01234"]
    assert [rows[0][name] for name in ("Conversation", "Run")] == list(map(str, ids.values()))
    assert (rows[0]["Cost (US$)"], rows[0]["Error"], rows[1]["Run"]) == ("1234.56789012", 'Said "no",\ntwice', "")


def test_an_unknown_cost_is_never_shown_as_nothing(admin_client):
    use(model="local", cost=None)
    use(model="basic", cost=0)
    page = admin_client.get(ALL_TIME)
    assert page.context["total"].cost_text == "unknown"
    assert {name: x.cost_text for name, x in tables(page)["model"].items()} == {"local": "unknown", "basic": "US$0.00"}
    assert [row["Cost (US$)"] for row in exported(admin_client, "")] == ["unknown", "0.00000000"]
    assert (us_dollars(Decimal("0.00004")), us_dollars(Decimal("1e-8"))) == ("US$0.000040", "under US$0.000001")


@pytest.mark.both_modes
@pytest.mark.parametrize(("zone", "hour", "minute"), [("Australia/Sydney", 13, 0), ("Australia/Adelaide", 13, 30)])
def test_days_are_the_site_s_own_on_both_sides_of_a_clock_change(admin_client, settings, zone, hour, minute):
    settings.TIME_ZONE = zone
    for month, midnight in ((1, hour), (7, hour + 1)):
        start = datetime(2027, month, 9, midnight, minute, tzinfo=UTC)
        use(created_at=start)
        use(created_at=start - start.resolution)
    assert set(grouped(Usage.objects.all(), "day")) == {date(2027, month, day) for month in (1, 7) for day in (9, 10)}
    page = admin_client.get("/admin/?since=2027-01-10&until=2027-07-09")
    assert page.context["total"].calls == 2
    assert admin_client.get(f"/admin/agents/usage/?{page.context['calls_query']}").context["cl"].result_count == 2


@pytest.mark.parametrize("query", ["since=soon", "until=9999-12-31", "since=2027-02-02&until=2027-02-01", "model=%00"])
def test_a_bad_filter_is_explained(admin_client, query):
    assert 'role="alert"' in admin_client.get(f"/admin/?{query}").text
    assert admin_client.get(f"/admin/agents/usage/export?{query}").status_code == 400


def test_text_stays_text(admin_client, caller):
    session = start_conversation(caller.client)
    Session.objects.update(title="=1+1 <i>")
    turn(session, prompt="<i>", text="<i>", unverified=["<i>"])
    Step.objects.update(input={"<i>": "<i>"}, error="<i>")
    use(conversation_id=session.id, username="@ann", model="<i>")
    assert exported(admin_client, "by=conversation_id")[0]["Title"] == "'=1+1 <i>"
    assert exported(admin_client, "by=call")[0]["User"] == "'@ann"
    for path in (ALL_TIME, "/admin/chat/session/", f"/admin/chat/session/{session.id}/change/", "/admin/agents/usage/"):
        page = admin_client.get(path).text
        assert "&lt;i&gt;" in page and "<i>" not in page, path


def test_queries_do_not_grow_with_the_rows(admin_client, caller):
    first = start_conversation(caller.client)
    paths = ALL_TIME, "/admin/chat/session/", f"/admin/chat/session/{first.id}/change/", "/admin/agents/usage/"

    def queries_after_adding(count):
        for number in range(count):
            turn(first), turn(session := start_conversation(caller.client))
            use(conversation_id=session.id, username=f"user{number}", created_at=NOON.replace(day=number + 1))
        with CaptureQueriesContext(connection) as queries:
            assert [admin_client.get(path).status_code for path in paths] == [200] * 4
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(20)


@pytest.mark.both_modes
def test_threads_and_turns_are_filtered_to_each_concern(admin_client, caller):
    sessions = {name: start_conversation(caller.client) for name in ("fine", "failed", "unverified", "marked_down")}
    for session in sessions.values():
        turn(session)
    turn(sessions["failed"], status="failed")
    turn(sessions["failed"]).steps.update(status="failed")
    turn(sessions["unverified"], unverified=["$31,000"])
    Message.objects.create(session=sessions["marked_down"], run=turn(sessions["marked_down"]), rating=-1)
    for name, numbers in {"failed": [2, 3], "unverified": [2], "marked_down": [2]}.items():
        listed = admin_client.get(f"/admin/chat/session/?concern={name}").context["cl"].result_list
        assert list(listed) == [sessions[name]]
        page = admin_client.get(f"/admin/chat/session/{sessions[name].id}/change/?concern={name}")
        assert [each["run"].number for each in page.context["turns"]] == numbers


def test_a_thread_shows_its_step_tree_with_inputs_outputs_and_tokens(admin_client, talk, model):
    duty = calls(("calculate_stamp_duty", {"state": "SA", "price": 512_345}))
    model.script(calls(("delegate_to_analyst", {"task": "Duty"})), duty, say("Found it."), say("It is $1,234."))
    talk.ask("What is the duty?")
    page = admin_client.get(f"/admin/chat/session/{talk.session.id}/change/")
    (root,) = page.context["turns"][0]["below"]
    analyst = root["below"][1]
    assert [each["step"].kind for each in analyst["below"]] == ["model", "tool", "model"]
    assert (root["used"].calls, analyst["used"].calls) == (4, 2)
    assert root["used"].tokens == sum(row.input_tokens + row.output_tokens for row in Usage.objects.all()) > 0
    for text in ("What is the duty?", "512345", "&quot;duty&quot;", "Found it.", "Unverified: $1,234"):
        assert text in page.text


def test_usage_and_threads_cannot_be_edited_but_a_user_can_be_deleted(admin_client, caller):
    session, row = start_conversation(caller.client), use(user=caller.user)
    turn(session)
    assert admin_client.get(f"/admin/agents/usage/{row.id}/change/").status_code == 200
    for path in (f"agents/usage/{row.id}/change", f"agents/usage/{row.id}/delete", f"chat/session/{session.id}/change"):
        assert admin_client.post(f"/admin/{path}/", {"post": "yes"}).status_code == 403
    assert admin_client.get(f"/admin/chat/session/{uuid.uuid4()}/change/").status_code == 302
    admin_client.post(f"/admin/auth/user/{caller.user.id}/delete/", {"post": "yes"})
    assert (Session.objects.count(), Usage.objects.get().user) == (0, None)


def test_staff_see_only_what_they_are_permitted(client, caller):
    session = start_conversation(caller.client)
    Session.objects.update(title="Private words")
    use(conversation_id=session.id)
    client.force_login(staff := User.objects.create_user("staff", is_staff=True))
    assert "total" not in client.get(ALL_TIME).context
    assert client.get("/admin/agents/usage/export").status_code == 403
    staff.user_permissions.add(Permission.objects.get(codename="view_usage"))
    page = client.get(ALL_TIME)
    assert page.context["total"].calls == 1 and "Private words" not in page.text
    assert client.get(f"/admin/chat/session/{session.id}/change/").status_code == 403


def test_a_budget_is_set_in_the_admin(admin_client, user):
    admin_client.post("/admin/agents/budget/add/", {"user": user.id, "dollars": "-1"})
    assert not Budget.objects.exists()
    page = admin_client.post("/admin/agents/budget/add/", {"user": user.id, "dollars": "7.5"}, follow=True)
    assert "US$7.50" in page.text
