"""Land tax on a portfolio. Each state adds up one taxpayer's land, leaving out the home."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from pydantic import Field

from properties.shapes import Money, Part
from properties.states import STATE_NAMES, State, StateCode
from strategies.finance.calculation import Notes
from strategies.finance.fields import Use
from strategies.finance.portfolio.inputs import HeldProperty
from strategies.finance.rentals.running_costs import Land, average_tax, note_average
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax.estimates import LAND, estimated_land_value
from strategies.finance.tax.joint_land_tax import Parcel, assess, names_of, parts_of
from strategies.finance.tax.owners import Owner

_THE_USER = {"me", "you", "myself", "self", "i"}


class LandTaxBill(Part):
    state: State
    taxpayer: str
    properties: int
    land_value: Money
    joint_credit: Money = Field(title="Credit for joint tax")
    land_tax: Money


def land_value_of(holding: HeldProperty, notes: Notes | None = None) -> Decimal:
    """As saved, or else estimated from its value."""
    if holding.land_value is not None:
        return holding.land_value
    kind = "commercial" if holding.use == "commercial" else holding.property_type
    return estimated_land_value(holding.value, holding.state, kind, holding.new_dwelling, notes)


def possible_land(holding: HeldProperty, owners: Sequence[Owner]) -> list[Land]:
    """Its land as it would stand alone in each state, for an average. Empty where its state is known."""
    use: Use = "commercial" if holding.use == "commercial" else "residential"
    return [
        Land(state, Parcel(land_value_of(holding.model_copy(update={"state": state})), owners, False, use), [], False)
        for state in (() if holding.state else STATE_NAMES)
    ]


def _unnamed_owner(holdings: Sequence[HeldProperty]) -> Owner | None:
    """Who owns what has no owner named: the first person on a joint title who is not also named on one alone."""
    titles = [each.shares() for each in holdings if each.owners]
    named_alone = names_of(title[0] for title in titles if len(title) == 1)
    people = [owner for title in titles if len(title) > 1 for owner in title if owner.kind == "individual"]
    people.sort(key=lambda owner: (owner.name.casefold() not in _THE_USER, owner.name.casefold() in named_alone))
    alone = [title[0] for title in titles if len(title) == 1 and title[0].name.casefold() in _THE_USER]
    return next((replace(owner, share=ONE) for owner in [*alone, *people]), None)


def _titles(holdings: Sequence[HeldProperty], notes: Notes) -> list[list[Owner]]:
    rentals = [each for each in holdings if each.use != "home"]
    if all(each.owners for each in rentals) or not any(each.owners for each in rentals):
        return [each.shares() for each in holdings]
    if owner := _unnamed_owner(holdings):
        notes.assume(None, "Owner of what has none named", owner.name)
    elif any(holder.owner == "individual" for each in rentals for holder in each.owners):
        notes.prompt(
            "Properties with no owner named are taxed apart from the rest. Name the owners of each one.",
            in_a_report="Properties with no owner named are taxed apart from the rest.",
        )
    return [[owner] if owner and not each.owners else each.shares() for each in holdings]


def portfolio_land_tax(
    holdings: Sequence[HeldProperty], on: date, notes: Notes
) -> tuple[list[LandTaxBill], list[Decimal]]:
    """The bills, and each holding's part of them, which is an estimate where its state is unknown."""
    states: dict[StateCode, dict[int, Parcel]] = defaultdict(dict)
    each_holding = [ZERO] * len(holdings)
    for place, (holding, owners) in enumerate(zip(holdings, _titles(holdings, notes), strict=True)):
        if holding.use == "home" or holding.state == "NT":
            continue
        name = holding.name or f"property {place + 1}"
        if holding.state is None:
            each_holding[place] = average_tax(possible_land(holding, owners), on)
            note_average(each_holding[place], notes, name=name)
            continue
        use: Use = "commercial" if holding.use == "commercial" else "residential"
        if holding.land_value is None:
            notes.cite(LAND)
            notes.assume(None, f"Land value of {name}, estimated from its value", land_value_of(holding), "money")
        states[holding.state][place] = Parcel(land_value_of(holding), owners, holding.perth_metro, use)

    bills = []
    for state, held in sorted(states.items()):
        places, parcels = list(held), list(held.values())
        for bill in assess(state, parcels, on, notes=notes):
            for index, part in parts_of(bill).items():
                each_holding[places[index]] += part
            bills.append(
                LandTaxBill(
                    state=state,
                    taxpayer=" and ".join(sorted(owner.name for owner in bill.owners)),
                    properties=len(bill.held),
                    land_value=cents(bill.land_value),
                    joint_credit=bill.credit,
                    land_tax=bill.tax,
                )
            )
            if state == "WA" and bill.tax and not any(parcels[index].perth_metro for index in bill.held):
                notes.prompt(
                    "Land in metropolitan Perth pays a further levy, left out until a property is marked as there.",
                    in_a_report="Land in metropolitan Perth pays a further levy, which is not included.",
                )
    return bills, each_holding
