import json
from itertools import permutations

from playwright.sync_api import expect

ACCOUNT = "mapper"
FILE = b"""Address,Suburb,State,Price,Beds
1 A St,Ipswich,QLD,$650k,3
2 A St,Ipswich,QLD,$900k,4
3 A St,Frankston,VIC,$700k,3
"""


def test_listings_go_from_a_file_to_a_map_that_the_user_and_the_agents_share(page, run_tool):
    page.goto("/listings/upload")
    page.get_by_label("Drop files here").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": FILE})
    page.get_by_role("button", name="Import").click()
    page.get_by_text("3 read, 3 kept").wait_for()

    page.goto("/map")
    page.get_by_text("3 in view").wait_for()
    expect(page.locator(".cluster")).to_have_text(["2"])
    page.locator(".pin").press("Enter")
    page.locator(".leaflet-popup").get_by_role("link", name="3 A St, Frankston VIC").wait_for()

    page.locator("body[data-connected=yes]").wait_for()
    run_tool("update_ui_filters", suburb="Ipswich", max_price=700_000)
    page.get_by_text("1 in view").wait_for()
    expect(page.get_by_label("Price up to")).to_have_value("700,000")

    with page.expect_response(lambda response: response.request.method == "POST") as saved:
        page.get_by_label("Price up to").fill("1m")
        page.get_by_label("Price up to").press("Enter")
    page.get_by_text("2 in view").wait_for()
    known = json.loads(saved.value.text())
    assert (known["max_price"], known["set_by"], known["place"]) == (1_000_000, "user", "around Ipswich QLD")


def assert_whole_and_apart(page):
    shown = page.locator(".map, .leaflet-tooltip:visible, .town-name > span:visible, .leaflet-control, .cluster")
    frame, *names = shown.evaluate_all("(all) => all.map((each) => each.getBoundingClientRect().toJSON())")
    assert all(frame["left"] <= name["left"] and name["right"] <= frame["right"] for name in names)
    for one, other in permutations(names, 2):
        beside = one["right"] <= other["left"] or other["right"] <= one["left"]
        assert beside or one["bottom"] <= other["top"] or other["bottom"] <= one["top"]


def test_the_names_of_neighbours_stay_whole_and_apart_on_a_narrow_map(page, run_tool):
    run_tool("update_ui_filters", highlight=["Brisbane QLD", "South Brisbane QLD", "Ipswich QLD"], reset=True)
    page.set_viewport_size({"width": 390, "height": 900})
    page.goto("/map")
    expect(page.locator(".leaflet-tooltip")).to_have_count(3)
    page.locator(".town-name").first.wait_for()
    expect(page.locator(".leaflet-tooltip:visible")).to_have_count(3)
    assert_whole_and_apart(page)

    crowd = ("Townsville", "Ipswich", "Toowoomba", "Caboolture", "Brisbane", "South Brisbane", "Beenleigh")
    run_tool("update_ui_filters", highlight=[f"{name} QLD" for name in crowd], reset=True)
    page.goto("/map")
    page.locator(".town-name").first.wait_for()
    assert_whole_and_apart(page)


def test_a_large_upload_shows_its_progress_and_every_listing_at_one_spot_can_be_reached(page, run_tool):
    rows = "".join(f"{number} Tower St,Dubbo,NSW,{500_000 + number},{'Spacious. ' * 250}\n" for number in range(1, 81))
    page.goto("/listings/upload")
    content = f"Address,Suburb,State,Price,Description\n{rows}".encode()
    page.get_by_label("Drop files here").set_input_files({"name": "b.csv", "mimeType": "text/csv", "buffer": content})
    with page.expect_response(lambda response: response.request.method == "POST") as queued:
        page.get_by_role("button", name="Import").click()
    assert "<progress" in queued.value.text()
    page.get_by_text("80 read, 80 kept").wait_for()
    page.reload()
    page.get_by_text("80 read, 80 kept").wait_for()

    run_tool("update_ui_filters", suburb="Dubbo", reset=True)
    page.goto("/map")
    page.get_by_role("link", name="List all that are in view").wait_for()
    page.locator(".cluster").press("Enter")
    page.get_by_role("link", name="List them all").click()
    page.get_by_text("Only the 80 in the part of the map").wait_for()
    page.get_by_role("link", name="Next").click()
    page.get_by_role("link", name="80 Tower St").wait_for()
    page.get_by_label("Address").fill("7 tower street")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("tbody tr")).to_have_count(1)
