"""Months, years, people and circumstances that change a figure, and are said in words."""

from datetime import date

import pytest

from agents.basic.ask import Ask
from agents.basic.calculating import filled
from agents.basic.choosing import understand
from agents.basic.jobs import JOBS
from agents.basic.reading.months import with_years
from tests.agents.basic.test_tax_questions import form_for

pytestmark = pytest.mark.usefixtures("meaning", "db")
SALE = "Bought in September 2025 for $600,000, {} for $700,000. I earn $120,000. What is the capital gains tax?"
COUPLE = {"annual_income": 150_000, "partner_income": 60_000}


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.localdate", lambda: date(2027, 2, 10))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("sold in August", "sold in August 2026"),
        ("if I sold it in August", "if I sold it in August 2027"),
        ("bought in October, sold on 15 August", "bought in October 2025, sold on 15 August 2026"),
        ("buying in August 2028, selling in March", "buying in August 2028, selling in March 2029"),
        ("selling in June next year", "selling in June 2028"),
        ("signed to sell on 20 June", "signed to sell on 20 June 2026"),
        ("sold last month", "sold in jan 2027"),
        ("sold in August 2019", None),
        ("I bought a unit and the lease ends in March", None),
        ("what I sell may cover it", None),
    ],
)
def test_a_month_is_given_its_year(text, read):
    assert with_years(text) == (read or text)


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        (SALE.format("sold in August"), {"sale_date": "2026-08-01"}),
        ("I'm on the Age Pension. " + SALE.format("selling in May 2031"), {"income_support": True}),
        ("My tenant is a pensioner. " + SALE.format("selling in May 2031"), {"income_support": None}),
        ("Tax on $85,000 next financial year", {"year": "2027-28"}),
        ("Tax on $85,000 last financial year", {"year": "2025-26"}),
        ("I bought a rental last year that loses 10k a year. How much tax will it save?", {"year": None}),
        ("What's the 2027 land tax in NSW on land worth $1.5m?", {"as_of": "2027-01-01"}),
        ("Land tax for 2026 on a site value of $700,000 in VIC", {"as_of": "2026-01-01"}),
        ("How much tax will my husband pay this year?", {"owners": [{"name": "partner"}], "taxable_income": None}),
        ("Cash needed for a 600k house in QLD with 10% deposit, LMI capitalised", {"lmi_added_to_loan": True}),
        ("Warehouse in QLD 900k, net rent 55k, not a going concern. Does it stack up?", {"going_concern": False}),
    ],
)
def test_the_words_reach_the_calculator(text, inputs):
    form, is_worked = form_for(text, COUPLE)
    assert is_worked
    assert {name: form.given.get(name) for name in inputs} == inputs


@pytest.mark.parametrize("when", ["sold in September", "sold last year", "selling in 2027-28"])
def test_a_sale_s_day_is_asked_for_where_it_decides_the_tax(when):
    assert "sale_date" in form_for(SALE.format(when))[0].missing


@pytest.mark.parametrize(
    ("text", "tool", "field"),
    [
        ("How does it look over 12 years?", "calculate_roi", "hold_years"),
        ("what if I keep it for 12 years", "calculate_roi", "hold_years"),
        ("what about a 12 year loan", "calculate_cash_flow", "loan_years"),
    ],
)
def test_years_after_a_cash_flow_are_the_loan_s_only_if_it_is_named(text, tool, field):
    first = understand("Townhouse in VIC, $500k, rent $450 a week. What will it cost me?", Ask(), {}, [])
    ask = understand(text, first, {}, [])
    form = filled(JOBS[ask.job], ask)
    assert (form.tool, form.given[field], form.given["state"]) == (tool, 12, "VIC")


def test_the_time_to_sell_is_a_suburb_s_days_on_market():
    ask = understand("How long do houses take to sell in Frankston?", Ask(), {}, [])
    assert ask.job == "suburb" and ask.has("days on market")
