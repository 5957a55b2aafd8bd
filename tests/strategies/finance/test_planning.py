"""A portfolio plan, against the other calculators and against sums written apart from the engine."""

import random
from datetime import date

import numpy as np
import pytest
from pytest import approx

from properties.lib.errors import Problem
from strategies.finance.calculation import Notes
from strategies.finance.lending.borrowing import calculate_borrowing_power
from strategies.finance.lending.borrowing_shapes import BorrowingInput
from strategies.finance.portfolio_plan.chance import Paths, simulated_paths
from strategies.finance.portfolio_plan.inputs import PlanInput
from strategies.finance.portfolio_plan.ledger import Ledger
from strategies.finance.portfolio_plan.plan import plain_ledger, plan_portfolio
from tests.support.calculators import TODAY, figures
from tests.support.plans import FAMILY, HOME_AND_FIVE, JOINT

JULY = date(2027, 7, 1)  # so that every year is whole
HOUSE = {"state": "QLD", "purchase_price": 650_000, "weekly_rent": 600}
STILL = dict.fromkeys(("growth_percent", "rent_growth_percent", "inflation_percent", "cash_return_percent"), 0)
SINGLE = STILL | {"taxable_income": 100_000, "savings": 0, "monthly_living_costs": 3_000, "monthly_housing_cost": 0}
# It collects 50 weeks of $600, less the agent's 7.7% and $5,000.
RENTAL = {"name": "Darwin", "state": "NT", "value": 600_000, "weekly_rent": 600, "annual_expenses": 5_000}
NET_RENT = 30_000 * 0.923 - 5_000
HOME = {"name": "Home", "use": "home", "state": "NT", "value": 900_000}
BOUGHT = {"purchase_price": 400_000, "contract_date": "2015-01-01"}


def interest_only(owing, rate=6):
    return {"owing": owing, "interest_rate": rate, "interest_only_until": "2050-07-01"}


def plan(today=JULY, **given):
    return plan_portfolio(PlanInput.model_validate({"paths": 0} | given), today).model_dump(mode="json")


def column(result, name, table="years"):
    return [year[name] for year in result[table]]


def tax(income):
    """2027-28 and after, above the low income offset."""
    bands = [(18_200, 0.14), (45_000, 0.16), (135_000, 0.07), (190_000, 0.08)]
    return sum(max(0, income - start) * rise for start, rise in bands) + income * 0.02


def repayments(loan, percent, years):
    return 12 * loan * (percent / 1200) / (1 - (1 + percent / 1200) ** (-12 * years))


def any_purchase(pick):
    loan = {"amount": 300_000, "interest_rate": 5.9, "fixed_years": 2.5, "revert_rate": 7.2, "interest_only_years": 4}
    options = [
        {"deposit_percent": 10},
        {"interest_only": True},
        {"new_dwelling": True},
        {"year_built": 2010},
        {"property_type": "unit"},
        {"growth_percent": pick.choice([-2, 0, 7])},
        {"income_growth_percent": 3},
        {"inflation_percent": 4},
        {"rate_change": 1.5},
        {"contract_date": pick.choice(["2026-04-20", "2027-02-27", "2027-05-31"])},
        pick.choice([{"offset_balance": 50_000}, {"extra_monthly": 800}, {"loans": [loan]}, {"loan_years": 7}]),
        pick.choice([{"annual_expenses": 7_000}, {"land_value": 900_000}, {"other_land_value": 700_000}]),
    ]
    incomes = [{"taxable_income": pick.choice([30_000, 60_000, 95_000, 260_000])} for _ in range(2)]
    buyer = pick.choice(
        [
            incomes[0],
            incomes[0] | {"owner": pick.choice(["company", "discretionary_trust"])},
            {"owners": [incomes[0] | {"share_percent": 70}, incomes[1]]},
            {"owners": [each | {"hospital_cover": False} for each in incomes]},
        ]
    )
    deal = {"state": pick.choice(["NSW", "VIC", "QLD", "WA", "SA", "TAS", "ACT", "NT"])} | buyer
    deal |= {"purchase_price": pick.randrange(450_000, 1_400_000, 1000), "weekly_rent": pick.randrange(400, 1100)}
    for option in pick.sample(options, 4):
        deal |= option
    return deal | {"hold_years": pick.randrange(2, 25)}


@pytest.mark.parametrize("seed", range(25))
def test_a_plan_of_one_purchase_equals_the_returns_calculator(seed):
    deal = any_purchase(random.Random(seed))
    expected, found = figures("calculate_roi", **deal), plan(TODAY, years=27, purchases=[deal])
    years = {each["financial_year"]: each for each in found["years"]}
    for wanted in expected["years"]:
        for name in ("rent", "expenses", "land_tax", "interest", "principal", "tax_saving", "after_tax_cash_flow"):
            assert years[wanted["financial_year"]][name] == approx(wanted[name], abs=0.5), (name, deal)
    for wanted in expected["years"][:-1]:
        year = years[wanted["financial_year"]]
        assert (year["value"], year["debt"]) == approx((wanted["value"], wanted["loan_balance"]), abs=0.5)
    for name in ("price", "tax", "cash_after_tax"):
        assert found["sales"][0][name] == approx(expected["sale"][name], abs=1), (name, deal)
    assert found["purchases"][0]["cash_needed"] == approx(expected["cash_needed"] + deal.get("offset_balance", 0))


def any_plan(pick):
    events = [
        {"kind": "retire", "date": f"{pick.randrange(2028, 2040)}-03-01", "person": pick.choice(["Ana", None])},
        {"kind": "change_income", "date": "2027-02-01", "person": "Ben", "amount": pick.randrange(200_000)},
        {"kind": "refinance", "date": "2029-10-10", "property": "Ipswich", "interest_rate": 5.5, "loan_years": 30},
        {"kind": "draw_equity", "date": "2030-01-15", "property": "Home", "amount": 200_000},
        {"kind": "move_in", "date": "2031-11-01", "property": "Salisbury"},
    ]
    sold = pick.sample([each["name"] for each in HOME_AND_FIVE], 2)
    return FAMILY | {
        "years": 20,
        "events": pick.sample(events, 3),
        "sales": [{"property": name, "date": f"{pick.randrange(2032, 2045)}-04-04"} for name in sold],
        "purchases": [HOUSE | {"contract_date": "2030-03-01"}] * pick.randrange(3),
        "spare_cash": pick.choice(["private_debt", "all_debt", "savings"]),
        "cash_buffer": pick.choice([0, 30_000]),
    }


@pytest.mark.parametrize("seed", range(12))
def test_cash_and_debt_are_conserved(seed):
    found = plan(TODAY, **any_plan(random.Random(seed)))
    cash = found["opening_cash"]
    for year in found["cash_flows"]:
        flows = sum(amount for name, amount in year.items() if name not in ("financial_year", "cash"))
        assert cash + flows == approx(year["cash"], abs=0.1)
        cash = year["cash"]
    for year in found["years"]:
        assert year["net_worth"] == approx(year["value"] - year["debt"] + year["cash"], abs=0.05)
        assert min(year["debt"], year["interest"], year["principal"]) >= 0


@pytest.mark.parametrize("spare_cash", ["private_debt", "all_debt", "savings"])
def test_with_no_interest_or_growth_net_worth_rises_by_just_what_is_kept(spare_cash):
    loans = {"interest_rate": 0, "years_left": 12, "offset_balance": 20_000}
    holdings = [HOME | loans | {"owing": 150_000}, RENTAL | loans | BOUGHT | {"owing": 300_000}]
    found = plan(**SINGLE, years=15, interest_rate=0, holdings=holdings, spare_cash=spare_cash)
    kept = 100_000 + NET_RENT - tax(100_000 + NET_RENT) - 36_000
    assert column(found, "net_worth") == approx([1_090_000 + kept * year for year in range(1, 16)], abs=1)


def test_spare_cash_clears_the_home_loan_first_and_the_goal_follows():
    holdings = [RENTAL | interest_only(200_000, 7), HOME | interest_only(100_000)]
    found = plan(**SINGLE, years=12, holdings=holdings, goal_income=20_000)
    home, rental, debts, incomes = 100_000, 200_000, [], []
    for _ in range(12):
        result = NET_RENT - 0.07 * rental
        incomes.append(result - 0.06 * home)
        spare = 100_000 + result - tax(100_000 + result) - 36_000 - 0.06 * home
        home, rental = max(0, home - spare), max(0, rental - max(0, spare - home))
        debts.append(home + rental)
    assert column(found, "debt") == approx(debts, abs=1)
    assert column(found, "income_from_rent") == approx(incomes, abs=1)
    first = next(at for at, income in enumerate(incomes) if income >= 20_000)
    assert found["goal"]["met_in"] == found["years"][first]["financial_year"] == "2033-34"


def test_a_goal_that_is_missed_says_what_is_missing():
    goal = plan(**SINGLE, holdings=[RENTAL], goal_income=60_000, goal_year=2035)["goal"]
    assert (goal["met_in"], goal["tested_in"], goal["shortfall"]) == (None, "2035-36", 60_000 - NET_RENT)
    assert goal["more_properties"] == -(-goal["shortfall"] // goal["net_rent_each"])


def test_with_nothing_saved_a_goal_says_how_many_properties_it_takes():
    found = plan(goal_income=90_000, next_price=600_000, next_weekly_rent=600)
    each = 30_000 * 0.923 - 600 - 2_200 - 1_100 - 2_000 - 3_000
    assert (found["goal"]["net_rent_each"], found["goal"]["properties_needed"]) == (each, 5)
    assert "**5 to 7 properties with no debt**" in found["summary"]
    taxed = plan(goal_income=90_000, next_price=600_000, next_weekly_rent=600, next_state="VIC")
    assert taxed["goal"]["properties_needed"] > 5


def test_living_on_the_rent_needs_living_costs_after_tax():
    wanted = plan(**SINGLE | {"monthly_living_costs": 6_000}, live_on_rent=True)["goal"]["income"]
    assert wanted - 1_000 - tax(wanted - 1_000) < 72_000 <= wanted - tax(wanted)


def test_fixed_and_interest_only_periods_end_by_themselves():
    loan = {"owing": 400_000, "interest_rate": 5, "years_left": 25}
    loan |= {"fixed_until": "2029-07-01", "interest_only_until": "2031-07-01"}
    found = plan(**SINGLE, years=6, holdings=[RENTAL | loan], interest_rate=7, rate_change=1)
    paid = [year["interest"] + year["principal"] for year in found["years"]]
    assert paid == approx([20_000, 20_000, 32_000, 32_000, *[repayments(400_000, 8, 21)] * 2], abs=1)


def test_a_loan_is_repaid_over_the_odd_months_after_interest_only():
    loan = {"owing": 400_000, "interest_rate": 6, "years_left": 10, "interest_only_until": "2029-01-01"}
    years = plan(**SINGLE, years=11, holdings=[RENTAL | loan])["years"]
    assert years[3]["interest"] + years[3]["principal"] == approx(repayments(400_000, 6, 8.5), abs=1)
    assert years[8]["debt"] > years[9]["debt"] == 0


def test_a_rate_rise_reaches_every_variable_loan_and_only_the_rentals_part_is_deducted():
    holdings = [RENTAL | interest_only(300_000), HOME | interest_only(200_000)]
    effect = plan(**SINGLE, holdings=holdings, rate_change=2, spare_cash="savings")["rate_effect"]
    assert (effect["financial_year"], effect["extra_repayments"]) == ("2027-28", 10_000)
    assert effect["extra_after_tax"] == approx(10_000 - 6_000 * 0.32)


def test_refinancing_changes_the_rate_from_its_date_and_costs_a_fee():
    event = {"kind": "refinance", "date": 2029, "property": "darwin", "interest_rate": 5, "loan_years": 20}
    found = plan(**SINGLE, years=4, holdings=[RENTAL | interest_only(300_000)], events=[event | {"costs": 900}])
    paid = [year["interest"] + year["principal"] for year in found["years"]]
    assert paid == approx([18_000, 18_000, *[repayments(300_000, 5, 20)] * 2], abs=1)
    assert column(found, "borrowing", "cash_flows") == [0, 0, -900, 0]


def test_equity_is_deductible_only_as_far_as_it_pays_for_a_purchase():
    purchase = HOUSE | {"settlement_date": "2028-07-01", "deposit_percent": 100, "purchase_price": 200_000}
    draw = {"kind": "draw_equity", "date": 2028, "property": "Home", "amount": 300_000, "interest_only_years": 9}
    given = SINGLE | {"years": 3, "holdings": [HOME], "interest_rate": 6, "spare_cash": "savings", "events": [draw]}
    found = plan(**given, purchases=[purchase])
    needed = found["purchases"][0]["cash_needed"]
    assert found["purchases"][0]["fits"]
    assert found["years"][2]["interest"] == approx(needed * 0.06, abs=1)
    assert found["cash_flows"][2]["private_loans"] == approx((needed - 300_000) * 0.06, abs=1)
    assert plan(**given)["cash_flows"][2]["private_loans"] == -18_000


def test_retiring_stops_the_pay_from_its_date_and_the_cash_runs_out():
    found = plan(**SINGLE, years=6, events=[{"kind": "retire", "date": 2029}], interest_rate=0)
    assert column(found, "pay_after_tax", "cash_flows") == approx([100_000 - tax(100_000)] * 2 + [0] * 4)
    assert found["runs_out_in"] == "2031-32"  # two years save $83,496, and each one after spends $36,000


def test_moving_out_makes_the_loan_deductible_and_moving_back_undoes_it():
    home = HOME | interest_only(300_000) | {"annual_expenses": 5_000}
    events = [
        {"kind": "move_out", "date": 2028, "weekly_rent": 600},
        {"kind": "move_in", "date": 2030, "property": "Home"},
    ]
    given = SINGLE | {"monthly_housing_cost": 2_000, "spare_cash": "savings"}
    found = plan(**given, years=4, holdings=[home], events=events)
    assert column(found, "tax_saving") == approx([0, *[(18_000 - NET_RENT) * 0.32] * 2, 0], abs=1)
    assert column(found, "private_loans", "cash_flows") == [-18_000, 0, 0, -18_000]
    assert column(found, "living_costs", "cash_flows") == [-36_000, -60_000, -60_000, -36_000]


@pytest.mark.parametrize(("sold", "taxed"), [(2033, False), (2040, True)])
def test_a_former_home_is_sold_as_the_capital_gains_calculator_would(sold, taxed):
    given = {"taxable_income": 100_000, "holdings": [HOME | BOUGHT], "sales": [{"property": "Home", "date": sold}]}
    found = plan(**given, events=[{"kind": "move_out", "date": 2028}])
    sale = found["sales"][0]
    expected = figures(
        "calculate_cgt",
        purchase_date="2015-01-01",
        sale_date=f"{sold}-07-01",
        cost_base=400_000,
        sale_proceeds=sale["price"] - sale["selling_costs"],
        former_home=True,
        first_rented="2028-07-01",
        value_when_first_rented=936_000,
    )
    assert sale["net_capital_gain"] == approx(expected["net_capital_gain"], abs=1)
    assert (sale["tax"] > 0) == taxed


def test_one_rentals_profit_uses_anothers_quarantined_loss():
    late = RENTAL | interest_only(600_000, 9) | {"name": "Late", "contract_date": "2026-09-01"}
    years = plan(**SINGLE, years=2, holdings=[RENTAL | BOUGHT, late])["years"]
    loss = 54_000 - 2 * NET_RENT
    assert [(each["tax_saving"], each["quarantined_loss"]) for each in years] == [(0, loss), (0, 2 * loss)]


def test_land_tax_is_on_all_the_land_together_and_falls_after_a_sale():
    holdings = [RENTAL | BOUGHT | {"name": name, "state": "NSW", "land_value": 800_000} for name in "AB"]
    found = plan(**SINGLE, years=3, holdings=holdings, sales=[{"property": "A", "date": "2029-06-30"}])
    assert column(found, "land_tax") == approx([100 + 0.016 * (1_600_000 - 1_075_000)] * 2 + [0])


def test_only_the_households_share_of_a_property_is_counted():
    people = [{"name": "Ana"}, {"name": "Ben", "in_household": False}]
    year = plan(**SINGLE, people=people, holdings=[RENTAL | interest_only(200_000) | {"owners": JOINT}])["years"][0]
    assert (year["value"], year["debt"], year["rent"]) == (300_000, 100_000, 15_000)
    assert [(each["name"], each["rental_result"]) for each in year["owners"]] == [("Ana", (NET_RENT - 12_000) / 2)]


def test_todays_dollars_take_out_inflation():
    given = {"holdings": [RENTAL], "years": 10, "growth_percent": 3, "inflation_percent": 3}
    assert column(plan(**given, todays_dollars=True), "value") == approx([600_000] * 10, abs=1)
    assert plan(**given)["years"][-1]["value"] == approx(600_000 * 1.03**10, abs=1)


def test_a_purchase_without_the_cash_says_when_it_first_fits():
    purchase = HOUSE | {"purchase_price": 400_000, "settlement_date": "2027-07-01"}
    test = plan(**SINGLE | {"savings": 20_000}, purchases=[purchase])["purchases"][0]
    months = (test["cash_needed"] - 20_000) / ((100_000 - tax(100_000) - 36_000) / 12)
    assert (test["fits"], test["cash_available"]) == (False, 20_000)
    assert 22 < months < 23
    assert test["first_fits"] == "2029-06-01"


def test_servicing_is_the_borrowing_power_calculators_and_is_tested_on_the_day():
    purchase = HOUSE | {"settlement_date": "2029-07-01"}
    given = SINGLE | {"savings": 300_000, "purchases": [purchase]}
    means = {"annual_income": 100_000, "monthly_living_costs": 3_000, "monthly_housing_cost": 0, "weekly_rent": 600}
    test = plan(**given)["purchases"][0]
    assert (test["fits"], test["largest_loan"]) == (
        True,
        calculate_borrowing_power(BorrowingInput(**means), JULY).max_loan,
    )
    retired = plan(**given, events=[{"kind": "retire", "date": 2028}])
    assert "income supports a loan of $0" in retired["summary"]


@pytest.mark.parametrize(
    ("given", "error"),
    [
        (
            {"sales": [{"property": "Cairns", "date": 2030}]},
            "sales.0.property: cannot sell “Cairns”, as it is not owned",
        ),
        ({"sales": [{"property": "Darwin", "date": 2030}] * 2}, "sales.1.property: “Darwin” is sold twice"),
        ({"sales": [{"property": "Darwin", "date": 2090}]}, "sales.0.date: .* is outside the plan"),
        ({"sales": [{"property": "Purchase 1", "date": 2028}]}, "cannot sell “Purchase 1” .* not owned until"),
        ({"sales": [{"property": "Darwin", "date": 2030}]}, "tax on selling “Darwin”. Add the purchase price"),
        ({"events": [{"kind": "refinance", "property": "Darwin", "date": 2030}]}, "“Darwin” .* has no loan then"),
        ({"events": [{"kind": "move_out", "property": "Darwin", "date": 2030}]}, "it is not your home"),
        ({"events": [{"kind": "move_in", "property": "Home", "date": 2030}]}, "it is already your home"),
        ({"events": [{"kind": "retire", "person": "Zed", "date": 2030}]}, "events.0.person: “Zed” is not in the plan"),
        ({"events": [{"kind": "change_income", "date": 2030}]}, "events.0.amount"),
        ({"events": [{"kind": "draw_equity", "date": 2030, "amount": 9}]}, "name the property to draw equity on"),
        ({"events": [{"kind": "draw_equity", "property": "Home", "date": 2028, "amount": 2e6}]}, "cannot draw"),
        ({"purchases": [HOUSE | {"contract_date": "2020-01-01"}]}, "purchases.0.contract_date: .* outside the plan"),
        ({"purchases": [HOUSE | {"name": "darwin"}]}, "two properties are called “Darwin”"),
        ({"goal_income": 50_000, "goal_year": 2090}, "goal_year: the plan runs from 2027-28 to 2056-57"),
    ],
)
def test_what_cannot_happen_is_refused_by_name(given, error):
    with pytest.raises(Problem, match=error):
        plan(**{"holdings": [HOME, RENTAL], "purchases": [HOUSE | {"contract_date": "2031-01-01"}]} | given)


@pytest.mark.parametrize("seed", range(3))
def test_with_no_variation_every_path_is_the_plain_plan(seed):
    found = plan(TODAY, **any_plan(random.Random(seed)), paths=20, variation_percent=0, goal_income=30_000)
    for level in (10, 50, 90):
        assert column(found["ranges"], f"net_worth_p{level}") == approx(column(found, "net_worth"), abs=0.02)
    assert found["ranges"]["chance_of_goal"] == 100 * bool(found["goal"]["met_in"])
    assert found["ranges"]["runs_out_in"] == found["runs_out_in"]


def test_a_path_among_many_is_what_it_would_be_if_worked_exactly_by_itself():
    plain = plain_ledger(PlanInput.model_validate(any_plan(random.Random(4)) | {"paths": 200}), TODAY, Notes())
    paths = simulated_paths(plain.course)
    together = Ledger(plain.course, plain.disposals, paths).years[-1].net_worth
    for at in (0, 50, int(together.argmin()), int(together.argmax())):
        alone = Ledger(plain.course, plain.disposals, Paths(*(each[..., [at]] for each in paths)))
        assert together[at] == approx(alone.years[-1].net_worth[0], rel=0.005)


def test_a_path_of_higher_rates_is_the_plan_with_those_rates():
    given = SINGLE | {"years": 15, "holdings": [RENTAL | interest_only(500_000), HOME | interest_only(300_000)]}
    plain = plain_ledger(PlanInput.model_validate(given), JULY, Notes())
    dearer = Ledger(plain.course, [], plain.paths._replace(rates=plain.paths.rates + 2))
    assert [each.net_worth[0] for each in dearer.years] == approx(column(plan(**given, rate_change=2), "net_worth"))


def test_ranges_are_seeded_and_centred_on_the_plan():
    given = {"holdings": [RENTAL | interest_only(300_000)], "years": 10, "paths": 1000, "taxable_income": 100_000}
    found = plan(**given)
    ranges = found["ranges"]
    assert ranges == plan(**given)["ranges"] != plan(**given, seed=2)["ranges"]
    assert ranges["net_worth_p10"] < found["net_worth_today"] < ranges["net_worth_p90"]
    assert ranges["net_worth_p50"] == approx(found["net_worth_today"], rel=0.03)
    assert "no forecast" in found["summary"]


def spread_of_prices(**given):
    holdings = [RENTAL | {"name": str(at)} for at in range(20)]
    course = plain_ledger(PlanInput.model_validate({"holdings": holdings, "years": 5} | given), JULY, Notes()).course
    prices = np.log(simulated_paths(course).prices[:, -1])
    return prices[0].std(), prices.mean(axis=0).std()


def test_one_property_varies_more_than_the_market_and_history_sets_the_markets_swings():
    one, market = spread_of_prices()
    assert one > market
    assert spread_of_prices(price_history=[5] * 12)[1] < market / 4
    assert spread_of_prices(price_history=[30, 25, 20, -10, -15, -20] * 2)[1] > market * 2
    assert spread_of_prices(price_history=[5] * 9) == (one, market)


def test_no_verdict_on_worth_or_cash_rests_on_an_assumed_income():
    unknown = plan(TODAY, purchases=[HOUSE])["summary"]
    assert "taxable income" in unknown
    assert "$" not in unknown
    assert "runs out" not in unknown
    assert "Net worth goes from" in plan(TODAY, purchases=[HOUSE], taxable_income=90_000)["summary"]
