from datetime import date
from decimal import Decimal

import pytest
from pydantic import ValidationError

from properties.lib.errors import Problem
from properties.states import STATE_NAMES
from properties.templatetags.cards import card
from strategies.finance.portfolio.inputs import PortfolioInput
from strategies.finance.portfolio.portfolio import calculate_portfolio
from tests.support.calculators import work

HOME = {"name": "Home", "use": "home", "value": 1_100_000, "owing": 600_000}
FIRST = {"state": "VIC", "value": 700_000, "owing": 480_000, "land_value": 400_000}
SECOND = {"state": "VIC", "value": 620_000, "owing": 400_000, "land_value": 330_000}
LET = {"weekly_rent": 600, "annual_expenses": 6500, "interest_rate": 6.5, "interest_only": True}
COUPLE = [{"name": "Ann"}, {"name": "Bo"}]


def portfolio(*holdings, **more):
    return calculate_portfolio(PortfolioInput.model_validate({"holdings": holdings} | more), date(2026, 12, 25))


def land(state, value, **more):
    return {"state": state, "value": 2_000_000, "land_value": value} | more


def test_equity_alone_is_never_a_yes():
    found = portfolio(HOME, FIRST, SECOND, next_price=500_000)
    assert (found.lvr, found.usable_equity, found.land_tax) == (Decimal("61.16"), 456_000, 3030)
    assert (found.can_buy, found.max_price, found.net_cash_flow) == (None, None, None)
    assert "What do you earn" in found.summary
    assert found.missing[0] == "annual_income"


@pytest.mark.parametrize(
    ("holdings", "tax"),
    [
        ([land("VIC", 400_000), land("TAS", 125_000), land("NT", None)], 1650 + 50),
        ([land("QLD", 1_000_000, owners=COUPLE)], 0),
        ([land("QLD", 1_000_000, owners=COUPLE), land("QLD", 200_000, owners=[{"name": "ANN"}])], 1500),
        ([land("NSW", 600_000, owners=COUPLE), land("NSW", 600_000, owners=COUPLE[::-1])], 2100),
        ([land("NSW", 600_000, owners=[{"name": "Trust", "owner": "trust"}]), land("NSW", 600_000)], 9600),
        ([land("ACT", 100_000), land("ACT", 100_000), land("ACT", 900_000, use="commercial")], 2 * (1778 + 540)),
        ([land("WA", 400_000, perth_metro=True), land("WA", 420_000)], 1300 + 140),
        ([land("VIC", 900_000, use="home")], 0),
        ([land("VIC", 400_000), land("VIC", None)], 10_950),  # with $1,300,000 estimated
    ],
)
def test_land_tax_is_added_up_by_state_and_owner(holdings, tax):
    found = portfolio(*holdings)
    assert found.land_tax == tax
    assert sum(bill.land_tax for bill in found.land_tax_bills) == sum(row.land_tax or 0 for row in found.holdings)


def test_a_rental_with_no_state_adds_the_average_of_the_states():
    found = portfolio(land("VIC", 400_000), land(None, 400_000))
    average = sum(portfolio(land(state, 400_000)).land_tax for state in STATE_NAMES) / 8
    assert found.land_tax == 1650 + round(average)
    assert "Land tax is **estimated**" in found.summary


def test_a_joint_owner_with_other_land_gets_a_second_assessment():
    found = portfolio(land("NSW", 1_000_000, owners=COUPLE), land("NSW", 900_000, owners=COUPLE[:1]))
    assert [(bill.taxpayer, bill.land_tax) for bill in found.land_tax_bills] == [("Ann and Bo", 0), ("Ann", 5300)]
    assert found.land_tax == 5300


def test_a_property_with_no_owner_named_is_not_a_third_taxpayers():
    found = portfolio(land("QLD", 500_000), land("QLD", 600_000, owners=COUPLE))
    assert [(bill.taxpayer, bill.land_tax) for bill in found.land_tax_bills] == [("Ann", 2500), ("Bo", 0)]
    named = portfolio(land("QLD", 500_000), land("QLD", 600_000, owners=COUPLE), land("VIC", 0, owners=COUPLE[:1]))
    assert [bill.taxpayer for bill in named.land_tax_bills if bill.land_tax] == ["Bo"]


def test_interest_follows_a_loans_purpose_and_lvr_follows_its_security():
    loans = [
        {"balance": 100_000, "secured_on": "home", "interest_rate": 6, "interest_only": True},
        {"balance": 20_000, "private": True},
    ]
    home, rental = portfolio(HOME, FIRST | LET | {"other_loans": loans}).holdings
    assert (home.secured_debt, rental.secured_debt) == (700_000, 500_000)
    assert rental.cash_flow == 30_000 - 2310 - 6500 - 1650 - 31_200 - 6000


def test_one_more_purchase_borrows_what_savings_do_not_cover_and_joins_the_land_tax_bill():
    purchase = {"next_price": 600_000, "next_weekly_rent": 550, "next_land_value": 300_000, "savings": 50_000}
    found = portfolio(HOME, FIRST | LET, SECOND | LET, annual_income=350_000, **purchase)
    after = found.next_purchase
    assert (after.duty, after.cash_needed, after.from_equity) == (31_070, 155_707.5, 105_707.5)
    assert (after.debt_after, after.land_tax_after) == (1_480_000 + 480_000 + 105_707.5, 4920)
    assert found.can_buy is True
    assert "$2,065,708" in card("calculation", "calculate_portfolio", "", {}, found.model_dump(mode="json"))
    assert portfolio(HOME, FIRST | LET, SECOND | LET, annual_income=120_000, **purchase).can_buy is False


def test_no_income_makes_up_for_having_no_deposit():
    found = portfolio(FIRST | {"owing": 650_000}, annual_income=900_000, next_price=400_000)
    assert (found.usable_equity, found.can_buy) == (0, False)
    assert found.next_purchase.shortfall == found.next_purchase.cash_needed


def test_bad_holdings_are_refused_by_name():
    with pytest.raises(ValidationError, match="owners: the shares must add up to 100%"):
        portfolio(FIRST | {"owners": [{"name": "Ann", "share_percent": 60}]})
    with pytest.raises(Problem, match="secured_on"):
        portfolio(FIRST | {"other_loans": [{"balance": 1, "secured_on": "Nowhere"}]})
    with pytest.raises(Problem, match=r"^next_state"):
        portfolio(HOME, next_price=500_000)


def test_the_largest_purchase_is_a_no_and_not_a_crash():
    assert portfolio(FIRST, next_price=10_000_000_000).can_buy is False


def test_unknown_rents_are_no_ground_for_a_no():
    found = portfolio(HOME, FIRST, SECOND, annual_income=120_000, next_price=400_000)
    assert (found.can_buy, found.max_price) == (None, None)
    assert "turns on the rents" in found.summary


def test_a_home_loan_is_not_counted_again_as_a_housing_cost():
    def most(*holdings, **more):
        return portfolio(*holdings, annual_income=190_000, savings=400_000, **more).max_price

    assert most(HOME, FIRST | LET, monthly_housing_cost=3500) == most(HOME, FIRST | LET) > 0
    assert most(FIRST | LET, monthly_housing_cost=3500) < most(FIRST | LET)


def test_a_bill_in_wa_says_when_it_leaves_out_the_perth_levy():
    assert any("Perth" in each for each in portfolio(land("WA", 670_000)).warnings)
    assert not any("Perth" in each for each in portfolio(land("WA", 670_000, perth_metro=True)).warnings)


def test_a_holding_bears_only_its_own_state_s_land_tax():
    held = portfolio({"state": "VIC", "value": 700_000, "weekly_rent": 620})
    alone = work("calculate_cash_flow", state="VIC", purchase_price=700_000, weekly_rent=620, deposit_percent=100)
    assert held.net_cash_flow == alone.net_cash_flow
