"""The compose file is read as data, and its commands and health checks are run as processes, without Docker."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from tests.support.environment import ROOT
from tests.support.servers import listening, postgres_folder, wait_for
from tests.support.site import Site

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def test_nothing_runs_as_root_or_has_a_default_secret_or_an_open_port():
    assert re.findall(r"^USER (.+)", DOCKERFILE, re.M) == ["1000:1000"]
    assert "\nPOSTGRES_PASSWORD=\n" in (ROOT / ".env.example").read_text()
    for service in SERVICES.values():
        assert "build" in service or service["user"] in ("postgres", "redis")
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))
        for name, value in service.get("environment", {}).items():
            assert not re.search("PASSWORD|KEY", name) or value.startswith("${POSTGRES_PASSWORD:?")


def test_web_and_workers_share_a_home_and_wait_for_the_migrations():
    for name in ("web", "worker"):
        assert SERVICES[name]["depends_on"]["migrate"] == {"condition": "service_completed_successfully"}
        assert SERVICES[name]["volumes"] == [f"home:{SERVICES[name]['environment']['PROPURE_HOME']}"]
    assert [name for name, service in SERVICES.items() if "healthcheck" not in service] == ["migrate"]
    assert yaml.safe_load(re.search(r"^CMD (.+)", DOCKERFILE, re.M)[1]) == SERVICES["web"]["command"]


class Stack(Site):
    """Only the addresses differ from the file's: free ports, and loopback in place of every interface."""

    def __init__(self):
        super().__init__(scaled=True, workers=0)
        self.env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), str(postgres_folder()), self.env["PATH"]])

    def start(self, command):
        local = {"0.0.0.0": "127.0.0.1", "8000": self.port, "5432": self.postgres.port, "6379": self.redis.port}
        words = [re.sub("|".join(map(re.escape, local)), lambda found: str(local[found[0]]), word) for word in command]
        with open(self.home / "log", "ab") as log:
            return subprocess.Popen(words, env=self.env, cwd=self.home, stdout=log, stderr=log)

    def healthy(self, name):
        return self.start(SERVICES[name]["healthcheck"]["test"][1:]).wait(120) == 0


@pytest.mark.both_modes
def test_the_commands_and_health_checks_make_a_working_site_that_stops_cleanly(scaled):
    if not scaled:
        pytest.skip("run with --scaled")
    stack = Stack()
    try:
        assert stack.healthy("postgres") and stack.healthy("redis")
        assert stack.start(SERVICES["migrate"]["command"]).wait(120) == 0, stack.log
        assert not stack.healthy("web")
        stack.web = stack.start(SERVICES["web"]["command"])
        assert not stack.healthy("worker") and "Start `propure worker`" in stack.log
        stack.workers.append(stack.start(SERVICES["worker"]["command"]))
        wait_for(lambda: listening(stack.port), what="the server")
        assert stack.healthy("web"), stack.log

        run = stack.settled(stack.send("What is the stamp duty on $650,000 in SA?"))
        assert run["status"] == "done" and "$29,580" in run["text"]
        assert stack.healthy("worker"), stack.log
        link = stack.sign_in_link()
        assert httpx.post(link).status_code == 403
        assert "Propure is running on this store" in stack.command("restore", "-", "--replace", check=False).stderr
        for process in (stack.web, *stack.workers):
            process.terminate()
            assert process.wait(30) == 0, stack.log
        assert "not a Propure backup" in stack.command("restore", "-", check=False).stderr
        assert f"run={run['id']}" in stack.log and "/sign-in/[hidden]" in stack.log
        assert link.rpartition("/")[2] not in stack.log and stack.token not in stack.log
    finally:
        stack.close()
