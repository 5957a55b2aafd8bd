"""A plan's course: its people, properties and loans, with every event applied. Nothing here depends on chance."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

import numpy as np

from properties.formats import listed
from properties.lib.errors import Problem
from strategies.finance.calculation import Assumption, Notes
from strategies.finance.household.rents import SO_FAR, results_so_far
from strategies.finance.lending.servicing import BORROWER
from strategies.finance.portfolio_plan import events
from strategies.finance.portfolio_plan.assets import Asset, asset_named, bought_asset, held_asset
from strategies.finance.portfolio_plan.debts import Debt, held_terms, purchase_debts
from strategies.finance.portfolio_plan.events import Lump
from strategies.finance.portfolio_plan.horizon import Array, Horizon, dollars, floats
from strategies.finance.portfolio_plan.inputs import PlanInput, SpareCash
from strategies.finance.portfolio_plan.people import PlanPeople, Roll, read_people
from strategies.finance.rentals.deal import SETTLEMENT_DAYS
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.owners import OwnerInput
from strategies.finance.years import years_later


@dataclass(frozen=True)
class Course:
    given: PlanInput
    horizon: Horizon
    people: PlanPeople
    assets: list[Asset]
    debts: list[Debt]
    lumps: list[Lump]
    opening_cash: float  # with the offset accounts
    monthly_housing_cost: Decimal  # while they live in none of the properties
    living_costs: Array
    prices: Array  # how far they have risen by each year
    spare_cash: SpareCash

    @property
    def inflation_by_year_end(self) -> Array:
        return floats((1 + float(self.given.inflation_percent) / 100) ** np.cumsum(self.horizon.lengths))

    @property
    def purchases(self) -> list[Asset]:
        return sorted((each for each in self.assets if not each.deal.owned), key=lambda each: each.first)


def with_purchases_outlook(given: PlanInput) -> PlanInput:
    """These hold for the whole household, so the first purchase's stand where the plan has none."""
    names = {"inflation_percent", "income_growth_percent"} - given.model_fields_set
    own = given.purchases[0].model_dump(exclude_unset=True, include=names) if given.purchases and names else {}
    return given.model_copy(update=own)


def _horizon(given: PlanInput, today: date) -> Horizon:
    """With nothing owned, a plan may begin at a purchase that has just settled."""
    settled = [
        each.settlement_date or (each.contract_date or today) + timedelta(days=SETTLEMENT_DAYS)
        for each in given.purchases
    ]
    recent = [day for day in settled if day >= years_later(today, -1) and not given.holdings]
    return Horizon(min([today, *recent]), given.years)


def _titles(given: PlanInput, roll: Roll, notes: Notes) -> tuple[list[list[OwnerInput]], list[list[OwnerInput]]]:
    """Of the holdings, and of the purchases."""
    held = [
        [roll.holder(roll.add(each.name, {"owner": each.owner}), each.share_percent) for each in holding.owners]
        for holding in given.holdings
    ]
    bought = [roll.buyers(each) for each in given.purchases]
    you = roll.adult(0, {} if given.taxable_income is None else {"taxable_income": given.taxable_income})
    if given.partner_income is not None:
        roll.adult(1, {"taxable_income": given.partner_income})
    couple = [roll.holder(name) for name in roll.adults[:2]]
    if None in bought and len(couple) > 1:
        notes.assume(None, "A purchase with no owners given", f"is {listed(roll.adults[:2])}'s, in equal shares")
    return [each or [roll.holder(you)] for each in held], [each or couple for each in bought]


def _held_debts(given: PlanInput, assets: list[Asset], today: date) -> list[Debt]:
    debts = []
    for at, (holding, asset) in enumerate(zip(given.holdings, assets, strict=False)):
        for loan in (each for each in holding.loans if each.balance):
            security = asset
            if loan.secured_on:
                security = asset_named(assets, loan.secured_on, f"holdings.{at}.other_loans", "secure a loan on")
            terms, purpose = held_terms(loan, given, today, asset.notes), None if loan.private else asset
            debts.append(Debt(loan.balance, today, [terms], security, purpose, loan.offset_balance))
    return debts


def _savings(given: PlanInput, assets: list[Asset], horizon: Horizon, notes: Notes) -> float:
    if given.savings is not None:
        return float(given.savings)
    first = min(assets, key=lambda each: each.first, default=None)
    enough = first.deal.cash_needed + first.deal.offset if first and first.first <= years_later(horizon.first, 1) else 0
    notes.assume("savings", "Savings, just enough to buy" if enough else "Savings", max(ZERO, Decimal(enough)), "money")
    return max(0, float(enough)) + float(given.cash_buffer) * bool(enough)


def _housing_cost(given: PlanInput, people: PlanPeople, unhoused: Array, notes: Notes) -> Decimal:
    if given.monthly_housing_cost is not None or unhoused.max() < 1e-6:
        return given.monthly_housing_cost or ZERO
    rent = notes.cite(BORROWER)["rent_two_adults" if len(people.couple) > 1 else "rent_one_adult"]
    notes.assume("monthly_housing_cost", "Rent that you pay a month with no home, estimated", rent, "money")
    return rent


def read_course(given: PlanInput, today: date, notes: Notes) -> Course:
    horizon, roll = _horizon(given, today), Roll(given)
    held, bought = _titles(given, roll, notes)
    assets = [held_asset(*each, roll.outsiders, given, horizon) for each in zip(given.holdings, held, strict=True)]
    for asset, so_far in zip(assets, results_so_far([each.record for each in assets], today), strict=True):
        asset.so_far = float(so_far)
    if any(each.so_far for each in assets):
        notes.assume(None, *SO_FAR)
    assets += [bought_asset(at, title, roll.outsiders, given, horizon, today) for at, title in enumerate(bought)]
    names = [each.name.casefold() for each in assets]
    if twice := next((each.name for each in assets if names.count(each.name.casefold()) > 1), None):
        raise Problem(f"purchases: two properties are called “{twice}”")
    events.apply_sales(given, assets)
    events.apply_moves(given, assets)
    debts = _held_debts(given, assets, today)
    offsets = sum(float(each.offset) * each.ours for each in debts)
    purchases = assets[len(given.holdings) :]
    debts = [events.end_at_sale(each) for each in debts + [debt for each in purchases for debt in purchase_debts(each)]]
    lumps = events.apply_borrowing(given, assets, debts, notes)
    lumps += [Lump(each.first, -float(each.deal.cash_needed) * each.ours, each, buying=True) for each in purchases]

    people, prices = read_people(given, roll, horizon, notes), horizon.rises(given.inflation_percent)
    unhoused = floats(np.maximum(0, horizon.lengths - sum(each.time_as_home for each in assets)))
    housing = _housing_cost(given, people, unhoused, notes)
    monthly = float(people.monthly_living_costs + given.monthly_other_repayments)
    living = 12 * prices * (monthly * horizon.lengths + float(housing) * unhoused)
    has_goal = given.goal_income or given.live_on_rent
    spare = notes.fill(given, "spare_cash", "all_debt" if has_goal else "private_debt")
    cash = float(dollars(_savings(given, assets, horizon, notes) + offsets))
    return Course(given, horizon, people, assets, debts, lumps, cash, housing, living, prices, spare)


def note_assets(assets: list[Asset], notes: Notes) -> None:
    """What was assumed of the properties, each thing once, with the names of those that it concerns."""
    let = [each for each in assets if each.yearly.let.any()]
    assumed: dict[Assumption, list[str]] = {}
    warned: dict[str, list[str]] = {}
    cautioned: dict[str, list[str]] = {}
    for asset in let:
        for each in asset.notes.assumptions.values():
            assumed.setdefault(each.model_copy(update={"field": None}), []).append(asset.name)
        for found, texts in ((warned, asset.notes.warnings), (cautioned, asset.notes.cautions)):
            for text in texts:
                found.setdefault(text, []).append(asset.name)
        for cited in asset.notes.rules:
            notes.cite(cited)
    for each, names in assumed.items():
        label = each.label if len(names) == len(let) else f"{each.label} ({listed(names)})"
        notes.assumptions[label] = each.model_copy(update={"label": label})
    for found, texts in ((warned, notes.warnings), (cautioned, notes.cautions)):
        texts += [text if len(names) == len(let) else f"{listed(names)}: {text}" for text, names in found.items()]
