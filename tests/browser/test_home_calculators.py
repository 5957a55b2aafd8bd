from playwright.sync_api import expect

SALE = "purchase_date=2010-02-01&sale_date=2027-03-15&cost_base=430000&sale_proceeds=1120000"


def test_the_form_asks_for_a_former_homes_history_until_it_can_answer(page):
    page.goto(f"/calculators/calculate_cgt?{SALE}")
    result = page.locator("#result")
    expect(result).to_contain_text("$345,000")
    page.get_by_label("Was once your home").select_option(label="Yes")
    expect(result.get_by_role("alert")).to_contain_text("first let")
    page.get_by_label("Home first let on").fill("2016-09-01")
    expect(result.get_by_role("alert")).to_contain_text("market value on 1 September 2016")
    page.get_by_label("Value when first let").fill("690k")
    expect(result).to_contain_text("$92,526")
    expect(page.locator("#glance strong")).to_contain_text("$92,526")


def test_chart_labels_are_the_size_of_small_text_at_any_width(page):
    page.goto("/calculators/calculate_roi?state=QLD&purchase_price=650000&weekly_rent=600&taxable_income=90000")
    on_screen = "label => parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a"
    for width in (390, 1000, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert 9 < page.locator(".plot text").first.evaluate(on_screen) < 14
