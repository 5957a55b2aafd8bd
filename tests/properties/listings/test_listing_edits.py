"""What the user did to a listing outlasts imports, repeats and other writers."""

import gzip
import io
import re
import threading
from datetime import date, timedelta
from html import unescape

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from properties.lib.errors import Problem
from properties.lib.files.documents import Document
from properties.listings import editing, importing
from properties.listings.details import Details
from properties.listings.importing import import_listings
from properties.listings.models import ImportedRow, Listing, ListingFact, ListingPrice
from properties.listings.own_sales import own_sales
from properties.listings.provenance import facts_of
from propure.backups.restoring import restore_backup
from tests.promises.record import RELEASES
from tests.support import market_files

SHEET = """Address,Suburb,State,Price,Rent,Beds,Notes
1 Hill St,Ipswich,QLD,650000,600,3,From the agent
2 Hill St,Ipswich,QLD,700000,620,4,
Smith Street,Ipswich,QLD,$610-640k,560,2,
Contact agent,Ipswich,QLD,520000,,3,
"""


def load(user, text=SHEET, name="watch.csv"):
    return import_listings(user, Document(name, text.encode()))


def edit(user, at, **changes):
    return editing.edit(user, user.listings.get(address=at).pk, Details.model_validate(changes), changes)


def everything():
    return [list(model.objects.order_by("id").values()) for model in (Listing, ListingPrice, ListingFact, ImportedRow)]


def history(listing):
    return [(each.kind, each.low) for each in listing.prices.exclude(kind="rent")]


@pytest.mark.both_modes
def test_an_unchanged_file_changes_nothing_whatever_happened_in_between(user, call):
    load(user)
    edit(user, "1 Hill St", notes="Roof needs work", suburb="Toowoomba", bedrooms=None)
    edit(user, "2 Hill St", status="sold", price="$688,000")
    edit(user, "Smith Street", address="7 Smith Street")
    editing.delete_listing(user, user.listings.get(address="").pk)
    load(user, "Address,Suburb,Rent\n1 Hill St,Toowoomba,640\n", "agent.csv")
    call("save_listing", text="7 Smith Street, Ipswich QLD. Now $599,000")
    before = everything()
    for name in ("watch.csv", "watch (1).csv"):
        report = load(user, name=name)
        assert (report.added, report.changed) == (0, 0)
        assert "(row 5): you deleted this listing" in report.summary
        assert everything() == before


def test_a_changed_file_brings_its_news_and_leaves_the_users_edits(user):
    load(user)
    edit(user, "1 Hill St", notes="Roof needs work", suburb="Toowoomba", bedrooms=4)
    edit(user, "2 Hill St", status="sold", price="$688,000")
    later = SHEET.replace("650000,600,3,From the agent", "630000,600,2,Reduced").replace("700000,620", "690000,650")
    report = load(user, later)
    first, second = user.listings.filter(address__contains="Hill").order_by("id")
    assert (first.suburb, first.notes, first.bedrooms, first.price_low) == ("Toowoomba", "Roof needs work", 4, 630_000)
    assert (second.status, second.price_low, second.weekly_rent) == ("sold", 688_000, 650)
    assert history(second) == [("asking", 700_000), ("sold", 688_000)]
    assert user.listings.count() == 4
    for line in (
        "2): what you entered for Notes",
        "2): what you entered for Bedrooms",
        "3): what you entered for Status",
    ):
        assert line in report.summary
    sources = {fact.name: (fact.source, fact.own) for fact in facts_of(first)}
    assert (sources["price"], sources["bedrooms"]) == (("watch.csv", False), ("Entered by you", True))


def test_a_row_that_has_not_changed_does_not_undo_a_newer_source(user):
    load(user)
    load(user, "Address,Suburb,Price\n1 Hill St,Ipswich,620000\n", "agent.csv")
    load(user, SHEET.replace("From the agent", "Open on Saturday") + "3 Hill St,Ipswich,QLD,1m,,,\n")
    listing = user.listings.get(address="1 Hill St")
    assert (listing.price_low, listing.notes) == (620_000, "Open on Saturday")


def test_a_file_can_put_a_listing_under_offer_and_sell_it_though_the_asking_price_is_the_users(user):
    load(user)
    edit(user, "1 Hill St", price="$640,000")
    row, held = "Address,Suburb,Status,Price\n1 Hill St,Ipswich,{},{}\n", user.listings.filter(address="1 Hill St")
    load(user, row.format("Under offer", 650_000))
    assert held.values_list("under_offer", "price_low").get() == (True, 640_000)
    load(user, row.format("Sold", 655_000))
    assert held.values_list("status", "price_low").get() == ("sold", 655_000)


def test_a_price_can_go_back_to_an_earlier_one(user):
    for sheet in (SHEET, SHEET.replace("650000", "620000"), SHEET):
        load(user, sheet)
    assert [low for _, low in history(user.listings.get(address="1 Hill St"))] == [650_000, 620_000, 650_000]


def test_a_file_comes_back_whole_once_all_of_it_was_deleted(user):
    load(user)
    user.listings.all().delete()
    assert load(user).added == 4


def test_an_unlocked_fact_follows_the_file_again(user, pages):
    load(user)
    listing = edit(user, "1 Hill St", bedrooms=5, weekly_rent=700)
    pages.post(f"/listings/{listing.pk}/follow", {"fact": "bedrooms"})
    load(user)
    listing.refresh_from_db()
    assert (listing.bedrooms, listing.weekly_rent) == (3, 700)


def test_what_was_only_pasted_follows_imports_and_what_was_typed_does_not(user, call):
    call("save_listing", text="1 Hill St, Ipswich QLD $675,000, 2 bed", bedrooms=5)
    load(user)
    listing = user.listings.get(address="1 Hill St")
    assert (listing.price_low, listing.bedrooms) == (650_000, 5)


def test_adding_it_again_keeps_the_notes_and_says_what_changed(user, pages):
    home = {"address": "1 Hill St", "suburb": "Ipswich", "price": "650k"}
    pages.post("/listings/new", home | {"notes": "Roof needs work", "bedrooms": "3"})
    for _ in range(2):
        pages.post("/listings/new", home | {"address": "1 Hill Street", "price": "620k", "notes": "Vendor is keen"})
    listing = user.listings.get()
    assert (listing.notes, listing.price_low, listing.bedrooms) == ("Roof needs work\n\nVendor is keen", 620_000, 3)
    assert "already had this listing. Changed: price from $650,000 to $620,000" in pages.get("/listings").text


def test_adding_a_sold_home_again_asks_what_the_price_is(user, call):
    load(user)
    edit(user, "1 Hill St", status="sold", price="661k")
    with pytest.raises(Problem, match="for sale again, or this is what it sold for"):
        call("save_listing", address="1 Hill St", suburb="Ipswich", price="650k")
    call("save_listing", address="1 Hill St", suburb="Ipswich", price="720k", status="for_sale")
    assert [sale.price for sale in own_sales(user, "Ipswich", "QLD")] == [661_000]


def test_listings_with_no_address_are_one_only_if_nothing_differs(user, call):
    for more in ({"notes": "Blue"}, {"notes": "Blue"}, {"notes": "By the school"}, {"weekly_rent": 600}):
        call("save_listing", suburb="Ipswich", price="650k", **more)
    assert list(user.listings.order_by("id").values_list("notes", flat=True)) == ["Blue", "By the school", ""]


def test_a_sale_is_one_sale_however_often_it_is_corrected(user):
    load(user)
    edit(user, "1 Hill St", status="sold", price="$650,000")
    edit(user, "1 Hill St", price="$616,000")
    edit(user, "1 Hill St", sold_on="2026-05-01")
    listing = edit(user, "1 Hill St", price="$661,000")
    assert [(sale.price, sale.date) for sale in own_sales(user, "Ipswich", "QLD")] == [(661_000, date(2026, 5, 1))]
    assert (listing.price_low, listing.as_of) == (661_000, date(2026, 5, 1))


def test_marking_it_sold_with_no_price_asks_for_one_and_can_be_undone(user, pages):
    load(user)
    listing = edit(user, "1 Hill St", status="sold")
    assert "last asking price was <strong>$650,000" in pages.get(listing.get_absolute_url()).text
    listing = edit(user, "1 Hill St", status="for_sale")
    assert (listing.price_low, history(listing)) == (650_000, [("asking", 650_000)])


def test_a_file_may_supply_the_price_of_a_sale_that_the_user_only_noted(user):
    load(user)
    edit(user, "1 Hill St", status="sold")
    day = timezone.localdate() - timedelta(days=9)
    load(user, f"Address,Suburb,Sold price,Sold date\n1 Hill St,Ipswich,661000,{day}\n", "results.csv")
    listing = user.listings.get(address="1 Hill St")
    assert (listing.price_low, listing.sold_on, listing.prices.filter(kind="sold").count()) == (661_000, day, 1)


@pytest.mark.both_modes
def test_an_import_that_is_cut_short_is_finished_by_running_it_again_and_keeps_an_edit_made_meanwhile(
    user, monkeypatch
):
    monkeypatch.setattr(importing, "ROWS_AT_ONCE", 2)
    sheet = SHEET + "1 Hill Street,Ipswich,QLD,630000,,,\n"

    def stop(doing):
        if doing == "Saving watch.csv: 3 of 5 rows":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_listings(user, Document("watch.csv", sheet.encode()), stop)
    edit(user, "2 Hill St", weekly_rent=700)
    report = load(user, sheet)
    assert (report.kept, report.added, report.changed) == (5, 2, 0)
    held = user.listings.order_by("id").values_list("price_low", "weekly_rent")
    assert list(held) == [(630_000, 600), (700_000, 700), (610_000, 560), (520_000, None)]


@pytest.mark.both_modes
def test_edits_to_different_fields_at_once_are_all_kept(transactional_db, user):
    load(user)
    changes = {"bedrooms": 5, "bathrooms": 2, "car_spaces": 1, "year_built": 1990, "notes": "Hm", "weekly_rent": 700}
    start = threading.Barrier(len(changes))

    def change(name):
        start.wait()
        edit(user, "1 Hill St", **{name: changes[name]})
        connection.close()

    threads = [threading.Thread(target=change, args=[name]) for name in changes]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert user.listings.values(*changes, "edited").get(address="1 Hill St") == changes | {"edited": sorted(changes)}


@pytest.mark.both_modes
def test_the_first_releases_backup_comes_back_whole_and_its_edits_outlast_its_sheet(transactional_db):
    """It was made by importing `SHEET`, editing the first row and marking the second sold."""
    backup = (RELEASES / "0.1" / "listings.backup").read_bytes()
    assert b"edited" not in gzip.decompress(backup)
    restore_backup(io.BytesIO(backup), replace=True)
    user = User.objects.get()
    first, second = user.listings.filter(address__contains="Hill").order_by("id")
    assert (first.notes, first.bedrooms, first.weekly_rent, first.comparables.count()) == ("Roof needs work", 4, 640, 1)
    assert sorted(history(second)) == [("asking", 700_000), ("sold", 688_000)]
    before = everything()[:3]
    report = load(user)
    assert (report.kept, report.added, report.changed) == (4, 0, 0)
    assert everything()[:3] == before


def fields_of(page):
    return {name: unescape(value) for name, value in re.findall(r'<input[^>]* name="(\w+)" value="([^"]*)"', page)}


def test_reading_an_advertisement_fills_only_what_was_not_typed(pages):
    typed = {"bedrooms": "4", "land_value": "400,000", "notes": "Corner block"}
    page = pages.post(
        "/listings/new", typed | {"read": "yes", "text": "1 Hill St, Ipswich QLD $650k 3 bed 2 bath"}
    ).text
    form = fields_of(page)
    assert (form["bedrooms"], form["land_value"], form["bathrooms"]) == ("4", "400,000", "2")
    assert "Corner block" in page
    assert "the text differs: bedrooms" in page

    form = fields_of(pages.post("/listings/new", form | {"read": "yes", "text": "9 Low St, Ipswich QLD $700k"}).text)
    assert (form["address"], form["bedrooms"], form.get("bathrooms")) == ("9 Low St", "4", None)


def test_the_cash_flow_link_carries_every_fact_that_the_calculator_takes(user, pages, call):
    facts = {"annual_strata": 9000, "annual_council_rates": 1500, "annual_water": 0, "land_value": 200_000}
    call("save_listing", text="1/1 Hill St, Ipswich QLD. Unit, $650k, $600 pw, built 2015", **facts)
    page = pages.get(user.listings.get().get_absolute_url()).text
    calculator = pages.get(unescape(re.search(r'href="([^"]*)">Work out the cash flow', page)[1])).text
    form = fields_of(calculator)
    names = ("purchase_price", "strata", "council_rates", "water", "land_value", "year_built")
    assert [form[name].replace(",", "") for name in names] == ["650000", "9000", "1500", "0", "200000", "2015"]
    assert '<option value="unit" selected' in calculator
    call("save_to_shortlist", listing_id=user.listings.get().pk)
    assert "strata=9000" in pages.get(f"/shortlist/{user.clients.get().shortlist.get().pk}").text


@pytest.mark.parametrize("official", [True, False])
def test_one_later_sale_counts_beside_a_suburbs_others_and_a_future_one_is_refused(
    user, pages, call, tmp_path, official
):
    if official:
        User.objects.update(is_staff=True)
        sales = [market_files.nsw_sale(number, 500_000 + number) for number in range(1, 31)]
        market_files.import_files(tmp_path, {"week.dat": market_files.nsw_week(sales)})
    else:
        rows = "".join(f"{number} Wattle St,Dubbo,{500_000 + number},10/5/2024\n" for number in range(1, 31))
        load(user, f"Address,Suburb,Sold price,Sold date\n{rows}")
    url = call("save_listing", address="1 Hill St", suburb="Dubbo", property_type="house")["listing"]["url"]
    sale = {"address": "9 Hill St", "price": "900k"}
    assert "Cannot be in the future" in pages.post(url, sale | {"date": timezone.localdate() + timedelta(days=1)}).text
    pages.post(url, sale | {"date": "2026-06-01"})
    found = call("find_comparable_sales", suburb="Dubbo")
    assert (found["count"], found["median_price"]) == (31, 500_016)
    assert "30 sales of houses" in found["summary"]
    assert "1 of your own since" in found["summary"]


@pytest.mark.both_modes
@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("12 smith street", ["12 Smith St", "3/12 Smith Street"]),
        ("Unit 3, 12 Smith St, Ipswich QLD", ["3/12 Smith Street"]),
        ("smi rd", ["12 Smith Road"]),
        ("o'brien (", ["1 O'Brien Ave"]),
    ],
)
def test_listings_are_searched_by_address(user, call, pages, asked, found):
    addresses = ["12 Smith St", "112 Smith St", "3/12 Smith Street", "12 Smith Road", "1 O'Brien Ave"]
    load(user, "Address,Suburb\n" + "".join(f"{address},Ipswich\n" for address in addresses))
    assert [each["address"] for each in call("search_properties", address=asked)["results"]] == found
    assert pages.get("/listings", {"address": asked}).text.count("Ipswich QLD </div>") == len(found)
