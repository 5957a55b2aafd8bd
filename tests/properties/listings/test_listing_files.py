"""Listings are read from any ordinary file, and a bad one is refused with its cause."""

import io
from datetime import date

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from properties.lib.errors import Problem
from properties.lib.files.documents import Document, open_document
from properties.listings import importing
from properties.listings.columns import COLUMNS
from properties.listings.importing import import_listings, recognises
from properties.listings.own_sales import own_sales
from properties.market.places.lookup import locate
from tests.support.environment import shared
from tests.support.listing_files import ADDRESS, ROWS, as_csv, feed, held

EXPECTED = [
    ("1 Café Lane", "Ipswich", "QLD", "4305", 650_000, 650_000, 3),
    ("2/39 Main Road", "Nightcliff", "NT", "0810", 610_000, 640_000, 2),
    ("3 Hill St", "Mount Gambier", "SA", "5290", None, None, None),
]
RESULTS = b"""Suburb,Address,Rooms,Type,Price,Method,Date,Postcode,Bedroom2,Lattitude,Longtitude
Richmond,5 Lyon St,4,h,1200000,S,3/12/2016,3121,3,-37.82,145.0
Richmond,5 Lyon St,4,h,1100000,PI,4/2/2016,3121,3,-37.82,145.0
Richmond,7 Lyon St,2,u,700000,VB,4/2/2016,3121,2,-37.82,145.0
"""


def as_workbook(rows):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_numbers": True}) as book:
        book.add_worksheet("Notes").write(0, 0, "Saved on Friday")
        sheet = book.add_worksheet()
        for number, row in enumerate(rows, 2):
            sheet.write_row(number, 1, row)
    return content.getvalue()


@pytest.mark.both_modes
@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS),
        as_csv([["My watch list"], [], ROWS[0], ROWS[1], [""] * 6, *ROWS[2:]], "cp1252", delimiter=";"),
        as_csv([["Street Address", "TOWN", "state", "Post Code", "Asking Price ($)", "Beds"], *ROWS[1:]], "utf-16"),
        as_csv([["Address", "Price", "Beds"], *([f"{a}, {b} {c} {d}", e, f] for a, b, c, d, e, f in ROWS[1:])]),
        as_workbook(ROWS),
    ],
    ids=["clean", "title-semicolons-1252", "other-names", "whole-addresses", "excel"],
)
def test_a_table_gives_the_same_listings_however_it_was_saved(load, user, content):
    assert recognises(Document("listings", content))
    assert load(content).added == 3
    assert held(user) == EXPECTED


@pytest.mark.both_modes
def test_one_address_is_one_property_with_a_history(load, user, call):
    load(as_csv(ROWS))
    call("save_listing", address="2/39 Main Road", suburb="Nightcliff", land_value=200_000)
    again = load(as_csv(ROWS))
    assert (again.kept, again.added, again.changed) == (3, 0, 0)

    load(as_csv([ROWS[0], ["Unit 2, 39 MAIN RD", "nightcliff", "", "810", "$590,000", ""]]), "later.csv")
    listing = user.listings.get(suburb="Nightcliff")
    assert (listing.price_low, listing.bedrooms, listing.land_value) == (590_000, 2, 200_000)
    assert [(each.low, each.source) for each in listing.prices.all()] == [(610_000, "listings"), (590_000, "later.csv")]


def test_a_sheet_with_merged_suburbs_subtotals_and_remarks_reads_as_a_clean_one(load, user):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["Suburb", "Address", "Price ($'000)", "Rent"])
        sheet.merge_range("B3:B6", "Gatton QLD")
        sheet.write_row("C3", ["1 Ode St", 500, "Leased until 30 June 2027 at $540"])
        sheet.write_row("C4", ["2 Ode St", "was $620k, now $590k", "$450 + $200 for the flat"])
        sheet.write_row("C5", ["Subtotal", 1090, 990])
        sheet.write_row("C6", ["Gatton average", 545, 495])
        sheet.write_row("C7", ["9 Lost St", 400, 400])
    report = load(content.getvalue(), "watch.xlsx")
    assert sorted(user.listings.values_list("address", "suburb", "price_low", "weekly_rent")) == [
        ("1 Ode St", "Gatton", 500_000, 540),
        ("2 Ode St", "Gatton", 590_000, 450),
    ]
    assert "Rent holds several amounts" in str(report) and "a total or an average" in str(report)


def test_a_listing_without_coordinates_sits_at_its_suburbs_centre(load, user):
    load(as_csv(ROWS))
    listing, centre = user.listings.get(suburb="Ipswich"), locate("Ipswich", "QLD")
    assert (listing.latitude, listing.longitude, listing.approximate) == (centre.latitude, centre.longitude, True)


def test_the_state_comes_from_the_place_where_a_postcode_crosses_a_border(load, user):
    load(b"Address,Suburb,Postcode\n1 A St,Barooga,3644\n2 A St,Cobram,3644\n3 A St,Richmond,3121\n")
    assert list(user.listings.order_by("address").values_list("state", flat=True)) == ["NSW", "VIC", "VIC"]


def test_the_report_gives_a_reason_for_every_row_left_out(load, user):
    rows = b"1 A St,Richmond,$1m,3\n,Ipswich,$1m,3\n2 A St,Ipswich,$650,000,3\n3 A St,Ipswich,650,many\n"
    report = load(b"Address,Suburb,Price,Beds\n" + rows)
    assert "4 read, 1 kept, 3 skipped" in report.summary
    for line in ("(row 2): state: needed", "(row 3): no address", "(row 4): more cells", "(row 5): price could not"):
        assert line in report.summary
    assert held(user) == [("3 A St", "Ipswich", "QLD", "", None, None, None)]


def test_a_rent_in_the_price_column_is_not_a_price(load, user):
    load(b"Address,Suburb,Price\n1 A St,Ipswich,$600 pw\n")
    assert list(user.listings.values_list("status", "price_low", "weekly_rent")) == [("for_rent", None, 600)]


def test_past_results_are_dated_and_never_for_sale(load, user, call, stranger):
    load(RESULTS)
    load(RESULTS)
    assert call("search_properties")["count"] == 0
    sold = user.listings.get(address="5 Lyon St")
    assert (sold.status, sold.state, sold.bedrooms, sold.prices.count()) == ("sold", "VIC", 3, 2)
    assert [(each.price, each.date) for each in own_sales(user, "Richmond", "VIC")] == [(1_200_000, date(2016, 12, 3))]
    assert own_sales(stranger.user, "Richmond", "VIC") == []


def test_an_old_sale_does_not_take_a_listing_off_the_market(load, user):
    load(b"Address,Suburb,State,Price\n5 Lyon Street,Richmond,VIC,$1.6m\n")
    load(RESULTS)
    listing = user.listings.get(status="for_sale")
    assert (listing.price_low, listing.prices.count()) == (1_600_000, 3)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", b"<html><body>Not found</body></html>", "web page"),
        ("a.xlsx", as_workbook(ROWS)[:-200], "cut off|damaged"),
        ("a.csv", as_csv([*ROWS, ["9 New St", "Ipswich", "QLD", "4305", "1000000", "4"]])[:-17], "cut off"),
        ("a.csv", b"Name,Age\nJo,4\n", "not a listings file"),
        ("a.csv", b"Address,Suburb\n", "holds no listings"),
        ("a.xml", feed()[:-20], "cut off"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><propertyList>&b;</propertyList>', "entities"),
        ("a.xml", b"<recipes/>", "not REAXML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_cause_and_changes_nothing(load, user, name, content, cause):
    load(as_csv(ROWS))
    with pytest.raises(Problem, match=f"{name}.*({cause})"):
        load(content, name)
    assert held(user) == EXPECTED


def test_files_past_the_limits_are_refused(load, user):
    with pytest.raises(Problem, match="the limit is 25 MB"):
        load(b" " * (importing.LARGEST_FILE + 1))
    with pytest.raises(Problem, match="more than 50,000 rows"):
        load(b"Address,Suburb\n" + b"1 A St,Ipswich\n" * 50_001)
    assert not user.listings.exists()


def test_a_repeated_id_updates_and_news_without_an_address_changes_the_status(load, user):
    assert "not that of a listing you have" in load(feed("withdrawn", inside="")).summary
    load(feed())
    load(feed(day="2020-02-01", inside=ADDRESS.replace("39", "41") + "<price>480000</price>"))
    sale = "<soldDetails><soldPrice>470000</soldPrice><soldDate>2020-03-01</soldDate></soldDetails>"
    load(feed("sold", "2020-03-02", sale))
    load(feed())  # an old file again
    listing = user.listings.get()
    assert (listing.address, listing.status, listing.price_low) == ("41 Quince Road", "sold", 470_000)
    assert [each.low for each in listing.prices.all()] == [500_000, 480_000, 470_000]


def test_a_home_for_sale_and_for_rent_stays_for_sale(load, user):
    load(feed())
    load(feed(kind="rental", identity="R1", inside=f'{ADDRESS}<rent period="month">2600</rent>'))
    load(feed("leased", kind="rental", identity="R1", inside=""))
    assert list(user.listings.values_list("status", "price_low", "weekly_rent")) == [("for_sale", 500_000, 600)]


def test_what_a_feed_hides_is_never_stored(load, user):
    hidden = ADDRESS.replace("<address>", '<address display="no">') + '<price display="no">512345</price>'
    load(feed(inside=f"{hidden}<description>The best of Quince Road</description>"))
    load(feed("sold", inside='<soldDetails><price display="no">523456</price><date>2020-01-01</date></soldDetails>'))
    listing = user.listings.get()
    stored = str([*user.listings.values(), *listing.prices.values(), *listing.facts.values()])
    assert (listing.status, listing.suburb, listing.approximate) == ("sold", "Richmond", True)
    assert not [secret for secret in ("Quince", "512345", "523456", "145.01,") if secret in stored]


def test_each_reaxml_sample_imports_or_is_refused_with_its_cause(user):
    refused = {}
    for path in shared("reference/reaxml-samples").rglob("*.xml"):
        user.listings.all().delete()
        try:
            report = import_listings(user, open_document(path))
        except Problem as problem:
            refused[path.stem] = str(problem)
        else:
            assert report.kept or report.skipped
            assert user.listings.exists() or "Current" not in path.stem
    assert set(refused) == {"REA-BadContent", "REA-InvalidCharacter", "REA-Rental-WithBadStatus"}
    assert "line 39" in refused["REA-InvalidCharacter"]


def test_the_melbourne_table_imports_as_it_is(load, user):
    lines = shared("reference/melbourne-housing-snapshot/melb_data.csv").read_bytes().splitlines(keepends=True)
    report = load(b"".join(lines[::10]))
    assert (report.read, report.kept, report.past_results) == (1358, 1358, 1358)
    assert set(user.listings.values_list("state", "status")) == {("VIC", "sold"), ("VIC", "not_sold")}


FUZZ = settings(max_examples=100, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
CELLS = st.sampled_from(["", "0", "-1", "1e99", "NaN", "650000", "$600 pw", "sold", "Ipswich", "0820", "1/1/0001"])


def imports_or_says_why(load, content):
    try:
        report = load(content, "fuzzed")
    except Problem as problem:
        assert "fuzzed" in str(problem)
    else:
        assert report.read == report.kept + sum(map(len, report.skipped.values()))


@FUZZ
@given(st.dictionaries(st.sampled_from(sorted(COLUMNS)), CELLS | st.text(max_size=12)))
def test_any_cells_import_or_give_a_reason(load, cells):
    row = {"address": "1 A St", "suburb": "Ipswich"} | cells
    imports_or_says_why(load, as_csv([[COLUMNS[name][0] for name in row], row.values()]))


@FUZZ
@given(
    st.sampled_from([as_csv(ROWS), RESULTS, feed(), as_workbook(ROWS)]),
    st.floats(0, 1),
    st.integers(0, 30),
    st.binary(max_size=6) | CELLS.map(str.encode),
)
def test_a_damaged_file_imports_or_gives_a_reason(load, content, where, lost, added):
    at = int(where * len(content))
    imports_or_says_why(load, content[:at] + added + content[at + lost :])
