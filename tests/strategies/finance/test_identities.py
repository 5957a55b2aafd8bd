"""What must hold for any deal. Hypothesis is derandomised, so every run tries the same deals."""

from datetime import date, timedelta

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.calculators import work

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)


def dollars(low, high):
    return st.decimals(low, high, places=2)


@st.composite
def loans(draw):
    years = draw(st.integers(1, 40))
    return {
        "amount": draw(dollars(1, 3_000_000)),
        "interest_rate": draw(dollars(0, 20)),
        "years": years,
        "interest_only_years": draw(st.integers(0, years)),
        "offset_balance": draw(st.just(0) | dollars(0, 500_000)),
        "extra_monthly": draw(st.just(0) | dollars(0, 5_000)),
    }


owners = st.fixed_dictionaries(
    {
        "taxable_income": st.integers(0, 300_000),
        "owner": st.sampled_from(["individual", "individual", "company", "discretionary_trust", "smsf"]),
    }
)
deals = st.fixed_dictionaries(
    {
        "state": st.sampled_from(["NSW", "VIC", "QLD", "WA", "SA", "TAS", "ACT", "NT"]),
        "purchase_price": dollars(300_000, 3_000_000),
        "weekly_rent": dollars(0, 3_000),
        "deposit_percent": st.integers(0, 100),
        "interest_rate": dollars(0, 12),
        "interest_only": st.booleans(),
        "loan_years": st.integers(1, 40),
        "hold_years": st.integers(1, 30),
        "growth_percent": st.integers(-10, 12),
        "contract_date": st.integers(0, 1_200).map(lambda days: date(2025, 7, 1) + timedelta(days=days)),
        "new_dwelling": st.booleans(),
        "land_value": st.integers(0, 2_000_000),
        "construction_cost": st.integers(0, 300_000),
        "year_built": st.integers(1970, 2025),
        "borrowing_costs": st.integers(0, 2_000),
        "owners": st.lists(owners, min_size=1, max_size=3),
    }
)


@seeded
@given(loans())
def test_every_loan_ends_at_zero_having_repaid_what_was_borrowed(terms):
    loan = work("calculate_loan", **terms)
    assert loan.schedule[-1].balance == 0
    assert all(month.principal >= 0 and month.interest >= 0 for month in loan.schedule)
    assert sum(month.principal for month in loan.schedule) == terms["amount"]
    assert loan.total_repaid == terms["amount"] + loan.total_interest
    assert abs(sum(year.interest for year in loan.years) - loan.total_interest) * 100 <= len(loan.years)


@seeded
@given(deals)
def test_years_sum_to_the_totals(deal):
    roi = work("calculate_roi", **deal)
    years = roi.years
    assert sum(year.principal for year in years) == roi.loan - roi.sale.loan_repaid
    assert sum(year.after_tax_cash_flow for year in years) == roi.total_after_tax_cash_flow
    assert roi.profit == roi.total_after_tax_cash_flow + roi.sale.cash_after_tax - roi.cash_needed
    assert sum(year.borrowing_costs for year in years) == ((roi.lmi or 0) + deal["borrowing_costs"] if roi.loan else 0)
    assert sum(year.depreciation for year in years) <= deal["construction_cost"]
    for year in years:
        assert year.after_tax_cash_flow == year.rent - year.expenses - year.interest - year.principal + year.tax_saving


@seeded
@given(deals)
def test_the_years_pay_the_interest_that_the_loan_charges(deal):
    roi = work("calculate_roi", **deal | {"deposit_percent": 20, "interest_only": False})
    loan = work("calculate_loan", amount=roi.loan, interest_rate=deal["interest_rate"], years=deal["loan_years"])
    assert sum(year.interest for year in roi.years) == sum(year.interest for year in loan.years[: deal["hold_years"]])


@seeded
@given(deals, st.lists(owners, min_size=2, max_size=7))
def test_the_owners_shares_sum_to_the_whole(deal, several):
    roi = work("calculate_roi", **deal | {"owners": several})
    for year in roi.years:
        assert sum(each.rental_result for each in year.owners) == year.rental_result
        assert sum(each.tax_saving for each in year.owners) == year.tax_saving
    assert sum(each.tax for each in roi.sale.owners) == roi.sale.tax


@seeded
@given(deals)
def test_no_quarantined_dollar_is_lost_or_used_twice(deal):
    """A company pays 30% on each dollar, so its tax shows exactly how much of its rent was assessed."""
    company = [{"owner": "company", "taxable_income": 1_000_000}]
    roi = work("calculate_roi", **deal | {"owners": company, "new_dwelling": False, "contract_date": "2027-07-01"})
    assessed = sum(-year.tax_saving for year in roi.years) * 10 / 3
    net_result = sum(year.rental_result for year in roi.years)
    sale = roi.sale
    assert all(year.tax_saving <= 0 <= year.quarantined_loss for year in roi.years)
    assert abs(assessed - net_result - sale.quarantined_losses_used - sale.quarantined_losses_left) < 1
    assert sale.net_capital_gain == max(0, sale.capital_gain) - sale.quarantined_losses_used
    assert not (sale.quarantined_losses_left and sale.net_capital_gain)
