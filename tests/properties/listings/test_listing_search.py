import random
import uuid

import pytest

from agents.tools.registry import Caller, all_tools
from properties.changes import changed
from properties.lib.errors import Problem
from properties.listings.clusters import draw
from properties.listings.map_view import current_filters
from properties.listings.models import Listing
from properties.listings.search import Filters
from properties.market.places.lookup import locate


@pytest.fixture
def homes(call):
    for address, suburb, price, bedrooms, kind, rent in [
        ("1 A St", "Ipswich QLD", "Contact agent", 3, "house", None),
        ("2 A St", "Ipswich QLD", "Offers over $650k", 4, "house", 620),
        ("3 A St", "St Kilda VIC", "$610-700k", 2, "apartment", 600),
        ("4 A St", "Richmond VIC", "$1.35M", 3, "house", 800),
        ("5 A St", "Richmond NSW", "$900k", 3, "house", None),
    ]:
        details = {"price": price, "bedrooms": bedrooms, "property_type": kind, "weekly_rent": rent}
        call("save_listing", address=address, suburb=suburb, **details)


@pytest.fixture
def crowd(user):
    """More than can be counted, with many at one price and many with none."""
    chance, listings = random.Random(1), []
    for number in range(2500):
        price = chance.choice([None, 500_000, chance.randrange(300, 2000) * 1000])
        listing = Listing(user=user, key=number, suburb="Sydney", state="NSW", price_low=price, as_of="2020-01-01")
        listing.put_at(chance.gauss(-33.87, 0.1), chance.gauss(151.1, 0.1))
        listings.append(listing)
    return Listing.objects.bulk_create(listings)


def numbers(found):
    return [int(each["address"][0]) for each in found["results"]]


@pytest.mark.both_modes
def test_filters_narrow_the_search_and_no_price_is_never_first(homes, call):
    for given, expected in [
        ({}, [3, 2, 5, 4, 1]),
        ({"sort": "dearest"}, [4, 5, 2, 3, 1]),
        ({"sort": "yield", "limit": 3}, [3, 2, 4]),
        ({"max_price": 650_000}, [3, 2]),
        ({"min_price": "700k", "bedrooms": 3}, [5, 4]),
        ({"min_yield": 4.96}, [3, 2]),
        ({"suburb": "saint kilda"}, [3]),
        ({"suburb": "richmond"}, [5, 4]),
        ({"suburb": "Richmond, Vic"}, [4]),
        ({"state": "queensland"}, [2, 1]),
        ({"property_type": "Apartments"}, [3]),
        ({"south": -28, "north": -27, "west": 152, "east": 153.5}, [2, 1]),
        ({"north": -35}, [3, 4]),
        ({"south": 40, "north": 50}, []),
    ]:
        assert numbers(call("search_properties", **given)) == expected, given
    assert call("search_properties", limit=1)["count"] == 5


def test_listings_are_private(homes, stranger):
    for given in ({}, {"south": -44}):
        assert all_tools()["search_properties"].run(given, stranger).count == 0


def test_finding_nothing_says_what_to_do(call):
    summary = call("search_properties", suburb="Frankstone")["summary"]
    assert "Did you mean Frankston VIC" in summary
    assert "(/listings)" in summary
    with pytest.raises(Problem, match="south: must not be more than north"):
        call("search_properties", south=-30, north=-35)


def test_in_a_conversation_the_strategy_fills_what_the_user_left_out(homes, call, caller):
    call("create_strategy", type="CASH_FLOW", budget=640_000)
    search, talking = all_tools()["search_properties"], Caller(caller.user, caller.client, uuid.uuid4())
    found = search.run({}, talking)
    assert found.count == 1
    assert "From your strategy: up to $640,000" in found.summary
    assert search.run({"max_price": 1_000_000}, talking).count == 3
    assert call("search_properties")["count"] == 5


@pytest.mark.both_modes
def test_a_crowded_view_agrees_with_a_plain_scan(crowd, call, user):
    for south, north, west, east in [(-44, -10, 112, 154), (-34, -33.7, 150.9, 151.3), (-33.9, -33.85, 151, 151.1)]:
        for prices in ({}, {"min_price": 500_000}, {"max_price": 450_000}):
            box = {"south": south, "north": north, "west": west, "east": east}
            inside = [
                each.price_low for each in crowd if south <= each.latitude <= north and west <= each.longitude <= east
            ]
            if prices:
                inside = [
                    each
                    for each in inside
                    if each and prices.get("min_price", 0) <= each <= prices.get("max_price", 1e9)
                ]
            inside.sort(key=lambda price: price or 1e9)
            found = call("search_properties", **box, **prices, limit=30)
            assert (found["count"], found["count_capped"]) == (min(len(inside), 1000), len(inside) > 1000)
            assert [each["price_low"] for each in found["results"]] == inside[:30]

            clusters = draw(user, Filters(**box, **prices), zoom=11).clusters
            drawn = sum(each.count for each in clusters)
            if found["count_capped"]:  # whole cells are counted, each up to a limit
                assert 100 <= drawn <= len(crowd)
                assert drawn >= len(inside) or any(each.more for each in clusters)
            else:
                assert drawn == len(inside)


def test_an_agent_moves_the_map_and_what_it_leaves_out_stays(call, caller, django_capture_on_commit_callbacks):
    heard = []

    def listen(sender, topic, **_):
        heard.append(topic)

    changed.connect(listen)
    assert current_filters(caller.user.id, caller.client.id) == {}
    with django_capture_on_commit_callbacks(execute=True):
        call("update_ui_filters", city="Perth", max_price="800k")
    assert heard == ["filters"]
    assert current_filters(caller.user.id, caller.client.id)["place"] == "Perth WA"

    state = call("update_ui_filters", highlight=["Ipswich", "Toowoomba QLD", "Nowhereville"], colour_by="growth")
    assert (state["max_price"], state["highlight"]) == (800_000, ["Ipswich QLD", "Toowoomba QLD"])
    assert state["west"] < locate("Toowoomba").longitude < locate("Ipswich").longitude < state["east"]
    assert call("update_ui_filters", clear=["max_price"])["max_price"] is None
    assert call("update_ui_filters", reset=True, state="sa")["highlight"] == []


def test_one_side_that_leaves_no_area_is_refused(call):
    with pytest.raises(Problem, match="outside Australia"):
        call("update_ui_filters", north=-86)


def test_the_map_does_not_guess_a_place(call):
    with pytest.raises(Problem, match=r"Which one\? .*Richmond VIC"):
        call("update_ui_filters", suburb="Richmond")
    with pytest.raises(Problem, match="Did you mean Frankston"):
        call("update_ui_filters", suburb="Frankstone")


def test_what_the_user_sets_by_hand_is_known_for_that_client_alone(pages, caller, stranger):
    view = {"south": -35.1, "north": -34.7, "west": 138.4, "east": 138.8, "max_price": "$800k", "min_price": ""}
    assert pages.post(f"/map/filters?client={caller.client.id}", view).status_code == 200
    known = current_filters(caller.user.id, caller.client.id)
    assert (known["max_price"], known["place"], known["set_by"]) == (800_000, "around Adelaide SA", "user")
    assert current_filters(caller.user.id, caller.user.clients.create(name="Jo").id) == {}
    assert pages.post(f"/map/filters?client={stranger.client.id}", view).status_code == 404
    refusal = pages.get("/map/listings?max_price=cheap")
    assert (refusal.status_code, refusal.text[:9]) == (400, "Max price")
