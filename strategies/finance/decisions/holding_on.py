"""A household's rentals over the years, with one of them sold early or with all of them kept.

Land tax and each owner's income tax are worked on all of them together, so selling one changes the tax on the rest.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from operator import add
from typing import NamedTuple

from properties.states import StateCode
from strategies.finance.decisions.owned_rental import OwnedRental, SaleOfOne
from strategies.finance.rentals.projection import Period
from strategies.finance.rentals.running_costs import average_tax
from strategies.finance.rentals.selling import Flow
from strategies.finance.rulebook import ZERO, cents
from strategies.finance.tax.income_tax import Carried, TaxYear, rental_tax
from strategies.finance.tax.joint_land_tax import assess, parts_of
from strategies.finance.tax.owners import Owner, split

Pools = dict[str, dict[str, Decimal]]  # each owner's rental results, by how the law pools them


class Selling(NamedTuple):
    place: int  # among the rentals
    day: date


class Path(NamedTuple):
    yearly: list[Flow]  # after tax
    sales: dict[int, SaleOfOne]
    last_taxes: dict[str, TaxYear]

    @property
    def flows(self) -> list[Flow]:
        return self.yearly + [(each.sale.sold, each.cash) for each in self.sales.values()]


@dataclass
class Future:
    """At one rate of growth."""

    rentals: Sequence[OwnedRental]
    people: dict[str, Owner]  # by name, in lower case
    periods: list[Period]
    growth: Decimal
    land: list[Decimal]  # how far land values have risen by each period
    _bills: dict[tuple[StateCode, int, int | None], dict[int, Decimal]] = field(default_factory=dict, init=False)
    _averages: dict[int, dict[int, Decimal]] = field(default_factory=dict, init=False)
    _paths: dict[Selling | None, Path] = field(default_factory=dict, init=False)

    def path(self, selling: Selling | None = None) -> Path:
        if selling not in self._paths:
            self._paths[selling] = self._follow(selling)
        return self._paths[selling]

    def land_tax(self, index: int, without: int | None = None) -> dict[int, Decimal]:
        """Each rental's part of a whole year's bills. One with no state pays the states' average."""
        if index not in self._averages:
            self._averages[index] = {
                place: average_tax(each.possible_land, self.periods[index].first, self.land[index])
                for place, each in enumerate(self.rentals)
                if each.possible_land
            }
        parts = {place: tax for place, tax in self._averages[index].items() if place != without}
        for state in {each.holding.state for each in self.rentals if each.holding.state}:
            gone = without if without is not None and self.rentals[without].holding.state == state else None
            if (key := (state, index, gone)) not in self._bills:
                self._bills[key] = self._assess(*key)
            parts |= self._bills[key]
        return parts

    def _assess(self, state: StateCode, index: int, without: int | None) -> dict[int, Decimal]:
        places = [at for at, each in enumerate(self.rentals) if each.holding.state == state and at != without]
        parts = dict.fromkeys(places, ZERO)
        parcels = [self.rentals[at].parcel(self.land[index]) for at in places]
        for bill in assess(state, parcels, self.periods[index].first):
            for parcel, part in parts_of(bill).items():
                parts[places[parcel]] += part
        return parts

    def _year(self, index: int, selling: Selling | None) -> tuple[Decimal, list[Decimal]]:
        """Cash flow before income tax, and each rental's result for tax."""
        cash, results = ZERO, [ZERO] * len(self.rentals)
        gone = selling and selling.day < self.periods[index].first  # a bill is not reassessed in the year of a sale
        bills = self.land_tax(index, selling.place if selling and gone else None)
        for place, rental in enumerate(self.rentals):
            line = rental.until(selling.day if selling and selling.place == place else self.periods[-1].last)
            if index < len(line.periods):
                year = line.running[index]._replace(land_tax=cents(bills.get(place, ZERO) * line.periods[index].length))
                cash += year.cash_flow
                results[place] = year.rent - year.expenses - year.interest - line.claims.capital_works[index]
        return cash, results

    def _taxes(self, results: Iterable[Decimal], year: int, carried: Mapping[str, Carried]) -> dict[str, TaxYear]:
        pools: Pools = {name: defaultdict(Decimal) for name in self.people}
        for rental, result in zip(self.rentals, results, strict=True):
            for owner, part in zip(rental.title, split(result, rental.title), strict=True):
                pools[owner.name.casefold()][rental.pool] += part
        return {
            name: each.with_circumstances(
                rental_tax(each.income, year, each.kind, **pools[name], brought_forward=carried[name]),
                each.income,
                year,
            )
            for name, each in self.people.items()
        }

    def years(self, selling: Selling | None) -> Iterator[tuple[Period, Decimal, dict[str, TaxYear]]]:
        """Cash flow before income tax, and each owner's tax. Losses that the caller takes off are not carried on."""
        carried = {name: Carried(each.quarantined_losses) for name, each in self.people.items()}
        so_far = [each.so_far for each in self.rentals]
        for index, period in enumerate(self.periods):
            cash, results = self._year(index, selling)
            taxes = self._taxes(results if index else map(add, results, so_far), period.year, carried)
            if not index:  # the whole year is taxed, but only what the rest of it saves is still to come
                for name, before in self._taxes(so_far, period.year, carried).items():
                    taxes[name] = taxes[name]._replace(tax_without=before.tax_with)
            yield period, cash, taxes
            carried = {name: each.carried for name, each in taxes.items()}

    def _follow(self, selling: Selling | None) -> Path:
        people, yearly, sales = dict(self.people), [], {}
        for period, cash, taxes in self.years(selling):
            yearly.append((period.last, cash + sum((each.saving for each in taxes.values()), ZERO)))
            if selling and period.first <= selling.day <= period.last:
                sales[selling.place] = self._sell(selling, people, taxes)
        last = dict(taxes)
        if selling:  # so that the other sales' tax brackets do not hang on a last few months of this one's rent
            taxes = {name: each._replace(carried=last[name].carried) for name, each in self.path().last_taxes.items()}
        for place, rental in enumerate(self.rentals):
            if place not in sales and rental.purchase_is_known:
                sales[place] = self._sell(Selling(place, self.periods[-1].last), people, taxes)
        return Path(yearly, sales, last)

    def _sell(self, selling: Selling, people: dict[str, Owner], taxes: dict[str, TaxYear]) -> SaleOfOne:
        """As the only sale of its year. The losses that it uses come off `people` and `taxes`."""
        sold = self.rentals[selling.place].sell(selling.day, self.growth, people, taxes)
        for owner, _, (gain, *_) in sold.sellers:
            name = owner.name.casefold()
            quarantined, tax_loss = taxes[name].carried
            left = Carried(quarantined - gain.quarantined_used, max(ZERO, tax_loss - gain.net))
            people[name] = replace(people[name], capital_losses=gain.capital_losses_left)
            taxes[name] = taxes[name]._replace(carried=left)
        return sold
