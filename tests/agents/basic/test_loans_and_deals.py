"""Loans, owned rentals and estimated costs, asked of the real engine with no model."""

import pytest

from tests.agents.basic.test_answers import answer, form_in

pytestmark = pytest.mark.usefixtures("meaning")


def test_a_refinance_is_asked_for_what_it_lacks_and_a_dearer_offer_is_not_turned_round(talk):
    answer(talk, "Is it worth refinancing my 450k loan?", "What rate do you pay now?")
    answer(talk, "6.7%", "What is the new rate?")
    answer(talk, "6.1%", "from 6.7% to 6.1%", "5 months")
    dearer = "I'm on 5.9% fixed, break cost is $4,000, new lender offers 6.2% with $2000 cashback. 400k owing. Switch?"
    answer(talk, dearer, "from 5.9% to 6.2%", "never pays for itself")


def test_a_balance_an_offset_and_a_fixed_rate(talk):
    answer(talk, "$600k loan at 6.2% over 30 years, how much will I owe after 7 years?", "$539,734")
    answer(talk, "and after 15 years?", "$429,955")
    offset = "I have 55k in offset on a 520k loan at 6.3%, 27 years left. How much sooner is it paid off?"
    answer(talk, offset, "4 years and 9 months")
    answer(talk, "What does 40k in the offset save me a year at 6.1%? The package fee is $395", "$2,440", "$2,045")
    answer(talk, "$500k loan fixed at 5.6% for 3 years then 6.9%, 30 years. What are the repayments?", "$3,263.47")


def test_an_owner_is_not_sold_the_property_again(talk):
    run = answer(
        talk, "We own a townhouse in Brisbane worth 820k, 510k loan at 6.5%, rents for 680. What's it costing?"
    )
    assert "Stamp duty" not in run.text and form_in(run)[1]["loan_balance"] == "510000"


def test_a_home_loan_is_not_taken_for_the_loan_on_a_purchase(talk):
    asked = "I owe 400k on my home and I'm looking at a 650k house in Ipswich renting 600 a week. What's the cash flow?"
    assert "loan_balance" not in form_in(answer(talk, asked, "Stamp duty is $22,275"))[1]
    answer(talk, "I earn 150k and have $2.66m of debt. How risky is it?", "Financial risk is **high**")


def test_land_tax_decides_between_two_houses_of_one_price(talk):
    asked = "Compare a $700k house in VIC renting for $620 a week with a $700k house in QLD renting for $580 a week"
    answer(talk, asked, "**Property 2** comes out best", "on land tax")


def test_a_mortgage_a_study_loan_and_packaging_reach_borrowing_power(talk):
    asked = (
        "I earn 140k, two kids, HECS 32k, salary package $15,900. Our mortgage is $3,550 a month. What can I borrow?"
    )
    fields = form_in(answer(talk, asked, "an assumed 6.9%"))[1]
    assert (fields["housing"], fields["study_loan"], fields["salary_packaging"]) == ("mortgage", "32000", "15900")
    assert fields["children"] == "2"


def test_a_return_is_over_the_years_unless_it_is_a_yield_and_its_income_can_be_given_in_reply(talk):
    answer(talk, "Return on a $650k house renting at $600 a week in Qld", "Held 10 years", "assumed income")
    assert "assumed income" not in answer(talk, "120k", "price $650,000", "income $120,000").text
    answer(talk, "gross return on a 700k house at 600pw", "4.46% gross")


def test_sums_are_worked_from_the_figures_given_and_no_others(talk):
    answer(talk, "Rent 500pw, interest 26k, strata 2,600. How much am I out of pocket a week?", "−$50")
    refund = "Rent for the year was 26,000, interest 30,000, costs 6,000. I earn 100k. What's my refund?"
    answer(talk, refund, "loss of $10,000", "$3,200")
    answer(talk, "Bought for 400k in 2015, now worth 800k. What annual growth is that?", "in all: 100.00%")


def test_a_next_purchase_keeps_its_price_and_rent_while_its_state_is_asked_for(talk):
    answer(talk, "I earn 200k, home worth 1m, owe 400k. Could I afford a 600k IP renting 550pw?", "Which state")
    fields = form_in(answer(talk, "QLD"))[1]
    assert (fields["next_price"], fields["next_weekly_rent"], fields["next_state"]) == ("600000", "550", "QLD")
    assert "holdings.0.weekly_rent" not in fields
