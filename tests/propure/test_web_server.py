"""What only a real server shows: Django's test client goes round Daphne and the request handler."""

import socket
from contextlib import ExitStack

import httpx
import pytest

from tests.support.site import MANAGE, Site

FEW_FILES = 64
STYLES = "/static/propure/propure.css"


@pytest.fixture(scope="module")
def site():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tests.support.site.MANAGE", ["sh", "-c", f'ulimit -Sn {FEW_FILES}; exec "$@"', "sh", *MANAGE])
        with Site() as running:
            yield running


def test_a_low_default_for_open_files_does_not_stop_it_answering(site):
    with ExitStack() as idle:
        for _ in range(FEW_FILES):
            idle.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        assert httpx.get(f"{site.url}/healthz", timeout=60).status_code == 200


def test_a_form_is_read_only_by_django(site):
    """Twisted would refuse this one itself, with no body."""
    form = {"content": b"not a form", "headers": {"Content-Type": "multipart/form-data; boundary=x"}}
    refused = httpx.post(f"{site.url}/api/v1/sessions", **form, timeout=60)
    assert refused.status_code == 401 and "error" in refused.json()


def test_static_files_come_whole_in_part_or_not_at_all(site):
    with httpx.Client(base_url=site.url, timeout=60) as browser:
        whole = browser.get(STYLES)
        assert len(whole.content) == int(browser.head(STYLES).headers["Content-Length"]) > 1000
        assert browser.get(STYLES, headers={"Range": "bytes=5-9"}).content == whole.content[5:10]
        assert browser.get(STYLES, headers={"If-None-Match": whole.headers["ETag"]}).status_code == 304
        assert browser.get("/static/nothing.css").status_code == 404
