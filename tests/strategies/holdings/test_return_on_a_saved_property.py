"""The return on a saved property taxes its sale on its history, as the other tools do."""

import pytest

from strategies.calculators import CALCULATORS
from strategies.finance.household.running import read
from strategies.holdings.household import calculate_for
from strategies.holdings.models import Holding
from strategies.holdings.sale import SaleInput, sale_of
from tests.support.calculators import TODAY

BOUGHT = {"state": "NSW", "value": 1_100_000, "owing": 400_000, "weekly_rent": 750, "years_left": 20}
BOUGHT |= {"purchase_price": 600_000, "contract_date": "2016-02-01"}
DUTY = {"description": "Stamp duty", "incurred_on": "2016-02-01", "amount": 25_000}
KITCHEN = {"description": "Kitchen", "incurred_on": "2019-05-01", "amount": 40_000}
FORMER = {"lived_in": [{"from": "2016-03-15", "to": "2024-06-30"}], "first_rented": "2024-07-15"}
FORMER |= {"value_when_first_rented": 1_000_000}
LONG_LET = {"first_rented": "2020-12-25", "value_when_first_rented": 800_000}
LET_FIRST = {"first_rented": "2016-02-01", "lived_in": [{"from": "2020-02-01", "to": "2024-06-30"}]}
LET_FIRST |= {"cost_items": [DUTY]}
NEVER_HOME = {"cost_items": [DUTY, KITCHEN], "capital_works_claimed": 30_000}
PUMP = {"name": "Pump", "cost": 8000, "life_years": 40, "method": "prime_cost", "second_hand": False}
FLAT = {"growth_percent": 0, "inflation_percent": 0, "selling_percent": 0}  # so the whole gain is halved
ASKED = {"purchase_price": 600_000, "weekly_rent": 750, "already_owned": True, "hold_years": 3}  # to 24 December 2029


@pytest.fixture
def work(call, caller):
    call("capture_discovery_input", annual_income=120_000)

    def working(name, **inputs):
        return calculate_for(caller.client, CALCULATORS[name], read(CALCULATORS[name], inputs), TODAY)

    return working


@pytest.mark.parametrize(
    ("history", "another_home", "net_gain"),
    [
        (FORMER, False, 0),
        (FORMER | {"first_rented": "2024-07-01"}, True, 100_000 / 2),
        (LONG_LET, False, 300_000 * 1095 / 3287 / 2),  # three of its nine years let
        (LET_FIRST, False, 475_000 * 1461 / 5076 / 2),  # the four years before moving in
        (NEVER_HOME, False, (500_000 - 65_000 + 30_000) / 2),
        (NEVER_HOME | {"use": "commercial", "interest_rate": 7}, False, (500_000 - 65_000 + 30_000) / 2),
    ],
)
def test_the_three_tools_tax_the_same_sale_alike(call, work, history, another_home, net_gain):
    call("save_holding", name="It", **BOUGHT | history)
    if another_home:
        call("save_holding", name="Home", use="home", value=900_000)
    assert float(work("calculate_roi", **ASKED | FLAT).sale.net_capital_gain) == pytest.approx(net_gain, abs=0.01)

    Holding.objects.filter(name="It").update(year_built=2010, annual_expenses=15_000)
    roi, holding = work("calculate_roi", **ASKED), Holding.objects.get(name="It")
    now, later = (sale_of(holding, SaleInput(holding="It", sale_date=day), TODAY) for day in (TODAY, roi.sale.date))
    [weighed] = work("compare_hold_or_sell", sale_date=roi.sale.date, hold_years=4).owners
    assert abs(roi.cash_needed - now.cash_after_tax) < 10  # the estimate counts today's rent as income too
    assert abs(roi.sale.tax - later.total_tax) < 1 and abs(roi.sale.tax - weighed.tax_on_sale) < 1


def test_a_home_about_to_be_let_is_taxed_only_on_growth_from_today(call, work):
    call("save_holding", name="It", use="home", **BOUGHT, value_1_july_2027=1_100_000)
    asked = ASKED | FLAT | {"growth_percent": 10}
    absent, taxed = work("calculate_roi", **asked), work("calculate_roi", **asked, absence_rule=False)
    assert (absent.sale.tax, absent.sale.owners[0].method, absent.cash_needed) == (0, "exempt", 700_000)
    assert "six-year absence rule" in absent.summary
    assert (taxed.sale.net_capital_gain, taxed.cash_needed) == (1_464_100 - 1_100_000, 700_000)


@pytest.mark.parametrize(
    ("given", "cost_base"),
    [
        ({"purchase_price": 1_100_000}, 635_000),  # its value, and not what was paid
        ({"purchase_price": 610_000}, 645_000),
        ({"buying_costs": 2000}, 637_000),
        ({"plant": [PUMP]}, 643_000 - 200 * 13.8),
    ],
)
def test_what_is_given_joins_the_saved_cost_base(call, work, given, cost_base):
    call("save_holding", name="It", **BOUGHT | NEVER_HOME)
    assert float(work("calculate_roi", **ASKED | given).sale.cost_base) == pytest.approx(cost_base, abs=20)


@pytest.mark.parametrize("given", [{"contract_date": "2012-05-01"}, {"owner": "company"}])
def test_another_purchase_or_a_company_gets_no_exemption(call, work, given):
    call("save_holding", name="It", **BOUGHT | FORMER)
    sale = work("calculate_roi", **ASKED | given).sale
    assert sale.exempt_gain is None and sale.tax > 100_000
