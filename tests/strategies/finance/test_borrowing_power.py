import pytest

from properties.lib.errors import Problem
from tests.support.calculators import assumed, figures, warns

COUPLE = {"annual_income": 140_000, "partner_income": 95_000, "weekly_rent": 0, "state": "NSW"}


def power(**changes):
    return figures("calculate_borrowing_power", **COUPLE | changes)


def line(result, words):
    return sum(each["amount"] for each in result["budget"] if words in each["name"])


def repayment(amount, rate, years):
    return figures("calculate_loan", amount=amount, interest_rate=rate, years=years)["monthly_repayment"]


def test_a_mortgage_bears_the_buffer_however_it_is_given():
    as_rent = power(monthly_housing_cost=3_550)
    by_balance = power(existing_debt=560_000)["max_loan"]
    assert as_rent["max_loan"] - by_balance == pytest.approx(152_000, abs=500)
    assert power(existing_debt=560_000, monthly_housing_cost=3_550)["max_loan"] == by_balance
    by_repayment = power(monthly_housing_cost=3_550, housing="mortgage")
    assert by_repayment["max_loan"] == pytest.approx(by_balance, rel=0.03)
    assert assumed(by_repayment)["existing_debt"] == 539_000 and by_repayment["debt_to_income"] > 5
    assert f"If it is a mortgage, the loan is about ${by_repayment['max_loan']:,}" in as_rent["summary"]


def test_a_loan_that_is_nearly_repaid_is_tested_over_what_is_left_of_it():
    result = power(existing_debt=100_000, monthly_housing_cost=repayment(100_000, 6.9, 4))
    assert line(result, "tested") == -repayment(100_000, 9.9, 4)


def test_someone_who_rents_and_has_a_rental_pays_both():
    result = power(existing_debt=500_000, existing_weekly_rent=550, monthly_housing_cost=3_000)
    assert (line(result, "Rent that you pay"), line(result, "tested")) == (-3_000, -repayment(500_000, 9.9, 30))


def test_each_loan_is_tested_on_its_own_terms():
    loans = [
        {"name": "Home", "balance": 300_000, "interest_rate": 5.5, "years_left": 12, "home": True},
        {"name": "Unit", "balance": 400_000, "interest_rate": 7, "years_left": 24, "interest_only_years": 4},
    ]
    result = power(existing_loans=loans, monthly_housing_cost=2_900)
    assert line(result, "Home, tested at 8.5%") == -repayment(300_000, 8.5, 12)
    assert line(result, "Unit, tested at 10%") == -repayment(400_000, 10, 20)
    assert line(result, "Rent that you pay") == 0
    assert sum(each["amount"] for each in result["budget"]) == pytest.approx(result["monthly_surplus"])


def test_a_portfolios_loans_are_tested_on_their_own_terms():
    def highest(**terms):
        home = {"use": "home", "state": "QLD", "value": 2_000_000, "owing": 400_000} | terms
        return figures("calculate_portfolio", holdings=[home], annual_income=180_000)["max_price"]

    assert highest(years_left=10) < highest(interest_only_until="2031-01-01") < highest() < highest(interest_rate=5)


def test_living_costs_have_a_floor_that_follows_the_household():
    low = power(monthly_living_costs=800, children=2)
    assert line(low, "Living") == -4_300 and warns(low, "raised from $800")
    assert line(power(monthly_living_costs=5_000), "Living") == -5_000


def test_an_investors_own_rent_is_estimated_and_a_home_buyers_ends():
    result = power()
    assert line(result, "Rent that you pay") == -2_400 and "estimated $2,400 a month" in result["summary"]
    home = power(buyer="first_home", monthly_housing_cost=2_800)
    assert home["max_loan"] == power(monthly_housing_cost=0, interest_rate=6.65)["max_loan"]
    assert "monthly_housing_cost" not in power(buyer="home")["missing"]


def test_the_purchases_rent_is_estimated_at_the_price_found():
    result = power(weekly_rent=None, partner_income=None)
    rent = assumed(result)["weekly_rent"]
    assert rent * 52 / result["max_price"] == pytest.approx(0.035, abs=0.0005)
    assert power(weekly_rent=rent, partner_income=None)["max_price"] == result["max_price"]
    assert "weekly_rent" not in assumed(power(weekly_rent=None, buyer="home"))


def test_salary_packaging_saves_tax_but_raises_the_study_loan_repayment():
    nurse = {"annual_income": 91_000, "partner_income": None, "study_loan": 40_000}
    plain, packaged = power(**nurse), power(**nurse, salary_packaging=9_010)
    assert line(packaged, "Pay") - line(plain, "Pay") == pytest.approx(9_010 * 0.32 / 12, abs=0.02)
    assert line(plain, "Study") - line(packaged, "Study") == pytest.approx(9_010 * 0.8868 * 0.15 / 12, abs=0.02)
    assert line(power(**nurse, fringe_benefits=12_000), "Study") == pytest.approx(line(plain, "Study") - 150, abs=0.02)


@pytest.mark.parametrize(
    ("changes", "field"),
    [({"housing": "mortgage"}, "monthly_housing_cost"), ({"salary_packaging": 150_000}, "salary_packaging")],
)
def test_what_cannot_be_tested_is_asked_for(changes, field):
    with pytest.raises(Problem, match=f"^{field}: "):
        power(**changes)


def test_an_estimated_housing_cost_is_shown_beside_the_loan_without_one():
    rent_free = figures("calculate_borrowing_power", annual_income=60_000, monthly_housing_cost=0)["max_loan"]
    unknown = figures("calculate_borrowing_power", annual_income=60_000)
    assert rent_free > unknown["max_loan"]
    assert f"If you pay nothing for housing, the loan is about ${rent_free:,}" in unknown["summary"]
