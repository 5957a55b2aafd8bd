"""Holding against selling, checked against a model in plain floats that shares nothing with the engine."""

import random
from datetime import date

import pytest

from agents.tools.registry import all_tools
from properties.lib.errors import Problem
from strategies.calculators import CALCULATORS
from tests.support.calculators import TODAY, assumed, figures, warns

REFORM = date(2027, 7, 1)  # from here, every year is a whole one
INCOMES = {"Asha": 150_000, "Ben": 95_000}
OWNERS = [{"name": name, "taxable_income": income, "super_contributions": 0} for name, income in INCOMES.items()]
FLAT = {"vacancy_weeks": 0, "management_percent": 0, "rent_growth_percent": 0, "inflation_percent": 0}
HOME = {"name": "Home", "use": "home", "value": 4e6, "owing": 3e6, "interest_rate": 6, "years_left": 30}


def rental(name, value, owing, rent, paid, bought, shares, **more):
    return {
        "name": name, "state": "NT", "value": value, "value_1_july_2027": value, "owing": owing, "weekly_rent": rent,
        "interest_rate": 6.5, "interest_only_until": "2050-01-01", "annual_expenses": 6_000, "purchase_price": paid,
        "contract_date": bought, "cost_items": [{"description": "Duty", "incurred_on": bought, "amount": 20_000}],
        "owners": [{"name": who, "share_percent": share} for who, share in shares.items()],
    } | more  # fmt: skip


OLD = rental("Old", 700_000, 200_000, 650, 400_000, "2014-03-01", {"Asha": 50, "Ben": 50})
GEARED = rental("Geared", 600_000, 520_000, 450, 500_000, "2021-03-01", {"Asha": 100})
RECENT = rental("Recent", 640_000, 560_000, 480, 600_000, "2026-06-01", {"Asha": 30, "Ben": 70})


def on(day, **given):
    tool = "compare_hold_or_sell"
    return CALCULATORS[tool].function(all_tools()[tool].read(given), day).model_dump(mode="json")


def row(result, name, table="ranking"):
    return next(each for each in result[table] if each["name"] == name)


def brackets(income):
    bands = [(18_200, 0.14), (45_000, 0.16), (135_000, 0.07), (190_000, 0.08)]
    return sum(max(0, income - start) * rise for start, rise in bands)


def tax(income):
    return brackets(income) + income * 0.02


def end_wealth(rentals, growth, sell=None, years=5):
    """Every dollar in or out moves the home loan, at 6% compounding monthly. `sell` goes on the first day."""
    wealth, carried, taxable = 0, dict.fromkeys(INCOMES, 0), {}

    def sale(each, price, incomes):
        cash = price * 0.975 - each["owing"]
        for owner in each["owners"]:
            name, share = owner["name"], owner["share_percent"] / 100
            earlier = (each["value"] - each["purchase_price"] - 20_000) * share
            later = (price * 0.975 - each["value"]) * share
            earlier, later = earlier + min(0, later), max(0, later)
            used = min(carried[name], earlier + later)
            carried[name] -= used
            earlier, later = max(0, earlier - used), later - max(0, used - earlier)
            whole = incomes[name] + earlier / 2 + later
            cash -= tax(whole) - tax(incomes[name]) + max(0, 0.3 * later - brackets(whole) + brackets(whole - later))
        return cash

    for year in range(years):
        cash, results = 0, {name: {False: 0, True: 0} for name in INCOMES}
        for each in rentals:
            held = 1 if each is not sell else 1 / 366 if year == 0 else 0
            net = (each["weekly_rent"] * 52 - 6_000 - each["owing"] * 0.065) * held
            cash += net
            for owner in each["owners"]:
                results[owner["name"]][each["contract_date"] > "2026-05-12"] += net * owner["share_percent"] / 100
        for name, income in INCOMES.items():
            pool = results[name][True] - carried[name] + max(0, results[name][False])
            carried[name], taxable[name] = max(0, -pool), income + max(0, pool) + min(0, results[name][False])
            cash -= tax(taxable[name]) - tax(income)
        wealth += cash * 1.005 ** (12 * (years - 1 - year))
        if sell and year == 0:
            wealth += sale(sell, sell["value"], taxable) * 1.005 ** (12 * years)
    incomes = end_wealth(rentals, growth)[1] if sell else taxable
    kept = [each for each in rentals if each is not sell]
    return wealth + sum(sale(each, each["value"] * (1 + growth / 100) ** years, incomes) for each in kept), taxable


@pytest.mark.parametrize("growth", [1, 4, 7])
def test_each_sale_is_ahead_of_keeping_by_what_a_plain_model_finds(growth):
    rentals = [OLD, GEARED, RECENT]
    result = on(REFORM, holdings=[HOME, *rentals], owners=OWNERS, hold_years=5, growth_percent=growth, **FLAT)
    kept = end_wealth(rentals, growth)[0]
    expected = {each["name"]: end_wealth(rentals, growth, each)[0] - kept for each in rentals}
    assert {each["name"]: each["ahead_if_sold"] for each in result["ranking"]} == pytest.approx(expected, abs=25)
    assert [each["name"] for each in result["ranking"]] == sorted(expected, key=expected.get, reverse=True)
    assert result["best"] == (f"Sell {max(expected, key=expected.get)}" if growth < 7 else "Keep them all")


def test_at_the_growth_and_the_return_that_it_names_keeping_and_selling_are_level():
    given = {"holdings": [OLD], "owners": OWNERS, "hold_years": 5} | FLAT
    level = row(on(REFORM, **given | {"holdings": [HOME, OLD]}), "Old")["keep_above_percent"]
    assert end_wealth([OLD], level, OLD)[0] == pytest.approx(end_wealth([OLD], level)[0], abs=250)
    earned = row(on(REFORM, **given), "Old")["return_on_equity"]
    assert row(on(REFORM, **given, index_fund_percent=earned), "Old")["ahead_if_sold"] == pytest.approx(0, abs=200)


def test_grandfathering_is_worth_the_refunds_that_a_later_contract_would_not_get():
    later = GEARED | {"contract_date": "2026-06-01", "cost_items": RECENT["cost_items"]}
    results = [on(REFORM, holdings=[HOME, each], owners=OWNERS, hold_years=5, **FLAT) for each in (GEARED, later)]
    worth = end_wealth([GEARED], 4)[0] - end_wealth([later], 4)[0]
    assert [row(each, "Geared")["grandfathering_worth"] for each in results] == pytest.approx([worth, 0], abs=10)


def test_keeping_a_rental_bought_today_makes_what_the_returns_calculator_says():
    deal = {"state": "VIC", "weekly_rent": 600, "land_value": 400_000, "interest_rate": 6.5, "value_1_july_2027": 72e4}
    dates = {"contract_date": str(TODAY), "settlement_date": str(TODAY)}
    outlook = {"taxable_income": 120_000, "growth_percent": 6, "index_fund_percent": 0}
    returns = figures("calculate_roi", purchase_price=700_000, **deal, **dates, **outlook)
    costs = [{"description": "Duty", "incurred_on": str(TODAY), "amount": returns["cash_needed"] - 140_000}]
    held = deal | dates | {"name": "New", "value": 7e5, "purchase_price": 7e5, "owing": 560_000, "cost_items": costs}
    result = figures("compare_hold_or_sell", holdings=[held], **outlook)
    made = row(result, "Keep New", "choices")["end_value"] - result["cash_put_in"] - returns["cash_needed"]
    assert made == pytest.approx(returns["profit"], abs=1)


def test_each_owner_s_tax_is_what_the_gains_calculator_says_on_that_year_s_income():
    result = figures("compare_hold_or_sell", holdings=[OLD, GEARED], owners=OWNERS, holding="old")
    sale = {"purchase_date": "2014-03-01", "sale_date": str(TODAY), "cost_base": 420_000, "sale_proceeds": 682_500}
    assert [each["name"] for each in result["owners"]] == ["Old", "Old"]
    for each in result["owners"]:
        alone = figures("calculate_cgt", **sale, share_percent=50, taxable_income=each["other_income"])
        assert (each["net_capital_gain"], each["tax_on_sale"]) == (65_625, alone["tax"])
    assert [each["sale_date"] for each in result["sale_dates"]] == [str(TODAY), "2027-06-30", "2027-07-01"]


def test_a_sale_in_the_middle_of_a_month_pays_interest_up_to_its_day():
    held = GEARED | {"purchase_price": 600_000}  # so that there is no gain
    given = {"holdings": [held], "owners": OWNERS, "index_fund_percent": 0, "growth_percent": 0, "hold_years": 1}
    first, later = (on(REFORM, **given, **FLAT, sale_date=day)["ranking"][0] for day in ("2027-07-10", "2027-09-20"))
    lost = (520_000 * 0.065 + 6_000 - 450 * 52) * 72 / 366 * (1 - 0.39)
    assert first["ahead_if_sold"] - later["ahead_if_sold"] == pytest.approx(lost, abs=0.05)


def test_owners_who_are_on_no_title_own_it_together():
    owners = [{"taxable_income": 150_000, "share_percent": 70}, {"taxable_income": 95_000}]
    result = figures("compare_hold_or_sell", holdings=[OLD | {"owners": []}], owners=owners, hold_years=1)
    assert [(each["owner"], each["share_percent"]) for each in result["owners"]] == [("You", 70), ("Partner", 30)]


def test_selling_one_lowers_the_land_tax_on_the_rest():
    both = [each | {"state": "NSW", "land_value": 9e5, "owners": []} for each in (OLD, GEARED)]
    given = {"taxable_income": 300_000, "growth_percent": 0} | FLAT
    together, alone = (row(on(REFORM, holdings=held, **given), "Old")["cash_flow"] for held in (both, both[:1]))
    assert alone - together == pytest.approx((100 + (1_800_000 - 1_075_000) * 0.016) * (1 - 0.47), abs=1)


FORMER = OLD | {"first_rented": "2023-02-01", "value_when_first_rented": 560_000}


def test_a_former_home_is_best_sold_on_the_last_day_that_it_is_exempt():
    result = figures("compare_hold_or_sell", holdings=[FORMER], owners=OWNERS, growth_percent=6, index_fund_percent=9)
    assert result["best"] == "Sell Old on 1 February 2029"
    assert {each["tax_on_sale"] for each in result["sale_dates"]} == {0}
    assert "six-year absence ends" in result["summary"]


def test_the_absence_rule_is_not_claimed_beside_another_home_unless_it_is_asked_for():
    given = {"holdings": [HOME, FORMER], "owners": OWNERS}
    usual, claimed = (figures("compare_hold_or_sell", **given | more) for more in ({}, {"absence_rule": True}))
    assert [each["net_capital_gain"] for each in usual["owners"]] == [(682_500 - 560_000) / 4] * 2
    assert [each["net_capital_gain"] for each in claimed["owners"]] == [0, 0] and warns(claimed, "present home")


def test_a_former_home_s_unknown_value_is_estimated_and_flagged():
    result = figures("compare_hold_or_sell", holdings=[HOME, FORMER | {"value_when_first_rented": None}], owners=OWNERS)
    steady = 400_000 * 1.75 ** ((date(2023, 2, 1) - date(2014, 3, 1)) / (TODAY - date(2014, 3, 1)))
    assert assumed(result)["Old: value when first let, estimated by steady growth"] == round(steady)
    assert warns(result, "Get a valuation")


@pytest.mark.parametrize("seed", range(4))
def test_cash_is_conserved_and_the_verdict_turns_where_it_says(seed):
    chance, rentals = random.Random(seed), []
    for each in (OLD, GEARED, RECENT):
        value = chance.randrange(300, 1200) * 1000
        changes = {"value": value, "value_1_july_2027": None, "owing": value * chance.choice([0, 0.5, 1.1])}
        rentals.append(each | changes | {"state": chance.choice(["VIC", "QLD", "ACT"]), "interest_only_until": None})
    given = {"holdings": [HOME, *rentals][seed % 2 :], "owners": OWNERS, "hold_years": chance.choice([1, 3, 6])}
    result = figures("compare_hold_or_sell", **given, sale_date="2027-03-01")
    for sale in result["sale_dates"]:
        spent = sale["selling_costs"] + sale["loans_repaid"] + sale["tax_on_sale"] + sale["cash_freed"]
        assert spent == pytest.approx(sale["sale_price"], abs=0.01)
    if (flip := result["flip_growth_percent"]) is None:
        assert {each["best"] for each in result["by_growth"]} == {result["best"]}
    else:
        beyond = flip + (0.02 if flip >= 4 else -0.02)
        after = figures("compare_hold_or_sell", **given, sale_date="2027-03-01", growth_percent=beyond)
        assert after["best"] == result["best_after_flip"] != result["best"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"holdings": [HOME]}, "holdings: no rental"),
        ({"holding": "Beach house"}, "holding: name one of the rentals: Old or Geared"),
        ({"holdings": [OLD, OLD]}, "different name"),
        ({"holdings": [OLD | {"purchase_price": None}, GEARED], "holding": "Old"}, "the purchase price of Old"),
        ({"holdings": [OLD, GEARED | {"weekly_rent": None}], "holding": "Old"}, "the weekly rent of Geared"),
        ({"owners": OWNERS[:1]}, "Ben's taxable income"),
        ({"owners": None, "taxable_income": 90_000}, "owners: there are several"),
        ({"sale_date": "2020-01-01"}, "sale_date: give a day from today"),
        ({"holdings": [OLD | {"name": str(each)} for each in range(16)]}, "at most 15"),
    ],
)
def test_what_cannot_be_weighed_is_named(given, words):
    with pytest.raises(Problem, match=words):
        figures("compare_hold_or_sell", **{"holdings": [OLD, GEARED], "owners": OWNERS} | given)


def test_a_rental_with_no_purchase_price_is_left_unranked_and_the_rest_are_ranked():
    result = figures("compare_hold_or_sell", holdings=[OLD | {"purchase_price": None}, GEARED], owners=OWNERS)
    assert [each["name"] for each in result["ranking"]] == [GEARED["name"]]
    assert f"Not ranked, and kept in every choice: {OLD['name']}. " in result["summary"]
