"""The comparisons and the dates that matter, on a saved household."""

import re
from datetime import date, timedelta

import pytest
from django.test import Client
from django.utils import timezone
from pytest import approx, raises

from properties.lib.errors import Problem
from properties.listings.addresses import sure_state
from propure.accounts.tokens import new_token
from strategies.shortlist.models import ShortlistItem
from tests.support.calculators import figures, warns
from tests.support.landlords import HOLDINGS, save_landlords
from tests.support.model_server import calls, say

RENTAL = {"name": "Flat", "value": 600_000, "value_1_july_2027": 610_000}
HOUSE = {"state": "VIC", "purchase_price": 650_000, "weekly_rent": 560}


def days(*holdings):
    return [(each["kind"], each["day"]) for each in figures("list_key_dates", holdings=list(holdings))["dates"]]


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"owing": 4e5, "fixed_until": "2027-09-15", "other_loans": [{"balance": 5e4, "fixed_until": "2026-01-01"}]},
         [("fixed_rate", "2027-09-15")]),
        ({"contract_date": "2015-01-10", "first_rented": "2022-03-01"}, [("absence", "2028-03-01")]),
        ({"first_rented": "2016-01-01", "lived_in": [{"to": "2015-12-31"}, {"from": "2021-01-01", "to": "2023-04-30"}]},
         [("absence", "2029-05-01")]),
        ({"contract_date": "2022-01-20", "first_rented": "2022-03-01"}, []),  # let from settlement
        ({"contract_date": "2010-01-10", "first_rented": "2015-03-01"}, []),
        ({"contract_date": "2026-12-01", "settlement_date": "2027-01-15"},
         [("settlement", "2027-01-15"), ("twelve_months", "2027-12-02")]),
        ({"value_1_july_2027": None}, [("valuation", "2027-06-30")]),
        ({"value_1_july_2027": None, "use": "home"}, []),
        ({"value_1_july_2027": None, "owners": [{"name": "Co", "owner": "company"}]}, []),
    ],
)  # fmt: skip
def test_a_property_has_only_the_dates_that_apply_to_it(facts, expected):
    assert days(RENTAL | facts) == expected


def test_the_end_of_interest_only_gives_the_new_repayment_and_an_unknown_end_is_flagged():
    loan = {"owing": 400_000, "interest_rate": 6, "years_left": 22, "interest_only": True}
    [ends] = figures("list_key_dates", holdings=[RENTAL | loan | {"interest_only_until": "2028-12-25"}])["dates"]
    assert f"from $2,000 to about ${400_000 * 0.005 / (1 - 1.005**-240):,.0f} a month" in ends["advice"]
    assert warns(figures("list_key_dates", holdings=[RENTAL | loan]), "not recorded for Flat")


def events(response):
    """Read by RFC 5545's own rules, and not by the library that wrote it."""
    assert response["Content-Type"].startswith("text/calendar")
    assert max(map(len, response.content.split(b"\r\n"))) <= 75
    text = response.content.decode().replace("\r\n ", "")
    found = re.findall(r"^BEGIN:VEVENT\r\n(.*?)^BEGIN:VALARM\r\n", text, re.S | re.M)
    return [dict(line.split(":", 1) for line in each.splitlines()) for each in found]


def test_the_page_and_the_calendar_hold_a_contract_s_dates_and_a_moved_one_keeps_its_id(call, caller, pages, user):
    name = "Flat; 2, Rue d'Été\nEND:VEVENT <b>"
    call("save_holding", **RENTAL | {"name": name, "owing": 400_000, "fixed_until": "2099-02-01"})
    dates = {"cooling_off_date": date(2098, 1, 5), "finance_date": date(2098, 1, 20), "settlement_date": None}
    for key, stage in (("1 High St", "under_contract"), ("2 Low St", "rejected")):
        ShortlistItem.objects.create(client=caller.client, kind="property", key=key, address=key, stage=stage, **dates)
    page = pages.get("/portfolio").text
    assert "20 January 2098" in page and "1 February 2099" in page and "2 Low St" not in page and "<b>" not in page
    before = events(pages.get("/portfolio/calendar"))
    assert [(each["DTSTART;VALUE=DATE"], each["SUMMARY"]) for each in before] == [
        ("20980105", "Cooling-off ends: 1 High St"),
        ("20980120", "Finance is due: 1 High St"),
        ("20990201", r"Fixed rate ends on $400\,000: Flat\; 2\, Rue d'Été END:VEVENT <b>"),
    ]
    ShortlistItem.objects.update(finance_date=date(2098, 1, 27))
    after = events(Client().get("/api/v1/calendar", headers={"Authorization": f"Bearer {new_token(user, 'test')}"}))
    assert [each["UID"] for each in after] == [each["UID"] for each in before]
    assert after[1]["DTSTART;VALUE=DATE"] == "20980127" and len({each["UID"] for each in after}) == 3


def test_each_comparison_starts_from_the_household(call):
    save_landlords(call)
    names = call("compare_ownership", **HOUSE, with_household=True)
    alone = call("calculate_roi", **HOUSE, owners=[{"name": "Tom"}], with_household=True)
    toms = next(each for each in names["choices"] if each["name"] == "Tom's name alone")
    assert toms["profit"] == alone["profit"] != call("calculate_roi", **HOUSE, taxable_income=85_000)["profit"]
    cash = call("compare_uses_of_cash", cash=50_000, with_household=True)
    assert cash["from_household"]["inputs"] == {"home_loan": 580_000, "home_interest_rate": 6.1, "home_loan_years": 24}
    home = call("compare_home_or_rentvest", home_price=6e5, home_state="VIC", rent_paid=550, with_household=True)
    assert home["from_household"]["inputs"]["first_home"] is False and home["first_home_help"] == 0


def test_a_sale_is_of_the_same_gain_as_the_portfolio_s_own_estimate(call):
    save_landlords(call)
    sellers = call("compare_hold_or_sell", with_household=True, hold_years=1)["owners"]
    for name in (each["name"] for each in HOLDINGS[1:]):
        gain = sum(each["net_capital_gain"] for each in sellers if each["name"] == name)
        assert gain == pytest.approx(call("estimate_sale", holding=name)["net_capital_gain"], abs=0.01)


def test_a_model_ranks_the_saved_rentals_with_no_input_and_its_figures_are_traced(model, talk, call, setenv):
    setenv("PROPURE_MODEL_CONTEXT_TOKENS", "200000")
    save_landlords(call)
    model.script(
        calls(("compare_hold_or_sell", {"hold_years": 2})),
        lambda asked: (
            print(asked.results, [t["function"]["name"] for t in asked.body["tools"]])
            or say(f"{asked.results[0]['best']}, by ${asked.results[0]['gap']:,.0f}.")
        ),
    )
    run = talk.ask("Which should we sell?", agent="analyst")
    expected = call("compare_hold_or_sell", hold_years=2, with_household=True)
    assert (run.text, run.unverified) == (f"{expected['best']}, by ${expected['gap']:,.0f}.", [])


def test_a_plan_and_hold_or_sell_agree_on_what_a_sale_is_worth(call):
    call("capture_discovery_input", annual_income=130_000, housing="renting", monthly_housing_cost=2600)
    bought = {"purchase_price": 500_000, "contract_date": "2015-03-01"}
    call("save_holding", name="Old", state="QLD", value=950_000, owing=300_000, weekly_rent=700, **bought)
    today = timezone.localdate()

    def worth(day):
        sale = {"property": "Old", "date": str(day)}
        return call("plan_portfolio", with_household=True, years=11, paths=0, sales=[sale])["years"][-1]["net_worth"]

    by_plan = worth(today) - worth(today + timedelta(days=3652))
    assert by_plan == approx(call("compare_hold_or_sell", with_household=True)["ranking"][0]["ahead_if_sold"], abs=5000)


def test_a_rate_rise_is_not_worked_out_without_the_mortgage_that_the_profile_speaks_of(call):
    call("capture_discovery_input", annual_income=150_000, housing="mortgage", monthly_housing_cost=3550)
    with raises(Problem, match="needs each loan's balance"):
        call("plan_portfolio", with_household=True, rate_change=2)


def test_two_owners_without_names_are_told_apart_when_the_second_is_the_user(call):
    call("capture_discovery_input", annual_income=145_000)
    owners = [{"taxable_income": 38_000}, {"taxable_income": 145_000}]
    deal = {"purchase_price": 620_000, "weekly_rent": 580, "state": "QLD"}
    assert "Your partner's name" in call("compare_ownership", with_household=True, owners=owners, **deal)["summary"]


def test_an_offset_against_a_loan_that_is_not_known_says_so_with_the_verdict(call):
    verdict = call("compare_uses_of_cash", cash=150_000, home_interest_rate=6.1)["summary"].split("\n")[0]
    assert "only if you have a loan" in verdict
    assert "6.1%" in verdict
    assert "only if" not in call("compare_uses_of_cash", cash=150_000, home_loan=400_000)["summary"]


def test_a_co_owner_whose_income_is_not_saved_is_named_with_the_result(call):
    call("capture_discovery_input", annual_income=90_000)
    result = call("calculate_roi", **HOUSE, with_household=True, owners=[{"name": "me"}, {"name": "Sam"}])
    assert "For Sam: **income not saved, so taken as $100,000**" in result["summary"].partition("\n\n")[0]


def test_a_holding_with_no_state_pays_the_states_average_land_tax_everywhere(call):
    held = {"value": 1_500_000, "weekly_rent": 900, "purchase_price": 600_000, "contract_date": "2015-03-01"}
    call("capture_discovery_input", annual_income=120_000)
    call("save_holding", name="The big one", **held)
    deal = call("calculate_cash_flow", purchase_price=1_500_000, weekly_rent=900)
    average = next(each["value"] for each in deal["assumptions"] if each["field"] == "land_tax")
    assert call("review_portfolio")["land_tax"] == average > 0

    def outcomes():
        sale = call("compare_hold_or_sell", with_household=True)
        plan = call("plan_portfolio", years=3, with_household=True)
        noted = [each["value"] for each in sale["assumptions"] + plan["assumptions"] if "states'" in each["label"]]
        return sale["ranking"][0]["ahead_if_sold"], plan["years"][1]["land_tax"], noted

    ahead, planned, noted = outcomes()
    assert noted == [average, average]
    assert average <= planned < average * 1.2
    call("update_holding", holding="The big one", name="4 Smith St, Darwin NT 0800")  # which has no land tax
    untaxed, *rest = outcomes()
    assert rest == [0, []]
    assert ahead > untaxed + average * 5


def test_a_state_is_read_from_a_name_only_where_it_is_sure(db):
    sure = {"4 Smith St, Nowhere QLD": "QLD", "4 Smith St, Nowhere 3121": "VIC", "The Toowoomba house": "QLD"}
    sure |= {"2/9 High St Dubbo": "NSW", "Richmond, Victoria": "VIC", "Mount Victoria NSW": "NSW"}
    unsure = ("Perth St", "12 Victoria", "Queen Victoria", "Richmond", "Unit 2015", "Toowoomba 2015", "House")
    assert {name: sure_state(name) for name in (*sure, *unsure)} == sure | dict.fromkeys(unsure)


def test_a_rent_that_is_not_saved_is_asked_for_by_name_and_can_be_given_on_the_spot(call, pages):
    call("capture_discovery_input", annual_income=120_000)
    call("save_holding", name="Smith St", state="QLD", value=700_000, purchase_price=4e5, contract_date="2015-03-01")
    asked = pages.get("/calculators/compare_hold_or_sell", follow=True).text
    assert "the weekly rent of Smith St, and none is saved" in asked
    assert 'name="missing_rent"' in asked
    given = call("compare_hold_or_sell", with_household=True, missing_rent=650)
    call("update_holding", holding="Smith St", weekly_rent=650)
    assert given["ranking"] == call("compare_hold_or_sell", with_household=True)["ranking"]
    assert warns(call("compare_hold_or_sell", with_household=True, missing_rent=900), "was not used")
