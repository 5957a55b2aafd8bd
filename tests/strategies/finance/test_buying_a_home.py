import pytest

from properties.lib.errors import Problem
from properties.states import STATE_NAMES
from tests.support.calculators import HOUSE, assumed, figures, warns


def duty(state, price, buyer="first_home", **given):
    return figures("calculate_stamp_duty", state=state, price=price, buyer=buyer, **given)


def cash(state, price, **given):
    given = {"buyer": "first_home", "deposit_percent": 5} | given
    return figures("calculate_buying_costs", state=state, purchase_price=price, **given)


def test_the_summary_names_the_concession_its_conditions_and_an_investors_duty():
    result = duty("QLD", 700_000, "owner-occupier")
    assert (result["duty"], result["investor_duty"], result["concession"]) == (17_350, 24_525, "home concession")
    assert all(words in result["summary"] for words in ("saves $7,175", "would pay $24,525", "stay a year"))


@pytest.mark.parametrize(
    ("state", "price", "given", "words"),
    [
        ("NSW", 1_100_000, {}, "ends at $1,000,000"),
        ("SA", 600_000, {}, "new homes and land only"),
        ("TAS", 600_000, {}, "to 30 June 2026"),
        ("NT", 600_000, {}, "no first home concession"),
        ("QLD", 600_000, {"foreign": True}, "citizen or permanent resident"),
        ("VIC", 800_000, {"share_percent": 50}, "part of a home"),
    ],
)
def test_a_first_home_that_gets_nothing_is_told_why(state, price, given, words):
    result = duty(state, price, **given)
    assert result["concession"] is None and result["duty"] == result["investor_duty"]
    assert words in result["summary"] and "No concession applies" in result["summary"]


@pytest.mark.parametrize("state", STATE_NAMES)
@pytest.mark.parametrize("kind", [{}, {"new_dwelling": True}, {"vacant_land": True}])
def test_a_concession_never_costs_more_and_duty_never_falls_as_the_price_rises(state, kind):
    last = 0
    for price in range(50_000, 1_600_000, 49_900):
        first, home = duty(state, price, **kind), duty(state, price, "home", **kind)
        assert last <= first["duty"] <= home["duty"] <= home["investor_duty"]
        last = first["duty"]


@pytest.mark.parametrize(
    ("state", "price", "fees"),
    [
        ("SA", 750_000, 7_697),
        ("QLD", 750_000, 3_150),
        ("VIC", 750_999, 1_988.5),
        ("VIC", 3_000_000, 3_743.2),
        ("WA", 100_000, 460.2),
        ("WA", 200_001, 500.2),
        ("NSW", 750_000, 365.46),
    ],
)
def test_registration_follows_each_registrys_scale(state, price, fees):
    assert duty(state, price, "investor")["registration_fees"] == fees


@pytest.mark.parametrize(
    ("state", "price", "kind", "grant"),
    [
        ("QLD", 749_999, "new_dwelling", 30_000),
        ("QLD", 750_000, "new_dwelling", 0),
        ("VIC", 750_000, "new_dwelling", 10_000),
        ("NSW", 650_000, "new_dwelling", 0),
        ("SA", 2_000_000, "new_dwelling", 15_000),
        ("SA", 300_000, "vacant_land", 0),
    ],
)
def test_a_grant_needs_a_new_home_within_the_cap(state, price, kind, grant):
    assert duty(state, price, **{kind: True})["grant"] == grant
    assert duty(state, price)["grant"] == duty(state, price, "home", **{kind: True})["grant"] == 0


def test_a_first_home_with_five_per_cent_down_pays_no_duty_or_insurance():
    result = cash("NSW", 750_000)
    assert (result["duty"], result["lmi"], result["cash_needed"]) == (0, 0, 37_500 + 3_365.46)
    assert result["lmi_saved"] == cash("NSW", 750_000, buyer="home")["lmi"] > 30_000
    assert cash("NSW", 750_000, deposit_scheme=False)["lmi"] == result["lmi_saved"]


def test_the_deposit_scheme_has_a_lower_cap_in_the_regions():
    city, country = cash("VIC", 700_000), cash("VIC", 700_000, regional=True)
    assert city["lmi"] == 0 and assumed(city)["regional"] is False and "stops at $650,000" in city["summary"]
    assert country["lmi"] > 0 and cash("VIC", 950_001)["lmi"] > 0


def test_only_a_single_parent_may_put_two_per_cent_down():
    assert cash("WA", 500_000, deposit_percent=2, single_parent=True)["lmi"] == 0
    with pytest.raises(Problem, match="under 5%"):
        cash("WA", 500_000, deposit_percent=2)


def test_a_grant_is_shown_beside_the_cash_and_not_taken_off_it():
    result = cash("QLD", 700_000, new_dwelling=True, buying_costs=6_000)
    assert (result["cash_needed"], result["grant"]) == (41_000, 30_000) and "$11,000 of your own" in result["summary"]


def test_every_purchase_counts_registration_unless_its_costs_are_given():
    costs = cash("SA", 750_000, buyer="investor", deposit_percent=20)
    assert costs["other_costs"] == 3_000 + 7_697
    deal = figures("calculate_cash_flow", **HOUSE | {"state": "SA", "purchase_price": 750_000})
    assert deal["cash_needed"] == costs["cash_needed"]
    low = cash("SA", 750_000, buying_costs=2_000)
    assert low["other_costs"] == 2_000 and warns(low, "$7,697")


def test_commercial_property_cannot_be_a_home():
    with pytest.raises(Problem, match="buyer: commercial"):
        duty("VIC", 500_000, use="commercial")


@pytest.mark.parametrize("state", STATE_NAMES)
def test_a_first_home_buyers_savings_go_as_far_as_the_cash_to_buy_allows(state):
    given = {"state": state, "savings": 60_000, "deposit_percent": 5}
    power = figures("calculate_borrowing_power", **given, buyer="first_home")
    price = power["max_price"]
    assert cash(state, price)["cash_needed"] <= 60_000 < cash(state, price + 1_000)["cash_needed"]
    assert price > figures("calculate_borrowing_power", **given)["max_price"] and "weekly_rent" not in power["missing"]


def test_a_first_home_with_no_state_leads_with_the_scheme_at_a_price_that_holds_in_every_state():
    given = {"buyer": "first_home", "savings": 60_000, "annual_income": 110_000}
    found = figures("calculate_borrowing_power", **given)
    price = found["max_price_with_deposit_scheme"]
    each = [figures("calculate_borrowing_power", **given, state=state) for state in STATE_NAMES]
    assert found["max_price"] < price == min(one["max_price_with_deposit_scheme"] for one in each)
    assert found["summary"].startswith(f"You could buy for up to **${price:,.0f}** if you qualify")
    assert figures("calculate_borrowing_power", **given, deposit_percent=5)["lmi"] == 0
