"""Stress tests. Each rating is scored from 0 to 100 from dollars that the result shows."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from properties.formats import money, percent, rounded
from properties.shapes import Amount, Input, Money, Number, Part, Percent, Share
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.fields import advanced
from strategies.finance.lending.loans import LoanInput, schedule
from strategies.finance.rentals import hazards
from strategies.finance.rentals.cash_flow import describe_land_tax
from strategies.finance.rentals.deal import Deal, read_deal
from strategies.finance.rentals.deal_inputs import DealInput, Weeks
from strategies.finance.rentals.projection import first_year
from strategies.finance.rulebook import ZERO, cents, rule
from strategies.finance.tax.income_tax import total_tax
from strategies.finance.turning_points import where_it_turns
from strategies.finance.years import financial_year

Rating = Literal["low", "medium", "high"]
MEDIUM_FROM, HIGH_FROM = 30, 65
WORST_FACTOR_WEIGHT = Decimal("0.3")
# Where each measure scores 0, and where it scores 100. These are judgement, and docs/method.md lists them.
SHORTFALL_OF_TAKE_HOME = (0, 50)
SHORTFALL_OF_PRICE = (0, 8)
LVR_AFTER_FALL = (70, 115)
BUFFER_MONTHS = (18, 0)
DEBT_TO_INCOME = (3, 8)


class MeansInput(Input):
    cash_buffer: Amount | None = Field(None, title="Cash buffer", description="Savings left after buying.")
    existing_debt: Amount = Field(ZERO, title="Other debt", description="On your home and other properties.")
    existing_weekly_rent: Amount = advanced(ZERO, "Weekly rent from your other properties")


class RiskInput(MeansInput, DealInput):
    rate_rise: Percent = Field(Decimal(2), ge=0, le=15, title="Rate rise to test", description="In points.")
    annual_income: Amount | None = advanced(None, "Income before tax", "If taxable_income is not known.")
    extra_vacancy_weeks: Weeks = advanced(Decimal(8), "Extra weeks vacant to test")
    rent_fall_percent: Share = advanced(Decimal(10), "Fall in rent to test")
    price_fall_percent: Percent = advanced(Decimal(15), "Fall in price to test", ge=0, le=90)
    address: str | None = advanced(None, "Address", "In full. Brings in its saved check of the maps.", max_length=300)
    maps: SkipJsonSchema[hazards.MapFindings | None] = None


class Factor(Part):
    name: str
    rating: Rating
    score: int
    detail: str


class Stress(Part):
    name: str
    short_name: str
    cash_flow: Money = Field(description="A year's, before tax.")
    weekly_cash_flow: Money
    change: Money
    buffer_months: Number | None = Field(description="Null with no buffer given, or no shortfall.")


class Risk(Calculation):
    rating: Rating
    score: int = Field(description="0 is safest, 100 riskiest.")
    net_cash_flow: Money
    weekly_cash_flow: Money
    stressed_interest_rate: Percent | None
    stressed_cash_flow: Money = Field(description="After the rate rise.")
    stressed_weekly_cash_flow: Money
    buffer_months: Number | None = Field(description="After the rate rise.")
    buffer_needed: Money = Field(description="To last a year with every stress at once.")
    equity_after_fall: Money
    lvr_after_fall: Percent
    debt_to_income: Number | None
    factors: list[Factor]
    stresses: list[Stress]
    not_checked: list[str]


def _rating(score: int) -> Rating:
    return "high" if score >= HIGH_FROM else "medium" if score >= MEDIUM_FROM else "low"


def _factor(name: str, measure: Decimal, scale: tuple[int, int], detail: str) -> Factor:
    safe, reckless = scale
    score = min(100, max(0, int(rounded((measure - safe) / (reckless - safe) * 100))))
    return Factor(name=name, rating=_rating(score), score=score, detail=detail)


def _after_fixed_rate(loan: LoanInput) -> LoanInput:
    """A fixed rate only puts a rise off, so the stress is on the rate that follows it."""
    if loan.revert_rate is None:
        return loan
    return loan.model_copy(update={"interest_rate": max(loan.interest_rate, loan.revert_rate), "revert_rate": None})


def _after_interest_only(loan: LoanInput) -> LoanInput:
    if not 0 < loan.interest_only_years < loan.years:
        return loan
    owing = schedule(loan, loan.interest_only_years * 12)[-1].balance
    terms = {"amount": owing, "years": loan.years - loan.interest_only_years, "interest_only_years": 0}
    return loan.model_copy(update=terms)


def _cash_flow(deal: Deal, rate_rise: Decimal = ZERO, stepped_up: bool = False, **changes: Any) -> Decimal:
    loans = [_after_interest_only(loan) if stepped_up else loan for loan in deal.loans]
    loans = [_after_fixed_rate(loan) if rate_rise else loan for loan in loans]
    loans = [loan.model_copy(update={"interest_rate": loan.interest_rate + rate_rise}) for loan in loans]
    return first_year(replace(deal, loans=loans, given=deal.given.model_copy(update=changes))).cash_flow


def _stresses(given: RiskInput, deal: Deal, buffer: Decimal | None) -> list[Stress]:
    """Today's figures first, the rate rise second, and everything at once last."""
    empty: dict[str, Any] = {"vacancy_weeks": min(Decimal(52), given.vacancy_weeks + given.extra_vacancy_weeks)}
    cheaper: dict[str, Any] = {"weekly_rent": given.weekly_rent * (1 - given.rent_fall_percent / 100)}
    now = _cash_flow(deal)
    flows = [
        ("Now", "As it stands", now),
        ("Rates", f"Rates up {rate_text(given.rate_rise)}", _cash_flow(deal, given.rate_rise)),
        ("Empty", f"{float(given.extra_vacancy_weeks):g} more weeks vacant", _cash_flow(deal, **empty)),
        ("Rent", f"Rent down {rate_text(given.rent_fall_percent)}", _cash_flow(deal, **cheaper)),
    ]
    if any(0 < loan.interest_only_years < loan.years for loan in deal.loans):
        flows.append(("P&I", "Interest only ends", _cash_flow(deal, stepped_up=True)))
    flows.append(("All", "All at once", _cash_flow(deal, given.rate_rise, True, **empty, **cheaper)))
    return [
        Stress(
            name=name,
            short_name=short_name,
            cash_flow=flow,
            weekly_cash_flow=cents(flow / 52),
            change=flow - now,
            buffer_months=rounded(buffer * 12 / -flow, 1) if buffer is not None and flow < 0 else None,
        )
        for short_name, name, flow in flows
    ]


def _incomes(given: RiskInput, deal: Deal, today: date) -> tuple[Decimal, Decimal] | None:
    """Before tax, with other rents, and after tax, for all owners together."""
    if given.owners or given.taxable_income is not None:
        earners = [(owner.income, owner.kind) for owner in deal.owners]
        if len(earners) == 1 and (person := deal.owners[0].person) and person.partner_income:
            earners.append((person.partner_income, "individual"))  # a couple carries its debts together
    elif given.annual_income is not None:
        earners = [(given.annual_income, given.owner)]
    else:
        return None
    gross = sum((income for income, _ in earners), ZERO)
    take_home = gross - sum((total_tax(income, financial_year(today), kind) for income, kind in earners), ZERO)
    if given.existing_weekly_rent:  # it stands in for the net rent that is in an owner's income
        gross += given.existing_weekly_rent * 52 - sum((owner.other_rental_profit for owner in deal.owners), ZERO)
    return gross, take_home


def _a_week(stress: Stress) -> str:
    return f"{'costs' if stress.cash_flow < 0 else 'pays'} {money(abs(stress.weekly_cash_flow))} a week"


def _cash_factor(
    stress: Stress, price: Decimal, take_home: Decimal | None, other_interest: Decimal, pay: str
) -> Factor:
    shortfall, detail = max(ZERO, other_interest - stress.cash_flow), f"It {_a_week(stress)}"
    if other_interest:
        detail += f", and your other debt costs {money(other_interest / 52)} a week more"
    if take_home is None:
        return _factor(stress.name, shortfall / price * 100, SHORTFALL_OF_PRICE, f"{detail}.")
    share = shortfall / max(take_home, Decimal(1)) * 100
    if shortfall and take_home >= 1:
        detail += f"{':' if other_interest else ', or'} {percent(share, 0)} of {pay}"
    return _factor(stress.name, share, SHORTFALL_OF_TAKE_HOME, f"{detail}.")


def _lasts(stress: Stress) -> str:
    months = stress.buffer_months
    return "is not drawn on" if months is None else "lasts over ten years" if months > 120 else f"lasts {months} months"


def assess_risk(given: RiskInput, today: date, test_estimates: bool = True) -> Risk:
    def verdict(land_value: Decimal) -> str:
        return f"the risk is {assess_risk(given.model_copy(update={'land_value': land_value}), today).rating}"

    notes = Notes()
    deal = read_deal(given, today, notes)
    notes.defaults(given, "rate_rise", "extra_vacancy_weeks", "rent_fall_percent", "price_fall_percent")
    notes.check_percent("rate_rise", given.rate_rise, Decimal("0.1"))
    buffer = (given.cash_buffer or ZERO) + deal.offset if given.cash_buffer is not None or deal.offset else None
    stresses, incomes, price = _stresses(given, deal, buffer), _incomes(given, deal, today), deal.value
    now, dearer, worst = stresses[0], stresses[1], stresses[-1]
    other_interest = given.existing_debt * given.rate_rise / 100
    pay = "take-home pay" + " with the other rentals' result" * any(each.other_rental_profit for each in deal.owners)
    take_home = incomes[1] if incomes else None
    factors = [
        _cash_factor(stress, price, take_home, other_interest if stress is dearer else ZERO, pay)
        for stress in stresses[:-1]
    ]
    unknown, ratio, least = [], None, 0
    notes.defaults(given, "existing_debt")

    fallen = cents(price * (1 - given.price_fall_percent / 100))
    lvr = deal.debt / fallen * 100
    detail = f"Worth {money(fallen)}, leaving {money(fallen - deal.debt)} of equity and an LVR of {percent(lvr, 0)}."
    factors.append(_factor(f"Price down {rate_text(given.price_fall_percent)}", lvr, LVR_AFTER_FALL, detail))
    if buffer is None:
        unknown.append("How long your savings would last, as your cash buffer is not known.")
    else:
        months = Decimal(BUFFER_MONTHS[0]) if worst.buffer_months is None else worst.buffer_months
        detail = f"{money(buffer)} {_lasts(worst)} with every stress at once."
        factors.append(_factor("Cash buffer", months, BUFFER_MONTHS, detail))
    if incomes is None:
        unknown.append("Whether your income can carry it, as your taxable income is not known.")
    elif (gross := incomes[0] + given.weekly_rent * 52) >= 1:
        debt = deal.debt + given.existing_debt
        ratio, lending = cents(debt / gross), notes.cite(rule("lending.serviceability", today))
        detail = f"{money(debt)} of debt is {rounded(ratio, 1)} times income, rent included."
        factors.append(_factor("Debt to income", ratio, DEBT_TO_INCOME, detail))
        if factors[-1].rating == "high":  # no one property's good figures make up for that much debt
            least = HIGH_FROM
        if ratio >= lending["debt_to_income"] and not deal.owned:
            notes.warn(f"Banks must ration loans at {lending['debt_to_income']} times income or more.")
    if any(loan.interest_only_years == loan.years for loan in deal.loans):
        notes.warn("A loan is interest only to its end, when all of it falls due. That is not in the rating.")

    scores, top = [each.score for each in factors], max(factors, key=lambda each: each.score)
    blend = Decimal(sum(scores)) / len(scores) * (1 - WORST_FACTOR_WEIGHT) + top.score * WORST_FACTOR_WEIGHT
    score = max(least, int(rounded(blend)))
    unfixed = replace(deal, loans=[*map(_after_fixed_rate, deal.loans)]).interest_rate
    needed = max(ZERO, -worst.cash_flow)
    summary = (
        f"Financial risk is **{_rating(score)}** ({score} out of 100). Before tax it {_a_week(now)}; with "
        f"{dearer.name.lower()} it **{_a_week(dearer)}**, and with every stress at once it {_a_week(worst)}."
    )
    if test_estimates and (estimate := deal.estimated_land_value):
        summary += where_it_turns("the land value", estimate, f"the risk is {_rating(score)}", verdict, price)
    if buffer is not None:
        summary += f" After the rate rise, a buffer of {money(buffer)} {_lasts(dearer)}."
    elif needed:
        summary += f" A year of that needs a buffer of {money(needed)}."
    if deal.possible_land:
        summary += describe_land_tax(deal, first_year(deal))
    if top.rating != "low":
        summary += f" The weakest point is “{top.name.lower()}”. {top.detail}"
    summary = f"{summary} {hazards.in_a_sentence(given.maps)}"
    return Risk(
        summary=summary,
        findings=summary,
        rating=_rating(score),
        score=score,
        net_cash_flow=now.cash_flow,
        weekly_cash_flow=now.weekly_cash_flow,
        stressed_interest_rate=None if unfixed is None else unfixed + given.rate_rise,
        stressed_cash_flow=dearer.cash_flow,
        stressed_weekly_cash_flow=dearer.weekly_cash_flow,
        buffer_months=dearer.buffer_months,
        buffer_needed=needed,
        equity_after_fall=fallen - deal.debt,
        lvr_after_fall=cents(lvr),
        debt_to_income=ratio,
        factors=factors,
        stresses=stresses,
        not_checked=unknown + hazards.not_checked(given.maps),
        **notes.fields(),
    )
