"""`calculate_roi` as a tool. A saved property's sale is taxed on its history, just as hold-or-sell taxes it."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from properties.formats import listed, long_date, money
from properties.shapes import Input
from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.gains import REFORM_DAY, Sale
from strategies.finance.decisions.former_homes import (
    claims_absence,
    first_let,
    former_homes,
    moved_out,
    with_first_value,
)
from strategies.finance.decisions.owned_rental import grown_value, taxed_sale
from strategies.finance.fields import SignedAmount, advanced
from strategies.finance.household.purchases import saved_already, take_deal
from strategies.finance.household.rents import building_of, results_so_far
from strategies.finance.household.shapes import CostRecord, OwnedProperty
from strategies.finance.household.taking import Taking
from strategies.finance.portfolio.inputs import MOST_HOLDINGS
from strategies.finance.rentals import returns
from strategies.finance.rentals.claims import claims
from strategies.finance.rentals.deal import is_owned
from strategies.finance.rentals.projection import Timeline
from strategies.finance.rentals.selling import AsTaxed, SaleHistory
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.owners import TitleHolder

# The rest of a saved property reaches the return as ordinary inputs.
_HISTORY = {
    *("name", "use", "value", "contract_date", "settlement_date", "lived_in", "first_rented"),
    *("value_when_first_rented", "cost_items", "capital_works_claimed", "later_capital_works_claimed"),
}


class SavedHistory(Input):
    holding: OwnedProperty
    so_far: SignedAmount = ZERO  # its result for tax, from 1 July until today
    other_former_homes: list[str] = Field([], max_length=MOST_HOLDINGS)
    another_home: bool = False


class SavedRoiInput(returns.RoiInput):
    absence_rule: bool | None = advanced(None, "Use the six-year absence rule", "For a saved present or former home.")
    saved: SkipJsonSchema[SavedHistory | None] = None


def _show_history(holding: OwnedProperty, taking: Taking) -> None:
    if holding.use == "home":
        taking.show("History as a home", "your home until it is let")
    elif let := first_let(holding):
        taking.show("History as a home", f"once your home, and first let on {long_date(let)}")
    if holding.cost_items:
        taking.show("Cost base items", money(sum(each.amount for each in holding.cost_items)))
    claimed = {"to 30 June 2027": holding.capital_works_claimed, "since": holding.later_capital_works_claimed}
    if said := [f"{money(amount)} {when}" for when, amount in claimed.items() if amount is not None]:
        taking.show("Capital works claimed", listed(said))


def fill(given: SavedRoiInput, taking: Taking) -> None:
    this, household = saved_already(given, taking), taking.household
    take_deal(given, taking, this)
    if this is None:
        return
    bought, saved = given.contract_date or given.settlement_date, (this.contract_date, this.settlement_date)
    if bought and this.contract_date and bought.year not in {day.year for day in saved if day}:
        return  # the history is that of another purchase
    if this.purchase_price and given.purchase_price == this.value != this.purchase_price:
        taking.put("purchase_price", this.purchase_price)
        taking.show("Purchase price, as the price given is its value today", money(this.purchase_price))
    taking.take("value_1_july_2027", this.value_1_july_2027)
    others = [each for each in household.holdings if each is not this]
    history = SavedHistory(
        holding=OwnedProperty.model_validate(this.model_dump(include=_HISTORY, exclude_defaults=True)),
        so_far=results_so_far([this, *others], taking.today)[0],
        other_former_homes=former_homes(others),
        another_home=any(each.use == "home" for each in others),
    )
    taking.put("saved", history)
    _show_history(this, taking)


def _as_given(holding: OwnedProperty, given: SavedRoiInput) -> OwnedProperty:
    """The inputs stand in place of what is saved."""
    names = ("purchase_price", "state", "new_dwelling", "year_built", "construction_cost", "value_1_july_2027")
    changes: dict[str, Any] = {name: getattr(given, name) for name in (*names, "property_type")}
    bought = given.contract_date or holding.contract_date or given.settlement_date
    settled = given.settlement_date or (holding.settlement_date if bought == holding.contract_date else None)
    if bought and given.buying_costs is not None:
        costs = CostRecord(description="Legal costs", incurred_on=bought, amount=given.buying_costs)
        changes["cost_items"] = [*holding.cost_items, costs]
    changes |= {"contract_date": bought, "settlement_date": settled, "value": given.current_value or holding.value}
    kinds = [each.owner for each in given.owners or ()] or [given.owner]
    changes["owners"] = [TitleHolder(name=f"Owner {at + 1}", owner=kind) for at, kind in enumerate(kinds)]
    return holding.model_copy(update=changes | ({"use": "commercial"} if given.use == "commercial" else {}))


def _with_listed_assets(sale: Sale, line: Timeline) -> Sale:
    """Plant, and earlier owners' renovations, are only ever inputs. What they deduct comes off the cost base too."""
    deal = line.deal
    if not (deal.given.plant or deal.given.renovations):
        return sale
    spans = [(each.first, each.last) for each in line.periods]
    no_building = replace(deal, given=deal.given.model_copy(update={"construction_cost": ZERO}))
    works, plant, *_, before = claims(no_building, spans, sale.sold, Notes())
    yearly = before | {last: works[at] + plant[at] for at, (_, last) in enumerate(spans)}
    claimed = {day: amount for day, amount in yearly.items() if sale.bought <= day <= sale.sold}
    earlier = sum((amount for day, amount in claimed.items() if day < REFORM_DAY), ZERO)
    paid = deal.new_plant if sale.bought <= deal.settlement else ZERO  # a later value as a home includes it
    later = sale.later_claims + sum(claimed.values(), ZERO) - earlier
    return replace(sale, cost_base=sale.cost_base + paid - earlier, later_claims=later)


def _sale_on(
    holding: OwnedProperty, absence_rule: bool, line: Timeline, day: date, price: Decimal, notes: Notes
) -> AsTaxed:
    today, own, about_value = line.deal.start, Notes(), Notes()
    if day > today or (holding.first_rented or today) > today:
        holding = moved_out(holding, today)
    holding = with_first_value(holding, today, about_value)
    changes: dict[str, Any] = {
        "lived_in": [each for each in holding.lived_in if (each.first or day) <= day],
        "construction_cost": line.deal.given.construction_cost,  # other estimates of it are tried
    }
    if (let := first_let(holding)) and let >= today and not holding.value_when_first_rented:
        value = grown_value(holding.value, line.outlook.growth_percent, today, let)
        about_value.assume(None, f"Value when first let, on {long_date(let)}", value, "money")
        changes["value_when_first_rented"] = value
    sold = taxed_sale(holding.model_copy(update=changes), price, day, today, line.outlook, absence_rule, own)
    for noted in (own, about_value) if sold.sale.bought != holding.contract_date else (own,):
        for key, each in noted.assumptions.items():
            if key != "absence_rule":  # the others name inputs that a return does not have, or that mean less here
                notes.assumptions[f"sale {key}"] = each.model_copy(update={"field": None})
        notes.take_warnings(noted)
        for cited in noted.rules:
            notes.cite(cited)
    return sold._replace(sale=_with_listed_assets(sold.sale, line))


def calculate_roi(given: SavedRoiInput, today: date) -> returns.Roi:
    saved, notes = given.saved, Notes()
    if saved is None or not is_owned(given, today):
        if given.absence_rule is not None:
            notes.prompt("absence_rule was not used, as it needs a saved property's history.", in_a_report=None)
        return returns.work_out_return(given, today, notes, None)
    holding, absence_rule = _as_given(saved.holding, given), given.absence_rule is not False
    if first_let(moved_out(holding, today)):
        absence_rule = claims_absence(given, [holding.name, *saved.other_former_homes], saved.another_home, notes)
    if given.construction_cost is None and (building := building_of(holding, today, notes)):
        given = given.model_copy(update={"construction_cost": building[0]})  # so each year claims what the sale counts
    return returns.work_out_return(
        given, today, notes, SaleHistory(partial(_sale_on, holding, absence_rule), saved.so_far)
    )
