"""The big choices, asked in words with no model."""

import pytest

from agents.engine import controls
from agents.models import Status
from strategies.profiles.models import profile_of
from strategies.strategy.criteria import active_criteria
from tests.agents.basic.test_answers import answer
from tests.support.landlords import HOLDINGS, save_landlords
from tests.support.reports import pdf_text, sheets
from tests.support.servers import wait_for

pytestmark = pytest.mark.usefixtures("meaning")


def given_to(run, tool):
    return run.steps.get(name=tool).arguments


def test_a_couple_learn_which_of_five_rentals_to_sell_and_get_a_report_of_it(talk, call, pages):
    save_landlords(call)
    result = call("compare_hold_or_sell", with_household=True)
    first, lead = result["ranking"][0]["name"], f"${result['gap']:,.0f}"
    answer(talk, "We need to sell one of the rentals. Which?", f"**Sell {first}**", lead)
    answer(talk, "Make a report for our accountant", "draft report is ready")
    address = talk.session.client.reports.get().get_absolute_url()
    text = pdf_text(pages.get(f"{address}/pdf").content)
    assert all(each in text for each in (lead, "Each owner's tax on a sale", "Priya", "Baldivis house"))
    cells = {
        cell for sheet in sheets(pages.get(f"{address}/workbook").content).values() for row in sheet for cell in row
    }
    assert {each["tax_on_sale"] for each in result["owners"]} <= cells
    one = answer(talk, "Should we keep the Geelong place?", "Keep 12 Fyans St")
    assert given_to(one, "compare_hold_or_sell") == {"holding": "12 Fyans St, Geelong"}
    answer(talk, "Which deadlines are coming up?", "1 March 2098", "Southbank apartment")


def test_a_rental_that_is_described_is_weighed_against_the_home_loan(talk):
    asked = (
        "Keep or sell? My Brisbane unit is worth 640k, I owe 350k on it, tenant pays $560 a week. Paid 420k in "
        "March 2018. I earn 130k and owe 500k on my home at 5.8%."
    )
    given = given_to(answer(talk, asked, "against your home loan"), "compare_hold_or_sell")
    [held] = given["holdings"]
    assert (given["home_loan"], held["owing"], held["value"], held["purchase_price"]) == (5e5, 35e4, 64e4, 42e4)
    assert given["home_interest_rate"] == 5.8 and "interest_rate" not in held


def test_a_partner_s_income_is_asked_for_and_does_not_replace_the_user_s(talk):
    answer(talk, "whose name, mine or my wife's? 600k Hobart unit, 520 a week, I earn 140k", "partner income?")
    given = given_to(answer(talk, "she earns 70k", "Half each"), "compare_ownership")
    assert given["owners"] == [{"taxable_income": 140_000}, {"taxable_income": 70_000}]


@pytest.mark.parametrize(
    ("asked", "tool", "expected"),
    [
        (
            "I pay $550 a week rent in Melbourne. Should I buy a 620k unit to live in or rentvest?",
            "compare_home_or_rentvest",
            {"home_price": 620_000, "home_state": "VIC", "rent_paid": 550, "home_type": "unit"},
        ),
        (
            "We live in Sydney and pay $800 a week rent. Buy a 950k home to live in, or a 600k investment in QLD?",
            "compare_home_or_rentvest",
            {"home_price": 950_000, "home_state": "NSW", "rent_paid": 800, "purchase_price": 600_000, "state": "QLD"},
        ),
        (
            "is 60k better in the offset (6%) or index funds at 9%? I earn 150k",
            "compare_uses_of_cash",
            {"cash": 60_000, "home_interest_rate": 6, "fund_return_percent": 9, "taxable_income": 150_000},
        ),
    ],
)
def test_each_amount_reaches_its_own_input(talk, asked, tool, expected):
    assert given_to(answer(talk, asked, "ahead of"), tool) == expected


def test_with_no_figures_the_guide_answers(talk):
    answer(talk, "Should I rentvest?", "/guide/rentvesting")
    answer(talk, "Which should I sell?", "[portfolio](/portfolio)")


def test_no_offset_is_compared_until_a_loan_is_known_of(talk):
    first = answer(talk, "I have 200k. ETFs or an investment property in QLD?", "tell me what you owe")
    assert "offset account" not in first.text
    answer(talk, "I owe 400k on my home loan", "The offset account", "rate is **assumed")


def test_a_bare_income_in_reply_is_not_read_as_the_home_s_price(talk):
    answer(talk, "Buy a 800k home in Brisbane or keep renting at 600 a week and invest?", "assumed income")
    answer(talk, "95k", "price $800,000", "income $95,000")


def test_a_couple_after_a_first_home_hear_of_the_scheme_and_of_plain_renting(talk, caller):
    asked = "my bf and i want a first home in Perth. i earn 80k, he's on 70k, we have 60k saved. what can we afford?"
    answer(talk, asked, "5% Deposit Scheme", "6.65%")
    assert profile_of(caller.client).facts["partner_income"] == 70_000
    answer(talk, "Buy a 900k home or keep renting at 500 a week?", "**Rent, with an index fund** comes out")
    assert given_to(answer(talk, "how about putting 50k in shares or a property instead?"), "compare_uses_of_cash")


def test_questions_about_the_whole_portfolio_are_answered_from_it(talk, call):
    save_landlords(call)
    answer(talk, "what's our land tax altogether?", f"**${call('review_portfolio')['land_tax']:,.0f}**", "WA: Priya")
    answer(talk, "Should we keep the Geelong place?")
    run = answer(talk, "can we buy one more for 600k in Hobart, renting at 560?")
    assert given_to(run, "review_portfolio") == {"next_price": 600_000, "next_state": "TAS", "next_weekly_rent": 560}


def test_a_brief_is_saved_from_words(talk, caller):
    answer(talk, "He is after a house in Werribee below 650k, yielding 4% or more. Save that as his brief")
    brief = active_criteria(caller.client)
    assert (brief.budget, brief.suburbs, brief.min_yield) == (650_000, ["Werribee VIC"], 4)


def test_cash_on_cash_is_worked_out_for_a_property_and_otherwise_explained(talk):
    answer(talk, "what counts as a good cash on cash return?", "/guide/measuring-returns")
    answer(talk, "cash on cash return on a 500k house in SA at 550pw", "The cash-on-cash return is **−")


def test_a_saved_rental_s_missing_rent_is_taken_from_the_reply(talk, call):
    call("capture_discovery_input", annual_income=120_000)
    call("save_holding", **{name: value for name, value in HOLDINGS[3].items() if name != "weekly_rent"})
    talk.ask("Should I keep or sell the Ipswich house?")
    given = given_to(answer(talk, "$650 a week", "Keep Ipswich house"), "compare_hold_or_sell")
    assert given == {"holding": "Ipswich house", "missing_rent": 650}


def test_a_holding_is_removed_once_that_is_approved(talk, call, caller):
    call("save_holding", **HOLDINGS[3])
    answer(talk, "Remove Horsham from my portfolio", "Which one")
    run = talk.ask("Remove Ipswich from my portfolio")
    held = wait_for(run.steps.filter(status=Status.HELD).first)
    assert caller.client.holdings.count() == 1
    controls.approve(run.id, held.id, held.version)
    wait_for(lambda: run.refresh_from_db() or run.ended)
    assert "Removed it" in run.text and not caller.client.holdings.exists()
