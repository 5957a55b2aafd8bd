"""Tests that need no fresh install share one server and one scripted model, and within a file one window."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.model_server import ModelServer
from tests.support.site import Site

expect.set_options(timeout=60_000)
WINDOW = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}


@pytest.fixture(scope="session")
def scripted():
    server = ModelServer()
    yield server
    server.close()


@pytest.fixture(scope="session")
def site(scripted):
    with Site(env=scripted.env) as running:
        yield running


@pytest.fixture(scope="module")
def account(request):
    """The first account, unless the file needs an empty one and names it in ACCOUNT."""
    return ("--user", request.module.ACCOUNT) if hasattr(request.module, "ACCOUNT") else ()


@pytest.fixture(scope="module")
def run_tool(site, window):
    """Run a tool as the signed-in account, from outside the browser."""
    with window.new_page() as tab:
        tab.goto("/account")
        tab.get_by_label("What is it for?").fill("Tests")
        tab.get_by_role("button", name="Make a token").click()
        token = tab.get_by_label("Copy your token now").input_value()
    with httpx.Client(base_url=site.url, headers={"Authorization": f"Bearer {token}"}, timeout=60) as api:
        yield lambda name, /, **given: api.post(f"/api/v1/tools/{name}", json=given).raise_for_status().json()


@pytest.fixture(scope="session")
def cookies():
    return {}


@pytest.fixture(scope="module")
def window(browser, site, account, cookies):
    """Its cache spares each test the cost of fetching and compiling the scripts."""
    if account in cookies:
        context = browser.new_context(base_url=site.url, **WINDOW)
        context.set_default_timeout(60_000)
        context.add_cookies(cookies[account])
    else:
        first = sign_in(browser, site, *account, **WINDOW)
        context, cookies[account] = first.context, first.context.cookies()
        first.close()
    yield context
    context.close()


@pytest.fixture
def complaints(window, site):
    """Script errors, policy violations and requests to other hosts. A test that expects some removes them."""
    found, own = [], (site.url, "data:")
    listeners = {
        "console": lambda message: message.type == "error" and found.append(message.text),
        "weberror": lambda error: found.append(error.error.message),
        "request": lambda request: request.url.startswith(own) or found.append(request.url),
    }
    for event, listener in listeners.items():
        window.on(event, listener)
    yield found
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert not found


@pytest.fixture
def page(window, scripted, complaints):
    """A blank tab, signed in."""
    yield window.new_page()
    for tab in window.pages:
        tab.close()
    assert not scripted.refusals
