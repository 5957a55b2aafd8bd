"""Amounts that are someone else's, of another kind, or only part of the story."""

from datetime import date

import pytest

from agents.basic.ask import Ask
from agents.basic.choosing import understand
from tests.agents.basic.test_tax_questions import form_for

pytestmark = pytest.mark.usefixtures("meaning", "db")
GAIN = "Gain of 120k on a rental held 5 years, I earn 100k. What's the tax {}?"
SAVED = {
    "holdings": [{"name": "Moe", "use": "rental", "state": "VIC"}, {"name": "Ayr", "use": "rental", "state": "QLD"}]
}


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.localdate", lambda: date(2027, 2, 10))


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        (
            "Dad's place is valued at 1.3m. Mine is worth 700k, loan 300k. How much equity can I pull out?",
            {"holdings": [{"value": 700_000, "owing": 300_000, "use": "home"}]},
        ),
        (
            "Victorian rentals: site values are 380k and 240k, capital improved values 700k and 520k. Land tax?",
            {"land_value": 240_000, "other_land_value": 380_000},
        ),
        ("Moved to Perth and letting my Hobart house. Land value 410k, it'd fetch 780k. Land tax?", {"state": "TAS"}),
        ("How much will Revenue NSW want each year? land val 1.4m", {"state": "NSW", "land_value": 1_400_000}),
        ("I've 200k in super. Land tax on 900k land in QLD?", {"owner": None}),
        ("Buying for 950k in Brisbane to live in. Stamp duty on our new home?", {"new_dwelling": None}),
        ("Vendor wanted 900k but accepted 865k, NSW rental. What's the duty?", {"price": 865_000}),
        ("Repayments on 600k: variable is 6.5%, or 3 years fixed at 6.1%?", {"revert_rate": None}),
        ("Repayments on 600k? It reverts to 6.7%, fixed for 2 years at 5.9%", {"revert_rate": 6.7}),
        ("650k house in QLD, 600pw, rented 50 weeks a year. Cash flow?", {"vacancy_weeks": 2}),
        ("Unit built 1998, cost 420k, rents at 480pw, agent says it yields 7%. Gross yield?", {"unit": "percent"}),
        ("Repayments on 400k over 25 years on 6.2%", {"years": 25}),
        ("Perth unit worth 480k, rents 520pw, owe 350k. Twelve years of drift. Weekly cost?", {"loan_years": None}),
        ("Mum (74) bought a rental in 2010 for 300k and sold last week for 600k. CGT?", {"cost_base": 300_000}),
        (GAIN.format("after the 50% discount"), {"capital_gain": 120_000}),
        ("Bought a rental in 2018 for 480k plus 20k costs. A buyer offered 760k. CGT?", {"cost_base": 500_000}),
    ],
)
def test_only_what_bears_on_the_sum_goes_into_it(text, inputs):
    form, is_worked = form_for(text)
    assert is_worked
    assert {name: form.given.get(name) for name in inputs} == inputs


def test_a_share_is_not_taken_for_the_discount():
    assert not form_for(GAIN.format("on the 50% I own"))[1]


def test_land_is_not_added_up_across_states():
    form, is_worked = form_for("In Victoria I have land of 300k and 280k, and in Queensland land of 650k. Land tax?")
    runs = [form.given | change for change in form.variants.values()]
    assert is_worked
    assert {run["state"]: run["land_value"] + run.get("other_land_value", 0) for run in runs} == {
        "VIC": 580_000,
        "QLD": 650_000,
    }


def test_saved_land_is_assessed_for_the_year_that_is_named():
    form, _ = form_for("Land tax on my VIC and QLD rentals for 2026?", SAVED)
    assert (form.given["as_of"], list(form.variants)) == ("2026-01-01", ["VIC", "QLD"])


def test_a_pension_reaches_the_sale_of_a_saved_property():
    form, is_worked = form_for("I'm on the Age Pension. What tax if I sell my VIC rental in May 2031?", SAVED)
    assert (is_worked, form.tool, form.given["income_support"]) == (True, "estimate_sale", True)


@pytest.mark.parametrize(
    ("text", "job"),
    [
        ("I'm 50 with 310k in super. I want 60k a year from rent by 65, how many properties do I need?", "plan"),
        ("We have 400k in super, can we use it to buy a house?", "smsf"),
        ("FHB in Adelaide on 160k, looking at 780k. Would I qualify for the government 5% deposit scheme?", "explain"),
        ("Lender declined me on serviceability. Income 140k, debts 900k. What can I do to borrow more?", "explain"),
    ],
)
def test_the_question_chooses_the_job(text, job):
    assert understand(text, Ask(), {}, []).job == job


@pytest.mark.parametrize(("text", "goal"), [("I want capital gains", "growth"), ("Yield is what I care for", "income")])
def test_a_goal_is_noted(text, goal):
    ask = understand(text, Ask(), {}, [])
    assert ask.job in ("discovery", "recommend") and ask.own == {"goal": goal}
