from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from properties.market.models import Place
from properties.market.places.builtin import ensure_places
from properties.market.places.lookup import find_place, locate, places
from properties.market.places.mentions import spot_places
from tests.support.market_files import import_files, postcodes, sa_sales

pytestmark = pytest.mark.django_db


def test_a_name_is_found_however_it_is_typed():
    typed = {
        "Mt Gambier": "Mount Gambier SA",
        "st kilda": "St Kilda VIC",
        "Saint Kilda East": "St Kilda East VIC",
        "East St. Kilda": "St Kilda East VIC",
        "Richmond, Victoria": "Richmond VIC",
        "richmond 7025": "Richmond TAS",
        "Mount Victoria": "Mount Victoria NSW",
        "OHALLORAN HILL": "O'Halloran Hill SA",
        "Pt Cook": "Point Cook VIC",
    }
    assert {name: str(locate(name)) for name in typed} == typed


def test_a_misspelling_is_offered_and_never_assumed(call):
    result = call("get_suburb_stats", suburb="Frankstone")
    assert result["candidates"][0]["suburb"] == "Frankston"
    assert "Did you mean Frankston VIC" in result["summary"]


def test_a_shared_name_gives_only_candidates_and_an_unknown_one_gives_none(call):
    result = call("get_suburb_stats", suburb="Richmond")
    assert set(result) == {"summary", "candidates"}
    assert [each["state"] for each in result["candidates"]] == ["VIC", "NSW", "SA", "TAS", "QLD"]
    assert call("get_suburb_stats", suburb="Zzyzx%_\x00")["candidates"] == []


def test_each_namesake_in_a_state_has_a_label_that_finds_it(call):
    candidates = call("get_suburb_stats", suburb="West End", state="QLD")["candidates"]
    assert len(candidates) == 2
    assert [call("get_suburb_stats", suburb=each["label"])["url"] for each in candidates] == [
        c["url"] for c in candidates
    ]


@pytest.mark.both_modes
def test_postcodes_settle_on_the_street_and_the_state_comes_from_the_place(tmp_path):
    rows = [
        *((code, "Parramatta", "NSW", -33.82, 151.0) for code in ("1740", "2123", "2124", "2150")),
        ("2124", "Parramatta Mc", "NSW", -33.82, 151.0),
        ("0820", "Stuart Park", "NT", -12.45, 130.84),
        ("3644", "Barooga", "NSW", -35.9, 145.7),
        ("3644", "Cobram", "VIC", -35.92, 145.65),
        ("2250", "Springfield", "NSW", -33.43, 151.37),
        ("2630", "Springfield", "NSW", -36.53, 149.1),
    ]
    import_files(tmp_path, {"AU.txt": postcodes(*rows)})
    assert [str(place) for place in Place.objects.filter(name__startswith="Parramatta", key__lt="parramattap")] == [
        "Parramatta NSW 2150"
    ]
    assert str(locate("2124")) == "Parramatta NSW 2150"
    assert str(locate("", postcode=820.0)) == str(locate("0820")) == "Stuart Park NT 0820"
    assert locate("Barooga", postcode="3644").state == "NSW"
    assert {place.state for place in find_place("3644").candidates} == {"NSW", "VIC"}
    assert locate("Springfield", "NSW", "2630").latitude == -36.53


@pytest.mark.both_modes
@pytest.mark.django_db(transaction=True)
def test_racing_first_uses_load_the_places_once():
    def load(_):
        ensure_places()
        connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(load, range(3)))
    assert Place.objects.filter(name="Ipswich").count() == 1


def test_places_are_spotted_in_a_sentence_but_everyday_words_are_not():
    spotted = {
        "Is Richmond any good at 1.2m?": [("Richmond", None)],
        "House for sale in Ipswich QLD, I am young": [("Ipswich", "QLD")],
        "Wattle Crossing QLD. Offers over $650k": [("Wattle Crossing", "QLD")],
        "compare mt gambier and Aldinga Beach, SA": [("mt gambier", None), ("Aldinga Beach", "SA")],
        "Warehouse in SA, or Victoria": [],
    }
    assert {text: [(each.name, each.state) for each in spot_places(text)] for text in spotted} == spotted


def test_a_suburb_that_is_not_built_in_is_placed_by_its_namesake_until_its_own_point_is_known(tmp_path):
    import_files(tmp_path, {"sales": sa_sales({"SEAFORD HEIGHTS": (12, 600_000, 15, 650_000)})})
    assert locate("Seaford Heights").latitude == locate("Seaford SA").latitude
    import_files(tmp_path, {"AU.txt": postcodes(("5169", "Seaford Heights", "SA", -35.6, 138.5))})
    assert (locate("Seaford Heights").latitude, locate("Seaford Heights").estimated) == (-35.6, False)


def test_a_state_typed_into_a_publishers_suburb_does_not_hide_the_real_one(tmp_path):
    import_files(tmp_path, {"sales": sa_sales({"SEAFORD SA": (1, 600_000, 1, 650_000)})})
    assert not places().filter(key="seafordsa").exists()
    Place.objects.create(name="Manly Nsw", key="manlynsw", state="NSW")
    assert locate("Manly NSW").name == locate("Manly NSW", "NSW").name == "Manly"
    assert [locate(each.name, each.state).name for each in spot_places("Is Manly NSW any good?")] == ["Manly"]


def test_a_place_with_no_position_gets_both_regions_until_its_postcode_or_namesake_tells(tmp_path, staff, call):
    import_files(tmp_path, {"sales": sa_sales({"NORTH GUMTREE": (1, 600_000, 1, 650_000)})})
    Place.objects.create(name="Wattlebird", key="wattlebird", state="SA")
    import_files(tmp_path, {"AU.txt": postcodes(("5169", "Gumtree", "SA", -35.1, 138.6))})
    assert locate("North Gumtree").latitude == -35.1

    unplaced = call("get_suburb_stats", suburb="Wattlebird")
    assert unplaced["house"]["median_price"] is None
    assert "$865,000 in Greater Adelaide (June quarter 2025" in unplaced["summary"]
    assert "$505,000 in the rest of SA" in unplaced["summary"]
    for suburb, region in {"Wattlebird 5169": "Greater Adelaide", "Darwin City": "Greater Darwin"}.items():
        assert call("get_suburb_stats", suburb=suburb)["house"]["median_price"]["area"] == f"{region} (regional)"
