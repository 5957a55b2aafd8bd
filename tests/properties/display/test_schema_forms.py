from datetime import date
from decimal import Decimal
from typing import Literal

import pytest
from django.http import QueryDict
from pydantic import Field

from properties.display.form_values import query_string
from properties.display.schema_forms import SchemaForm
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Price, Share


class Loan(Input):
    amount: Amount


class Owner(Input):
    name: str = ""
    share: Share
    loans: list[Loan] = []


class Purchase(Input):
    price: Price
    deposit_percent: Share = Decimal(20)
    use: Literal["residential", "commercial"] = "residential"
    foreign: bool = False
    contract_date: date | None = Field(None, json_schema_extra={"x-advanced": True})
    owners: list[Owner] = []
    suburbs: list[str] = []
    kinds: list[Literal["house", "unit"]] = []


def posted(query, **options):
    return SchemaForm(Purchase, QueryDict(query), **options)


def test_blank_fields_count_as_left_out():
    form = posted("price=$650k&deposit_percent=&use=&foreign=&owners.0.share=&csrfmiddlewaretoken=x")
    assert form.is_valid()
    assert form.given == {"price": 650_000}
    assert form.input.deposit_percent == 20


def test_rows_may_nest_and_have_gaps_in_their_numbers():
    form = posted("price=1&owners.7.share=40&owners.2.share=60&owners.2.loans.3.amount=5,000")
    assert form.is_valid()
    assert form.given["owners"] == [{"share": 60, "loans": [{"amount": 5000}]}, {"share": 40}]


def test_errors_stand_beside_their_field_and_what_was_typed_is_kept():
    form = posted("price=lots&owners.4.name=<b>&owners.4.share=120")
    assert form.errors == {"price": ["Enter a number."], "owners.0.share": ["Must be 100 or less."]}
    assert 'value="lots"' in str(form)
    assert 'value="&lt;b&gt;"' in str(form)


def test_a_tools_refusal_goes_to_the_field_that_it_names():
    form = posted("price=1")
    form.add_problem(Problem("contract_date: no rates are held for that year"))
    form.add_problem(Problem("Nothing fits"))
    assert form.errors == {"contract_date": ["No rates are held for that year"], "__all__": ["Nothing fits"]}
    assert form.layout.unfolded


def test_an_input_survives_the_trip_through_a_query_string():
    given = {
        "price": 650000.5,
        "foreign": False,
        "contract_date": "2027-01-04",
        "owners": [{"share": 100, "loans": [{"amount": 1}, {"amount": 2}]}],
        "suburbs": ["Logan Central, QLD", "Ipswich"],
        "kinds": ["house", "unit"],
    }
    form = posted(query_string(given))
    assert form.is_valid()
    assert form.given == given


@pytest.mark.parametrize("initial", [{"price": 650000, "use": "commercial"}, QueryDict("price=650,000&use=Commercial")])
def test_a_form_is_prefilled_without_complaint(initial):
    html = str(SchemaForm(Purchase, initial=initial))
    assert 'value="650,000"' in html
    assert 'value="commercial" selected' in html
    assert 'placeholder="20"' in html
    assert "errorlist" not in html


def test_a_reference_is_accepted_only_where_a_plan_step_is_edited():
    query = "price={{rank.results.0.price}}&owners={{me.owners}}"
    assert not posted(query).is_valid()
    form = posted(query, references=True)
    assert form.is_valid()
    assert form.given == {"price": "{{rank.results.0.price}}", "owners": "{{me.owners}}"}


def test_a_fixed_input_cannot_be_posted_over():
    form = posted("price=1", fixed={"price": 2})
    assert form.is_valid()
    assert form.input.price == 2
    assert 'name="price"' not in str(form)


@pytest.mark.parametrize(("typed", "rent"), [("$680pw", 680), ("680 a week", 680), ("680/wk", 680), ("680 pcm", None)])
def test_a_weekly_amount_may_say_that_it_is_weekly(typed, rent):
    class Let(Input):
        weekly_rent: Amount

    form = SchemaForm(Let, {"weekly_rent": typed})
    assert (form.input.weekly_rent if form.is_valid() else None) == rent
