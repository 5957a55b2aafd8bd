"""A pytest plugin that gives the tests a clean environment before Django reads its settings."""

import atexit
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = re.compile(
    r"PROPURE_|MCP_|DOMAIN_|SEARXNG_|LITELLM_|DATABASE_URL|REDIS_URL|.*_API_(KEY|BASE)$|.*_PROXY$", re.I
)

for name in list(filter(SETTINGS.match, os.environ)):
    del os.environ[name]
os.environ["PROPURE_HOME"] = tempfile.mkdtemp(prefix="propure-tests-")
os.environ["PROPURE_ENV_FILE"] = os.devnull
os.environ["PROPURE_TILE_URL"] = ""
# Playwright's synchronous API keeps an event loop in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
atexit.register(shutil.rmtree, os.environ["PROPURE_HOME"], ignore_errors=True)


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
