"""Deleting means gone: from every table, from later backups, and from SQLite's files."""

import gzip
import io
from pathlib import Path
from subprocess import check_output

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session as BrowserSession
from django.db import connection

from agents.models import Event, Run, Usage
from agents.tools.registry import all_tools
from chat.conversations import delete_conversation
from chat.follow import ReadSoFar
from properties.imports.jobs import inbox
from properties.market.models import ImportJob
from propure import wiping
from propure.accounts.own_data import delete_account
from propure.backups.writing import write_backup
from strategies.clients.editing import delete_client
from tests.support import market_files as made
from tests.support.belongings import SECRET, furnish
from tests.support.model_server import calls, fail, say
from tests.support.talk import Talk, settled

pytestmark = [pytest.mark.both_modes, pytest.mark.django_db(transaction=True)]
CONFIDED = f"My {SECRET} divorce settlement of $431,977 will pay for the deposit"
SEARCH = ("search_conversations", {"query": "deposit"})


def traces(*words):
    """Which of the store's files, and of a backup's tables, hold any of the words."""
    write_backup(backup := io.BytesIO())
    places = {table[:40]: table for table in gzip.decompress(backup.getvalue()).split(b'{"table":')}
    if connection.vendor == "sqlite":
        store = Path(connection.settings_dict["NAME"])
        # In a process of its own, since closing the file here would drop this process's locks on it.
        places |= {file.name: check_output(["cat", file]) for file in store.parent.glob(f"{store.name}*")}
    return [name for name, content in places.items() if any(word.encode() in content for word in words)]


def test_a_conversation_goes_from_the_turns_that_found_it_and_the_rest_of_them_stays(talk, model, caller):
    model.script(fail(400, f"Cannot process: {CONFIDED}"))
    assert talk.ask(CONFIDED).status == "failed"
    model.script(say("Noted."))
    Talk(caller.client).ask("My bonus will pay for the deposit")
    model.script(
        calls(("run_plan", {"steps": [{"id": "a", "title": "Look", "tool": SEARCH[0], "input": SEARCH[1]}]}), SEARCH),
        say("You said “my ", SECRET, " divorce settlement”, ", "worth $431,977. Your bonus will pay for the deposit."),
    )
    run = Talk(caller.client).ask("Where is my deposit coming from?")
    assert SECRET in run.text and traces(SECRET)

    delete_conversation(talk.session)
    assert traces(SECRET, "431,977", "divorce") == []
    run.refresh_from_db()
    assert run.text == "You said “(deleted)”, worth $(deleted). Your bonus will pay for the deposit."
    assert "My bonus" in str(run.transcript)
    replayed = ReadSoFar().take(list(Event.objects.filter(run=run).values_list("data", flat=True)))
    assert "".join(change["text"] for change in replayed if change["type"] == "text") == run.text
    assert Usage.objects.exclude(error="").count() == 1


def test_an_answer_that_listed_a_conversation_no_longer_does(talk, model, caller):
    model.script(say("Noted."))
    talk.ask(CONFIDED)
    model.script(calls(SEARCH), lambda asked: say(asked.results[0]["summary"]))
    run = Talk(caller.client).ask("What did I say?")
    delete_conversation(talk.session)
    assert traces(SECRET) == []
    assert Run.objects.get(id=run.id).text == "No earlier conversation matches that."


def test_a_client_goes_with_the_errors_that_quoted_its_messages(worker, model, caller):
    other = caller.user.clients.create(name=f"The {SECRET}s")
    model.script(fail(400, f"Cannot process: {CONFIDED}"))
    settled(Talk(other).send(CONFIDED))
    delete_client(other)
    assert traces(SECRET) == []


def test_an_account_goes_with_its_files_names_and_uploads_and_its_market_data_stays(pages, user, tmp_path, stranger):
    furnish(user)
    Usage.objects.update(username="investor", agent="a", model="m")
    User.objects.filter(id=user.id).update(is_staff=True)
    (folder := tmp_path / SECRET).mkdir()
    files = {
        f"{SECRET} sales.xlsx": made.sa_sales(made.ADELAIDE_SALES),
        f"{SECRET} homes.csv": "Address,Suburb,State,Price\n1 Gum St,Blakeview,SA,690000\n",
        f"{SECRET} notes.txt": "Hello",
    }
    made.import_files(folder, files, "--user=investor")
    (waiting := inbox() / "waiting").mkdir(parents=True)
    ImportJob.objects.create(user=user, paths=[str(waiting)])

    delete_account(user)
    assert traces(SECRET) == []
    assert not waiting.exists() and not BrowserSession.objects.exists()
    assert all_tools()["rank_suburbs"].run({"sort": "price"}, stranger).count == 4


def test_a_large_store_is_rebuilt_once_nothing_is_running(caller, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL vacuums itself")
    monkeypatch.setattr(wiping, "QUICK_TO_REBUILD", 0)
    monkeypatch.setattr(wiping, "SETTLE_SECONDS", 0)
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA secure_delete=OFF")  # as release 0.1 had it, on most builds of SQLite
        try:
            caller.user.clients.create(name="Old").conversations.create(user=caller.user, title=f"{SECRET} " * 900)
            delete_client(caller.user.clients.get(name="Old"))
        finally:
            cursor.execute("PRAGMA secure_delete=ON")
    job = ImportJob.objects.create(status="running")
    wiping.wipe_when_quiet()
    assert traces(SECRET)
    job.delete()
    wiping.wipe_when_quiet()
    assert traces(SECRET) == []
