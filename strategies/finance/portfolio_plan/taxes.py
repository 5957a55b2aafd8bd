"""Land tax and each owner's income tax for a year of a plan, on every path at once."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import partial

import numpy as np

from properties.states import StateCode
from strategies.finance.calculation import Notes
from strategies.finance.portfolio_plan.assets import Asset
from strategies.finance.portfolio_plan.course import Course
from strategies.finance.portfolio_plan.horizon import Array, dollars, floats
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.income_tax import set_off_losses, total_tax
from strategies.finance.tax.joint_land_tax import Parcel, assess, parts_of
from strategies.finance.tax.owners import Owner
from strategies.finance.tax.personal import family_levy_relief


def across(exact: Callable[[float], object], values: Array, knots: int) -> Array:
    """Exact where the paths agree. Otherwise exact at a few of them and straight between, as a tax scale nearly is."""
    if len(values) == 1 or values.min() == values.max():
        return np.repeat(floats(exact(float(values[0])))[..., None], len(values), axis=-1)
    where_most_are = np.sort(values)[np.linspace(0, len(values) - 1, knots).astype(int)]
    points = np.union1d(where_most_are, np.linspace(values.min(), values.max(), knots))
    found = floats([exact(float(each)) for each in points])
    if found.ndim == 1:
        return np.interp(values, points, found)
    return floats([np.interp(values, points, each) for each in found.T])


def _alone(asset: Asset, on: date, growth: float, moved: float) -> Decimal:
    return asset.deal.land_tax(on, Decimal(growth * moved))


def _together(state: StateCode, parcels: list[Parcel], on: date, notes: Notes | None, moved: float) -> list[float]:
    parts = [0.0] * len(parcels)
    scaled = parcels if moved == 1 else [each._replace(value=each.value * Decimal(moved)) for each in parcels]
    for bill in assess(state, scaled, on, notes=notes):
        for place, part in parts_of(bill).items():
            parts[place] += float(part)
    return parts


def land_tax(course: Course, year: int, prices: Array, notes: Notes | None) -> Array:
    """Each property's part of the bills for a whole year. `prices` moves its land's value."""
    start, due = course.horizon.periods[year].first, np.zeros_like(prices)
    pooled: dict[StateCode, dict[int, Parcel]] = defaultdict(dict)
    for at, asset in enumerate(course.assets):
        land, growth = asset.land, asset.yearly.land_growth[year]
        if asset.yearly.let[year] and land and not land.others:
            pooled[land.state][at] = land.parcel._replace(value=land.parcel.value * Decimal(growth))
        elif asset.yearly.let[year]:
            due[at] = across(partial(_alone, asset, max(start, asset.first), growth), prices[at], 5)
    for state, held in pooled.items():
        places, parcels = list(held), list(held.values())
        on, weights = (
            max(start, min(course.assets[at].first for at in places)),
            floats([each.value + 1 for each in parcels]),
        )
        moved = np.round(weights @ prices[places] / weights.sum(), 12)
        due[places] = across(partial(_together, state, parcels, on, notes), moved, 15)
    return due


@dataclass
class Taxpayer:
    """One owner, with what is carried from year to year, and this year's figures."""

    owner: Owner
    quarantined: Array
    capital_losses: Array
    tax_loss: Array
    taxable: Array

    @classmethod
    def opening(cls, owner: Owner, paths: int) -> "Taxpayer":
        amounts = (owner.quarantined_losses, owner.capital_losses, 0, 0)
        return cls(owner, *(np.full(paths, float(each)) for each in amounts))

    def take_rents(self, owner: Owner, year: int, affected: Array, excepted: Array, other: Array) -> None:
        profit = float(owner.other_rental_profit)
        income = float(owner.income) - profit
        carried = (self.quarantined, self.tax_loss)
        results = (affected, excepted + profit, other)
        usable, self.quarantined, self.tax_loss = set_off_losses(
            income, year, owner.kind, results, carried, lambda amount: np.maximum(amount, 0)
        )
        self.owner, self.taxable = owner, income + usable

    def with_partner(self, income: Decimal, part: Decimal = ZERO) -> Owner:
        person = self.owner.person
        return replace(self.owner, person=person and replace(person, partner_income=income, partner_part=part))

    def selling(self, share: Decimal, partner: "Taxpayer | None", partners_share: Decimal) -> Owner:
        """The partner's part of a gain counts towards the family's levy and surcharge."""
        if partner is None:
            return replace(self.owner, share=share)
        part, change = partners_share / share, dollars(self.taxable.mean()) - self.owner.income
        return replace(self.with_partner(dollars(partner.taxable.mean()) - change * part, part), share=share)


def _tax(owner: Owner, taxable: Decimal, year: int, partners: Decimal | None) -> Decimal:
    """`partners` is the partner's taxable income, which sets the family's levy. A loss lowers no surcharge."""
    tax, person = total_tax(taxable, year, owner.kind), owner.person
    if person is None:
        return tax
    owed = person.owes(owner.income, taxable, year)
    if partners is not None:
        owed = owed._replace(family_levy=-family_levy_relief(taxable, partners, person.children, year))
    return tax + owed.tax


def income_tax(payer: Taxpayer, partner: Taxpayer | None, year: int) -> tuple[float, Array]:
    """Tax without the rentals, and with them."""
    before = partner.owner.income if partner else None

    def with_rent(taxable: float) -> Decimal:
        if partner is None:
            return _tax(payer.owner, dollars(taxable), year, None)
        after = dollars(partner.taxable[abs(payer.taxable - taxable).argmin()])  # on the nearest path
        return _tax(payer.with_partner(max(partner.owner.income, after)), dollars(taxable), year, after)

    without = payer.owner if before is None else payer.with_partner(before)
    return float(_tax(without, without.income, year, before)), across(with_rent, payer.taxable, 17)
