"""One server and one scripted model serve all of these tests."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.model_server import ModelServer
from tests.support.site import Site

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def scripted():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture(scope="session")
def site(scripted):
    with Site(env=scripted.env) as running:
        yield running


@pytest.fixture(scope="session")
def cookies():
    return []


@pytest.fixture
def complaints():
    """Script errors, policy violations and requests to other hosts. A test that expects some removes them."""
    found = []
    yield found
    assert not found


@pytest.fixture
def page(browser, site, scripted, cookies, complaints):
    """A new chat, signed in."""
    if not cookies:
        first = sign_in(browser, site).context
        cookies += first.cookies()
        first.close()
    context = browser.new_context(base_url=site.url, viewport={"width": 1440, "height": 900}, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    context.add_cookies(cookies)
    context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(error.error.message))
    context.on("request", lambda request: request.url.startswith((site.url, "data:")) or complaints.append(request.url))
    opened = context.new_page()
    opened.goto("/")
    yield opened
    context.close()
    assert not scripted.refusals


@pytest.fixture
def ask(page):
    def send(text):
        page.get_by_label("Message", exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_label("Message", exact=True)).to_have_value("")

    return send
