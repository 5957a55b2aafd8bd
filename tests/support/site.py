"""Propure as its users run it: `propure serve` in a process of its own, with separate workers in scaled mode.

with Site(env=model.env) as site:
    site.api.post("/api/v1/sessions")      # httpx, with the first account's token
    site.command("ask", "...", "--json")   # a finished subprocess
"""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache, cached_property
from pathlib import Path

import httpx

from tests.support.servers import Postgres, Redis, free_port, listening, wait_for

MANAGE = [sys.executable, str(Path(__file__).resolve().parents[2] / "manage.py")]
ENDED = ("done", "failed", "cancelled")


@cache
def _empty_store():
    site = Site(first_use=True)
    atexit.register(site.close)
    site.command("migrate", "--skip-checks")
    return site.home / "propure.sqlite3"


class Site:
    def __init__(self, env=None, scaled=False, workers=1, first_use=False):
        """`first_use` leaves the embedded store to be made, where otherwise a ready one is copied in."""
        self.home, self.port = Path(tempfile.mkdtemp(prefix="propure-site-")), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        own = {"PROPURE_HOME": str(self.home), "PROPURE_ENV_FILE": os.devnull, "PROPURE_TILE_URL": ""}
        self.env = inherited | own | (env or {})
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.postgres, self.redis = (Postgres(), Redis()) if scaled else (None, None)
        if scaled:
            self.env |= {"DATABASE_URL": self.postgres.new_database(), "REDIS_URL": self.redis.url}
        elif not first_use:
            shutil.copy(_empty_store(), self.home)
        self.web, self.workers, self._worker_count = None, [], workers if scaled else 0

    def __enter__(self):
        try:
            for _ in range(self._worker_count):
                self.start_worker()
            self.start_web()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    def spawn(self, *arguments):
        with open(self.home / "log", "ab") as log:
            return subprocess.Popen([*MANAGE, *arguments], env=self.env, stdout=log, stderr=log, cwd=self.home)

    def start_web(self):
        self.web = self.spawn("serve", "--port", str(self.port))
        wait_for(lambda: self.web.poll() is not None or listening(self.port), 180, "the server")
        assert self.web.poll() is None, self.log
        assert httpx.get(f"{self.url}/healthz", timeout=120).status_code == 200, self.log

    def start_worker(self):
        self.workers.append(self.spawn("worker"))

    @property
    def log(self):
        return (self.home / "log").read_text()

    def command(self, *arguments, stdin="", check=True):
        done = subprocess.run(
            [*MANAGE, *map(str, arguments)],
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.home,
            timeout=200,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def sign_in_link(self, *arguments):
        return self.command("login", *arguments).stdout.strip()

    @cached_property
    def token(self):
        return self.command("token").stdout.strip()

    @cached_property
    def api(self):
        return httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {self.token}"}, timeout=60)

    def send(self, text, session=None):
        """Send a message through the API, and give the run's id."""
        session = session or self.api.post("/api/v1/sessions", json={}).raise_for_status().json()["id"]
        return (
            self.api.post(f"/api/v1/sessions/{session}/messages", json={"text": text}).raise_for_status().json()["run"]
        )

    def run(self, run_id):
        return self.api.get(f"/api/v1/runs/{run_id}").raise_for_status().json()

    def settled(self, run_id, statuses=(*ENDED, "waiting")):
        return wait_for(
            lambda: (run := self.run(run_id))["status"] in statuses and run, 120, f"a run that is {statuses}"
        )

    def close(self):
        for process in filter(None, [self.web, *self.workers]):
            process.kill()
            process.wait()
        for server in filter(None, [self.postgres, self.redis]):
            server.close()
        shutil.rmtree(self.home, ignore_errors=True)
