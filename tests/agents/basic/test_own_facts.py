"""The profile holds only what users said of themselves, as fact."""

import pytest

from agents.basic.ask import Ask
from agents.basic.choosing import understand
from strategies.profiles.discovery import edit_facts
from strategies.profiles.models import profile_of

pytestmark = pytest.mark.usefixtures("meaning")
SAVED = {"annual_income": 95_000, "savings": 80_000}


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        (
            "I earn 110k, have 100k saved and want to retire in 20 years on 80k a year",
            {"annual_income": 110_000, "savings": 100_000, "goal": "retirement", "horizon_years": 20},
        ),
        ("Hubby and I bring in 185k between us", {"household_income": 185_000}),
        ("We hope to finish work at 60, on $1,500 a week. We have 90k saved", {"savings": 90_000}),
        ("We make 210k and have 90k saved. Where do we start?", {"household_income": 210_000, "savings": 90_000}),
        ("I'm on 115k and my wife earns 70k", {"annual_income": 115_000, "partner_income": 70_000}),
        ("We’ve split up", {"adults": 1, "forget": ["partner_income", "household_income"]}),
        ("I've separated the loans", {}),
        ("I live in Hobart now", {"home_city": "Hobart", "state": "TAS"}),
        ("I'm after capital gains mostly", {"goal": "growth"}),
        ("don't care about growth, I need the income", {"goal": "income"}),
        ("The missus and I pull in 210k combined", {"household_income": 210_000}),
        ("my income for the last two years was 88k and 104k", {}),
        ("I want my money to grow", {"goal": "growth"}),
        ("not interested in growth, we need the rent", {"goal": "income"}),
        ("I earn 95k and want to save 100k. Where do I start?", {"annual_income": 95_000}),
        ("I used to earn 140k but I'm on 90k now", {"annual_income": 90_000}),
        ("I'll be on 130k next year, I have 40k saved", {"savings": 40_000}),
        ("My sister earns 200k and she bought in Hobart", {}),
        ("My mate lives in Perth and has 300k saved. Where should he start?", {}),
        ("My sister earns 200k and her husband earns 90k", {}),
        ("My cousin and I are going halves. She's on 120k, I'm on 75k. What do we need?", {"annual_income": 75_000}),
        ("We might sell in 3 years", {}),
        ("The broker said I need to earn 150k and have 120k saved", {}),
        ("Read about a couple on 140k with 60k saved. Where do I start?", {}),
        ("I have 90k saved but 40k of that is for the wedding. Where do I start?", {"savings": 90_000}),
        ("Our combined income is going up to 230k in July. How much can we borrow?", {}),
        ("my pay went up by 8k", {}),
        ("I want a house in Brisbane", {}),
        ("What if my income drops to 60k?", {}),
        ("what if I had 200k saved?", {}),
        ("Should I wait til I hit 130k saved?", {}),
        ("I take home $2,900 a fortnight", {}),
    ],
)
def test_only_the_users_own_facts_are_read(db, message, facts):
    assert understand(message, Ask(), {}, []).own == facts


@pytest.mark.parametrize(
    ("message", "asking", "facts"),
    [
        ("95k", ["annual_income"], {"annual_income": 95_000}),
        ("about 95", ["savings"], {"savings": 95_000}),
        ("45k but mum is giving me another 30k", ["savings"], {"savings": 45_000}),
        ("none", ["monthly_debt_repayments"], {"monthly_debt_repayments": 0}),
        ("none", ["experience"], {"experience": "none"}),
        ("pretty low", ["risk_tolerance"], {"risk_tolerance": "low"}),
        ("Qld", ["state"], {"state": "QLD"}),
        ("$600 a week rent", ["monthly_housing_cost"], {"monthly_housing_cost": 2600}),
        (
            "2600 and 2200",
            ["monthly_housing_cost", "monthly_living_cost"],
            {"monthly_housing_cost": 2600, "monthly_living_cost": 2200},
        ),
    ],
)
def test_a_bare_reply_goes_to_the_open_question(db, message, asking, facts):
    ask = understand(message, Ask(job="discovery", asked="profile"), {}, asking)
    assert (ask.job, ask.own) == ("discovery", facts)


@pytest.mark.parametrize("first", ["How much can I borrow in Queensland?", "Where do I start?"])
@pytest.mark.parametrize(
    ("what_if", "field", "value"),
    [("What if my income drops to 60k?", "annual_income", 60_000), ("what if I had 200k saved?", "savings", 200_000)],
)
def test_a_what_if_is_one_calculation(talk, caller, first, what_if, field, value):
    edit_facts(caller.client, SAVED | {"state": "QLD"})
    talk.ask(first)
    step = talk.ask(what_if).steps.get(name__in=["calculate_borrowing_power", "recommend_strategy"])
    assert step.arguments[field] == value
    assert profile_of(caller.client).facts == SAVED | {"state": "QLD"}


def test_a_fact_can_be_taken_back(talk, caller):
    talk.ask("Hubby and I bring in 185k between us and have 60k saved")
    talk.ask("I'm single")
    assert profile_of(caller.client).facts == {"savings": 60_000, "adults": 1}
    talk.ask("Forget my savings")
    assert profile_of(caller.client).facts == {"adults": 1}
