"""An input that is left out is estimated, and a verdict says where an estimate would turn it."""

import re
from decimal import Decimal

import pytest

from properties.lib.errors import Problem
from properties.states import STATE_NAMES
from strategies.finance.turning_points import where_it_turns
from tests.support.calculators import HOUSE, assumed, figures, warns

VIC = {"state": "VIC", "purchase_price": 700_000, "weekly_rent": 620}
QLD = {"state": "QLD", "purchase_price": 700_000, "weekly_rent": 580}
TRUST = {"state": "NSW", "purchase_price": 1_100_000, "weekly_rent": 700, "owner": "discretionary_trust"}
SITE = {"state": "VIC", "land_price": 900_000, "dwellings": 3, "build_cost_each": 380_000, "sale_price_each": 950_000}


def land_tax(**given):
    costs = figures("calculate_cash_flow", **given)["expenses"]
    return sum(each["amount"] for each in costs if each["name"] == "Land tax")


def turns_at(result):
    found = re.search(r"The verdict turns on .*?: at \$([\d,]+) or (more|less)", result["summary"])
    value = int(found[1].replace(",", ""))
    return value, value + (1_000 if found[2] == "less" else -1_000)


def test_land_tax_is_on_an_estimated_land_value_that_is_shown():
    result = figures("calculate_cash_flow", **VIC)
    assert assumed(result)["land_value"] == 455_000 and "estimated land value of $455,000" in result["summary"]
    assert land_tax(**VIC) == figures("calculate_land_tax", state="VIC", land_value=455_000)["land_tax"] == 1_815
    assert land_tax(**VIC, strata=4_000) == land_tax(**VIC, property_type="unit") == 975
    assert (land_tax(**VIC, land_tax=700), land_tax(**VIC, land_tax=0)) == (700, 0)


@pytest.mark.parametrize("land", [(None, None), (450_000, 400_000)])
def test_land_tax_decides_between_two_houses(land):
    houses = [each | {"land_value": value} for each, value in zip((VIC, QLD), land, strict=True)]
    assert figures("compare_properties", properties=houses)["best"]["state"] == "QLD"


def test_a_trust_in_nsw_makes_a_loss_and_is_told_what_land_value_would_change_that():
    result = figures("calculate_roi", **TRUST)
    turned, not_yet = (figures("calculate_roi", **TRUST, land_value=each)["profit"] for each in turns_at(result))
    assert result["profit"] < not_yet < 0 <= turned
    assert "turns on" not in figures("calculate_roi", **TRUST, land_value=750_000)["summary"]


def test_a_close_comparison_says_what_would_change_its_winner():
    def winner(**own):
        return figures("compare_properties", properties=[VIC | {"weekly_rent": 645} | own, QLD])

    turned, not_yet = (winner(land_value=each)["best"]["state"] for each in turns_at(winner()))
    assert not_yet == winner()["best"]["state"] != turned


def test_a_verdict_that_holds_for_any_likely_value_says_nothing():
    def verdict(value):
        return "it fails" if value >= 120_000 else "it works"

    said = [where_it_turns("the fees", Decimal(each), "it works", verdict) for each in (100_000, 70_000)]
    assert said == [" The verdict turns on the fees, estimated at $100,000: at $120,000 or more, it fails.", ""]


def test_running_costs_include_land_tax_unless_a_land_value_is_given_too():
    assert land_tax(**VIC, annual_expenses=6_000) == 0
    assert land_tax(**VIC, annual_expenses=6_000, land_value=450_000) == 1_800


def test_other_land_counts_whether_or_not_the_buyer_is_named():
    deal = {"state": "NSW", "purchase_price": 950_000, "weekly_rent": 750, "land_value": 600_000}
    held = [{"land_value": 1_400_000, "owners": [{"name": "Mia"}]}]
    assert land_tax(**deal, other_land=[{"land_value": 1_400_000}]) == land_tax(**deal, other_land=held) == 9_600
    assert land_tax(**deal, other_land=held, owners=[{"name": "Tom", "taxable_income": 90_000}]) == 0


def test_land_in_one_state_is_not_shared_with_a_property_in_another():
    with pytest.raises(Problem, match=r"^other_land_value"):
        figures("compare_properties", properties=[VIC, QLD], other_land_value=500_000)


def test_a_new_loss_offsets_the_rent_of_another_dwelling():
    owner = {"taxable_income": 150_000, "other_net_rent": 24_063}
    year = figures("calculate_cash_flow", **HOUSE, owners=[owner])["after_tax"][1]
    assert (year["financial_year"], year["tax_saving"]) == ("2027-28", 12_700 * 0.39)


def test_depreciation_is_estimated_where_the_buildings_age_is_known():
    def second_year(**given):
        result = figures("calculate_roi", **HOUSE, taxable_income=120_000, **given)
        return assumed(result).get("construction_cost"), result["years"][2]["depreciation"]

    assert second_year(new_dwelling=True) == (304_000, 7_600)
    assert second_year(year_built=2012) == (169_000, 4_225)
    assert second_year(year_built=1970) == second_year() == (None, 0)


def test_the_year_built_is_asked_for_only_where_a_larger_loss_would_save_tax():
    assert not warns(figures("calculate_roi", **HOUSE), "year built")
    assert warns(figures("calculate_roi", **HOUSE, contract_date="2026-05-01"), "year built")


def test_duty_in_the_act_is_deducted_once_and_leaves_the_cost_base():
    result = figures("calculate_roi", **HOUSE | {"state": "ACT"}, taxable_income=150_000, buying_costs=3_000)
    first, duty = result["years"][0], result["duty"]
    assert [year["duty_deducted"] for year in result["years"][:2]] == [duty, None]
    assert first["rental_result"] == pytest.approx(first["rent"] - first["expenses"] - first["interest"] - duty)
    assert (result["sale"]["cost_base"], result["cash_needed"]) == (653_000, 133_000 + duty)


def test_other_debt_raises_the_risk_and_its_rent_counts_as_income():
    def risk(**given):
        return figures("assess_risk", **QLD, taxable_income=220_000, cash_buffer=80_000, **given)

    loaded = risk(existing_debt=2_660_000, existing_weekly_rent=2_400)
    assert (risk()["rating"], loaded["rating"]) == ("medium", "high")
    assert loaded["debt_to_income"] == round((2_660_000 + 560_000) / (220_000 + 52 * 2_980), 2)
    assert risk()["score"] <= risk(existing_debt=200_000)["score"] < loaded["score"]


def test_a_commercial_purchase_needs_a_commercial_deposit():
    shop = {"state": "SA", "purchase_price": 1_000_000, "use": "commercial"}
    assert figures("calculate_buying_costs", **shop)["deposit"] == 350_000
    assert figures("calculate_buying_costs", **shop, deposit_percent=25)["deposit"] == 250_000
    result = figures("calculate_cash_flow", **shop, weekly_rent=1_200)
    assert (result["loan"], result["interest_rate"]) == (650_000, 7.5)


def test_a_developments_fees_and_finance_are_estimated():
    result = figures("calculate_development", **SITE)
    estimates = {name: assumed(result)[name] for name in ("fees", "finance_costs", "holding_costs", "legal_costs")}
    assert list(estimates.values()) == [143_000, 125_000, 11_000, 10_000] and result["margin_on_cost"] == 11.48
    assert figures("calculate_development", **SITE, **estimates)["profit"] == result["profit"]
    assert figures("calculate_development", **SITE, fees=0, finance_costs=0)["margin_on_cost"] > 26


def test_a_development_near_its_target_says_what_fees_would_change_that():
    site = SITE | {"sale_price_each": 1_040_000}
    assert re.search(r"turns on the fees.*or more, .*misses", figures("calculate_development", **site)["summary"])


def test_only_a_large_renovation_is_warned_of_gst():
    flip = {"state": "QLD", "purchase_price": 500_000, "sale_price": 800_000}
    assert [warns(figures("calculate_flip", **flip, renovation_cost=each), "GST") for each in (30_000, 150_000)] == [
        False,
        True,
    ]


def test_a_vacant_shop_costs_its_outgoings_as_well_as_its_rent():
    shop = {"state": "SA", "purchase_price": 1_000_000, "net_rent": 60_000, "vacancy_months": 6}
    assert figures("calculate_commercial", **shop)["vacancy_cost"] == 36_000
    assert figures("calculate_commercial", **shop, outgoings=0)["vacancy_cost"] == 30_000


def test_a_funds_cash_flow_bears_land_tax():
    estimated, none = (figures("check_smsf", **VIC, land_value=each) for each in (None, 0))
    assert none["net_cash_flow"] - estimated["net_cash_flow"] == 1_815 and assumed(estimated)["land_value"] == 455_000


def test_with_no_state_land_tax_is_the_average_of_the_eight_and_its_range_is_given():
    deal = {"purchase_price": 700_000, "weekly_rent": 620}
    each = [land_tax(**deal, state=state) for state in STATE_NAMES]
    assert land_tax(**deal) == round(sum(each) / 8) > 0
    assert land_tax(**deal, annual_expenses=9_000) == land_tax(**deal, land_tax=0) == 0
    for tool in ("calculate_cash_flow", "calculate_roi", "assess_risk"):
        result = figures(tool, **deal)
        assert f"from $0 to ${max(each):,.0f}" in result["summary"]
        assert result["net_cash_flow"] == pytest.approx(
            figures(tool, **deal, land_tax=0)["net_cash_flow"] - land_tax(**deal)
        )


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("calculate_roi", QLD),
        ("compare_properties", {"properties": [QLD, VIC]}),
        ("compare_home_or_rentvest", {"home_price": 800_000, "home_state": "QLD", "rent_paid": 600}),
        ("compare_uses_of_cash", {"cash": 50_000, "home_loan": 400_000, "fund_return_percent": 8}),
    ],
)
def test_an_assumed_income_is_said_with_the_verdict(tool, given):
    assert "assumed income of $100,000" in figures(tool, **given)["summary"].partition("\n\n")[0]
    assert "assumed income" not in figures(tool, **given, taxable_income=100_000)["summary"]


def test_a_verdict_that_another_income_would_change_says_at_what_income():
    given = {"cash": 50_000, "home_loan": 400_000, "home_interest_rate": 6, "fund_return_percent": 8}
    result = figures("compare_uses_of_cash", **given)
    income = int(re.search(r"turns on your income, .*?: at \$([\d,]+)", result["summary"])[1].replace(",", ""))
    assert figures("compare_uses_of_cash", **given, taxable_income=income)["best"] != result["best"]
