from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from properties.states import STATE_NAMES
from strategies.finance.lending.borrowing import calculate_borrowing_power
from strategies.finance.lending.borrowing_shapes import BorrowingInput
from strategies.finance.purchase.duty import transfer_duty
from strategies.profiles.models import Profile
from strategies.recommendation.first_purchase import ENTRIES
from strategies.recommendation.recommend import RecommendInput, recommend

TODAY = date(2026, 12, 25)
NERVOUS = {"annual_income": 95000, "savings": 110000, "home_city": "Brisbane", "risk_tolerance": "low"}
COLUMNS = ("annual_income", "savings", "goal", "risk_tolerance", "horizon_years", "experience", "hours_per_week")
CASH, GROWTH, FLIP, BUILD, SHOP = ENTRIES

# Model-labelled, by the author of the ranking. None means that nothing should be offered yet.
PROFILES = {
    "student": ((28_000, 6_000, "growth", "high", 20, "none", 10), {}, None),
    "surgeon with no savings": ((450_000, 15_000, "growth", "high", 20, "none", 1), {}, None),
    "pensioner with a nest egg": ((29_000, 90_000, "income", "low", 10, "none", 20), {}, None),
    "needs it back next year": ((140_000, 300_000, "growth", "low", 1, "none", 2), {}, None),
    "hopeful flipper, broke": ((70_000, 25_000, "quick_profit", "high", 1, "some", 30), {}, None),
    "novice in a hurry": ((110_000, 220_000, "quick_profit", "high", 1, "none", 4), {}, None),
    "mortgage takes it all": ((90_000, 100_000, "growth", "medium", 15, "none", 2), {"debts": 750_000}, None),
    "cautious teacher": ((88_000, 100_000, "income", "low", 15, "none", 2), {}, CASH),
    "nurse with a small deposit": ((82_000, 62_000, "growth", "medium", 20, "none", 2), {}, CASH),
    "retiree paying cash": ((30_000, 800_000, "income", "low", 15, "some", 10), {}, CASH),
    "six years from retiring": ((130_000, 260_000, "retirement", "medium", 6, "some", 3), {}, CASH),
    "heir with no experience": ((75_000, 900_000, "income", "medium", 20, "none", 3), {}, CASH),
    "careful saver for old age": ((100_000, 160_000, "retirement", "low", 20, "none", 1), {}, CASH),
    "young engineer": ((150_000, 180_000, "growth", "medium", 20, "none", 2), {}, GROWTH),
    "high earner, thin deposit": ((190_000, 95_000, "growth", "high", 15, "none", 2), {}, GROWTH),
    "busy specialist": ((420_000, 1_200_000, "growth", "high", 15, "experienced", 1), {}, GROWTH),
    "forty, thinking of old age": ((135_000, 200_000, "retirement", "medium", 25, "some", 3), {}, GROWTH),
    "couple with equity": (
        (120_000, 20_000, "growth", "medium", 15, "some", 3),
        {"partner_income": 95_000, "usable_equity": 250_000, "debts": 450_000, "children": 2, "state": "VIC"},
        GROWTH,
    ),
    "carpenter": ((105_000, 210_000, "quick_profit", "high", 1, "some", 25), {}, FLIP),
    "serial renovator": ((140_000, 350_000, "quick_profit", "medium", 2, "experienced", 20), {}, FLIP),
    "rich but in a hurry": ((250_000, 1_500_000, "quick_profit", "high", 1, "experienced", 30), {}, FLIP),
    "builder": ((220_000, 900_000, "quick_profit", "high", 3, "experienced", 35), {}, BUILD),
    "architect": ((260_000, 1_300_000, "growth", "high", 5, "experienced", 20), {}, BUILD),
    "sold her business": ((160_000, 1_100_000, "income", "medium", 15, "some", 5), {}, SHOP),
    "seasoned landlord": ((200_000, 450_000, "income", "high", 10, "experienced", 5), {"state": "SA"}, SHOP),
}


def advise(**facts):
    return recommend(RecommendInput(**facts), Profile(), TODAY)


@pytest.mark.parametrize("who", PROFILES)
def test_each_kind_of_investor_gets_a_sensible_first_choice(who):
    answers, more, expected = PROFILES[who]
    result = advise(**dict(zip(COLUMNS, answers, strict=True)), **more)
    assert (result.ranking[0].type if result.ranking else None) == expected
    assert sorted(each.type for each in result.ranking + result.ruled_out) == sorted([*ENTRIES, "SMSF"])
    assert all(any("$" in reason for reason in each.reasons) for each in result.ranking)


def test_a_nervous_beginner_hears_what_her_savings_allow_and_one_question():
    result = advise(**NERVOUS)
    assert (result.max_price_by_savings, result.provisional) == (454_000, True)
    assert result.max_price_by_income is None
    assert "$454,000" in result.summary
    assert result.summary.count("?") == 1
    assert result.summary.endswith("living costs?")
    reasons = {each.type: each.reason for each in result.ruled_out}
    assert "risk is low" in reasons[FLIP]
    assert "short" in reasons[BUILD]


def test_her_costs_make_income_the_limit():
    result = advise(**NERVOUS, monthly_housing_cost=2600, monthly_living_cost=2200, weekly_rent=400)
    assert 395_000 <= result.max_price_by_income <= 405_000
    assert "income limits you" in result.summary


def test_saving_what_she_is_told_to_is_enough_and_less_is_not():
    facts = {"annual_income": 80000, "risk_tolerance": "low"}
    short = advise(savings=20000, **facts)
    assert short.summary.startswith("**Not yet")
    assert advise(savings=20000 + short.save_more, **facts).ranking
    assert not advise(savings=19000 + short.save_more, **facts).ranking


def test_what_would_change_the_answer_really_does():
    facts = {"annual_income": 150000, "savings": 200000, "horizon_years": 15}
    assert "If your goal were income, cash flow would come first." in advise(goal="growth", **facts).would_change
    assert advise(goal="income", **facts).ranking[0].type == CASH


def test_a_retiree_is_not_geared_to_the_hilt_on_rent_that_she_has_yet_to_earn():
    best = advise(annual_income=30000, savings=800000, risk_tolerance="low", goal="income").ranking[0]
    assert best.budget < 800000 + 4 * 30000
    assert best.weekly_cash_flow > 0


@pytest.mark.parametrize(
    "facts",
    [
        {"annual_income": 0, "savings": 0},
        {"annual_income": 10**10, "savings": 10**10, "weekly_rent": 10**10},
        {"partner_income": 90000, "usable_equity": 10**10},
        {"savings": 300000.55, "horizon_years": 0},
        {"usable_equity": 200000, "debts": 10**10},
        {"annual_income": 0, "savings": 400000, "adults": 6, "children": 20, "weekly_rent": 0},
    ],
)
def test_extreme_answers_still_account_for_every_strategy(facts):
    result = advise(**facts)
    assert len(result.ranking + result.ruled_out) == 6
    assert all(each.reason != "None" for each in result.ruled_out)


def test_with_nothing_known_nothing_is_claimed():
    result = advise()
    assert (result.max_price_by_savings, result.max_price_by_income) == (None, None)
    assert "too early" in result.summary
    assert "$" not in result.summary


def test_the_saved_profile_fills_the_rest_and_a_what_if_is_not_saved(call):
    call("capture_discovery_input", **NERVOUS)
    assert call("recommend_strategy", savings=5000)["ranking"] == []
    assert call("recommend_strategy")["ranking"][0]["type"] == "CASH_FLOW"


def amounts(most):
    return st.integers(0, most).map(Decimal)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.fixed_dictionaries(
        {"annual_income": amounts(300_000), "savings": amounts(150_000) | amounts(1_200_000)},
        optional={
            "state": st.sampled_from(list(STATE_NAMES)),
            "monthly_housing_cost": amounts(5000),
            "goal": st.sampled_from(["income", "growth", "quick_profit", "retirement"]),
            "risk_tolerance": st.sampled_from(["low", "medium", "high"]),
            "experience": st.sampled_from(["none", "some", "experienced"]),
        },
    )
)
def test_nothing_is_offered_that_savings_and_a_loan_cannot_pay_for(facts):
    for offered in advise(**facts).ranking:
        assert offered.type != "SMSF"
        entry = ENTRIES[offered.type]
        price = offered.budget or Decimal(entry.price)
        lender = BorrowingInput(
            annual_income=facts["annual_income"],
            monthly_housing_cost=facts.get("monthly_housing_cost"),
            weekly_rent=price * entry.yield_percent / 5200,
        )
        loan = min(calculate_borrowing_power(lender, TODAY).max_loan, price * Decimal("0.9"))
        for state in [facts["state"]] if "state" in facts else STATE_NAMES:
            cost = price + transfer_duty(state, price, TODAY, entry.use) + 3000 + entry.other_cash
            assert facts["savings"] + loan >= cost
        assert offered.cash_needed <= facts["savings"]


def test_no_one_is_told_to_have_less_time_or_experience():
    builder = {"annual_income": 230000, "savings": 950000, "goal": "quick_profit", "risk_tolerance": "high"}
    result = advise(**builder, horizon_years=3, experience="experienced", hours_per_week=25)
    assert result.would_change and not [line for line in result.would_change if "experience" in line or "hours" in line]


def test_where_income_carries_no_loan_that_comes_first():
    stretched = {"annual_income": 70000, "savings": 130000, "monthly_housing_cost": 2400, "monthly_living_cost": 2600}
    result = advise(**stretched, monthly_debt_repayments=1500, credit_card_limit=30000, state="NT")
    assert result.summary.startswith("**Not yet: your income would not carry a loan.**")
    assert "in the Northern Territory" in result.summary
