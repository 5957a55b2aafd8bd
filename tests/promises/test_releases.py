"""What worked with a release, and what was stored by it, must work in every later one."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tests.promises.names import names
from tests.promises.record import RELEASES, readings
from tests.support.model_server import ModelServer, say
from tests.support.site import Site

each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)


def words_by_subject(lines):
    return {subject: set(words.split()) for subject, _, words in (line.partition(": ") for line in lines)}


def losses(then, now, path=""):
    """Where `now` lacks something that `then` had. It may have more."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [loss for key, value in then.items() for loss in losses(value, now.get(key), f"{path}/{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [
            loss for index, pair in enumerate(zip(then, now, strict=True)) for loss in losses(*pair, f"{path}/{index}")
        ]
    return [] if then == now else [f"{path}: {then!r} became {now!r}"]


@each_release
def test_no_command_route_or_tool_field_has_gone_and_none_has_become_required(release):
    today = words_by_subject(names())
    for subject, promised in words_by_subject((release / "names.txt").read_text().splitlines()).items():
        assert subject in today, f"{subject} has gone"
        broken = today[subject] - promised if subject.endswith("requires") else promised - today[subject]
        assert not broken, f"{subject}: {sorted(broken)}"


@each_release
def test_its_store_opens_whole_and_its_waiting_run_can_be_finished(release):
    model = ModelServer()
    model.script(say("Lowered."))
    site = Site(env=model.env, first_use=True)
    with closing(sqlite3.connect(site.home / "propure.sqlite3")) as store:
        store.executescript(gzip.decompress((release / "store.sql.gz").read_bytes()).decode())
    with site:
        then = json.loads((release / "readings.json").read_text())
        assert losses(then, readings(site)) == []

        (run,) = [each for each in then.values() if isinstance(each, dict) and each.get("status") == "waiting"]
        held = run["steps"][0]["steps"][-1]
        for _ in range(2):  # if a release words the question differently, it asks again
            if (step := site.settled(run["id"])["steps"][0]["steps"][1])["status"] == "held":
                site.api.post(f"/api/v1/runs/{run['id']}/steps/{held['id']}/approve", json={"version": step["version"]})
        assert site.settled(run["id"])["text"] == "Lowered."
        assert site.api.get("/api/v1/strategies").json()["results"][0]["budget"] == 550000
    assert "22,275" in json.dumps(model.asked[0].messages)
    model.close()
