"""Whether a purchase fits on its day, by cash and by a lender's test, and when one first would."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from properties.formats import rounded
from strategies.finance.calculation import Notes
from strategies.finance.lending.borrowing_shapes import BorrowingInput, ExistingLoan
from strategies.finance.lending.servicing import largest_loan
from strategies.finance.portfolio_plan.assets import Asset
from strategies.finance.portfolio_plan.course import Course
from strategies.finance.portfolio_plan.horizon import clock, dollars
from strategies.finance.portfolio_plan.inputs import PLANNING
from strategies.finance.portfolio_plan.ledger import Ledger
from strategies.finance.portfolio_plan.shapes import OneMorePurchase, PurchaseTest
from strategies.finance.rentals.deal import Deal, read_deal
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rulebook import ONE, ZERO
from strategies.finance.years import year_start

LIKE = {"state", "property_type", "use", "deposit_percent", "interest_rate", "interest_only", "new_dwelling"}


class FittingPurchase(NamedTuple):
    day: date
    deal: Deal
    equity_drawn: Decimal


class Standing:
    """Where the household stands on a day of the plain plan, before the purchases in `unbought`."""

    def __init__(self, ledger: Ledger, day: date, unbought: list[Asset]) -> None:
        self.ledger, self.course, self.day, self.unbought = ledger, ledger.course, day, unbought
        self.year = self.course.horizon.index(day)
        self.held = [each for each in self.course.assets if each.held_on(day) and each not in unbought]
        self.held = [each for each in self.held if not (each.sale and each.last == day)]
        ahead = ledger.years[self.year].opening_ahead[:, 0]
        self.loans = [
            (debt, debt.balance_on(day), float(paid))
            for debt, paid in zip(self.course.debts, ahead, strict=True)
            if debt.owed_on(day) and (debt.drawn or debt.paid_for not in unbought)
        ]

    @property
    def cash(self) -> float:
        course, books, horizon = self.course, self.ledger.years[self.year], self.course.horizon
        opening = self.ledger.years[self.year - 1].within_reach[0] if self.year else course.opening_cash
        surplus = books.surplus[0] - sum(books.by_property[course.assets.index(each), 0] for each in self.unbought)
        passed = (clock(self.day) - horizon.edges[self.year]) / horizon.lengths[self.year]
        lumps = [each for each in course.lumps if horizon.index(each.day) == self.year and each.day <= self.day]
        moved = sum(each.amount for each in lumps if not (each.buying and each.asset in self.unbought))
        sold = sum(each.cash[0] for each in books.sold if each.day <= self.day)
        return float(opening + surplus * passed + moved + sold) - float(course.given.cash_buffer)

    @property
    def usable_equity(self) -> float:
        """What has been put against the loans is counted in `cash`."""
        limit = sum(each.value_on(self.day) * each.ours for each in self.held) * float(PLANNING["lvr_limit"]) / 100
        return max(0, limit - sum(owing for _, owing, _ in self.loans))

    def largest_loan(self, deal: Deal, cash_spent: float) -> float:
        """Tested in today's dollars and on today's rules, as lenders' floors and the tax scales will move too."""
        course, given, prices = self.course, self.course.given, float(self.course.prices[self.year])
        ahead = sum(paid for _, _, paid in self.loans)
        left = float(np.clip((self.cash - cash_spent) / ahead, 0, 1)) if ahead else 0
        loans = []
        for debt, owing, paid in self.loans:
            terms, month = debt.terms_on(self.day), debt.month_of(self.day)
            if (balance := owing - paid * left) >= 1:
                loans.append(
                    ExistingLoan.model_construct(
                        balance=dollars(balance / prices),
                        interest_rate=terms.rate_in(month),
                        years_left=Decimal(max(1, terms.end - month)) / 12,
                        interest_only_years=Decimal(max(0, terms.interest_only_until - month)) / 12,
                        home=False,
                    )
                )
        wages = [dollars(each / prices) for each in course.people.wages_on(self.day, self.year)]
        study = [course.people.earners[at].study_loan_before(self.year) for at in course.people.couple]
        housed, terms_wanted = any(each.is_home_on(self.day) for each in self.held), deal.loans[0]
        rents = sum(each.weekly_rent_on(self.day) * each.ours for each in self.held)
        earners: dict[str, Any] = dict(zip(("annual_income", "partner_income"), wages, strict=False))
        earners |= zip(("study_loan", "partner_study_loan"), map(dollars, study), strict=False)
        asked = BorrowingInput.model_construct(
            **earners,
            housing="rent",
            monthly_housing_cost=ZERO if housed else course.monthly_housing_cost,
            monthly_living_costs=given.monthly_living_costs,
            monthly_other_repayments=given.monthly_other_repayments,
            credit_card_limits=given.credit_card_limits,
            children=given.children,
            weekly_rent=dollars(float(deal.given.weekly_rent) / prices),
            existing_weekly_rent=dollars(rents / prices),
            existing_loans=loans,
            interest_rate=terms_wanted.interest_rate,
            loan_years=terms_wanted.years,
            interest_only_years=min(terms_wanted.interest_only_years, terms_wanted.years - 1),
        )
        return float(largest_loan(asked, course.horizon.first, Notes())) * prices


def _on(day: date, like: DealInput, priced_on: date, course: Course) -> Deal:
    """The same kind of property, after its price and rent have grown."""
    years, given = Decimal(clock(day) - clock(priced_on)), course.given
    price = max(ONE, rounded(like.purchase_price * (1 + given.growth_percent / 100) ** years / 1000) * 1000)
    rent = rounded(like.weekly_rent * (1 + given.rent_growth_percent / 100) ** years)
    dates = {"contract_date": day, "settlement_date": day}
    return read_deal(like.model_copy(update={"purchase_price": price, "weekly_rent": rent, **dates}), day, Notes())


def first_fit(ledger: Ledger, like: DealInput, priced_on: date, after: date) -> FittingPurchase | None:
    """Each 1 July is tried, and then the months before the first that fits. Equity may make up the cash."""

    def fit(day: date) -> FittingPurchase | None:
        deal, then = _on(day, like, priced_on, ledger.course), Standing(ledger, day, [])
        short = max(0, ceil(float(deal.cash_needed) - then.cash))
        if short > then.usable_equity or then.cash < 0:
            return None
        wanted = float(deal.debt) + short
        serviced = not deal.loans or then.largest_loan(deal, float(deal.cash_needed)) >= wanted
        return FittingPurchase(day, deal, Decimal(short)) if serviced else None

    julys = [day for each in ledger.course.horizon.periods if (day := year_start(each.year)) > after]
    if not (found := next(filter(None, map(fit, [after, *julys])), None)):
        return None
    months = [date(found.day.year - (month > 7), month, 1) for month in (*range(8, 13), *range(1, 7))]
    return next(filter(None, map(fit, [day for day in months if after < day < found.day])), found)


def _like(asset: Asset) -> DealInput:
    given = asset.deal.given
    terms = given.model_dump(include=LIKE | {"purchase_price", "weekly_rent", "rate_change"}, exclude_unset=True)
    return DealInput.model_validate(terms | {"land_tax": 0})


def _without(ledger: Ledger, dropped: list[Asset]) -> Ledger:
    course = ledger.course
    kept = [at for at, each in enumerate(course.assets) if each not in dropped]
    shorter = replace(
        course,
        assets=[course.assets[at] for at in kept],
        debts=[each for each in course.debts if each.secured_on not in dropped and each.paid_for not in dropped],
        lumps=[each for each in course.lumps if each.asset not in dropped],
    )
    paths = ledger.paths._replace(prices=ledger.paths.prices[kept], rents=ledger.paths.rents[kept])
    return Ledger(shorter, [each for each in ledger.disposals if each.asset not in dropped], paths)


def tested_purchases(ledger: Ledger) -> list[PurchaseTest]:
    tests: list[PurchaseTest] = []
    for at, asset in enumerate(purchases := ledger.course.purchases):
        deal, then = asset.deal, Standing(ledger, asset.first, purchases[at:])
        needed, loan = float(deal.cash_needed + deal.offset) * asset.ours, float(deal.debt) * asset.ours
        most = then.largest_loan(deal, needed) if deal.loans else None
        fits, later = needed <= then.cash + 0.5 and (most is None or loan <= most), None
        if not fits and all(each.fits for each in tests):
            later = first_fit(_without(ledger, purchases[at:]), _like(asset), asset.first, asset.first)
        tests.append(
            PurchaseTest(
                name=asset.name,
                date=asset.first,
                price=deal.given.purchase_price,
                cash_needed=dollars(needed),
                cash_available=dollars(then.cash),
                loan=dollars(loan),
                largest_loan=None if most is None else dollars(most),
                fits=fits,
                first_fits=later.day if later else None,
                equity_drawn=later.equity_drawn if later else None,
            )
        )
    return tests


def one_more(course: Course, notes: Notes) -> DealInput:
    """At today's price: as given; or like the last purchase, the average rental, or else a usual one."""
    given, today = course.given, course.horizon.first
    rentals = [each for each in course.assets if each.deal.owned and each.record.use == "rental"]
    like, price, gross = {}, PLANNING["price"], PLANNING["gross_yield"] / 100
    if last := next(reversed(course.purchases), None):
        like, years = _like(last).model_dump(exclude_unset=True), Decimal(clock(last.deal.contract) - clock(today))
        price = last.deal.value / (1 + given.growth_percent / 100) ** years
        gross = 52 * last.deal.given.weekly_rent / (1 + given.rent_growth_percent / 100) ** years / price
    elif rentals:
        price = sum((each.deal.value for each in rentals), ZERO) / len(rentals)
        gross = 52 * sum((each.deal.given.weekly_rent for each in rentals), ZERO) / len(rentals) / price
        like = {"state": rentals[-1].record.state}
    else:
        notes.cite(PLANNING)
    price = notes.fill(given, "next_price", max(Decimal(1000), round(price, -3) // 1))
    like = {"interest_rate": given.interest_rate, "rate_change": given.rate_change} | like
    like |= {
        "purchase_price": price,
        "weekly_rent": notes.fill(given, "next_weekly_rent", round(price * gross / 52, 0)),
    }
    if state := given.next_state or like.get("state"):
        like["state"] = state
    if state and not given.next_state:
        notes.assume("next_state", "State of one more property", state)
    return DealInput.model_validate(like | {"land_tax": 0})


def next_purchase(ledger: Ledger, like: DealInput) -> OneMorePurchase:
    course = ledger.course
    found = first_fit(
        ledger, like, course.horizon.first, max([course.horizon.first, *(each.first for each in course.purchases)])
    )
    return OneMorePurchase(
        price=like.purchase_price,
        weekly_rent=like.weekly_rent,
        first_fits=found.day if found else None,
        equity_drawn=found.equity_drawn if found else None,
    )
