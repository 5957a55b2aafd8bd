from playwright.sync_api import expect


def test_rows_are_added_and_removed_without_typing_json(page):
    page.goto("/calculators/compare_properties")
    page.get_by_role("button", name="Add property").click()
    rows = page.get_by_role("group", name="Property", exact=True)
    for place, rent in enumerate(("500", "550", "650")):
        rows.nth(place).get_by_label("Purchase price").fill("650k")
        rows.nth(place).get_by_label("Weekly rent").fill(rent)
    expect(page.locator(".result-card")).to_contain_text("5.20%")
    rows.first.get_by_role("button", name="Remove this property").click()
    expect(page.locator(".result-card")).not_to_contain_text("4.00%")
    expect(page.locator(".result-card")).to_contain_text("4.40%")


def test_a_pushed_refresh_keeps_what_is_typed_and_opened(page, site):
    site.api.post("/api/v1/tools/create_strategy", json={"type": "CASH_FLOW", "budget": 610_000}).raise_for_status()
    page.goto("/strategies")
    expect(page.locator("body")).to_have_attribute("data-connected", "yes")
    page.get_by_text("History", exact=True).click()
    page.get_by_placeholder("Another step").fill("Ring the broker")
    site.api.post("/api/v1/tools/update_strategy", json={"budget": 620_000}).raise_for_status()
    expect(page.locator(".facts").first).to_contain_text("$620,000")
    expect(page.get_by_placeholder("Another step")).to_have_value("Ring the broker")
    expect(page.get_by_placeholder("Another step")).to_be_focused()
    expect(page.locator("details", has_text="History").last).to_have_attribute("open", "")
