import os
import subprocess
import sys

import pytest

from tests.support.environment import ROOT

BEHIND_A_PROXY = """
import io
from django.core.management import call_command
from django.test import Client

call_command("check", deploy=True, fail_level="WARNING", stdout=io.StringIO())
inside = Client(headers={"Host": "127.0.0.1:8000"})
assert inside.get("/healthz").status_code == 503, "answered, and not redirected, though nothing is migrated"
assert inside.get("/sign-in").url == "https://propure.example.com/sign-in"
outside = Client(enforce_csrf_checks=True, headers={"Host": "propure.example.com", "X-Forwarded-Proto": "https"})
page = outside.get("/sign-in")
assert page.status_code == 200 and page.cookies["csrftoken"]["secure"]
assert "max-age" in page["Strict-Transport-Security"]
form = {"csrfmiddlewaretoken": page.cookies["csrftoken"].value}
assert outside.post("/sign-in", form, headers={"Origin": "https://propure.example.com"}).status_code == 200
assert outside.post("/sign-in", form, headers={"Origin": "https://example.org"}).status_code == 403
assert Client(headers={"Host": "example.org"}).get("/healthz").status_code == 400
"""


def python(code, home, **settings):
    environment = os.environ | {"PROPURE_HOME": str(home), "DJANGO_SETTINGS_MODULE": "propure.settings", **settings}
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    return subprocess.run([sys.executable, "-c", code], env=environment, cwd=ROOT, capture_output=True, text=True)


def test_an_https_address_turns_on_what_a_proxy_needs(tmp_path):
    done = python(
        f"import django; django.setup(){BEHIND_A_PROXY}", tmp_path, PROPURE_URL="https://propure.example.com/"
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PROPURE_URL", "propure.example.com"),
        ("PROPURE_URL", "https://example.com/propure"),
        ("PROPURE_ALLOWED_ORIGINS", "*"),
        ("PROPURE_TIME_ZONE", "Sydney"),
        ("PROPURE_LOG_LEVEL", "loud"),
        ("PROPURE_MAX_MESSAGE_CHARS", "lots"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    assert f"ImproperlyConfigured: {name}" in python("import propure.settings", tmp_path, **{name: value}).stderr


def test_only_the_admin_has_an_eased_policy(admin_client):
    assert "unsafe-eval" in admin_client.get("/admin/")["Content-Security-Policy"]
    for page in ("/account", "/api/docs"):
        assert "unsafe" not in admin_client.get(page)["Content-Security-Policy"]


def test_health_needs_no_token(client, db):
    assert client.get("/healthz").json() == {"status": "ok"}
