"""The sale of a saved property: its history as a home, what is estimated, its loans and each owner's income."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from properties.lib.errors import Problem
from strategies.holdings.models import Holding
from strategies.holdings.sale import SaleInput, sale_of
from tests.support.calculators import TODAY, assumed, warns
from tests.support.landlords import save_landlords

BOUGHT = {"state": "QLD", "value": 950_000, "purchase_price": 500_000, "contract_date": "2015-03-01"}
EXACT = {"selling_percent": 0, "buying_costs": 0}


@pytest.fixture
def sell(call):
    def selling(holding, today=TODAY, **given):
        Holding.objects.filter(name="It").delete()
        call("save_holding", name="It", **holding)
        result = sale_of(Holding.objects.get(name="It"), SaleInput(holding="It", **given), today)
        return result.model_dump(mode="json")

    return selling


def test_the_home_is_exempt_and_needs_no_history(sell):
    sale = sell({"use": "home", "value": 1_200_000, "owing": 300_000})
    assert (sale["tax"], sale["net_capital_gain"], sale["cash_after_tax"]) == (0, 0, 870_000)


def test_a_former_home_is_exempt_for_six_years_of_letting_and_is_then_taxed_from_its_value_when_let(sell):
    five_years = sell(BOUGHT | {"first_rented": "2021-12-01"})
    assert (five_years["tax"], "buying_costs" in assumed(five_years)) == (0, False)
    with pytest.raises(Problem, match="value then"):
        sell(BOUGHT | {"lived_in": [{"to": "2018-12-24"}]})
    eight_years = sell(BOUGHT | {"lived_in": [{"to": "2018-12-24"}], "value_when_first_rented": 630_000}, **EXACT)
    assert eight_years["net_capital_gain"] == pytest.approx(320_000 * 2 / 8 / 2, rel=0.002)


def test_the_absence_rule_costs_the_present_home_its_exemption_only_when_asked_for(sell, call):
    call("save_holding", name="Home", use="home", value=900_000)
    former = BOUGHT | {"first_rented": "2021-12-01", "value_when_first_rented": 750_000}
    claimed, unsaid = sell(former, absence_rule=True), sell(former, **EXACT)
    assert claimed["net_capital_gain"] == 0 and warns(claimed, "exposes your present home")
    assert unsaid["net_capital_gain"] == 100_000 and warns(unsaid, "is not claimed")


def test_a_later_sale_grows_both_its_price_and_its_2027_value_from_today(sell):
    holding = BOUGHT | {"value": 1_050_000}
    for given in ({}, {"sale_price": 1_100_000}):
        sale = sell(holding, sale_date="2032-12-25", **given)
        assert 1_050_000 < sale["value_1_july_2027"] < 1_075_000 < sale["sale_price"]
    assert sell(holding, sale_date="2032-12-25")["sale_price"] == pytest.approx(1_050_000 * 1.04**6, rel=0.001)
    assert 500_000 < sell(holding, today=date(2029, 1, 1))["value_1_july_2027"] < 1_050_000


def test_a_2019_build_with_no_costs_saved_has_its_duty_and_capital_works_estimated(sell):
    built = BOUGHT | {"contract_date": "2019-06-25", "new_dwelling": True}
    sale = sell(built, selling_percent=0)
    estimates = assumed(sale)
    assert 15_925 + 3_000 < estimates["buying_costs"] < 22_000
    assert estimates["capital_works_claimed"] == pytest.approx(estimates["construction_cost"] * 0.025 * 7.5, rel=0.005)
    assert sale["cost_base"] == 500_000 + estimates["buying_costs"] - estimates["capital_works_claimed"]
    assert sale["net_capital_gain"] == (950_000 - sale["cost_base"]) / 2 > 225_000
    assert "counts an estimated" in sale["summary"]
    assert sell(built, **EXACT, capital_works_claimed=0)["net_capital_gain"] == 225_000


@pytest.mark.parametrize(
    ("more", "added"),
    [
        ({"cost_items": [{"description": "Stamp duty", "incurred_on": "2015-04-01", "amount": 9_000}]}, 9_000),
        ({"cost_items": [{"description": "Legals", "incurred_on": "2015-04-01", "amount": 2_000}]}, 2_000 + 15_900),
        ({"cost_items": [{"description": "Kitchen", "incurred_on": "2015-04-01", "amount": 30_000}]}, 30_000 + 15_900),
        ({"state": "ACT"}, 3_700),  # its duty was a deduction
    ],
)
def test_duty_is_counted_once(sell, more, added):
    assert sell(BOUGHT | more)["costs_added"] == added


def test_a_deposit_borrowed_on_the_home_is_shown_as_still_owed(sell, call):
    call("save_holding", name="Home", use="home", value=900_000)
    loans = {"owing": 400_000, "other_loans": [{"balance": 120_000, "secured_on": "Home"}]}
    sale = sell(BOUGHT | loans, taxable_income=100_000)
    assert (sale["loans_repaid"], sale["loans_elsewhere"]) == (400_000, 120_000)
    assert sale["cash_after_all_loans"] == pytest.approx(sale["cash_after_tax"] - 120_000)
    assert "$120,000" in sale["summary"]
    assert call("estimate_sale", holding="Home")["loans_repaid"] == 120_000


def test_a_loan_with_its_terms_saved_is_paid_down_until_the_sale(sell):
    loan = {"owing": 400_000, "interest_rate": 6, "years_left": 25}
    assert sell(BOUGHT | loan, sale_date="2031-12-25")["loans_repaid"] == pytest.approx(359_728, abs=2)
    assert sell(BOUGHT | loan | {"interest_only": True}, sale_date="2031-12-25")["loans_repaid"] == 400_000


def test_each_owner_has_an_income(sell, pages):
    joint = BOUGHT | {"owners": [{"name": "Ann"}, {"name": "Bo"}]}
    assert sell(joint, **EXACT, taxable_income=130_000)["tax"] is None
    incomes = [{"name": "ann", "taxable_income": 130_000}, {"name": "Bo", "taxable_income": 40_000}]
    sale = sell(joint, **EXACT, owners=incomes)
    assert sale["tax"] == sum(each["tax"] for each in sale["owners"]) == 84_775
    assert sale["cash_after_tax"] == 950_000 - sale["total_tax"] == 950_000 - 84_775 - sale["division_293"]
    page = pages.get(f"/portfolio/{Holding.objects.get().id}/sale").text
    assert all(text in page for text in ('value="Ann"', 'value="Bo"', "owners.1.taxable_income"))
    with pytest.raises(Problem, match="Ann and Bo"):
        sell(joint, owners=[{"name": "Cy", "taxable_income": 1}])


RECENT = {"state": "QLD", "value": 720_000, "purchase_price": 700_000, "contract_date": "2026-08-01"}
GEARED_TERMS = {"weekly_rent": 620, "owing": 630_000, "interest_rate": 6.5, "years_left": 30}
GEARED = GEARED_TERMS | {"name": "It"}
PAID_OFF = BOUGHT | {"name": "Other", "weekly_rent": 1_200}


@pytest.mark.parametrize(
    ("holdings", "has_losses"),
    [
        ([RECENT | GEARED], True),
        ([RECENT | GEARED, PAID_OFF], False),  # the other's profit uses them up
        ([RECENT | GEARED | {"owners": [{"name": "Me"}, {"name": "Wife"}]}], True),
        ([BOUGHT | GEARED], False),
        ([BOUGHT | GEARED | {"owners": [{"name": "Co", "owner": "company"}]}], True),
    ],
)
def test_a_later_sale_counts_the_losses_built_up_and_is_taxed_as_the_projections_tax_it(call, holdings, has_losses):
    call("capture_discovery_input", annual_income=130_000, partner_income=50_000)
    for each in holdings:
        call("save_holding", **each)
    day = f"{date.today().year + 9}-06-30"
    sale = call("estimate_sale", holding="It", sale_date=day)
    weighed = call("compare_hold_or_sell", holding="It", sale_date=day, with_household=True)["sale_dates"][-1]
    plan = call("plan_portfolio", years=11, paths=0, with_household=True, sales=[{"property": "It", "date": day}])
    [planned] = plan["sales"]
    assert [weighed["tax_on_sale"], planned["tax"]] == pytest.approx([sale["total_tax"]] * 2, abs=1)
    assert ("losses carried to the sale" in sale["summary"]) == has_losses


def test_a_sale_this_year_is_taxed_with_every_rent_since_1_july(sell, call):
    call("capture_discovery_input", annual_income=90_000)
    loan = {"owing": 600_000, "interest_rate": 6.5, "interest_only": True}
    call("save_holding", name="Other", state="NSW", value=700_000, weekly_rent=600, annual_expenses=6_000, **loan)
    sale = sell(BOUGHT | {"weekly_rent": 700, "annual_expenses": 6_000, "land_value": 1}, sale_date="2027-03-15")
    own, other = (700 * 50 * 0.923 - 6_000) * 258 / 365, 600 * 50 * 0.923 - 6_000 - 39_000
    assert assumed(sale)["taxable_income"] == pytest.approx(90_000 + own + other, abs=1)


@pytest.mark.parametrize("days", [0, 75, 1_050])
def test_every_tool_taxes_a_sale_alike_whatever_its_day(call, days):
    save_landlords(call)
    name, day = "12 Fyans St, Geelong", str(timezone.localdate() + timedelta(days=days))
    sale = call("estimate_sale", holding=name, sale_date=day)
    weighed = call("compare_hold_or_sell", holding=name, sale_date=day, with_household=True)["owners"]
    plan = call("plan_portfolio", years=5, paths=0, with_household=True, sales=[{"property": name, "date": day}])
    taxes = [sum(each["tax_on_sale"] for each in weighed), plan["sales"][0]["tax"]]
    assert taxes == pytest.approx([sale["total_tax"]] * 2, abs=1)


@pytest.mark.parametrize(
    ("other", "land"), [({"use": "commercial"}, 700_000), ({"new_dwelling": True}, 900_000), ({}, 1_100_000)]
)
def test_every_tool_estimates_a_holdings_land_alike(call, other, land):
    call("capture_discovery_input", annual_income=130_000)
    call("save_holding", **BOUGHT | GEARED)
    day = f"{date.today().year + 4}-06-30"

    def figures(**known):
        Holding.objects.filter(name="Other").delete()
        call("save_holding", **PAID_OFF | {"value": 2_000_000} | other | known)
        weighed = call("compare_hold_or_sell", holding="It", sale_date=day, with_household=True)["sale_dates"][-1]
        plan = call("plan_portfolio", years=6, paths=0, with_household=True)
        portfolio = call("review_portfolio")
        return weighed, plan["years"], portfolio["land_tax"]

    assert figures() == figures(land_value=land)


def test_an_income_that_is_not_saved_is_not_taken_for_none(sell, call):
    later = {"sale_date": "2036-06-30", "growth_percent": 7, "taxable_income": 130_000}
    unsaved = sell(RECENT | GEARED_TERMS, **later)
    call("capture_discovery_input", annual_income=130_000)
    saved = sell(RECENT | GEARED_TERMS, **later)
    assert saved["total_tax"] > 0
    assert (unsaved["total_tax"], unsaved["summary"]) == (saved["total_tax"], saved["summary"])


def test_losses_are_carried_however_far_off_the_sale_is(sell, call):
    call("capture_discovery_input", annual_income=130_000)
    sale = sell(RECENT | GEARED_TERMS | {"weekly_rent": 250}, sale_date=f"{TODAY.year + 35}-06-30")
    assert "losses carried to the sale" in sale["summary"]


def test_a_pensioner_is_spared_the_minimum_tax(sell):
    held = {"state": "QLD", "value": 415_000, "purchase_price": 400_000, "contract_date": "2027-08-02"}
    given = EXACT | {"today": date(2029, 8, 2), "taxable_income": 0, "inflation_percent": 0}
    assert sell(held, **given)["tax"] == 15_000 * 0.3
    assert sell(held, income_support=True, **given)["tax"] == 0  # under the tax-free threshold
