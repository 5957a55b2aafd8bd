"""Real processes, ended with `kill -9`."""

import asyncio
import threading

import httpx
import pytest

from tests.support.model_server import ModelServer, calls, say
from tests.support.servers import wait_for
from tests.support.site import Site
from tests.support.tab import Tab, signed_in_cookies

pytestmark = pytest.mark.both_modes
CREATE = ("create_strategy", {"type": "CASH_FLOW"})


@pytest.fixture(scope="module")
def server():
    model = ModelServer()
    yield model
    model.close()


@pytest.fixture(scope="module")
def site(server, scaled):
    with Site(env=server.env, scaled=scaled) as running:
        yield running


def restart_everything(site, how="kill"):
    for process in (site.web, *site.workers):
        getattr(process, how)()
    codes = [process.wait(60) for process in (site.web, *site.workers)]
    if site.workers:
        site.workers.clear()
        site.start_worker()
    site.start_web()
    return codes


def strategies(site):
    return len(site.api.post("/api/v1/tools/list_strategies", json={}).json()["strategies"])


def speaking(site, run, text):
    wait_for(lambda: text in site.run(run)["text"], 120, "the first words")


def test_after_a_kill_the_run_resumes_and_an_approval_still_waits(site, server):
    never = threading.Event()
    saving = {"id": "save", "tool": CREATE[0], "input": CREATE[1]}
    server.script(
        calls(("run_plan", {"steps": [saving]})),
        calls(CREATE),
        say("Half an", never),
        say("A whole answer."),
        say("Saved."),
    )
    before = strategies(site)
    waiting = site.settled(site.send("Plan it"))
    run = site.send("Make a strategy")
    speaking(site, run, "Half an")

    restart_everything(site)
    resumed = site.settled(run)
    assert (resumed["status"], resumed["text"]) == ("done", "A whole answer.")
    assert [step["attempts"] for step in resumed["steps"][0]["steps"]] == [1, 1, 2]
    assert strategies(site) == before + 1

    (held,) = waiting["steps"][0]["steps"][1]["steps"]
    site.api.post(
        f"/api/v1/runs/{waiting['id']}/steps/{held['id']}/approve", json={"version": held["version"]}
    ).raise_for_status()
    assert site.settled(waiting["id"])["text"] == "Saved."
    assert strategies(site) == before + 2 and not server.refusals
    never.set()


def test_a_graceful_stop_hands_its_work_back(site, server):
    server.script(say("Half an", never := threading.Event()), say("A whole answer."))
    run = site.send("Go")
    speaking(site, run, "Half an")
    assert set(restart_everything(site, "terminate")) == {0}
    assert site.settled(run)["text"] == "A whole answer."
    never.set()


def test_the_server_finishes_a_run_that_a_killed_command_began(site, server):
    server.script(say("Half an", never := threading.Event()), say("A whole answer."))
    session = site.api.post("/api/v1/sessions", json={}).json()["id"]
    asking = site.spawn("ask", "Go", "--session", session)
    wait_for(lambda: server.asked, 120)
    asking.kill()
    asking.wait()
    run = site.api.get(f"/api/v1/sessions/{session}/messages").json()["results"][0]["run"]
    assert site.settled(run)["text"] == "A whole answer."
    never.set()


def test_signing_out_closes_the_open_tabs(site, server):
    server.script(say("An", " answer."))

    async def browse():
        async with httpx.AsyncClient(timeout=60) as http:
            tab = await Tab(site, signed_in_cookies(site), http).open()
            await tab.turn("Go", "answer.")
            await http.post(f"{site.url}/sign-out", headers=tab.headers | {"X-CSRFToken": tab.cookies["csrftoken"]})
            await asyncio.wait_for(tab.socket.wait_closed(), 60)
            return tab.socket.close_code

    assert asyncio.run(browse()) == 1000


def test_nothing_is_lost_when_redis_restarts(site, server):
    if not site.redis:
        pytest.skip("embedded mode has no Redis")
    server.script(say("First half", gate := threading.Event(), ", second half."), say("Later."))
    run = site.send("Go")
    speaking(site, run, "First half")
    site.redis.stop()
    accepted = site.send("Sent while Redis is down")
    gate.set()
    assert site.settled(run)["text"] == "First half, second half."
    site.redis.start()
    assert site.settled(accepted)["text"] == "Later."
