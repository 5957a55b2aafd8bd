"""A user's own table of suburbs."""

import io

import pytest
import xlsxwriter
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from properties.lib.errors import Problem
from properties.lib.files.documents import Document
from properties.market.importers.own_table import import_own_table, is_own_table
from properties.market.places.lookup import locate
from properties.market.series.own_figures import own_figures
from properties.market.suburbs.ranking import RankingInput, rank_suburbs
from tests.support import market_files as made

TABLE = """Suburb,State,Month,Vacancy rate (%),Avg days on market,Score
Blakeview,SA,Oct 2026,0.8%,21 days,71
Blakeview,SA,Sep 2026,1.9%,30,70
Munno Para,South Australia,Oct 2026,3.1%,n/a,60
Richmond,,Oct 2026,1%,20,50
Nowhereville,SA,Oct 2026,1%,20,50
"""


def figures(user, suburb):
    return {each.label: each.shown for each in own_figures(user, locate(suburb))}


def test_its_latest_figures_show_and_limit_a_ranking_for_its_owner_alone(staff, tmp_path, call):
    made.adelaide(tmp_path)
    said = made.import_files(tmp_path, {"paid.csv": TABLE})
    for words in ("3 rows", "Columns not read: Score", "add a State or Postcode column: row 5", "not known: row 6"):
        assert words in said
    summary = call("get_suburb_stats", suburb="Blakeview")["summary"]
    assert "Vacancy rate: 0.8% (2026-10; Blakeview; Your table “paid”). Days on market: 21" in summary
    assert [(row["suburb"], row["vacancy"]) for row in call("rank_suburbs", max_vacancy=2)["results"]] == [
        ("Blakeview", 0.8)
    ]
    other = User.objects.create_user("other")
    assert not figures(other, "Blakeview")
    assert "no vacancy rate is in your own tables" in rank_suburbs(RankingInput(max_vacancy=2), user=other).summary


def test_a_workbook_by_postcode_with_fractions_and_a_sheet_for_units_is_read(staff, user, tmp_path):
    made.import_files(tmp_path, {"places": made.postcodes(("0820", "Stuart Park", "NT", -12.45, 130.84))})
    sheet = [["Post code", "Vacancy", "Median rent"], [820, 0.012, 31_200]]
    said = import_own_table(user, Document("darwin.xlsx", made.workbook({"Units": sheet})))
    assert figures(user, "Stuart Park NT") == {"Vacancy rate, units": "1.2%"}
    assert "read as a fraction" in said and "Median weekly rent left out as impossible: row 2" in said


def test_listings_are_not_taken_for_one_and_a_bad_file_replaces_nothing(user):
    assert not is_own_table(Document("homes.csv", b"Address,Suburb,Days on market\n1 High St,Gatton,20\n"))
    import_own_table(user, Document("a.csv", b"Suburb,DOM\nGatton,20\n"))
    with pytest.raises(Problem, match=r"no rows that can be used.*in the future"):
        import_own_table(user, Document("a.csv", b"Suburb,DOM,Date\nGatton,25,1/1/2099\n"))
    assert figures(user, "Gatton") == {"Days on market": "20"}


def test_any_user_uploads_replaces_and_deletes_one_on_the_data_page(pages, user):
    def upload(content):
        return pages.post("/data/tables", {"table": SimpleUploadedFile("mine.csv", content)}, follow=True).text

    assert "not a table of suburbs" in upload(b"Name,Age\nA,1\n")
    assert "Saved as your table" in upload(b"Suburb,DOM\nGatton,20\n")
    assert "Replaced your table" in upload(b"Suburb,DOM\nGatton,35\n")
    assert "From your own tables" in pages.get(f"/suburbs/{locate('Gatton').id}", follow=True).text
    assert figures(user, "Gatton") == {"Days on market": "35"}
    pages.post(f"/data/tables/{user.suburb_tables.get().id}/delete")
    assert not figures(user, "Gatton")


def test_short_prices_and_a_suburb_merged_over_its_houses_and_units_are_read(staff, user, tmp_path):
    made.adelaide(tmp_path)
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Suburb", "Type", "Median price", "Median rent"])
        sheet.merge_range("A2:A3", "Blakeview SA")
        sheet.write_row("B2", ["House", "$1.2m", "$600/wk"])
        sheet.write_row("B3", ["Unit", "650k", "$480 per week"])
    import_own_table(user, Document("paid.xlsx", content.getvalue()))
    saved = user.suburb_tables.get().rows.order_by("dwelling").values_list("dwelling", "price", "rent")
    assert list(saved) == [("house", 1_200_000, 600), ("unit", 650_000, 480)]
