from playwright.sync_api import expect

ACCOUNT = "planner"
HOUSE = "state=QLD&purchase_price=650000&weekly_rent=600&interest_only=true&management_percent=8&annual_expenses=6500"


def test_the_editor_follows_each_change_keeps_it_through_a_reload_and_saves_it(page, run_tool):
    page.goto(f"/calculators/calculate_roi?{HOUSE}&interest_rate=6.5")
    result, rate = page.locator("#result"), page.locator("[name=interest_rate]")
    expect(result).to_contain_text("$876")
    chart = result.locator("figure.plot > svg").last.inner_html()

    rate.fill("soon")
    expect(result.get_by_role("alert")).to_contain_text("Interest rate: Enter a number")
    rate.fill("7.5")
    expect(result).to_contain_text("$989")
    expect(rate).to_be_focused()
    assert result.locator("figure.plot > svg").last.inner_html() != chart

    page.reload()
    expect(rate).to_have_value("7.5")
    page.get_by_label("Save it as").fill("Ipswich at 7.5")
    page.get_by_role("button", name="Save scenario").click()
    expect(page.get_by_role("link", name="Ipswich at 7.5")).to_be_visible()
    assert run_tool("list_scenarios")["scenarios"][0]["inputs"]["interest_rate"] == 7.5

    page.goto("/compare")
    page.get_by_role("checkbox", name="Ipswich at 7.5").uncheck()
    expect(page.get_by_text("Tick what to compare")).to_be_visible()
    page.get_by_role("checkbox", name="Ipswich at 7.5").check()
    expect(page.get_by_role("row", name="Cash flow a year")).to_contain_text("−$17,900")


def test_an_open_page_takes_in_a_tools_change_and_keeps_what_is_typed_and_opened(page, run_tool):
    page.goto("/profile")
    expect(page.locator("body")).to_have_attribute("data-connected", "yes")
    page.get_by_label("Savings").fill("110k")
    run_tool("capture_discovery_input", annual_income=95000, home_city="Brisbane")
    expect(page.get_by_label("Yearly income before tax")).to_have_value("95,000")
    page.get_by_role("button", name="Save profile").click()
    expect(page.get_by_text("Saved your profile")).to_be_visible()

    page.goto("/strategies")
    expect(page.get_by_text("$454,000")).to_be_visible()
    page.get_by_role("link", name="Start this strategy").first.click()
    page.get_by_role("button", name="Save strategy").click()
    page.get_by_role("button", name="Make active").click()
    expect(page.get_by_role("button", name="Make active")).to_have_count(0)
    with page.expect_response("**/steps"):
        page.get_by_label("Ask a lender or broker").check()
    [strategy] = run_tool("list_strategies")["strategies"]
    assert (strategy["status"], len(strategy["next_steps"])) == ("ACTIVE", 4)

    page.goto("/strategies")
    expect(page.locator("body")).to_have_attribute("data-connected", "yes")
    page.get_by_text("History", exact=True).click()
    page.get_by_placeholder("Another step").fill("Ring the broker")
    run_tool("update_strategy", budget=620_000)
    expect(page.locator(".facts").first).to_contain_text("$620,000")
    expect(page.get_by_placeholder("Another step")).to_have_value("Ring the broker")
    expect(page.get_by_placeholder("Another step")).to_be_focused()
    expect(page.locator("details", has_text="History").last).to_have_attribute("open", "")


def test_a_check_is_ticked_by_keyboard_without_losing_the_place(page, run_tool):
    item = run_tool("save_to_shortlist", address="1 Elm St", suburb="Ipswich", state="QLD")["items"][0]["item"]
    page.goto(f"/checklist?item={item}")
    expect(page.locator("body")).to_have_attribute("data-connected", "yes")
    page.get_by_label("Flood").press("Space")
    expect(page.get_by_text("1 of 20 done")).to_be_visible()
    expect(page.get_by_label("Flood")).to_be_focused()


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


def test_enter_in_a_scenarios_name_saves_it(page):
    page.goto("/calculators/calculate_stamp_duty?state=QLD&price=650000")
    page.get_by_label("Save it as").fill("Duty in Ipswich")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved “Duty in Ipswich”")).to_be_visible()


def test_leaving_the_profile_with_unsaved_typing_asks_first(page):
    page.goto("/profile")
    page.get_by_label("Credit card limits").press_sequentially("7500")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Add a property").click(no_wait_after=True)
    expect(page.get_by_label("Credit card limits")).to_have_value("7500")
