"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.environment import missing

PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not path:
        missing("Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, LOOPBACK_ONLY])
        yield browser
        browser.close()


def sign_in(browser, site, *account, **context_options):
    """A page in a new context, signed in by a one-time link. `account` is such as "--user", "other"."""
    context = browser.new_context(base_url=site.url, **context_options)
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.goto(site.sign_in_link(*account))
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "/sign-in" not in url)
    return page
