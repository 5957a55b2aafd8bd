"""Record a release: `python -m tests.promises.record 0.2`. A folder that is already there is never rewritten."""

import gzip
import hashlib
import json
import os
import sqlite3
import sys
from pathlib import Path

import tests.support.environment  # noqa: F401 (clears real settings and keys)
from tests.support.model_server import ModelServer, calls, say
from tests.support.site import Site

RELEASES = Path(__file__).parent / "releases"
DEAL = {"state": "QLD", "purchase_price": 650000, "weekly_rent": 600, "contract_date": "2026-12-25"}
SAVED = {
    "capture_discovery_input": {"annual_income": 95000, "savings": 110000, "home_city": "Brisbane"},
    "create_strategy": {"type": "CASH_FLOW", "budget": 600000},
    "save_scenario": {"name": "Ipswich", "calculator": "calculate_cash_flow", "inputs": DEAL},
    "save_listing": {"address": "1 Example Street", "suburb": "Ipswich", "state": "QLD", "price": "$650k"},
    "save_to_shortlist": {"suburb": "Ipswich", "state": "QLD", "note": "Near the station 🚉"},
    "save_holding": {"name": "Example unit", "use": "rental", "state": "VIC", "value": 700000, "owing": 480000},
    "create_report": {"title": "Ipswich", "sections": [{"calculator": "calculate_cash_flow", "input": DEAL}]},
}
LISTS = ("clients", "profile", "strategies", "scenarios", "listings", "reports", "usage", "sessions")


def readings(site):
    """What the store holds, as its user sees it through the API."""

    def get(path):
        return site.api.get(f"/api/v1/{path}").raise_for_status()

    seen = {path: get(path).json() for path in LISTS}
    for tool in ("list_shortlist", "review_portfolio"):
        seen[tool] = site.api.post(f"/api/v1/tools/{tool}", json={}).raise_for_status().json()
    seen["review_portfolio"] = {"lvr": seen["review_portfolio"]["lvr"]}  # the rest moves with the rules
    for session in seen["sessions"]["results"]:
        seen[session["id"]] = get(f"sessions/{session['id']}/messages").json()
        seen |= {message["run"]: site.run(message["run"]) for message in seen[session["id"]]["results"]}
    for report in seen["reports"]["results"]:
        for kind in ("pdf", "workbook"):
            seen[kind] = hashlib.sha256(get(f"reports/{report['id']}/{kind}").content).hexdigest()
    return seen


def record_store(folder):
    model = ModelServer()
    change = ("update_strategy", {"budget": 550000})
    model.script(calls(("calculate_cash_flow", DEAL)), say("Duty is $22,275."), calls(change))
    with Site(env=model.env) as site:
        for tool, given in SAVED.items():
            answer = site.api.post(f"/api/v1/tools/{tool}", json=given)
            assert answer.is_success, answer.text
        report = site.api.get("/api/v1/reports").json()["results"][0]
        site.api.post(f"/api/v1/reports/{report['id']}/issue", json={}).raise_for_status()
        first = site.settled(site.send("What will it cost?"))
        assert site.settled(site.send("Lower my budget", first["session"]))["status"] == "waiting"
        (folder / "readings.json").write_text(json.dumps(readings(site), separators=(",", ":")) + "\n")
        with sqlite3.connect(site.home / "propure.sqlite3") as store:
            store.execute("DELETE FROM properties_place WHERE name <> 'Ipswich'")  # the project carries no data set
            store.execute("DELETE FROM propure_signinlink")
            store.execute("DELETE FROM propure_token")
            (folder / "store.sql.gz").write_bytes(gzip.compress("\n".join(store.iterdump()).encode(), mtime=0))


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "propure.settings"
    django.setup()
    from tests.promises.names import names

    (release := RELEASES / sys.argv[1]).mkdir(parents=True)
    (release / "names.txt").write_text("\n".join(names()) + "\n")
    record_store(release)
