"""All of a user's listings against one client's brief."""

from collections import Counter
from datetime import date
from decimal import Decimal
from typing import Literal, get_args

from django.core.paginator import Paginator
from django.db.models import Case, F, Q, When
from pydantic import Field

from properties.lib.errors import Problem
from properties.listings.models import Listing, Status
from properties.planning.saved import saved_checks
from properties.shapes import Amount, Input, Percent
from strategies.clients.models import Client
from strategies.finance.calculation import Calculation, Notes
from strategies.finance.fields import InterestRate
from strategies.finance.rulebook import DEFAULTS
from strategies.finance.tax.earnings import earnings
from strategies.holdings.household import household_of
from strategies.profiles.facts import Facts
from strategies.profiles.models import profile_of
from strategies.screening.checks import ROOM_OVER_FLOOR, Outcome, Screened, add_highest_offer, offered, screen_one
from strategies.screening.pricing import Buyer, highest_offer, with_household
from strategies.strategy.criteria import Criteria, active_criteria

MOST_LISTINGS = 2000
SortKey = Literal["verdict", "listing", "price", "gross_yield", "cash_needed", "weekly_cost", "highest_offer"]


class ScreeningInput(Input):
    deposit_percent: Percent = Field(DEFAULTS["deposit_percent"], ge=5, le=100)
    interest_rate: InterestRate = DEFAULTS["interest_rate"]
    interest_only: bool = False
    taxable_income: Amount | None = Field(None, description="The profile's income if left out.")
    sort: SortKey = "verdict"
    descending: bool = False


class Screening(Calculation):
    screened: int
    passed: int
    unknown: int
    failed: int
    after_tax: bool = Field(description="Whether weekly_cost is after tax. It needs an income.")
    results: list[Screened]


def _buyer(client: Client, given: ScreeningInput, today: date, notes: Notes) -> Buyer:
    notes.defaults(given, "deposit_percent", "interest_rate", "interest_only")
    notes.check_percent("interest_rate", given.interest_rate)
    facts = Facts.model_validate(profile_of(client).facts)
    incomes, split = earnings(facts.annual_income, facts.partner_income, facts.household_income)
    if given.taxable_income is not None:
        incomes = [given.taxable_income]
    elif incomes:
        notes.assume("taxable_income", "Taxable income, from the profile", incomes[0], "money")
        if split:
            notes.warn(split)
    else:
        notes.prompt(
            "Weekly costs are before tax: give a taxable income, or add an income to the profile.",
            in_a_report="Weekly costs are before tax, as no income is known.",
        )
    if len(incomes) > 1:
        notes.assume(None, "Partner's income, owning half", incomes[1], "money")
    notes.assume(None, "Running costs", "the listing's own where it gives them, or else the cash flow defaults")
    notes.assume(None, "Tax", "the first full financial year; established unless listed as new")
    notes.assume(None, "Depreciation", "estimated for the building, if a dwelling is new or its year built is listed")
    notes.assume(None, 'Room needed above an "offers over" price to pass', (ROOM_OVER_FLOOR - 1) * 100, "percent")
    notes.warn("Rents are the listings' own claims. Land tax rests on an estimate where a listing gives no land value.")
    notes.cite(DEFAULTS)
    if (household := household_of(client)).investments:
        notes.assume(None, "Your saved rentals", "add their land for land tax, and their net rent for income tax")
    buyer = Buyer(today, given.deposit_percent, given.interest_rate, given.interest_only, tuple(incomes))
    return with_household(buyer, household)


def highest_offer_for(client: Client, listing: Listing, today: date) -> tuple[Decimal | None, str]:
    """For one listing on the usual terms, with the limit that sets it."""
    if not ((brief := active_criteria(client)) and (facts := offered(listing))):
        return None, ""
    return highest_offer(_buyer(client, ScreeningInput(), today, Notes()), facts, brief)


def _listings(client: Client, brief: Criteria, notes: Notes) -> list[Listing]:
    """Past the limit, those that plainly miss the brief are the first to be left out."""
    for_sale = Listing.objects.filter(user=client.user_id, status=Status.FOR_SALE).defer("description", "notes")
    misses = Q(price_low__gt=brief.budget) if brief.budget else Q(pk=None)
    if brief.states:
        misses |= ~Q(state__in=brief.states)
    if brief.property_types:
        misses |= ~Q(property_type__in=[*brief.property_types, ""])
    if brief.min_bedrooms:
        misses |= Q(bedrooms__lt=brief.min_bedrooms)
    named = Q(pk=None)
    for suburb in brief.suburbs:
        named |= Q(suburb__istartswith=suburb.strip().split(" ")[0])
    order = (Case(When(misses, then=2), When(named, then=0), default=1), F("as_of").desc(), "-id")
    found = list(for_sale.order_by(*order)[: MOST_LISTINGS + 1])
    if len(found) > MOST_LISTINGS:
        covered = (
            f"Only {MOST_LISTINGS:,} of your {for_sale.count():,} listings were screened: the newest of those "
            "nearest the brief."
        )
        notes.prompt(f"{covered} Narrow the brief to reach others.", in_a_report=covered)
    return found[:MOST_LISTINGS]


def _in_order(rows: list[Screened], key: SortKey, descending: bool) -> list[Screened]:
    """Unknown figures come last, whichever way it is sorted."""

    def nearest_first(row: Screened) -> tuple[int, int, Decimal]:
        failures = sum(check.outcome == "fail" for check in row.checks)
        return get_args(Outcome).index(row.verdict), failures, -(row.gross_yield or Decimal(0))

    if key == "verdict":
        return sorted(rows, key=nearest_first, reverse=descending)
    known = [row for row in rows if getattr(row, key) is not None]
    known.sort(key=lambda row: row.listing.casefold() if key == "listing" else getattr(row, key), reverse=descending)
    return known + [row for row in rows if getattr(row, key) is None]


def screen(client: Client, given: ScreeningInput, today: date, page: str = "1", size: int = MOST_LISTINGS) -> Screening:
    """The counts cover every listing, and `results` one page of them."""
    brief = active_criteria(client)
    if brief is None or (not any(brief.model_dump().values()) and brief.max_weekly_cost is None):
        raise Problem("There is no brief to screen against. Give the strategy a budget or other criteria first.")
    notes = Notes()
    buyer = _buyer(client, given, today, notes)
    listings = {listing.pk: listing for listing in _listings(client, brief, notes)}
    maps = saved_checks(client.user_id)
    if brief.avoid:
        notes.warn("Hazards are known only for listings whose maps have been checked, from each listing's page.")
    rows = [screen_one(listing, brief, buyer, maps.get(listing.key)) for listing in listings.values()]

    def one_page() -> list[Screened]:
        return list(Paginator(_in_order(rows, given.sort, given.descending), size).get_page(page))

    # Finding the highest offer is most of the work, so it is done only for the rows that need it.
    for row in rows if given.sort == "highest_offer" else one_page():
        add_highest_offer(row, listings[row.listing_id], brief, buyer)
    counts = Counter(row.verdict for row in rows)
    summary = (
        f"**{counts['pass']:,} of {len(rows):,}** listings for sale meet the brief. {counts['fail']:,} miss it, and "
        f"{counts['unknown']:,} cannot be settled on what the listing says. "
        "[Sort or export them all](/screening)."
        if rows
        else "You have **no listings for sale** to screen. [Add or import some](/listings) first."
    )
    return Screening(
        summary=summary,
        findings="",  # its export is the table and the cautions
        screened=len(rows),
        passed=counts["pass"],
        unknown=counts["unknown"],
        failed=counts["fail"],
        after_tax=bool(buyer.incomes),
        results=one_page(),
        **notes.fields(),
    )
