"""Ownership, rentvesting and uses of cash, against sums written apart from the engine."""

import random
from datetime import date

import pytest

from properties.lib.errors import Problem
from strategies.layouts.results import layout_of
from tests.support.calculators import COUPLE, TODAY, assumed, figures

HOUSE = {"state": "NT", "purchase_price": 600_000, "weekly_rent": 600}
# Bought outright with nothing rising, so that each whole year earns exactly $26,000.
STILL = HOUSE | {
    "deposit_percent": 100, "annual_expenses": 5_200, "vacancy_weeks": 0, "management_percent": 0, "selling_percent": 0,
    "rent_growth_percent": 0, "inflation_percent": 0, "index_fund_percent": 0,
}  # fmt: skip
FREE = {"setup_cost": 0, "accounting_cost": 0}


def choices(result):
    return {each["name"]: each for each in result["choices"]}


def tax(income):
    """2027-28 and after, above the low income offset."""
    bands = [(18_200, 0.14), (45_000, 0.16), (135_000, 0.07), (190_000, 0.08)]
    return sum(max(0, income - start) * rise for start, rise in bands) + income * 0.02


def repayment(loan, rate, months):
    return loan * rate / (1 - (1 + rate) ** -months)


@pytest.mark.parametrize(
    ("name", "owners"),
    [("Asha's name alone", COUPLE[:1]), ("Ben's name alone", COUPLE[1:]), ("Half each", COUPLE)],
)
def test_each_name_earns_what_the_returns_calculator_says(name, owners):
    deal = HOUSE | {"state": "VIC", "land_value": 350_000, "growth_percent": 7}
    row = choices(figures("compare_ownership", **deal, owners=COUPLE))[name]
    returns = figures("calculate_roi", **deal, owners=owners)
    assert (row["profit"], row["tax_on_sale"]) == (returns["profit"], returns["sale"]["tax"])


def test_a_trust_with_one_beneficiary_and_no_fees_earns_what_the_returns_calculator_says():
    deal = HOUSE | {"state": "NSW", "land_value": 350_000, "growth_percent": 8, "taxable_income": 90_000}
    row = choices(figures("compare_ownership", **deal, **FREE))["A family trust"]
    assert row["profit"] == figures("calculate_roi", **deal, owner="trust")["profit"] and row["land_tax"] > 50_000


def test_rent_alone_belongs_with_the_lower_earner_by_the_gap_in_their_tax_rates():
    people = [{"name": "Hi", "taxable_income": 140_000}, {"name": "Lo", "taxable_income": 80_000}]
    result = figures("compare_ownership", **STILL, owners=people, growth_percent=0)
    found = choices(result)
    assert result["best"] == "Lo's name alone"
    assert found["Hi's name alone"]["behind_by"] == pytest.approx(260_000 * (0.39 - 0.32), abs=1)
    assert found["Half each"]["behind_by"] == pytest.approx(130_000 * (0.39 - 0.32), abs=1)


def test_a_company_pays_its_own_rate_and_then_its_shareholder_pays_the_rest():
    given = STILL | FREE | {"taxable_income": 80_000, "growth_percent": 6}
    row = choices(figures("compare_ownership", **given))["A company"]
    cost = figures("calculate_roi", **STILL)["cash_needed"]
    before_tax = 260_000 + 600_000 * 1.06**10 - cost
    assert row["profit"] == pytest.approx(before_tax - (tax(80_000 + before_tax) - tax(80_000)), abs=1)
    slowly = choices(figures("compare_ownership", **given, dividend_years=10))["A company"]
    assert slowly["profit"] == pytest.approx(before_tax - 10 * (tax(80_000 + before_tax / 10) - tax(80_000)), abs=1)


def test_a_trust_shares_its_gain_between_both_people_and_pays_its_fees():
    people = [{"taxable_income": 80_000}, {"taxable_income": 80_000}]
    given = STILL | {"owners": people, "growth_percent": 6}
    free, paying = (choices(figures("compare_ownership", **given | fees)) for fees in (FREE, {}))
    assert free["A family trust"]["tax_on_sale"] < free["Your name alone"]["tax_on_sale"] - 5_000
    fees = free["A family trust"]["profit"] - paying["A family trust"]["profit"]
    assert fees == pytest.approx(2_500 + 15_000 * (1 - 0.32), abs=200)


def test_a_split_that_is_asked_for_is_among_the_choices():
    people = [COUPLE[0] | {"share_percent": 99}, COUPLE[1]]
    assert "Asha 99%, Ben 1%" in choices(figures("compare_ownership", **HOUSE, owners=people))


def test_a_home_ends_with_its_equity_untaxed_and_the_renter_with_the_difference():
    given = {"home_price": 700_000, "home_state": "NSW", "rent_paid": 600, "home_interest_rate": 6, "home_expenses": 0}
    result = figures("compare_home_or_rentvest", **given, index_fund_percent=0, rent_growth_percent=0)
    home, monthly = choices(result)["Buy the home"], repayment(560_000, 0.005, 360)
    owing = monthly * (1 - 1.005**-240) / 0.005
    made = 700_000 * 1.04**10 * 0.975 - owing - 120 * monthly - home["cash_needed"]
    assert home["end_value"] - result["cash_put_in"] == pytest.approx(made, abs=2)
    assert result["renting_with_a_fund"] - result["cash_put_in"] == pytest.approx(-600 * 52 * 10, abs=1)
    assert (home["duty"], home["tax_on_sale"]) == (0, 0)
    assert result["first_home_help"] == figures("calculate_stamp_duty", state="NSW", price=700_000)["duty"]
    invested = figures("calculate_roi", state="NSW", purchase_price=700_000, weekly_rent=600, rent_growth_percent=0)
    rentvested = choices(result)["Rent and invest"]["end_value"] - result["renting_with_a_fund"]
    assert rentvested == pytest.approx(invested["profit"], abs=1)


def test_a_small_deposit_on_a_first_home_pays_no_mortgage_insurance_and_savings_are_checked():
    given = {"home_price": 700_000, "home_state": "NSW", "rent_paid": 600, "deposit_percent": 5, "savings": 50_000}
    result = figures("compare_home_or_rentvest", **given)
    buying = figures(
        "calculate_buying_costs", state="NSW", purchase_price=700_000, deposit_percent=5, buyer="first_home"
    )
    assert choices(result)["Buy the home"]["cash_needed"] == buying["cash_needed"] < 50_000
    assert "short for “Rent and invest”" in result["summary"] and "short for “Buy" not in result["summary"]


def test_the_offset_compounds_monthly_and_a_fund_yearly():
    result = figures("compare_uses_of_cash", cash=100_000, home_interest_rate=6, index_fund_percent=7)
    days = (date.fromisoformat(result["end_date"]) - TODAY).days - 30
    assert choices(result)["The offset account"]["end_value"] == pytest.approx(100_000 * 1.005**120, abs=0.01)
    assert choices(result)["An index fund"]["end_value"] == pytest.approx(100_000 * 1.07 ** (days / 365), abs=0.01)
    assert result["fund_needs_percent"] == pytest.approx(100 * (1.005**12 - 1), abs=0.02)
    assert result["flip_growth_percent"] is None and result["by_growth"] == []


def test_the_offset_is_left_out_until_a_loan_is_known():
    result = figures("compare_uses_of_cash", cash=200_000, state="QLD")
    assert set(choices(result)) == {"An index fund", "An investment property"}
    assert "give what you owe" in result["summary"]
    with pytest.raises(Problem, match="Give what you owe on your home loan"):
        figures("compare_uses_of_cash", cash=200_000)


def test_an_offset_saves_nothing_once_the_loan_is_covered():
    given = {"cash": 80_000, "home_loan": 100_000, "home_interest_rate": 6, "home_loan_years": 8}
    result, monthly = figures("compare_uses_of_cash", **given, index_fund_percent=0), repayment(100_000, 0.005, 96)
    owing, interest = 20_000, 0
    while owing > 0:
        interest, owing = interest + owing * 0.005, owing * 1.005 - monthly
    assert result["gap"] == pytest.approx(96 * monthly - 100_000 - interest, abs=1)


def test_offsetting_a_rental_s_loan_gives_up_the_deduction():
    given = {"cash": 100_000, "home_interest_rate": 6, "loan_for": "rental", "taxable_income": 150_000}
    offset = choices(figures("compare_uses_of_cash", **given))["The offset account"]
    assert offset["end_value"] == pytest.approx(100_000 * (1 + 0.005 * 0.61) ** 120, abs=0.01)


def test_a_fund_s_return_before_tax_is_taxed_each_year_and_at_the_end():
    given = {"cash": 10_000, "taxable_income": 150_000, "inflation_percent": 0, "hold_years": 20, "home_loan": 4e5}
    value, cost = 10_000, 10_000
    for _ in range(20):
        value, cost = value * 1.05 + value * 0.03 * 0.61, cost + value * 0.03 * 0.61
    discounted = 10_000 * (1.05 ** (158 / 365) - 1) / 2  # half of the growth to 30 June 2027
    kept = (value - (value - cost - discounted) * 0.39) / 10_000
    found = assumed(figures("compare_uses_of_cash", **given, fund_return_percent=8))["Index fund return after tax"]
    assert found == pytest.approx(100 * (kept ** (1 / 20) - 1), abs=0.001)


def test_a_property_leads_a_fund_by_what_the_returns_calculator_says():
    deal = HOUSE | {"state": "QLD", "taxable_income": 120_000, "growth_percent": 7}
    result = figures("compare_uses_of_cash", **deal, cash=250_000, home_loan=0)
    assert result["best"] == "An investment property"
    assert result["gap"] == pytest.approx(figures("calculate_roi", **deal)["index_fund"]["property_ahead_by"], abs=0.05)


def test_with_no_price_it_takes_the_dearest_property_that_the_cash_buys():
    price = assumed(figures("compare_uses_of_cash", cash=150_000, state="SA"))["purchase_price"]
    needs = [figures("calculate_buying_costs", state="SA", purchase_price=price + more) for more in (0, 5_000)]
    assert needs[0]["cash_needed"] <= 150_000 < needs[1]["cash_needed"]


def varied(chance):
    price, state = chance.randrange(350, 1200) * 1000, chance.choice(["NSW", "VIC", "QLD", "WA", "SA", "ACT"])
    deal = {"purchase_price": price, "weekly_rent": price // chance.randrange(800, 1600), "state": state}
    deal |= {"hold_years": chance.choice([1, 5, 12]), "growth_percent": chance.randrange(0, 9)}
    deal |= {"new_dwelling": chance.random() < 0.3, "deposit_percent": chance.choice([10, 20, 100])}
    deal |= {"taxable_income": chance.randrange(0, 250) * 1000}
    yield "compare_ownership", deal
    yield "compare_uses_of_cash", deal | {"cash": price * 2, "home_loan": chance.choice([0, 200_000, 900_000])}
    home = {"home_price": 800_000, "home_state": state, "rent_paid": chance.randrange(400, 900)}
    yield "compare_home_or_rentvest", deal | home | {"home_growth_percent": 4}


@pytest.mark.parametrize("seed", range(6))
def test_the_verdict_changes_at_the_growth_that_it_names(seed):
    for name, given in varied(random.Random(seed)):
        result = figures(name, **given)
        assert [each["behind_by"] for each in result["choices"]][:2] == [0, result["gap"]]
        if (flip := result["flip_growth_percent"]) is None:
            assert {row["best"] for row in result["by_growth"]} == {result["best"]}
            continue
        beyond = 0.02 if flip >= given["growth_percent"] else -0.02
        before, after = (figures(name, **given | {"growth_percent": flip + each}) for each in (-beyond, beyond))
        assert choices(before)[result["best"]]["behind_by"] < 1 and after["best"] == result["best_after_flip"]


@pytest.mark.parametrize("seed", range(4))
def test_where_spare_cash_earns_nothing_each_title_ends_with_the_cash_put_in_and_its_profit(seed):
    _, given = next(varied(random.Random(seed)))
    result = figures("compare_ownership", **given, index_fund_percent=0)
    for each in result["choices"]:
        assert each["end_value"] == pytest.approx(result["cash_put_in"] + each["profit"], abs=0.02)


@pytest.mark.parametrize(
    ("name", "given", "field"),
    [
        ("compare_ownership", HOUSE, "taxable_income"),
        ("compare_ownership", HOUSE | {"owners": [{"owner": "company"}]}, "owners"),
        ("compare_ownership", HOUSE | {"owners": [COUPLE[0], COUPLE[0]]}, "owners"),
        ("compare_home_or_rentvest", {"home_price": 7e5, "home_state": "SA", "rent_paid": 0}, "weekly_rent"),
        ("compare_uses_of_cash", HOUSE | {"cash": 50_000}, "cash"),
        ("compare_uses_of_cash", {"cash": 500_000, "purchase_price": 6e5}, "state"),
        ("compare_uses_of_cash", {"cash": 50_000, "home_loan": 0}, "state"),
        (
            "compare_uses_of_cash",
            {"cash": 1e4, "fund_return_percent": 8, "index_fund_percent": 6},
            "fund_return_percent",
        ),
    ],
)
def test_what_cannot_be_compared_is_named(name, given, field):
    with pytest.raises(Problem, match=f"^{field}: "):
        figures(name, **given)


def test_plain_renting_is_crowned_where_it_wins_and_buying_draws_level_at_the_growth_that_is_said():
    given = {"home_price": 750_000, "home_state": "SA", "rent_paid": 600}
    result = figures("compare_home_or_rentvest", **given)
    assert result["best"] == "Rent, with an index fund"
    needs = float(result["summary"].partition("with a fund above **")[2].partition("%")[0])
    either_side = [
        figures("compare_home_or_rentvest", **given, home_growth_percent=round(needs + by, 1)) for by in (-0.1, 0.1)
    ]
    assert [each["best"] for each in either_side] == [result["best"], "Buy the home"]
    assert layout_of("compare_home_or_rentvest", result).headlines[0].note.endswith("an assumed income of $100,000")
