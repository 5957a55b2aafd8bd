"""A pytest plugin that gives the tests a clean environment before Django reads its settings."""

import atexit
import gc
import logging
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.support.servers import Postgres, Redis, absent_server

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = re.compile(
    r"PROPURE_|MCP_|DOMAIN_|SEARXNG_|LITELLM_|DATABASE_URL|REDIS_URL|.*_API_(KEY|BASE)$|.*_PROXY$", re.I
)
# These start servers and browsers. They go first, so that no core is left idle at the end.
SLOW = ("tests/browser", "tests/faults", "tests/operations", "tests/promises", "tests/propure", "tests/api")

for name in list(filter(SETTINGS.match, os.environ)):
    del os.environ[name]
os.environ["PROPURE_HOME"] = tempfile.mkdtemp(prefix="propure-tests-")
os.environ["PROPURE_ENV_FILE"] = os.devnull
os.environ["PROPURE_TILE_URL"] = ""
os.environ["PROPURE_FETCH_MIRROR"] = "http://127.0.0.1:1"  # so that no test can start a real download
os.environ["HF_HUB_OFFLINE"] = "1"
# Playwright's synchronous API keeps an event loop in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
atexit.register(shutil.rmtree, os.environ["PROPURE_HOME"], ignore_errors=True)
gc.set_threshold(20_000, 20, 50)  # at its usual pace the collector takes a twelfth of the tests' time


def pytest_addoption(parser):
    parser.addoption("--scaled", action="store_true", help="run the both_modes tests on PostgreSQL and Redis")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    if early_config.known_args_namespace.scaled and not absent_server():
        postgres, redis = Postgres(), Redis()
        atexit.register(postgres.close)
        atexit.register(redis.close)
        atexit.register(logging.disable)  # the workers outlast Redis, and would complain
        os.environ.update(DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.option.scaled:
        items[:] = [item for item in items if item.get_closest_marker("both_modes")]
    items.sort(key=lambda item: not item.nodeid.startswith(SLOW))


def pytest_runtest_setup(item):
    if item.config.option.scaled and absent_server():
        missing(absent_server())


def missing(what):
    """Skip for want of a program, except in CI, which must have them all."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def shared(path):
    """A publisher's file from the reference folder beside the project. The test is skipped without it."""
    found = ROOT.parent / "shared" / path
    if not found.exists():
        pytest.skip(f"../shared/{path} is not here")
    return found
