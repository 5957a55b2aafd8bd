"""The household's books, year by year. The plain plan is one path with no variation, so the ranges agree with it.

Amounts are floats in arrays whose last axis is the path. Spare cash sits against loans as it would in offset accounts:
it saves interest, and can be drawn on again.
"""

from dataclasses import dataclass, field, replace
from datetime import date
from itertools import permutations
from typing import NamedTuple

import numpy as np

from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.gains import REFORM_DAY
from strategies.finance.portfolio_plan import assets, debts
from strategies.finance.portfolio_plan.chance import Paths
from strategies.finance.portfolio_plan.course import Course
from strategies.finance.portfolio_plan.horizon import Array, clock, floats
from strategies.finance.portfolio_plan.sales import Disposal, tax_on_sale
from strategies.finance.portfolio_plan.taxes import Taxpayer, income_tax, land_tax
from strategies.finance.rulebook import ZERO


class SaleBooks(NamedTuple):
    name: str
    day: date
    price: Array
    costs: Array
    repaid: Array
    net_gain: Array
    tax: Array

    @property
    def cash(self) -> Array:
        return self.price - self.costs - self.repaid - self.tax


@dataclass
class OwnerBooks:
    tax_without: float
    rental_result: Array
    saving: Array
    net_gain: Array
    tax_on_gain: Array
    quarantined: Array


@dataclass
class YearBooks:
    rent: Array
    expenses: Array
    land_tax: Array
    interest: Array  # deductible, as is the debt that `principal` repays
    principal: Array
    private_loans: Array
    tax_saving: Array
    by_property: Array  # cash flow before tax
    owners: list[OwnerBooks]
    pay: float
    living_costs: float
    opening_ahead: Array  # for each loan
    sold: list[SaleBooks] = field(default_factory=list)
    interest_on_cash: Array = field(init=False)
    put_against_debt: Array = field(init=False)
    value: Array = field(init=False)
    debt: Array = field(init=False)
    cash: Array = field(init=False)
    within_reach: Array = field(init=False)  # the cash, and what has been put against debt
    net_worth: Array = field(init=False)

    @property
    def before_tax(self) -> Array:
        return self.rent - self.expenses - self.interest - self.principal

    @property
    def surplus(self) -> Array:
        """Before buying, selling and new borrowing."""
        return self.pay - self.living_costs - self.private_loans + self.before_tax + self.tax_saving


def _stacked(rows: list[tuple[Array, ...]], columns: int, years: int) -> Array:
    """By column, then property or loan, then year, with room for the paths."""
    return floats(rows).reshape(len(rows), columns, years).swapaxes(0, 1)[..., None]


class Ledger:
    def __init__(self, course: Course, disposals: list[Disposal], paths: Paths, notes: Notes | None = None) -> None:
        self.course, self.disposals, self.paths, self.notes = course, disposals, paths, notes
        count, held, owed, earners = course.horizon.count, course.assets, course.debts, course.people.earners
        self.assets = assets.AssetYears(
            *_stacked([each.yearly for each in held], len(assets.AssetYears._fields), count)
        )
        self.debts = debts.DebtYears(*_stacked([each.yearly for each in owed], len(debts.DebtYears._fields), count))
        self.ours = floats([each.ours for each in held])[:, None]
        self.offsets = floats([float(each.offset) * each.ours for each in owed])[:, None]
        self.paid_for = floats([[debt.paid_for is each for debt in owed] for each in held]).reshape(
            len(held), len(owed)
        )
        shares = [{owner.name: float(owner.share) / (each.ours or 1) for owner in each.deal.owners} for each in held]
        self.titles = floats([[title.get(each.name, 0) for title in shares] for each in earners])
        self.pools = [floats([each.pool == pool for each in held]) for pool in ("affected", "excepted", "other")]
        self.nothing = np.zeros(paths.rates.shape[-1])
        self.payers = [Taxpayer.opening(each.owners[0], len(self.nothing)) for each in earners]
        self.cash, self.ahead = self.nothing + course.opening_cash, np.zeros((len(owed), len(self.nothing)))
        self.years = [self._year(year) for year in range(count)]

    @property
    def income_from_rent(self) -> Array:
        """For a whole year, after costs and the repayments on every loan, in today's dollars."""
        scale = self.course.horizon.lengths * self.course.prices
        return floats([each.before_tax - each.private_loans for each in self.years]) / scale[:, None]

    def _year(self, year: int) -> YearBooks:
        course, (interest, principal, owing) = self.course, self._loans(year)
        own = assets.AssetYears(*(each[:, year] * self.ours for each in self.assets))
        moved, deductible = self.paths.rents[:, year], self.debts.deductible[:, year]
        valued = self.paths.prices[:, year - 1] if year else np.ones_like(moved)
        land = land_tax(course, year, valued, self.notes if year == course.horizon.count - 1 else None) * own.let
        rent, expenses = own.rent * moved, own.rent_costs * moved + own.fixed_costs + land
        charged, repaid = self.paid_for @ (interest * deductible), self.paid_for @ (principal * deductible)
        owners = self._tax(year, rent - expenses - charged - own.depreciation - own.other_claims)
        people = course.people
        books = YearBooks(
            rent=rent.sum(0),
            expenses=expenses.sum(0),
            land_tax=land.sum(0),
            interest=charged.sum(0),
            principal=repaid.sum(0),
            private_loans=((interest + principal) * (1 - deductible)).sum(0),
            tax_saving=sum((each.saving for each in owners), self.nothing),
            by_property=rent - expenses - charged - repaid,
            owners=owners,
            pay=float(sum(people.earners[at].received[year] for at in people.couple) * people.pay_index[year]),
            living_costs=float(course.living_costs[year]),
            opening_ahead=self.ahead,
        )
        selling = [each for each in self.disposals if course.horizon.index(each.asset.last) == year]
        for each in sorted(selling, key=lambda each: each.sale.gain if each.sale else 0):  # a loss can then be used
            books.sold.append(self._sell(each, year, owing, books))
        self._close(year, books)
        return books

    def _loans(self, year: int) -> tuple[Array, Array, Array]:
        """Each loan's interest and principal, and what it then has owing."""
        due, ahead = debts.DebtYears(*(each[:, year] for each in self.debts)), self.ahead
        exposed = np.maximum(0, due.variable_debt - ahead * due.variable_time)
        interest = np.maximum(0, due.interest - ahead * due.rate) + exposed * self.paths.rates[year] / 100
        owing = np.maximum(0, due.closing - ahead)
        return np.maximum(0, interest), due.opening - ahead - owing, owing

    def _partners(self, payers: list[Taxpayer]) -> list[Taxpayer | None]:
        other = dict(permutations(self.course.people.couple, 2))
        return [payers[other[at]] if at in other else None for at in range(len(payers))]

    def _taxes(self, payers: list[Taxpayer], year: int, results: Array) -> list[tuple[float, Array]]:
        people, tax_year = self.course.people, self.course.horizon.periods[year].year
        for payer, earner, title in zip(payers, people.earners, self.titles, strict=True):
            payer.take_rents(earner.owners[year], tax_year, *((title * pool) @ results for pool in self.pools))
        return [income_tax(*each, tax_year) for each in zip(payers, self._partners(payers), strict=True)]

    def _tax(self, year: int, results: Array) -> list[OwnerBooks]:
        """The first year's tax counts the rent since 1 July, but only what the rest of it saves is still to come."""
        so_far = floats([each.so_far * (not year) for each in self.course.assets])[:, None] * self.ours
        before = self._taxes([*map(replace, self.payers)], year, so_far) if so_far.any() else None
        books, nothing = [], self.nothing
        for at, (without, with_rent) in enumerate(self._taxes(self.payers, year, results + so_far)):
            without, result = float(before[at][1][0]) if before else without, self.titles[at] @ results
            books.append(
                OwnerBooks(without, result, without - with_rent, nothing, nothing, self.payers[at].quarantined)
            )
        return books

    def _sell(self, disposal: Disposal, year: int, owing: Array, books: YearBooks) -> SaleBooks:
        asset, course = disposal.asset, self.course
        place = course.assets.index(asset)
        moved, same = self.paths.prices[place], self.nothing + 1
        at_sale = same if asset.sale and asset.sale.price else moved[year]
        reform = course.horizon.index(REFORM_DAY) - 1
        at_reform = moved[reform] if 0 <= reform <= year and not asset.record.value_1_july_2027 else same
        shares, net, tax = {each.name: each.share for each in asset.deal.owners}, self.nothing, self.nothing
        sellers = {
            at: payer.selling(share, partner, shares.get(partner.owner.name, ZERO) if partner else ZERO)
            for at, (payer, partner) in enumerate(zip(self.payers, self._partners(self.payers), strict=True))
            if (share := shares.get(payer.owner.name))
        }
        for at, seller in sellers.items():
            payer, own = self.payers[at], books.owners[at]
            gain, due = tax_on_sale(disposal, payer, seller, at_sale, at_reform)
            own.net_gain, own.tax_on_gain = own.net_gain + gain, own.tax_on_gain + due
            own.quarantined, net, tax = payer.quarantined, net + gain, tax + due
        price = asset.yearly.value[year] * asset.ours * at_sale
        repaid = floats([each.repaid_with is asset for each in course.debts]) @ owing
        return SaleBooks(
            asset.name, asset.last, price, price * float(asset.outlook.selling_percent) / 100, repaid, net, tax
        )

    def _close(self, year: int, books: YearBooks) -> None:
        course, given, ends = self.course, self.course.given, self.course.horizon.edges[year + 1]
        lumps = [(each.day, each.amount) for each in course.lumps if course.horizon.index(each.day) == year]
        flows: list[tuple[date, float | Array]] = [*lumps, *((each.day, each.cash) for each in books.sold)]
        in_offsets = np.minimum(self.offsets, self.debts.opening[:, year] - self.ahead).sum(0)
        # What is overdrawn is taken to be borrowed at the usual rate.
        held = (self.cash - in_offsets) * course.horizon.lengths[year]
        held = held + sum(amount * (ends - clock(day)) for day, amount in flows)
        borrowing = np.maximum(0, float(debts.usual_rate(given)) + self.paths.rates[year])
        books.interest_on_cash = held * np.where(held > 0, float(given.cash_return_percent), borrowing) / 100
        balances = self.debts.closing[:, year] * self.debts.kept[:, year]
        ahead = np.minimum(self.ahead, balances).sum(0)
        books.within_reach = self.cash + ahead + books.surplus + books.interest_on_cash + sum(each for _, each in flows)
        self.ahead = self._against_debt(year, books.within_reach, balances)
        books.put_against_debt = self.ahead.sum(0) - ahead
        books.cash = self.cash = books.within_reach - self.ahead.sum(0)
        books.debt = (balances - self.ahead).sum(0)
        kept = floats([not each.sale or course.horizon.index(each.last) > year for each in course.assets])
        books.value = kept @ (self.assets.value[:, year] * self.ours * self.paths.prices[:, year])
        study_loans = sum(each.study_loan[year] for each in course.people.earners)
        books.net_worth = books.value - books.debt + books.cash - study_loans

    def _against_debt(self, year: int, within_reach: Array, balances: Array) -> Array:
        """Private debt first, and the dearest first within each kind."""
        policy, coming = self.course.spare_cash, min(year + 1, self.course.horizon.count - 1)
        private = self.debts.deductible[:, coming, 0] < 0.5
        order = np.lexsort((-self.debts.rate[:, coming, 0], ~private))
        room = balances * ((private & (policy != "savings")) | (policy == "all_debt"))[:, None]
        # A loan's own offset account goes towards it once the rest of it is covered.
        in_offsets = np.minimum(self.offsets, balances)
        needed = np.maximum(0, room - in_offsets)[order]
        spare = within_reach - in_offsets.sum() - float(self.course.given.cash_buffer)
        ahead = np.empty_like(self.ahead)
        ahead[order] = np.clip(spare - (np.cumsum(needed, axis=0) - needed), 0, needed)
        covered = (ahead >= room - in_offsets) & (room > 0) & (spare >= 0)
        return np.where(covered, room, ahead)
