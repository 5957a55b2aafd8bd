"""Each property in a plan, year by year. Its rent, costs and deductions come from the one projection engine."""

import math
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from properties.formats import listed, long_date
from properties.lib.errors import Problem
from strategies.finance.calculation import Notes
from strategies.finance.household.rents import building_of
from strategies.finance.household.shapes import CostRecord, OwnedProperty
from strategies.finance.portfolio.land_tax import land_value_of, possible_land
from strategies.finance.portfolio_plan.horizon import DAY, Array, Horizon, clock, floats, periods_until
from strategies.finance.portfolio_plan.inputs import PLANNING, PlanInput, PlannedSale, PurchaseInput
from strategies.finance.rentals.deal import Deal, read_deal
from strategies.finance.rentals.deal_inputs import DealInput, OutlookInput
from strategies.finance.rentals.projection import Period, rises, timeline, values
from strategies.finance.rentals.running_costs import Land, note_average
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.income_tax import note_gearing_rules
from strategies.finance.tax.joint_land_tax import Parcel
from strategies.finance.tax.owners import OwnerInput, TitleHolder
from strategies.finance.years import year_end, years_later

SHARED_OUTLOOK = ("growth_percent", "rent_growth_percent", "inflation_percent", "selling_percent")
Pool = Literal["affected", "excepted", "other"]


class AssetYears(NamedTuple):
    """For the whole property, and for the part of each year that it is let."""

    let: Array
    rent: Array
    rent_costs: Array  # the agent's, which follow the rent
    fixed_costs: Array
    depreciation: Array
    other_claims: Array
    land_growth: Array
    value: Array  # at the year's end, or at the sale


@dataclass(eq=False)
class Asset:
    name: str
    deal: Deal
    record: OwnedProperty  # its history, for the tax on a sale
    outlook: OutlookInput
    horizon: Horizon
    ours: float  # the household's share
    land: Land | None
    notes: Notes
    sale: PlannedSale | None = None
    sale_field: str = ""
    lived: list[tuple[date, date]] = field(default_factory=list)  # within the plan
    moved: bool = False
    so_far: float = 0  # its result for tax, from 1 July until the plan begins

    @property
    def first(self) -> date:
        return self.deal.start

    @property
    def last(self) -> date:
        return self.sale.date if self.sale else self.horizon.last

    @property
    def pool(self) -> Pool:
        return "other" if self.deal.given.use == "commercial" else "affected" if self.deal.affected else "excepted"

    @cached_property
    def periods(self) -> list[Period]:
        """One that is kept runs a year past the plan, so that nothing is written off as if it were sold."""
        return periods_until(self.first, self.sale.date if self.sale else year_end(self.horizon.last.year))

    @property
    def ends(self) -> float:
        return clock(self.first) + float(self.periods[-1].elapsed)

    def held_on(self, day: date) -> bool:
        return self.first <= day <= self.last

    def is_home_on(self, day: date) -> bool:
        return self.held_on(day) and any(first <= day <= last for first, last in self.lived)

    def value_on(self, day: date) -> float:
        growth = 1 + self.outlook.growth_percent / 100
        return float(self.deal.value) * math.pow(growth, clock(day) - clock(self.first))

    def weekly_rent_on(self, day: date) -> float:
        if not self.held_on(day) or self.is_home_on(day):
            return 0
        grown = rises(self.periods, self.outlook.rent_growth_percent)
        return float(self.deal.given.weekly_rent * grown[self.horizon.index(day) - self.horizon.index(self.first)])

    @cached_property
    def time_as_home(self) -> Array:
        spans = (self.horizon.between(clock(first), min(self.ends, clock(last + DAY))) for first, last in self.lived)
        return sum(spans, np.zeros(self.horizon.count))

    def _spread(self, amounts: list[Decimal]) -> Array:
        """From its own years to the plan's."""
        before, count = self.horizon.index(self.first), self.horizon.count
        return floats([*[0] * before, *amounts, *[0] * count][:count])

    @cached_property
    def yearly(self) -> AssetYears:
        held = self._spread([each.length for each in self.periods])
        let = np.where(held - self.time_as_home > 1e-9, held - self.time_as_home, 0)
        part = let / np.where(held, held, 1)
        line = timeline(self.deal, self.outlook, self.notes, self.periods)
        claims = (line.claims.capital_works, line.claims.plant, line.claims.borrowing_costs, line.claims.duty_deducted)
        works, plant, borrowing, duty = (self._spread(each) * part for each in claims)
        value = self._spread(values(line, self.outlook.growth_percent))
        if self.sale and (self.sale.price or self.last == self.first):
            value[self.horizon.index(self.last)] = float(self.sale.price or self.deal.value)
        return AssetYears(
            let=let,
            rent=self._spread([each.rent for each in line.running]) * part,
            rent_costs=self._spread([each.management + each.letting for each in line.running]) * part,
            fixed_costs=self._spread([each.fixed_costs for each in line.running]) * part,
            depreciation=works + plant,
            other_claims=borrowing + duty,
            land_growth=self._spread(rises(self.periods, self.outlook.growth_percent)),
            value=value,
        )


def _outlook(given: PlanInput, purchase: PurchaseInput | None = None) -> OutlookInput:
    own = purchase.model_dump(exclude_unset=True, include=set(OutlookInput.model_fields)) if purchase else {}
    return OutlookInput.model_construct(**{name: getattr(given, name) for name in SHARED_OUTLOOK} | own)


def _ours(deal: Deal, outsiders: set[str]) -> float:
    return float(sum(each.share for each in deal.owners if each.name not in outsiders))


def _holders(title: list[OwnerInput]) -> list[TitleHolder]:
    return [TitleHolder.model_validate(each.model_dump(include=set(TitleHolder.model_fields))) for each in title]


def _rent_of(holding: OwnedProperty, given: PlanInput, notes: Notes) -> Decimal:
    leaving = [each for each in given.events if each.kind == "move_out" and each.weekly_rent is not None]
    for event in leaving:
        if (event.property or "").strip().casefold() == holding.name.casefold() or (
            not event.property and holding.use == "home"
        ):
            return event.weekly_rent or ZERO
    if holding.weekly_rent is not None:
        return holding.weekly_rent
    rent = holding.value * notes.cite(PLANNING)["gross_yield"] / 5200 // 5 * 5
    notes.assume(None, "Weekly rent, estimated from the value", rent, "money")
    return rent


def held_asset(
    holding: OwnedProperty, title: list[OwnerInput], outsiders: set[str], given: PlanInput, horizon: Horizon
) -> Asset:
    notes, commercial = Notes(), holding.use == "commercial"
    known: dict[str, Any] = holding.model_dump(
        include={"state", "property_type", "annual_expenses", "new_dwelling", "year_built", "construction_cost"}
    )
    for name in ("contract_date", "settlement_date"):  # one that has yet to settle is counted from today
        known[name] = getattr(holding, name) and min(getattr(holding, name), horizon.first)
    if commercial and holding.annual_expenses is None:
        notes.assume(None, "Commercial outgoings", "paid by the tenant")
        known["annual_expenses"] = ZERO
    if building := building_of(holding, horizon.first, notes):
        known["construction_cost"] = building[0]
    elif not (holding.year_built or holding.new_dwelling):
        known["construction_cost"] = None
    price = max(holding.purchase_price or holding.value, known["construction_cost"] or ZERO)
    known |= {"purchase_price": price, "current_value": holding.value, "weekly_rent": _rent_of(holding, given, notes)}
    known |= {"already_owned": True, "loan_balance": ZERO, "land_tax": ZERO, "owners": title}
    deal = read_deal(
        DealInput.model_validate(known | {"use": "commercial" if commercial else "residential"}), horizon.first, notes
    )
    land = None
    if holding.state is None:
        deal = replace(deal, possible_land=possible_land(holding, deal.owners))
        note_average(deal.land_tax(horizon.first), notes)
    elif holding.state != "NT":
        value = land_value_of(holding, notes)
        land = Land(holding.state, Parcel(value, deal.owners, holding.perth_metro, deal.given.use), [], False)
    record = holding.model_copy(update={"owners": _holders(title)})
    lived = [(horizon.first, horizon.last)] if holding.use == "home" else []
    return Asset(holding.name, deal, record, _outlook(given), horizon, _ours(deal, outsiders), land, notes, lived=lived)


def bought_asset(
    at: int, title: list[OwnerInput], outsiders: set[str], given: PlanInput, horizon: Horizon, today: date
) -> Asset:
    purchase, notes = given.purchases[at], Notes()
    name = (purchase.name or "").strip() or f"Purchase {at + 1}"
    if purchase.already_owned or purchase.loan_balance is not None or purchase.current_value is not None:
        raise Problem(f"purchases.{at}: “{name}” is already owned, so it belongs in holdings")
    shared = {"owners": title, "already_owned": False, "rate_change": purchase.rate_change + given.rate_change}
    if "interest_rate" in given.model_fields_set - purchase.model_fields_set:
        shared["interest_rate"] = given.interest_rate
    try:
        deal = read_deal(purchase.model_copy(update=shared), today, notes)
    except Problem as problem:
        raise Problem(f"purchases.{at}.{problem}") from problem
    horizon.check(f"purchases.{at}.contract_date", f"settling “{name}”", deal.settlement)
    note_gearing_rules(deal.contract, purchase.new_dwelling, purchase.use, deal.affected, notes)
    costs = deal.cost_base - purchase.purchase_price
    record = OwnedProperty.model_construct(
        name=name,
        use="commercial" if purchase.use == "commercial" else "rental",
        value=purchase.purchase_price,
        purchase_price=purchase.purchase_price,
        contract_date=deal.contract,
        settlement_date=deal.settlement,
        new_dwelling=purchase.new_dwelling,
        value_1_july_2027=purchase.value_1_july_2027,
        cost_items=[CostRecord(description="Duty and buying costs", incurred_on=deal.contract, amount=costs)],
        owners=_holders(title),
    )
    asset = Asset(name, deal, record, _outlook(given, purchase), horizon, _ours(deal, outsiders), deal.land, notes)
    sold = years_later(deal.settlement, purchase.hold_years) - DAY
    if "hold_years" in purchase.model_fields_set and sold < horizon.last:
        return replace(asset, sale=PlannedSale(property=name, date=sold), sale_field=f"purchases.{at}.hold_years")
    return asset


def asset_named(assets: list[Asset], name: str | None, field: str, doing: str) -> Asset:
    """By its whole name, or by a part that only one has."""
    wanted = (name or "").strip().casefold()
    found = [each for each in assets if each.name.casefold() == wanted]
    found = found or [each for each in assets if wanted in ("home", "the home") and each.record.use == "home"]
    found = found or [each for each in assets if wanted in each.name.casefold()]
    if len(found) == 1:
        return found[0]
    there = f"The plan has {listed([each.name for each in assets])}." if assets else "The plan has no properties."
    if not name:
        raise Problem(f"{field}: name the property to {doing}. {there}")
    raise Problem(
        f"{field}: cannot {doing} “{name}”, as {'it could be several' if found else 'it is not owned'}. {there}"
    )


def check_held(asset: Asset, day: date, field: str, doing: str) -> None:
    asset.horizon.check(field, f"to {doing} “{asset.name}”", day)
    if not asset.held_on(day):
        why = f"not owned until {long_date(asset.first)}" if day < asset.first else f"sold on {long_date(asset.last)}"
        raise Problem(f"{field}: cannot {doing} “{asset.name}” on {long_date(day)}, as it is {why}")
