import csv
import io
import zipfile
from datetime import date
from decimal import Decimal
from itertools import count

import pytest
from python_calamine import CalamineWorkbook

from properties.lib.errors import Problem
from properties.listings.models import Listing
from strategies.finance.rentals.cash_flow import calculate_cash_flow
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.pages import screening
from strategies.screening import screen
from strategies.screening.checks import offered
from strategies.screening.pricing import Buyer, weekly_cost

HOUSE = {
    "suburb": "Mount Barker", "state": "SA", "property_type": "house", "bedrooms": 3, "land_area": 600,
    "price_low": 600_000, "price_high": 600_000, "weekly_rent": 600,
}  # fmt: skip
BRIEF = {
    "budget": 700_000, "states": ["SA"], "suburbs": ["Mt Barker SA"], "property_types": ["house"], "min_bedrooms": 3,
    "min_land_size": 500, "min_yield": 4, "max_weekly_cost": 550, "max_cash": 200_000,
}  # fmt: skip


@pytest.fixture
def add(user):
    numbers = count(1)

    def listing(**changes):
        number = next(numbers)
        own = {"user": user, "key": str(number), "address": f"{number} High St", "as_of": date(2026, 12, 1)}
        return Listing.objects.create(**own | HOUSE | changes)

    return listing


@pytest.fixture
def brief(call):
    def write(**criteria):
        call("create_strategy", type="CASH_FLOW")
        call("update_strategy", **criteria)

    return write


@pytest.mark.parametrize(
    ("changes", "verdict", "criteria"),
    [
        ({}, "pass", set()),
        ({"bedrooms": None, "land_area": None, "property_type": ""}, "unknown", {"Bedrooms", "Land", "Type"}),
        ({"bedrooms": 2, "suburb": "Barker", "state": "WA"}, "fail", {"Bedrooms", "Suburb", "State"}),
        ({"price_low": None, "price_high": None}, "unknown", {"Budget", "Yield", "Cash", "Weekly cost"}),
        ({"weekly_rent": None}, "unknown", {"Yield", "Weekly cost"}),
        ({"price_high": 710_000}, "unknown", {"Budget"}),
        ({"price_high": None}, "pass", set()),
        ({"price_low": 680_000, "price_high": None, "weekly_rent": 700}, "unknown", {"Budget"}),
        ({"price_low": 900_000, "price_high": None}, "fail", {"Budget", "Yield", "Cash", "Weekly cost"}),
    ],
)
def test_each_criterion_passes_fails_or_is_unknown(call, add, brief, changes, verdict, criteria):
    brief(**BRIEF)
    add(**changes)
    [row] = call("screen_listings")["results"]
    assert row["verdict"] == verdict
    assert {check["criterion"] for check in row["checks"] if check["outcome"] != "pass"} == criteria


def test_the_figures_are_the_cash_flow_calculators(call, add, brief):
    brief(**BRIEF)
    add(new_dwelling=True, annual_council_rates=1800)
    call("capture_discovery_input", annual_income=150_000)
    [row] = call("screen_listings")["results"]
    flow = call(
        "calculate_cash_flow",
        purchase_price=600_000,
        weekly_rent=600,
        state="SA",
        new_dwelling=True,
        council_rates=1800,
        taxable_income=150_000,
    )
    assert row["cash_needed"] == flow["cash_needed"]
    assert row["weekly_cost"] == pytest.approx(-flow["after_tax"][1]["after_tax_cash_flow"] / 52, abs=0.01)
    assert row["weekly_cost"] < -flow["weekly_cash_flow"]


def test_a_building_is_depreciated_as_the_assumptions_say(call, add, brief):
    brief(**BRIEF)
    unknown_age, dated = add(weekly_rent=1200), add(weekly_rent=1200, year_built=2020)  # both make a taxable profit
    result = call("screen_listings", taxable_income=150_000)
    costs = {row["listing_id"]: row["weekly_cost"] for row in result["results"]}
    assert costs[dated.pk] < costs[unknown_age.pk]
    said = {each["label"]: each["text"] for each in result["assumptions"]}
    assert "year built" in said["Depreciation"] and "depreciation" not in said["Tax"]


@pytest.mark.parametrize(
    ("tighter", "limit"),
    [
        ({}, "budget"),
        ({"min_yield": 5.5}, "yield"),
        ({"max_cash": 120_000}, "cash"),
        ({"max_weekly_cost": 0}, "weekly cost"),
    ],
)
def test_the_highest_offer_fits_and_a_thousand_more_does_not(call, add, brief, tighter, limit):
    brief(**BRIEF | tighter)
    add(new_dwelling=True)

    def screened_at(price):
        Listing.objects.update(price_low=price, price_high=price)
        return call("screen_listings", taxable_income=140_000)["results"][0]

    row = screened_at(None)
    assert row["limited_by"] == limit
    assert screened_at(row["highest_offer"])["verdict"] == "pass"
    assert screened_at(row["highest_offer"] + 1000)["verdict"] == "fail"


@pytest.mark.both_modes
def test_only_her_own_listings_for_sale_are_screened_and_the_nearest_come_first(
    call, add, brief, stranger, monkeypatch
):
    brief(**BRIEF)
    kept = [add().id, add(price_low=None, price_high=None).id]
    add(status="sold"), add(user=stranger.user), add(state="WA"), add(price_low=2_000_000)
    assert call("screen_listings")["screened"] == 4
    monkeypatch.setattr(screen, "MOST_LISTINGS", 2)
    found = call("screen_listings")
    assert [row["listing_id"] for row in found["results"]] == kept
    assert "Only 2 of your 4 listings" in found["warnings"][-1]


@pytest.mark.parametrize(("descending", "prices"), [("", [500_000, 600_000, None]), ("true", [600_000, 500_000, None])])
def test_no_price_sorts_last_both_ways(pages, add, brief, descending, prices):
    brief(**BRIEF)
    add(price_low=None, price_high=None), add(), add(price_low=500_000)
    assert [row.price for row in pages.get(f"/screening?sort=price&descending={descending}").context["rows"]] == prices


def test_sorting_by_offer_covers_every_page(pages, add, brief, monkeypatch):
    monkeypatch.setattr(screening, "PAGE_SIZE", 2)
    brief(min_yield=5.2)
    for rent in (700, 500, 600):
        add(weekly_rent=rent)
    shown = [pages.get(f"/screening?sort=highest_offer&page={page}").context["rows"] for page in (1, 2)]
    assert [[row.highest_offer for row in rows] for rows in shown] == [[500_000, 600_000], [700_000]]


def test_exports_keep_text_as_text_and_figures_as_figures(pages, add, brief):
    brief(**BRIEF)
    add(address='=HYPERLINK("x") Café', weekly_rent=2000)
    [shown] = pages.get("/screening").context["rows"]
    [line] = csv.DictReader(io.StringIO(pages.get("/screening?export=csv").content.decode("utf-8-sig")))
    assert line["Listing"] == f"'{shown.listing}"
    assert line["Weekly cost before tax"] == str(shown.weekly_cost)
    assert shown.weekly_cost < 0
    workbook = pages.get("/screening?export=xlsx").content
    cells = dict(
        zip(*CalamineWorkbook.from_filelike(io.BytesIO(workbook)).get_sheet_by_index(0).to_python(), strict=True)
    )
    assert (cells["Listing"], cells["Cash needed"]) == (shown.listing, shown.cash_needed)
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")


def test_empty_states_say_what_to_do(pages, call, brief):
    with pytest.raises(Problem, match="no brief"):
        call("screen_listings")
    assert "Write the brief" in pages.get("/screening").text
    brief(budget=500_000)
    assert "Add listings" in pages.get("/screening").text
    assert pages.get("/screening?sort=nonsense&interest_rate=x").status_code == 400


def test_a_house_with_strata_levies_costs_what_its_own_cash_flow_says():
    price, today = Decimal(3_000_000), date(2026, 12, 1)
    house = Listing(state="NSW", property_type="house", price_low=price, weekly_rent=Decimal(900), annual_strata=1200)
    own = calculate_cash_flow(DealInput(**house.cash_flow_inputs, interest_rate=6), today)
    buyer = Buyer(today, Decimal(20), Decimal(6), interest_only=False, incomes=())
    assert weekly_cost(buyer, offered(house), price) == -own.weekly_cash_flow


@pytest.mark.parametrize("typed", ["Nairne, Mount Barker", "Nairne;Mount Barker, SA", "Mount Barker, SA, Nairne 5252"])
def test_a_brief_may_list_its_suburbs_on_one_line(pages, call, add, caller, typed):
    add()
    pages.post("/strategies", {"type": "CASH_FLOW", "suburbs": typed})
    assert len(caller.client.strategies.get().criteria["suburbs"]) == 2
    assert call("screen_listings")["passed"] == 1


def test_a_row_is_shortlisted_in_place_then_compared_and_offered_for_a_report(pages, add, brief, caller, stranger):
    brief(budget=700_000)
    listing, others = add(), add(user=stranger.user)
    pages.post("/screening", {"listing_id": others.id})
    back = pages.post("/screening?sort=price", {"listing_id": listing.id})
    assert back.url.endswith(f"/screening?sort=price#listing-{listing.id}")
    item = caller.client.shortlist.get()
    assert ">Shortlisted<" in pages.get("/screening").text
    assert pages.get("/compare?shortlist").context["shown"]["item"] == [str(item.id)]
    assert f'name="item" value="{item.id}"' in pages.get("/reports").text
