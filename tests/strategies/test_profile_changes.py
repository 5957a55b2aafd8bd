from decimal import Decimal

import pytest

from agents.engine.outline import outline
from agents.engine.profile_changes import undo_step
from properties.lib.errors import Problem
from strategies.finance.tax.earnings import earnings
from strategies.profiles.discovery import edit_facts
from strategies.profiles.models import profile_of
from tests.support.model_server import calls, say

CAPTURE = "capture_discovery_input"
OWN, PARTNER, BOTH = "annual_income", "partner_income", "household_income"


def test_a_household_income_is_nobodys_own_and_answers_the_question_about_income(call):
    result = call(CAPTURE, household_income="185k")
    assert (result["profile"][BOTH], result["profile"][OWN]) == (185_000, None)
    assert OWN not in result["missing"] and "saved" in result["next_question"]
    assert "earn" in call(CAPTURE, forget=[PARTNER, BOTH])["next_question"]


def test_a_household_income_borrows_as_two_incomes_and_says_so(call):
    apart = call("calculate_borrowing_power", annual_income=92_500, partner_income=92_500)
    together = call("calculate_borrowing_power", household_income=185_000)
    assert together["max_loan"] == apart["max_loan"] and "two equal incomes" in together["summary"]
    call(CAPTURE, household_income=185_000, savings=150_000)
    assert "two equal incomes" in call("recommend_strategy")["summary"]


@pytest.mark.parametrize(
    ("given", "wages"),
    [
        ((110, None, 185), [110, 75]),
        ((None, 60, 185), [125, 60]),
        ((110, 60, 185), [110, 60]),
        ((200, None, 185), [200]),
    ],
)
def test_each_persons_own_income_stands_before_the_combined_one(given, wages):
    assert earnings(*(each and Decimal(each) for each in given)).wages == wages


@pytest.mark.parametrize(
    ("saved", "told", "left"),
    [
        ({BOTH: 185}, {OWN: 110}, {BOTH: 185, OWN: 110}),
        ({BOTH: 185, OWN: 110}, {OWN: 130}, {OWN: 130}),
        ({BOTH: 185, OWN: 110}, {PARTNER: 90}, {OWN: 110, PARTNER: 90}),
        ({OWN: 110, PARTNER: 60}, {BOTH: 185}, {BOTH: 185}),
        ({BOTH: 185, OWN: 110}, {"forget": [PARTNER, BOTH]}, {OWN: 110}),
    ],
)
def test_incomes_that_no_longer_add_up_are_taken_off(call, caller, saved, told, left):
    call(CAPTURE, **saved)
    changed = {each["fact"] for each in call(CAPTURE, **told)["changed"]}
    assert profile_of(caller.client).facts == left
    assert changed >= {name for name in saved if saved[name] != left.get(name)}


@pytest.mark.parametrize("given", [{"forget": ["husband"]}, {"forget": ["savings"], "savings": 5}])
def test_forgetting_what_is_no_fact_or_is_also_given_is_refused(call, given):
    with pytest.raises(Problem, match="forget: "):
        call(CAPTURE, **given)


def test_a_replaced_fact_is_reported_whatever_the_model_says_and_is_undone_once(model, talk, call, caller):
    call(CAPTURE, annual_income=110_000, partner_income=80_000, savings=50_000)
    model.script(calls((CAPTURE, {OWN: 60_000, "savings": 70_000, "children": 2, "forget": [PARTNER]})), say("Fine."))
    run = talk.ask("Single now, on 60k with 70k saved and two kids")
    assert [each["text"] for each in outline(run)["profile_changes"]] == [
        "Yearly income before tax: now $60,000 (was $110,000).",
        "Partner's yearly income: removed (was $80,000).",
        "Savings: now $70,000 (was $50,000).",
    ]
    step = run.steps.get(name=CAPTURE)
    edit_facts(caller.client, {"savings": 75_000})
    undo_step(run.id, step.id)
    assert profile_of(caller.client).facts == {OWN: 110_000, PARTNER: 80_000, "savings": 75_000, "children": 2}
    assert [each["undone"] for each in outline(run)["profile_changes"]] == [True, True, False]
    edit_facts(caller.client, {OWN: 60_000})
    undo_step(run.id, step.id)
    assert profile_of(caller.client).facts[OWN] == 60_000


@pytest.mark.parametrize(
    ("message", "facts", "saved"),
    [
        ("I make 130 and pay $550 a week in rent", {OWN: 130_000, "monthly_housing_cost": 2383}, True),
        ("Ninety grand, and no debts", {OWN: 90_000, "debts": 0}, True),
        ("Hubby and I bring in 185k between us", {OWN: 92_500, PARTNER: 92_500}, False),
        ("I'm a nurse of 12 years", {OWN: 12_000}, False),
        ("I earn 95k", {OWN: 95_000, "savings": 0}, False),
    ],
)
def test_a_model_can_save_only_amounts_that_the_user_said(model, talk, caller, message, facts, saved):
    model.script(calls((CAPTURE, facts)), say("Fine."))
    step = talk.ask(message).steps.get(name=CAPTURE)
    assert profile_of(caller.client).facts == (facts if saved else {})
    assert ("did not say" in step.error) != saved


def test_a_sum_of_the_users_own_amounts_can_be_saved(model, talk, caller):
    model.script(calls(("work_out", {"expression": "45k + 30k"})), calls((CAPTURE, {"savings": 75_000})), say("Fine."))
    talk.ask("I have 45k in the bank and 30k in the offset")
    assert profile_of(caller.client).facts == {"savings": 75_000}
