"""Downloads, against a loopback server that stands in for every publisher."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from properties.imports.jobs import inbox
from properties.market.fetch import downloads
from properties.market.fetch.downloads import FileLink
from properties.market.fetch.recipes import RECIPES, USUAL_SOURCES, newest
from properties.market.models import Boundary, Import
from properties.market.sources import SOURCES
from tests.support import area_files as areas
from tests.support import market_files as made


@pytest.fixture
def publishers(staff, settings):
    """By a pattern for the address's end: bytes, a status, a place to redirect to, or a function. The rest is 404."""
    replies = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            assert self.headers["User-Agent"].startswith("Propure")
            reply = next((reply for ending, reply in replies.items() if re.search(ending + "$", self.path)), 404)
            if callable(reply):
                reply(self)
                return
            self.send_response({bytes: 200, str: 302}.get(type(reply), reply))
            if isinstance(reply, str):
                self.send_header("Location", reply)
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.PROPURE_FETCH_MIRROR = f"http://127.0.0.1:{server.server_port}"
        yield replies
        server.shutdown()


def catalogue(files):
    resources = [
        {"name": name, "url": f"https://files.example/{file}", "created": None} for name, file in files.items()
    ]
    return json.dumps({"success": True, "result": {"resources": resources}}).encode()


def fetch(*sources):
    call_command("fetch", *sources, stdout=(printed := StringIO()))
    return printed.getvalue()


def test_the_latest_editions_are_found_downloaded_and_imported(publishers, call):
    publishers |= {
        "id=metro-median-house-sales": catalogue({"Sales Q1 2025": "b.xlsx", "Sales Q1 2026": "lsg_2026_1q.xlsx"}),
        "b.xlsx": made.sa_sales({"BLAKEVIEW": (20, 500_000, 20, 600_000)}, 2025),
        "1q.xlsx": made.sa_sales(made.ADELAIDE_SALES),
        "id=private-rent-report": catalogue({"Private Rental Report 2026-03": "moved"}),
        "moved": "/elsewhere/rents",
        "rents": made.sa_rents(made.ADELAIDE_RENTS),
    }
    assert fetch("sa").endswith("3 imported.\n")
    assert call("get_suburb_stats", suburb="Blakeview")["house"]["gross_yield"]["value"] == 4.16
    assert fetch("sa-rents").endswith("1 already imported.\n")
    assert not list(inbox().glob("fetch-*"))


def test_a_refusal_gives_a_link_and_the_other_sources_go_on(publishers, call):
    publishers |= {
        "median-house-by-suburb": catalogue({"March 2026 Quarter": "house.xls"}),
        "house.xls": 403,
        "rent-and-sales-report.html": b'<a href="/x/2027/Sales_Tables_Jun_2025.xlsx"><a href="issue-1-sales-tables-'
        b'december-2025-quarter.xlsx"><a href="rent-tables-march-2026-quarter.xlsx">',
        "december-2025-quarter.xlsx": made.nsw_sales_table([[2830, "Strata", "400", "40", "1%"]]),
        "rta-bond-statistics.xlsx": b"<!DOCTYPE html><title>Just a moment</title>",
        "id=private-rent-report": b'{"success": false, "error": {"message": "Not found"}}',
        "id=metro-median-house-sales": b"[1]",
        "AU.zip": made.zipped(
            {"readme.txt": "Terms", "AU.txt": made.postcodes(("2830", "Dubbo", "NSW", -32.2, 148.6))}
        ),
        "f1-data.csv": made.rba("FIRMMCRTD", "04-Jan-2031,2.35").encode(),
    }
    with pytest.raises(CommandError) as failure:
        fetch()
    said = str(failure.value)
    for cause in (
        "refuses downloads by programs",
        "https://files.example/house.xls",
        "sent a web page",
        "does not list it",
    ):
        assert cause in said
    assert set(Import.objects.values_list("source", flat=True)) == set(USUAL_SOURCES)
    assert call("get_rates")["cash_rate"]["value"] == 2.35
    assert call("get_suburb_stats", suburb="Dubbo")["unit"]["median_price"]["value"] == 400_000


def test_enough_of_tasmanias_monthly_files_are_fetched_to_make_a_quarter(publishers, call):
    header = ["Suburb", "Postcode", "Weekly Rent", "Bond Lodgement date", "Dwelling / Premises Type"]
    months = {6: "june", 7: "july", 8: "august", 9: "september", 10: "october", 11: "november"}
    files = {month: f"abs-report-{name}-2026.xlsx" for month, name in months.items()}
    publishers["rows=100"] = catalogue(files)
    for month, file in files.items():
        bonds = [["Kingston", 7050, 600, f"3/{month}/2026", "Separate House"]] * 6
        publishers[file] = made.workbook({"Active Bonds": [header, *bonds]})
    fetch("tas")
    rent = call("get_suburb_stats", suburb="Kingston TAS")["house"]["median_rent"]
    assert (rent["period"], rent["sample"], rent["thin"]) == ("2026-Q3", 18, False)


def test_the_figures_of_areas_are_fetched_and_their_boundaries_only_once(publishers, call):
    gatton, lockyer = ("317011448", "Gatton"), ("34580", "Lockyer Valley")
    publishers |= {
        "correspondences.zip": made.zipped({"CG.csv": areas.shares("SA2", (31100, "Gatton", *gatton, 1))}),
        "REGIONAL_ASGS2021/.*": areas.prices({gatton: {2024: (200, 450_000)}}, labels_apart=True).encode(),
        "REGIONAL_LGA2021/.*": areas.prices({lockyer: {2024: (900, 520_000)}}, labels_apart=True).encode(),
        "ABS,BA_.*": areas.approvals(gatton, {"2026-09": 7}).encode(),
        "population/latest-release": b'<a href="32180DS0003_2001-25.xlsx"><a href="32180DS0004_2001-25.xlsx">',
        "2001-25.xlsx": areas.population({gatton: [8000, 8080]}),
        "asgs-2021": b'<a href="/download/1/salm-sa2-december-quarter-2025/csv"><a href="/download/1/sa2/xlsx">',
        "2025/csv": areas.unemployment({gatton: (5.5, 6.1)}).encode(),
        "SA2/MapServer.*f=json": b'{"count": 1001}',
        "f=json": b'{"count": 0}',
        "resultOffset=0&.*": areas.boundaries("sa2", {gatton: (-27.56, 152.28, 0.1)}).encode(),
        "resultOffset=1000&.*": areas.boundaries("sa2", {("317011447", "Lowood"): (-27.46, 152.58, 0.1)}).encode(),
    }
    fetch("suburb-areas", "abs-areas", "approvals", "population", "unemployment", "boundaries")
    result = call("get_suburb_stats", suburb="Gatton")
    assert result["house"]["median_price"]["value"] == 450_000
    assert [result["area"][name]["value"] for name in ("approvals", "population_growth", "unemployment")] == [7, 1, 6.1]
    assert Boundary.objects.count() == 2
    publishers["resultOffset=0&.*"] = 500
    assert "Already downloaded" in fetch("boundaries")
    publishers["f=json"] = b'{"error": {"code": 400}}'
    with pytest.raises(CommandError, match="did not say how many shapes"):
        fetch("boundaries")


def cut_off(handler):
    handler.send_response(200)
    handler.send_header("Content-Length", "9999")
    handler.end_headers()
    handler.wfile.write(b"PK")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (cut_off, "broke off"),
        (lambda handler: handler.rfile.read(1), "did not answer"),
        (bytes(5000), "more than the limit"),
    ],
    ids=["cut off", "stalled", "endless"],
)
def test_a_download_that_goes_wrong_names_the_cause(publishers, monkeypatch, reply, cause):
    monkeypatch.setattr(downloads, "SILENCE_SECONDS", 0.2 if "answer" in cause else 30)
    monkeypatch.setattr(downloads, "LARGEST_FILE", 4000)
    publishers[".xlsx"] = reply
    with pytest.raises(CommandError, match=cause):
        fetch("qld-rents")


@pytest.mark.parametrize(
    "links",
    [
        [
            FileLink("Sales Q2 2026", "/lsg_stats_2026_2q"),
            FileLink("Sales Q4 2025", "/z"),
            FileLink("Sales Q1 2026", "/y"),
        ],
        [FileLink("", "/2023-04/wa-rental-bond-sep2026.zip"), FileLink("", "/2027-01/wa-rental-bond-aug2026.zip")],
        [FileLink("", "/abs-report-august-26.xlsx"), FileLink("", "/abs-report-december-2025.xls")],
        [FileLink("Houses 2015-2025", "/a.xlsx"), FileLink("Houses 2013-2023", "/b.xlsx")],
        [FileLink("Moving Annual Rents by Suburb - Jun 2026", "/a"), FileLink("December quarter 2025", "/b")],
    ],
)
def test_editions_are_ranked_by_the_period_in_their_name(links):
    assert newest(links) == newest(links[::-1]) == links[:1]


def test_every_source_has_a_recipe_and_an_unknown_one_is_refused(publishers):
    assert set(RECIPES) == {name for name, source in SOURCES.items() if source.page}
    with pytest.raises(CommandError, match="no source called moon"):
        fetch("moon")
