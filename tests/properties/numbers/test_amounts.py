from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from properties.numbers.amounts import find_amounts, read_price, read_rent


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("$650k", 650_000, 650_000),
        ("$1.35M", 1_350_000, 1_350_000),
        ("650 000", 650_000, 650_000),
        ("AUD 650,000.00", 650_000, 650_000),
        ("$1.250.000", 1_250_000, 1_250_000),
        ("$610-640k", 610_000, 640_000),
        ("$610k – $640k", 610_000, 640_000),
        ("$610k-640", 610_000, 640_000),
        ("$610 - $640,000", 610_000, 640_000),
        ("$950-1.05m", 950_000, 1_050_000),
        ("$1.2 to $1.3 million", 1_200_000, 1_300_000),
        ("Between $400,000 and $600,000", 400_000, 600_000),
        ("Offers over $650k", 650_000, None),
        ("To suit buyers 300K+", 300_000, None),
        ("Mid $600,000s", 600_000, None),
        ("Mid $600s", 600_000, None),
        ("High 700's", 700_000, None),
        ("$900,000 + GST", 900_000, 900_000),
        ("$650,000 - 4 bed", 650_000, 650_000),
        ("Auction 14/03/2027, guide $800,000, call 0418 123 456", 800_000, 800_000),
    ],
)
def test_a_price_is_read_however_it_is_written(text, low, high):
    price = read_price(text)
    assert (price.low, price.high) == (low, high)


@pytest.mark.parametrize(
    "text",
    [
        *("Contact agent", "Auction", "POA", "", "$0", "$600 pw", "$2,600 pcm", "12,000 sqm", "Auction 11am"),
        *("Low $600s per week", "Rent in the mid $600s"),
        *("0418 123 456", "(07) 3123 4567", "+61 418 123 456", "1300 650 000", "1300650000", "9876 5432", "98765432"),
        *("14/03/2027", "2027-03-14", "14.03.27", "14 March 2027", "20270314"),
    ],
)
def test_what_is_not_a_price_gives_none(text):
    assert read_price(text) is None


@pytest.mark.parametrize(
    "text",
    ["$600 pw", "$600pw", "$2,600 pcm", "$600/week", "600 a week", "$1,200 p/f", "$31,200 p.a.", "$600-$650 p.w."],
)
def test_a_rent_is_weekly_and_a_range_gives_its_lower_end(text):
    assert read_rent(text) == 600


@pytest.mark.parametrize(
    "text",
    [
        *("Was $720,000, now $680,000", "Reduced from $720,000 to $680,000", "$680k (was $720k)", "$20k off! $680k"),
        *("Price drop $20,000 - now $680,000", "Price drop $680,000", "$680,000 deposit taken", "$680k off the plan"),
        *("$136,000 deposit secures, $680,000", "Auction 20 Feb 680k"),
    ],
)
def test_an_earlier_price_a_change_or_a_deposit_is_not_the_price(text):
    assert (read_price(text).low, read_price(text).high) == (680_000, 680_000)


@pytest.mark.parametrize(
    ("text", "rent"),
    [
        *[(text, 540) for text in ("Leased until 30 June 2027 at $540", "Until 28 Feb 540", "until 30/6 540")],
        *[(text, 540) for text in ("was $500 now $540", "Bond $2,160, rent $540", "2027 appraisal 540", "May 540")],
        ("Leased until 30 June 2027", None),
    ],
)
def test_a_date_a_bond_or_an_earlier_rent_is_not_the_rent(text, rent):
    assert read_rent(text) == rent


PIECES = [*"$,.-–/ +kKmM019٣²", "000", "650", " to ", "over ", "between ", " and ", "pw", " per month", "AUD", "\n"]


@settings(max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text())
def test_any_text_gives_ordered_amounts_that_lie_within_it(text):
    end = 0
    for amount in find_amounts(text):
        assert end <= amount.start < amount.end <= len(text)
        assert 0 <= amount.low <= (amount.high or amount.low)
        assert amount.weekly.is_finite()
        end = amount.end


@settings(deadline=None)
@given(st.integers(10, 9_999), st.sampled_from([",", " ", ""]))
def test_every_spelling_of_a_price_agrees(thousands, separator):
    spellings = [f"${thousands}k", f"${thousands * 1000:,}".replace(",", separator), f"${Decimal(thousands) / 1000}m"]
    assert {read_price(text).low for text in spellings} == {thousands * 1000}
