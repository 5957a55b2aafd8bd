import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(page):
    """A new chat."""
    page.goto("/")
    return page


@pytest.fixture
def ask(page):
    def send(text):
        page.get_by_label("Message", exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_label("Message", exact=True)).to_have_value("")

    return send
