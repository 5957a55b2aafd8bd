"""Statistical areas and councils: their prices, people, supply and jobs, and their boundaries on the map."""

import json

import pytest
from django.core.management import CommandError

from properties.listings.map_view import MapFilters
from properties.listings.shading import backdrop
from properties.market.suburbs import in_view
from tests.support import area_files as areas
from tests.support import market_files as made
from tests.support.market_files import import_files

GATTON, EAST, WEST = ("317011448", "Gatton"), ("318021480", "Kirwan - East"), ("318021481", "Kirwan - West")
TOWNSVILLE = ("37010", "Townsville")
PRICES = {
    GATTON: {2019: (120, 250_000), 2024: (200, 450_000)},
    EAST: {2024: (150, 400_000)},
    WEST: {2024: (300, 480_000)},
}
KIRWAN_SHARES = areas.shares("SA2", (31550, "Kirwan", *EAST, 0.35), (31550, "Kirwan", *WEST, 0.65))
GATTON_CENSUS = {
    "names": "SAL_CODE_2021,SAL_NAME_2021,IRSAD_Score\nSAL31100,Gatton,900\n",
    "people": "SAL_CODE_2021,Age_yr_100_yr_over_P,Tot_P\nSAL31100,0,7500\n",
    "homes": "SAL_CODE_2021,OPDs_Separate_house_Dwellings,OPDs_Tot_OPDs_Dwellings,Total_PDs_Dwellings\n"
    "SAL31100,2500,2800,3000\n",
}
YEAR = {f"{2025 + month // 12}-{month % 12 + 1:02}": 10 for month in range(4, 18)}  # May 2025 to June 2026


@pytest.fixture
def load(staff, tmp_path):
    return lambda **files: import_files(tmp_path, files)


@pytest.mark.parametrize("labels_apart", [False, True])
def test_a_town_has_its_statistical_areas_price_with_its_name_and_year(load, call, labels_apart):
    load(prices=areas.prices(PRICES, labels_apart))
    result = call("get_suburb_stats", suburb="Gatton")
    price = result["house"]["median_price"]
    assert (price["value"], price["period"], price["sample"]) == (450_000, "2023-24", 200)
    assert (
        "sold in the year to June 2024" in result["summary"] and "all of Gatton (statistical area)" in result["summary"]
    )
    assert [(each["years"], each["value"]) for each in result["house"]["growth"]] == [(5, 12.5)]
    assert result["unit"]["median_price"]["level"] == "region"


def test_a_median_whose_count_is_blank_is_thin(load, call):
    load(prices=areas.prices({GATTON: {2024: ("", 450_000)}, WEST: {2024: (300, 480_000)}}))
    assert call("get_suburb_stats", suburb="Gatton")["house"]["median_price"]["thin"]


def test_a_split_suburb_takes_the_area_where_most_of_its_people_live_and_says_so(load, call):
    load(shares=KIRWAN_SHARES, prices=areas.prices(PRICES))
    result = call("get_suburb_stats", suburb="Kirwan")
    assert result["house"]["median_price"]["value"] == 480_000
    assert "65% of its people live in Kirwan - West (statistical area)" in result["summary"]


def test_a_council_prices_what_no_smaller_area_does_but_gives_no_yield_and_no_second_rank(load, call):
    councils = areas.boundaries("lga", {TOWNSVILLE: (-19.3, 146.75, 0.3)})
    load(prices=areas.prices(PRICES), councils=councils, theirs=areas.prices({TOWNSVILLE: {2024: (4000, 430_000)}}))
    house = call("get_suburb_stats", suburb="Aitkenvale")["house"]
    assert (house["median_price"]["area"], house["gross_yield"]) == ("Townsville (council)", None)
    assert [row["suburb"] for row in call("rank_suburbs", near="Townsville")["results"]] == ["Kirwan"]


def test_a_place_with_no_rents_is_ranked_by_price_and_old_prices_are_called_old(load, call):
    fresher = "SA2 code,SA2 name,Dwelling,Year,Sales,Median price\n314011382,Albany Creek,Houses,2025,190,1200000\n"
    load(prices=areas.prices(PRICES), **{"fresher_medians.csv": fresher})
    result = call("rank_suburbs", state="QLD")
    assert [row["suburb"] for row in result["results"]] == ["Kirwan", "Gatton", "Albany Creek"]
    assert result["sort"] == "price" and "as long ago as the year to June 2024" in result["summary"]
    assert "Imported table “fresher medians”" in result["sources"]
    assert not call("rank_suburbs", state="QLD", sort="yield")["results"]


def test_population_supply_and_jobs_are_given_with_their_area_and_can_limit_a_ranking(load, call, pages):
    load(
        **GATTON_CENSUS,
        prices=areas.prices(PRICES),
        residents=areas.population({GATTON: [8000, 8200, 8400, 8600, 9000, 10_000]}),
        approved=areas.approvals(GATTON, YEAR),
        jobs=areas.unemployment({GATTON: (5.5, 6.1), EAST: (3, "-"), WEST: (3, 2.5)}),
    )
    result = call("get_suburb_stats", suburb="Gatton")
    found = {name: (each["value"], each["period"]) for name, each in result["area"].items() if name != "notes"}
    assert found == {
        "population": (10_000, "2024-25"),
        "population_growth": (4.6, "2024-25"),
        "approvals": (120, "2026-06"),
        "supply": (3.0, "2026-06"),  # of 4,000 homes, at the census's 0.4 a person
        "unemployment": (6.1, "2025-Q4"),
    }
    assert "with 120 approved in the year to June 2026" in pages.get(result["url"], follow=True).text
    for limit, names in (({"max_unemployment": 4}, ["Kirwan"]), ({"min_population_growth": 4}, ["Gatton"])):
        assert [row["suburb"] for row in call("rank_suburbs", state="QLD", **limit)["results"]] == names
    assert "no figure for supply is held" in call("rank_suburbs", state="QLD", max_supply=2)["summary"]
    assert "Unemployment</th>" in pages.get("/suburbs?state=QLD", follow=True).text


def test_part_of_a_year_of_approvals_is_never_taken_for_a_year(load, call):
    def approved(suburb):
        area = call("get_suburb_stats", suburb=suburb)["area"]
        return area["approvals"]["value"], area["approvals"]["note"]

    with_a_gap = {month: n for month, n in YEAR.items() if month != "2026-03"}
    load(
        months=areas.approvals(GATTON, with_a_gap),
        so_far=areas.approvals_workbook("2025-2026", [*TOWNSVILLE, 1, 1, 700]),
    )
    assert approved("Gatton") == (30, "in the 3 months to June 2026")
    assert approved("Townsville") == (700, "from July to April 2026")
    load(whole=areas.approvals_workbook("2024-2025", [*TOWNSVILLE, 1, 1, 900]))
    assert approved("Townsville") == (900, "in the year to June 2025")


def test_a_renamed_council_keeps_its_figures_and_a_larger_region_is_no_council(load, call):
    larger = areas.api(
        "ABS_REGIONAL_ASGS2021", ["MEASURE", "REGIONTYPE", "ASGS_2021"], [("HOUSES_3", "SA3", TOWNSVILLE, 2024, 1e6)]
    )
    with pytest.raises(CommandError, match="no rows that can be used"):
        load(larger=larger)
    load(
        shares=areas.shares("LGA", (20596, "Coburg", 24700, "Merri-bek", 1)),
        prices=areas.prices({("25250", "Moreland"): {2024: (1400, 1_050_000)}}),
    )
    assert call("get_suburb_stats", suburb="Coburg")["house"]["median_price"]["area"] == "Merri-bek (council)"


def view(colour_by, south=-35.3, north=-34.5, west=138.3, east=139):
    return backdrop(MapFilters(colour_by=colour_by, south=south, north=north, west=west, east=east))


def test_the_map_shades_the_smallest_boundaries_that_fit_and_else_draws_points(load, tmp_path, monkeypatch):
    made.adelaide(tmp_path)
    assert not view("price")["shapes"] and len(view("price")["suburbs"]) == 4
    playford = ("45680", "Playford")
    load(
        suburbs=areas.boundaries(
            "sal", {("40123", "Blakeview"): (-34.68, 138.72, 0.01), ("40999", "Munno Para"): (-34.66, 138.7, 0.01)}
        ),
        councils=areas.boundaries("lga", {playford: (-34.7, 138.7, 0.1)}),
        prices=areas.prices({playford: {2024: (2000, 450_000)}}),
    )
    drawn = view("yield")
    shape = next(each for each in drawn["shapes"] if each["name"] == "Blakeview SA")
    assert (drawn["title"], shape["shade"]) == ("Gross yield, houses, by suburb", 2)
    assert "March quarter 2026" in shape["lines"][0] and [138.71, -34.69] in json.loads(shape["outline"])[0][0]
    assert {each["name"] for each in drawn["suburbs"]} == {"Seaford Heights SA", "Aldinga Beach SA"}  # no boundaries
    monkeypatch.setattr(in_view, "MOST_SHAPES", 1)
    assert [(each["name"], each["shade"]) for each in view("price")["shapes"]] == [("Playford (council)", 0)]
    assert view("supply")["title"] == "No supply figures are held here."


def test_topojson_is_unfolded_and_other_maps_are_not_taken_for_boundaries(load):
    shape = {"type": "Polygon", "arcs": [[0, -2]], "properties": {"SA2_CODE21": GATTON[0], "SA2_NAME21": "Gatton"}}
    topology = {
        "type": "Topology",
        "transform": {"scale": [0.1, 0.1], "translate": [152, -28]},
        "arcs": [[[2, 4], [2, 0], [0, 1]], [[2, 4], [0, 1], [2, 0]]],
        "objects": {"areas": {"type": "GeometryCollection", "geometries": [shape, {"type": None}]}},
    }
    schools = areas.boundaries("school", {("1", "A school"): (-27, 152, 1)})
    assert "1 not recognised" in load(shapes=json.dumps(topology), prices=areas.prices(PRICES), schools=schools)
    [drawn] = view("price", -28, -27, 152, 153)["shapes"]
    corners = {tuple(each) for each in json.loads(drawn["outline"])[0][0]}
    assert corners == {(152.2, -27.6), (152.4, -27.6), (152.4, -27.5), (152.2, -27.5)}
    with pytest.raises(CommandError, match="cut off"):
        load(short=json.dumps(topology)[:-9])
    with pytest.raises(CommandError, match="longitude and latitude"):
        load(in_metres=areas.boundaries("sa2", {GATTON: (-3e6, 1.6e7, 500)}))
