"""The depreciation calculator: what assets, and the building, deduct in each financial year."""

from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from pydantic import Field

from properties.formats import listed, long_date, money
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Money, Number, Part, Share
from properties.states import State
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.fields import (
    CalendarYear,
    Day,
    Dollars,
    OwnerKind,
    PropertyType,
    Use,
    advanced,
    also_called,
)
from strategies.finance.rulebook import ZERO, cents, rule
from strategies.finance.tax.asset_names import WORKS, asset_called, effective_life
from strategies.finance.tax.depreciation import PLANT, Method, Span, capital_works, plant_is_deductible
from strategies.finance.tax.estimates import estimated_construction_cost
from strategies.finance.years import days_between, financial_year, year_end, year_name, year_start

POOL = rule("investment.low_value_pool")
Treatment = Literal["diminishing_value", "prime_cost", "at_once", "low_value_pool", "capital_works", "not_deductible"]


class AssetInput(Input):
    name: str = Field(max_length=60, description='Such as "carpet" or "fence".')
    cost: Dollars = Field(description="Of each, installed.")
    quantity: int = Field(1, ge=1, le=1000, title="How many")
    life_years: Number | None = Field(None, ge=1, le=100, title="Life in years", description="Known for common items.")
    start_date: Day | None = advanced(None, "Ready for use on")
    method: Method | None = advanced(None, "Method")
    second_hand: bool | None = advanced(None, "Second-hand")

    _other_names = also_called(name="asset item", life_years="life effective_life", start_date="date installed")


class DepreciationInput(Input):
    asset: str | None = Field(None, max_length=60, description='One asset, such as "carpet".')
    cost: Dollars | None = Field(None, description="Of that asset, installed.")
    life_years: Number | None = Field(None, ge=1, le=100, title="Life in years", description="Known for common items.")
    start_date: Day | None = Field(None, title="Ready for use on", description="In a property that is up for rent.")
    method: Method = "diminishing_value"
    low_value_pool: bool = Field(False, title="Use the low-value pool")
    second_hand: bool = Field(False, title="Second-hand", description="As is all that came with an established home.")
    assets: list[AssetInput] = Field([], title="Assets", description="For more than one.", max_length=100)
    year_built: CalendarYear | None = Field(None, title="Year built", description="To include the building.")
    construction_cost: Amount | None = Field(None, title="Original construction cost")
    purchase_price: Dollars | None = advanced(None, "Purchase price", "To estimate the construction cost.")
    state: State | None = advanced(None, "State", "For that estimate.")
    property_type: PropertyType = advanced("house", "Property type", "For that estimate.")
    share_percent: Share = advanced(Decimal(100), "Your share", gt=0)
    years: int = advanced(10, "Years to show", ge=2, le=41)
    owner: OwnerKind = advanced("individual", "Owner")
    use: Use = advanced("residential", "Use")


class AssetClaims(Part):
    name: str
    cost: Money = Field(description="Your share.")
    life_years: Number | None = Field(title="Life in years")
    treatment: Treatment
    first_year: Money
    second_year: Money


class DepreciationYear(Part):
    financial_year: str
    plant: Money
    low_value_pool: Money = Field(title="Low-value pool")
    capital_works: Money
    total: Money


class Depreciation(Calculation):
    year: str = Field(description="The first financial year.")
    first_year: Money = Field(description="The deduction, which is not the tax saved.")
    second_year: Money
    total: Money = Field(description="Over the years shown.")
    assets: list[AssetClaims]
    years: list[DepreciationYear]


class _Schedule(NamedTuple):
    name: str
    cost: Decimal
    life: Decimal | None
    treatment: Treatment
    claims: list[tuple[str, Decimal]]  # each year's, with its column

    def claim(self, year: int) -> Decimal:
        return self.claims[year][1]


def _decline(
    cost: Decimal, count: int, life: Decimal, treatment: Treatment, days: list[int], pooling: bool
) -> list[tuple[str, Decimal]]:
    """One that diminishing value has written down below the pool's limit joins the pool at the start of a year."""
    left, pooled, claims = cost, treatment == "low_value_pool", []
    for held in days:
        begun = left < cost
        pooled = pooled or (pooling and begun and treatment == "diminishing_value" and left / count < POOL["limit"])
        if not held or treatment == "not_deductible":
            claim = ZERO
        elif treatment == "at_once":
            claim = left
        elif pooled:
            claim = left * POOL["rate" if begun else "first_year_rate"] / 100
        else:
            claim = (cost if treatment == "prime_cost" else left * 2) / life * held / 365
        claims.append(("low_value_pool" if pooled else "plant", min(left, cents(claim))))
        left -= claims[-1][1]
    return claims


def _works(name: str, cost: Decimal, finished: date, start: date, spans: list[Span], notes: Notes) -> _Schedule:
    terms = notes.cite(rule("investment.capital_works", finished))
    held = [(max(first, start), last) for first, last in spans]
    claims = [("capital_works", each) for each in capital_works(cost, finished, finished, held)]
    return _Schedule(name, cost, terms["years"], "capital_works", claims)


def _asset(item: AssetInput, field: str, given: DepreciationInput, spans: list[Span], notes: Notes) -> _Schedule:
    each, start = item.cost * given.share_percent / 100, item.start_date or given.start_date or spans[0][0]
    cost, life = cents(each * item.quantity), item.life_years or effective_life(item.name)
    if life is None and asset_called(item.name) == WORKS:
        return _works(item.name, cost, start, start, spans, notes)
    treatment: Treatment = item.method or given.method
    used = given.second_hand if item.second_hand is None else item.second_hand
    if not plant_is_deductible(used, start, given.owner, given.use):
        treatment = "not_deductible"
    elif cost <= PLANT["small_item"]:  # like items bought together count as one
        treatment = "at_once"
    elif given.low_value_pool and each < POOL["limit"]:
        treatment = "low_value_pool"
    elif life is None:
        raise Problem(f"{field}life_years: give it. No effective life is held for an asset of that name.")
    notes.cite(PLANT)
    if life and not item.life_years and start < PLANT.day("lives_from"):
        notes.warn("The lives held are for assets acquired from 1 July 2019. Some were longer before then.")
    days = [days_between(max(first, start), last) for first, last in spans]
    claims = _decline(cost, item.quantity, life or cost, treatment, days, given.low_value_pool)
    return _Schedule(item.name, cost, life, treatment, claims)


def _building(given: DepreciationInput, spans: list[Span], start: date, notes: Notes) -> list[_Schedule]:
    built, cost, price = given.year_built, given.construction_cost, given.purchase_price
    if built is None and cost is None and price is None:
        return []
    if built is None:
        raise Problem("year_built: give it, as it sets the rate and the years that are left")
    if built > start.year:
        raise Problem("year_built: it cannot be after start_date, as nothing is claimed until it is finished")
    finished = min(start, date(built, 7, 1))
    if not any(capital_works(Decimal(1000), finished, finished, spans)):
        notes.warn("The original building is too old to be written off. Later renovations and extensions can be.")
        cost = cost or ZERO
    elif cost is None and price is None:
        raise Problem("construction_cost: give it, or give purchase_price for an estimate")
    elif cost is None and price:
        notes.defaults(given, "property_type")
        cost = estimated_construction_cost(price, given.state, given.property_type, built, start.year, notes)
        notes.warn("The construction cost is an estimate. A claim needs the real one, or a quantity surveyor's.")
    if built in (1987, 1988):
        notes.warn("The write-off needs construction to have begun from 16 September 1987.")
    return [_works("Building", cents((cost or ZERO) * given.share_percent / 100), finished, start, spans, notes)]


def _listed(given: DepreciationInput) -> list[tuple[AssetInput, str]]:
    """Each asset, and how its inputs are named in an error."""
    found = [(each, f"assets.{place}.") for place, each in enumerate(given.assets)]
    if given.cost is not None:
        return [(AssetInput(name=given.asset or "Asset", cost=given.cost, life_years=given.life_years), ""), *found]
    if given.asset or not (found or given.year_built or given.construction_cost or given.purchase_price):
        raise Problem("cost: give an asset's cost, a list of assets, or the building's year and cost")
    return found


def _how(one: _Schedule) -> str:
    how = {
        "at_once": f"It cost {money(PLANT['small_item'])} or less, so it is deducted at once.",
        "low_value_pool": f"The low-value pool deducts {rate_text(POOL['first_year_rate'])} in the first year, "
        f"whenever it was bought, and then {rate_text(POOL['rate'])} of what is left.",
        "capital_works": f"It is capital works, at {rate_text(rule('investment.capital_works')['rate'])} a year.",
        "not_deductible": "",
    }
    return how.get(one.treatment, f"That is by {one.treatment.replace('_', ' ')}, over a life of {one.life} years.")


def _other_choices(given: DepreciationInput, schedules: list[_Schedule], spans: list[Span]) -> str:
    """What the first two years would be by the choices that were not made."""
    declining = [each for each in schedules if each.treatment in ("diminishing_value", "prime_cost")]
    choices: dict[str, dict[str, Any]] = {}
    if declining and "method" not in given.model_fields_set:
        choices["Prime cost"] = {"method": "prime_cost"}
    small = any(item.cost * given.share_percent / 100 < POOL["limit"] for item, _ in _listed(given))
    if declining and small and "low_value_pool" not in given.model_fields_set:
        choices["The low-value pool"] = {"low_value_pool": True}
    said = ""
    for name, change in choices.items():
        other = [_asset(*each, given.model_copy(update=change), spans, Notes()) for each in _listed(given)]
        other += schedules[len(other) :]
        first, second = (sum((each.claim(year) for each in other), ZERO) for year in (0, 1))
        said += f" {name} would give {money(first)} and {money(second)}."
    return said


def calculate_depreciation(given: DepreciationInput, today: date) -> Depreciation:
    notes, items = Notes(), _listed(given)
    starts = [each.start_date for each, _ in items if each.start_date]
    if len(starts) < len(items) or given.year_built:
        starts.append(notes.fill(given, "start_date", today))
        given = given.model_copy(update={"start_date": starts[-1]})
    begins, first_year = min(starts or [today]), financial_year(min(starts or [today]))
    shown = max(given.years, min(41, financial_year(max([today, *starts])) - first_year + 2))
    spans = [(max(begins, year_start(year)), year_end(year)) for year in range(first_year, first_year + shown)]
    schedules = [_asset(*each, given, spans, notes) for each in items]
    schedules += _building(given, spans, given.start_date or begins, notes)
    treatments = {each.treatment for each in schedules}
    notes.defaults(given, "share_percent")
    notes.assume(None, "The property", "is let or up for rent throughout")
    if treatments - {"capital_works"}:
        notes.defaults(given, "second_hand")
    if treatments & {"diminishing_value", "prime_cost"}:
        notes.defaults(given, "method", "low_value_pool")

    def column(name: str, year: int) -> Decimal:
        return sum((each.claim(year) for each in schedules if each.claims[year][0] == name), ZERO)

    years = []
    for year in range(shown):
        parts = {name: column(name, year) for name in ("plant", "low_value_pool", "capital_works")}
        total = sum(parts.values(), ZERO)
        years.append(DepreciationYear(financial_year=year_name(first_year + year), **parts, total=total))
    if any(each.low_value_pool for each in years):
        notes.cite(POOL)
        notes.warn("Once you pool one low-cost asset, every later one must be pooled too, and none can leave.")
    if given.use == "commercial":
        notes.warn("The lives and rates are those for dwellings. Commercial ones differ: ask a quantity surveyor.")

    total, now = sum((each.total for each in years), ZERO), financial_year(today) - first_year
    amounts = [f"**{money(each.total)}** in {each.financial_year}" for each in years]
    days = days_between(*spans[0])
    if part_year := days < 365 and bool(treatments & {"diminishing_value", "prime_cost", "capital_works"}):
        amounts[0] += f" (for {days} days from {long_date(begins)})"
    said = [each for year, each in enumerate(amounts) if not year or (year in (1, now) and years[year].total)]
    whose = f" for a {rate_text(given.share_percent)} share" if given.share_percent < 100 else ""
    summary = f"The deduction{whose} is {listed(said)}." if total else "There is **nothing to deduct**."
    if len(schedules) == 1 and total:
        summary += f" {_how(schedules[0])}"
    summary += _other_choices(given, schedules, spans) if len(set(starts)) == 1 else ""
    if part_year and total and set(starts) == {today} and "start_date" in notes.assumptions:
        whole = calculate_depreciation(given.model_copy(update={"start_date": year_start(first_year)}), today)
        summary += f" Had it been ready on 1 July, the first year's would be {money(whole.first_year)}."
    if "not_deductible" in treatments:
        summary += " Second-hand plant in a dwelling cannot be depreciated if it was acquired after 9 May 2017."
    if total:
        summary += " A deduction lowers the rental result: it is not the tax saved."
    return Depreciation(
        summary=summary,
        findings=summary,
        year=years[0].financial_year,
        first_year=years[0].total,
        second_year=years[1].total,
        total=total,
        assets=[
            AssetClaims(
                name=each.name,
                cost=each.cost,
                life_years=each.life,
                treatment=each.treatment,
                first_year=each.claim(0),
                second_year=each.claim(1),
            )
            for each in schedules
        ],
        years=years,
        **notes.fields(),
    )
