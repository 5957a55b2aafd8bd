from datetime import date, timedelta
from decimal import Decimal

import pytest

from properties.lib.errors import Problem
from properties.states import STATE_NAMES
from strategies.finance.rentals.selling import index_fund, rate_of_return
from tests.support.calculators import COUPLE, HOUSE, assumed, figures, warns


def cash_flow(**changes):
    return figures("calculate_cash_flow", **HOUSE | changes)


def roi(**changes):
    return figures("calculate_roi", **HOUSE | {"taxable_income": 120_000} | changes)


def yearly(*amounts):
    return [(date(2030, 1, 1) + timedelta(days=365 * index), Decimal(each)) for index, each in enumerate(amounts)]


def test_one_call_says_what_a_house_costs_before_and_after_tax():
    result = cash_flow(taxable_income=120_000)
    assert (result["duty"], result["gross_yield"], result["net_yield"]) == (22_275, 4.8, 3.25)
    assert (result["annual_interest"], result["net_cash_flow"], result["break_even_rent"]) == (33_800, -12_700, 876.09)
    tax = [(year["financial_year"], year["days"], year["tax_saving"]) for year in result["after_tax"]]
    assert tax == [("2026-27", 158, 1_759.21), ("2027-28", 366, 0)]
    assert all(words in result["summary"] for words in ("$244 a week", "$1,759", "nothing", "$876"))


def test_a_rate_rise_with_principal_and_interest():
    result = cash_flow(interest_only=False, rate_change=1)
    assert (result["interest_rate"], result["monthly_repayment"]) == (7.5, 3_635.92)
    assert round(result["weekly_cash_flow"]) == -433


def test_every_default_is_listed_and_giving_it_back_changes_nothing():
    bare = {"purchase_price": 650_000, "weekly_rent": 600, "state": "VIC", "property_type": "unit"}
    first = figures("calculate_roi", **bare)
    defaults = {each["field"]: each["value"] for each in first["assumptions"] if each["field"]}
    again = figures("calculate_roi", **bare, **defaults)
    assert {"interest_rate": 6.9, "strata": 4_500, "maintenance": 3_250, "hold_years": 10}.items() <= defaults.items()
    assert (again["irr"], again["years"]) == (first["irr"], first["years"])
    assert [each for each in again["assumptions"] if each["field"]] == []


def test_the_break_even_rent_breaks_even():
    given = {"annual_expenses": None, "land_value": 700_000}
    assert cash_flow(**given, weekly_rent=cash_flow(**given)["break_even_rent"])["net_cash_flow"] == pytest.approx(
        0, abs=0.5
    )


def test_land_tax_is_what_the_property_adds_to_the_owners_bill():
    def land_tax(**given):
        costs = cash_flow(annual_expenses=None, **given)["expenses"]
        return sum(each["amount"] for each in costs if each["name"] == "Land tax")

    assert land_tax(state="VIC", land_value=330_000, other_land_value=400_000) == 3_030 - 1_650
    assert [land_tax(land_value=700_000), land_tax(land_value=700_000, owners=COUPLE)] == [1_500, 0]
    assert land_tax(state="NSW", land_value=1_175_000, owners=COUPLE) == 1_700
    assert warns(cash_flow(annual_expenses=None, state=None), "Land tax is an estimate")


def test_with_no_state_duty_is_unknown_and_an_estimate_is_counted():
    result = cash_flow(state=None)
    duties = sorted(cash_flow(state=state)["duty"] for state in STATE_NAMES)
    assert result["duty"] is None and warns(result, "Stamp duty is an estimate")
    assert duties[3] <= result["estimated_duty"] <= duties[4]
    assert result["cash_needed"] == 130_000 + result["estimated_duty"] + 3_000


def test_new_against_established_for_two_owners():
    terms = {"owners": COUPLE, "choose_indexation": False, "construction_cost": 0}
    new, established = (roi(**terms, new_dwelling=each) for each in (True, False))
    assert [each["tax_saving"] for each in new["years"][1]["owners"]] == [2_476.50, 2_127.25]
    assert [(each["tax_saving"], each["quarantined_loss"]) for each in established["years"][1]["owners"]] == [
        (0, 6_350)
    ] * 2
    assert [each["sale"]["owners"][0]["method"] for each in (new, established)] == ["discount", "split"]


def test_a_company_is_not_promised_a_discount():
    assert "50% CGT discount" in cash_flow(taxable_income=90_000)["summary"]
    assert "discount" not in cash_flow(taxable_income=90_000, owner="company")["summary"]


def test_a_new_dwellings_owner_takes_the_cheaper_way_of_taxing_the_gain():
    for growth in (3, 10):
        taxes = [
            roi(new_dwelling=True, growth_percent=growth, choose_indexation=each)["sale"]["tax"]
            for each in (None, True, False)
        ]
        assert taxes[0] == min(taxes[1:]) < max(taxes[1:])


def test_a_home_bought_before_budget_night_keeps_negative_gearing():
    assert roi(contract_date="2026-05-01")["years"][2]["tax_saving"] > 0


def test_growth_compounds_over_exactly_the_years_held():
    result = roi(purchase_price=150_000, weekly_rent=200, growth_percent=7, hold_years=10)
    assert round(result["sale"]["price"]) == 295_073
    assert (len(result["years"]), result["sale"]["date"]) == (11, "2037-01-23")
    assert len(roi(settlement_date="2027-07-01", hold_years=10)["years"]) == 10


def test_a_return_that_can_be_worked_by_hand():
    """No loan, costs or growth, and rent taxed at 15%: the return is the rent after tax over the outlay."""
    nothing = dict.fromkeys(("buying_costs", "selling_percent", "growth_percent", "rent_growth_percent"), 0)
    nothing |= dict.fromkeys(("vacancy_weeks", "management_percent", "annual_expenses"), 0)
    result = figures(
        "calculate_roi",
        **nothing,
        state="SA",
        use="commercial",  # which pays no duty there
        purchase_price=520_000,
        weekly_rent=1_000,
        deposit_percent=100,
        owner="smsf",
        settlement_date="2027-07-01",
    )
    assert (result["irr"], result["profit"], result["first_positive_year"]) == (8.5, 442_000, "2027-28")


def test_the_sale_agrees_with_the_capital_gains_calculator():
    result = roi(growth_percent=7, construction_cost=250_000, year_built=2010)
    sale, years = result["sale"], result["years"]
    alone = figures(
        "calculate_cgt",
        purchase_date="2026-12-25",
        sale_date=sale["date"],
        cost_base=650_000 + 22_275 + 3_000 + 2_684.40,
        sale_proceeds=sale["price"] - sale["selling_costs"],
        value_1_july_2027=years[0]["value"],
        depreciation_claimed=years[0]["depreciation"],
        later_depreciation_claimed=sum(year["depreciation"] for year in years[1:]),
        quarantined_losses=years[-1]["quarantined_loss"],
        taxable_income=120_000,
    )
    assert years[2]["depreciation"] == 6_250
    assert sale["tax"] == pytest.approx(alone["tax"] + alone["division_293"], abs=0.02) and sale["tax"] > 0


def test_a_deposit_borrowed_against_the_home_adds_interest_but_no_insurance():
    result = cash_flow(loans=[{"amount": 520_000}, {"amount": 155_275, "interest_rate": 6}], buying_costs=3_000)
    assert (result["annual_interest"], result["lmi"], result["cash_needed"]) == (33_800 + 9_316.5, 0, 0)


def test_mortgage_insurance_is_deducted_over_five_years():
    result = roi(deposit_percent=10)
    claims = [year["borrowing_costs"] for year in result["years"]]
    assert sum(claims) == pytest.approx(result["lmi"]) and all(claims[:6]) and not any(claims[6:])


def test_second_hand_plant_is_left_out_and_new_plant_is_paid_for():
    carpet = {"name": "Carpet", "cost": 8_000}
    old, laid = roi(plant=[carpet]), roi(plant=[carpet | {"second_hand": False}])
    assert old["years"][0]["depreciation"] == 0 and warns(old, "Second-hand")
    assert (laid["years"][0]["depreciation"], laid["cash_needed"] - old["cash_needed"]) == (865.75, 8_000)
    assert roi(plant=[carpet], owner="company")["years"][0]["depreciation"] == 865.75


def test_money_in_an_offset_counts_as_invested():
    plain, offset = roi(), roi(offset_balance=100_000)
    assert offset["annual_interest"] == plain["annual_interest"] - 6_500
    assert offset["index_fund"]["fund_value"] > plain["index_fund"]["fund_value"]


def test_an_irr_can_be_negative_or_absent():
    assert rate_of_return(yearly(-150_000, *[-12_000] * 4, 120_000)) == (Decimal("-10.99"), None)
    result = roi(growth_percent=-15, deposit_percent=5)
    assert result["irr"] is None and "No cash ever comes back" in result["irr_reason"]


def test_the_index_fund_gets_the_same_cash_on_the_same_dates():
    assert index_fund(yearly(-1_000, -100, 50, 1_500), Decimal(10)) == (1_331 + 121, 55 + 1_500)
    assert roi(index_fund_percent=roi()["irr"])["index_fund"]["property_ahead_by"] == pytest.approx(0, abs=300)


def test_low_and_high_cases_are_the_same_as_asking_for_that_growth():
    low, base, high = roi()["cases"]
    assert (low["irr"], high["irr"]) == (roi(growth_percent=2)["irr"], roi(growth_percent=6)["irr"])
    assert low["profit"] < base["profit"] < high["profit"]


def test_an_assumed_income_is_said_to_be_one():
    result = roi(taxable_income=None)
    assert assumed(result)["taxable_income"] == 100_000 and warns(result, "assumed")
    assert cash_flow()["after_tax"] == []


def test_a_foreign_buyer_gets_the_surcharge_but_no_guess_at_tax():
    result = cash_flow(foreign=True, taxable_income=120_000)
    assert (result["surcharge"], result["after_tax"]) == (52_000, [])
    with pytest.raises(Problem, match=r"^foreign"):
        roi(foreign=True)


def test_a_fund_is_told_that_it_cannot_borrow_for_a_dwelling():
    assert warns(cash_flow(owner="smsf"), "not allowed")
    assert not warns(cash_flow(owner="smsf", contract_date="2026-08-09"), "not allowed")


def test_owners_and_loans_take_the_names_that_a_caller_would_guess():
    exact = roi(
        owners=[{"share_percent": 70, "taxable_income": 180_000}, {"taxable_income": 0, "owner": "company"}],
        loans=[{"amount": 400_000, "interest_rate": 6, "years": 25}],
    )
    guessed = roi(
        owners=[{"share": "70%", "income": "$180k"}, {"income": 0, "type": "company"}],
        loans=[{"name": "Bank", "amount": "400k", "rate": 6, "loan_years": 25}],
    )
    assert (guessed["irr"], guessed["years"]) == (exact["irr"], exact["years"])


@pytest.mark.parametrize("purchase", [True, False])
def test_each_loan_can_be_interest_only_or_not_whatever_the_purchase_says(purchase):
    loans = [
        {"amount": 100_000, "interest_rate": 6, "interest_only": True},
        {"amount": 500_000, "interest_rate": 6, "interest_only": False},
    ]
    assert cash_flow(loans=loans, interest_only=purchase)["monthly_repayment"] == 500 + 2_997.75


def test_a_deposit_given_beside_loans_is_said_to_be_ignored():
    result = cash_flow(loans=[{"amount": 400_000}], deposit_percent=10)
    assert result["loan"] == 400_000
    assert warns(result, "deposit_percent was ignored")


@pytest.mark.parametrize("settled", ["2027-01-24", "2027-01-25", "2027-03-09"])
def test_only_a_part_year_is_given_its_days(settled):
    deal = {"purchase_price": 650_000, "weekly_rent": 600, "taxable_income": 120_000, "contract_date": "2026-12-25"}
    assert figures("calculate_cash_flow", **deal, settlement_date=settled)["summary"].count(" days)") == 1
