"""What only a real server shows: Django's test client goes round Daphne and the request handler."""

import re
import socket
from contextlib import ExitStack, closing

import httpx
import pytest

from tests.support.market_files import wa_bonds
from tests.support.servers import wait_for
from tests.support.site import MANAGE, Site
from tests.support.tab import signed_in_cookies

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


def test_any_free_port_is_named_and_a_signal_stops_the_server_cleanly():
    with closing(Site()) as site:
        site.web = site.spawn("serve", "--port", "0")
        address = wait_for(lambda: re.search(r"running at (\S+)", site.log), 180, "the server")[1]
        assert httpx.get(f"{address}/healthz", timeout=60).status_code == 200
        site.web.terminate()
        assert site.web.wait(60) == 0 and "Traceback" not in site.log


@pytest.fixture(scope="module")
def owner(site):
    cookies = signed_in_cookies(site)
    options = {"headers": {"X-CSRFToken": cookies["csrftoken"]}, "follow_redirects": True, "timeout": 60}
    with httpx.Client(base_url=site.url, cookies=cookies, **options) as browser:
        yield browser


def answer_to(site, path, *headers, body=b""):
    """All that the server says to a request that is never finished."""
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as line:
        line.sendall("\r\n".join([f"POST {path} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode() + body)
        return line.recv(65536).decode()


@pytest.mark.parametrize(
    ("path", "megabytes", "status", "cause"),
    [
        ("/api/v1/sessions", 100, 413, '{"error": "The body is over 10 MB."}'),
        ("/mcp", 100, 413, "10 MB"),
        ("/sign-in", 100, 413, "10 MB"),
        ("/data/upload", 100, 403, "signed out"),
        ("/for/0123456789ab/data/upload?a=1", 600, 413, "500 MB in one upload"),
    ],
)
def test_a_body_past_its_limit_is_refused_before_any_of_it_is_sent(site, path, megabytes, status, cause):
    answer = answer_to(site, path, f"Content-Length: {megabytes}000000", "Cookie: sessionid=0123456789")
    assert answer.startswith(f"HTTP/1.1 {status}") and cause in answer


def test_a_body_of_unstated_length_is_refused_as_it_passes_the_limit(site):
    pieces = (b"100000\r\n" + bytes(0x100000) + b"\r\n") * 11
    assert answer_to(site, "/api/chat", "Transfer-Encoding: chunked", body=pieces).startswith("HTTP/1.1 413")


def test_a_sender_that_listens_only_when_it_has_finished_still_hears_why(site):
    assert site.api.post("/api/v1/sessions", content=bytes(30_000_000)).status_code == 413


def test_a_long_upload_arrives_whole(owner):
    bonds = wa_bonds("JAN-25", [500] * 20).replace("BALDIVIS", "BALDIVIS" + " " * 60_000) + "\n" * 9
    files = [("files", ("padding.bin", bytes(12_000_000))), ("files", ("bonds.csv", bonds))]
    assert owner.post("/data/upload", files=files).status_code == 200
    page = wait_for(lambda: "1 file read" in (text := owner.get("/data").text) and text, what="the import")
    assert '"Rows read">20</td><td class="num" data-label="Kept">20</td>' in page


def test_too_many_files_are_refused_by_their_number(owner):
    refused = owner.post("/data/upload", files=[("files", (f"{number}.csv", "a")) for number in range(101)])
    assert "The limit is 100 files" in refused.text and "PROPURE_URL" not in refused.text
