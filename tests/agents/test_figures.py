import random
from decimal import Decimal

import pytest

from agents.figures.sources import figures_of
from agents.figures.tracing import Origin, match
from agents.tools.registry import all_tools
from properties.numbers.in_answers import figures_in
from tests.support.market_files import adelaide
from tests.support.model_server import calls, say
from tests.support.planted_figures import measure

DUTY = ("calculate_stamp_duty", {"state": "QLD", "price": 650000, "contract_date": "2026-12-25"})


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("Duty is $22,275, or **$22.3k**.", [("money", 22275), ("money", 22300)]),
        ("It costs −$244.23 a week (4.80%).", [("money", 244.23), ("percent", 4.8)]),
        ("From $610-640k, at 5 to 6 per cent.", [("money", 610e3), ("money", 640e3), ("percent", 5), ("percent", 6)]),
        ("A$1.35 million, AUD 900 or 650 dollars", [("money", 1.35e6), ("money", 900), ("money", 650)]),
        ("1. In 2026-27, from 1 July 2027, postcode 4305: 3 beds, 400m away, 650 m², 30 years.", []),
        ("See [the page](https://example.org/a%20b?x=$5) for $600 - 2 weeks vacant.", [("money", 600)]),
    ],
)
def test_amounts_and_rates_are_figures_and_other_numbers_are_not(text, figures):
    assert [(each.kind, float(each.value)) for each in figures_in(text)] == figures


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("$22,275", "exact"),
        ("$22.3k", "exact"),
        ("about $22,300", "exact"),
        ("$22k", "approximate"),
        ("$22,000", "unverified"),
        ("about $20,000", "unverified"),
        ("$22,276", "unverified"),
        ("$22.4k", "unverified"),
        ("22,275%", "unverified"),
    ],
)
def test_a_figure_is_matched_to_the_precision_shown(text, status):
    assert match(text, figures_in(text), [Origin("money", Decimal(22275), "step")])[0]["status"] == status


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("$22.3 k, $1.2mn or 1.5\u00a0million", {"$22.3 k": 22_300, "$1.2mn": 1.2e6, "1.5\u00a0million": 1.5e6}),
        ("Up .5%, 4.8 pct, 25 bps or five per cent", {".5%": 0.5, "4.8 pct": 4.8, "25 bps": 0.25, "five per cent": 5}),
        ("Duty is 22,275, so 244 a week, or $**876**.", {"22,275": 22_275, "244": 244, "876": 876}),
        ("between $610 and 640k", {"$610": 610_000, "640k": 640_000}),
        ("$1,759 - 2026-27: 12.5m frontage, 1,203 bonds, 2 million people", {"$1,759": 1759}),
    ],
)
def test_an_odd_spelling_is_found_where_it_was_written(text, figures):
    assert {text[each.start : each.end]: float(each.value) for each in figures_in(text)} == figures


def test_a_model_is_not_vouched_for_by_respelling_an_input_or_by_adding_thousands(model, talk):
    model.script(calls(("parse_listing", {"text": "House, $1.25 mill"})), say("$799,000, $1,250,000 or $600,000."))
    assert talk.ask("They want 799 and the rent is 600").unverified == ["$1,250,000", "$600,000"]


def test_each_figure_links_to_its_step_or_to_the_user(model, talk):
    model.script(calls(DUTY), say("On $650,000 duty is $22.3k, and fees are $31,000."), say("Still $22,275."))
    run = talk.ask("Duty on 650k in Queensland?")
    price, duty, _ = run.figures
    assert price["said"] and (duty["step"], duty["field"]) == (str(run.steps.get(kind="tool").id), "duty")
    assert run.unverified == ["$31,000"]
    assert talk.ask("Again?").figures[0]["step"] == duty["step"]


def test_a_figure_is_not_verified_by_a_sub_agent_or_an_echo(model, talk):
    model.script(
        calls(
            ("delegate_to_analyst", {"task": "Check $41,234"}),
            DUTY,
            ("create_strategy", {"type": "CASH_FLOW", "budget": 87654}),
        ),
        say("I make it $41,234."),
        calls(
            ("list_strategies", {}),
            ("write_context", {"key": "k", "value": "$55,555"}),
            ("read_context", {"key": "k"}),
        ),
        say("$41,234, $650,000, $87,654 and $55,555, but $22,275."),
    )
    assert talk.ask("Tell me things").unverified == ["$41,234", "$650,000", "$87,654", "$55,555"]


def test_a_count_that_she_gave_vouches_for_no_rate(model, talk):
    model.script(say("Expect 5% growth on $500,000."))
    assert talk.ask("I have half a million and will hold for 5 years").unverified == ["5%"]


def test_her_profile_vouches_for_what_she_said_in_another_conversation(model, talk, call):
    call("capture_discovery_input", savings=110500)
    model.script(say("You have $110,500."))
    assert talk.ask("What do I have?").unverified == []


def test_only_what_the_model_saw_is_a_source(caller):
    tool, given = all_tools()["calculate_loan"], {"amount": 500000, "interest_rate": 6, "years": 30}
    assert figures_of(tool, given, {"monthly_repayment": 2997.75, "summary": ""}) == [
        ["money", 2997.75, "monthly_repayment"]
    ]


def test_planted_wrong_figures_are_caught_and_right_ones_are_left(caller):
    rates = measure(caller, random.Random(1), answers=200)
    assert rates["precise caught"].count >= 200 and rates["precise caught"].share >= 0.99
    assert rates["right but marked"].count >= 600 and rates["right but marked"].share < 0.02


def sources(run):
    return [(each["text"], "said" if each["said"] else each["field"]) for each in run.figures]


def test_of_several_equal_figures_the_one_that_the_words_describe_is_the_source(model, talk):
    pair = {"state": "QLD", "properties": [{"purchase_price": price, "weekly_rent": 600} for price in (6e5, 8e5)]}
    model.script(calls(("compare_properties", pair)), say("I tested rates up 2%. Selling costs are about 2%."))
    run = talk.ask("Which is better?")
    assumed = run.steps.get(kind="tool").output["assumptions"]
    assert [assumed[int(field.split(".")[1])]["field"] for _, field in sources(run)] == ["rate_rise", "selling_percent"]


def test_a_round_figure_that_was_an_input_is_not_put_down_to_a_yield_near_it(model, talk):
    stressing = ("assess_risk", {"purchase_price": 800_000, "weekly_rent": 500, "rate_rise": 3, "vacancy_weeks": 0})
    model.script(
        calls(stressing, ("calculate_cash_flow", {"purchase_price": 8e5, "weekly_rent": 500})), say("Rates up 3% hurt.")
    )
    assert sources(talk.ask("Stress it")) == [("3%", "input.rate_rise")]


@pytest.mark.parametrize("limit", ["Within your budget of", "Houses with a median up to", "Prices under"])
def test_a_median_that_equals_the_budget_comes_from_the_ranking(model, talk, pages, tmp_path, limit):
    adelaide(tmp_path)
    answer = f"{limit} $700,000:\n\n- **Blakeview SA**: median price $700,000"
    model.script(calls(("rank_suburbs", {"state": "SA", "max_price": 700_000})), say(answer))
    run = talk.ask("Best suburbs in SA under $700,000?")
    assert sources(run) == [("$700,000", "said"), ("$700,000", "results.1.median_price")]
    dialog = pages.get(f"/runs/{run.id}/figures/1").text
    assert all(words in dialog for words in ("Blakeview › Median price", "Price period", "<dt>Sales</dt><dd>40"))
