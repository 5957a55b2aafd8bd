"""What a deal costs to run, apart from its agent and its loans, and the land that it is taxed on."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from properties.formats import listed, money, rounded
from properties.states import STATE_NAMES, StateCode
from strategies.finance.calculation import Notes
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rulebook import DEFAULTS, ONE, ZERO, cents
from strategies.finance.tax.estimates import estimated_land_value
from strategies.finance.tax.joint_land_tax import Parcel, added_land_tax, names_of, other_parcels
from strategies.finance.tax.land_tax import land_tax
from strategies.finance.tax.owners import Owner

ITEMS = ("council_rates", "water", "insurance", "strata", "maintenance", "letting_weeks")


def dwelling_type(given: DealInput) -> str:
    """Strata levies mean that it is not a house, unless it is said to be."""
    return "unit" if given.strata and "property_type" not in given.model_fields_set else given.property_type


def fixed_costs(given: DealInput, value: Decimal, notes: Notes) -> dict[str, Decimal]:
    if given.annual_expenses is not None:
        if ignored := sorted(name for name in ITEMS if getattr(given, name) != DealInput.model_fields[name].default):
            notes.prompt(
                f"annual_expenses stands for every running cost, so these were ignored: {', '.join(ignored)}.",
                in_a_report="One figure stands for every running cost. Those listed one by one were not added.",
            )
        return {"Running costs": given.annual_expenses}
    notes.cite(DEFAULTS)
    if (kind := dwelling_type(given)) == given.property_type:
        notes.defaults(given, "property_type")
    else:
        notes.assume("property_type", "Property type", kind)
    notes.defaults(given, "council_rates", "water", "insurance", "letting_weeks")
    costs = {
        "Council rates": given.council_rates,
        "Water": given.water,
        "Insurance": given.insurance,
        "Strata levies": given.strata if kind == "house" else notes.fill(given, "strata", DEFAULTS["strata"]),
        "Maintenance": notes.fill(given, "maintenance", cents(value * DEFAULTS["maintenance_percent"] / 100)),
    }
    return {name: amount for name, amount in costs.items() if amount}


class Land(NamedTuple):
    state: StateCode
    parcel: Parcel
    others: list[Parcel]  # the owners' other land in that state
    foreign: bool

    def tax(self, on: date, growth: Decimal = ONE, notes: Notes | None = None) -> Decimal:
        """What this property adds to the owners' bills for a year."""
        value, owners, perth_metro, use = self.parcel
        if len(owners) == 1 and not self.others:  # the usual case, which a projection asks for year after year
            kind, foreign = owners[0].kind, self.foreign
            return land_tax(
                self.state, [value * growth], on, kind, foreign=foreign, perth_metro=perth_metro, use=use, notes=notes
            )
        own, *others = (each._replace(value=each.value * growth) for each in (self.parcel, *self.others))
        return cents(added_land_tax(self.state, own, others, on, self.foreign, notes))

    def noted_tax(self, on: date, growth: Decimal, notes: Notes) -> Decimal:
        """Its tables are always cited. Their warnings apply only where there is tax to pay."""
        working = Notes()
        if tax := self.tax(on, growth, working):
            notes.take_warnings(working)
            notes.assumptions |= working.assumptions
        for table in working.rules:
            notes.cite(table)
        return tax

    def valued_at(self, value: Decimal) -> "Land":
        return self._replace(parcel=self.parcel._replace(value=value))


def _as_named_elsewhere(given: DealInput, owners: list[Owner], notes: Notes) -> list[Owner]:
    """Buyers who were given no names would otherwise be strangers to their own land."""
    holders = [holder for land in given.other_land for holder in land.owners]
    if any(each.name for each in given.owners or ()) or names_of(owners) & {each.name.casefold() for each in holders}:
        return owners
    unused = {each.name.casefold(): each for each in holders}
    named = []
    for owner in owners:
        key = next((key for key, each in unused.items() if each.owner == owner.kind), None)
        named.append(replace(owner, name=unused.pop(key).name) if key else owner)
    if named != owners:
        notes.assume(None, "Owned, for land tax, by", listed([each.name for each in named]))
    return named


def _land(given: DealInput, state: StateCode, value: Decimal, owners: list[Owner], notes: Notes) -> Land:
    land_value, owners = given.land_value, _as_named_elsewhere(given, owners, notes)
    if land_value is None:
        kind = "commercial" if given.use == "commercial" else dwelling_type(given)
        land_value = estimated_land_value(value, state, kind, given.new_dwelling, notes)
    others = other_parcels(given.other_land, owners)
    if given.other_land_value:
        others.append(Parcel(given.other_land_value, owners, given.perth_metro))
    return Land(state, Parcel(land_value, owners, given.perth_metro, given.use), others, given.foreign)


def _within_expenses(given: DealInput) -> bool:
    return given.annual_expenses is not None and given.land_value is None


def average_tax(lands: Sequence[Land], on: date, growth: Decimal = ONE) -> Decimal:
    """Not the middle one, as it is for duty: on most dwellings that is nil."""
    return rounded(sum((each.tax(on, growth) for each in lands), ZERO) / len(lands))


def note_average(tax: Decimal, notes: Notes, field: str | None = None, name: str = "") -> None:
    """`name` is the property's, where there may be several."""
    what = f"Land tax on {name}" if name else "Land tax"
    notes.assume(field, f"{what}, estimated as the average of the states'", tax, "money")
    notes.prompt(
        f"{what} is an estimate: give the state.", in_a_report=f"{what} is an estimate, as the state is not known."
    )


def land_in_each_state(given: DealInput, value: Decimal, owners: list[Owner], on: date, notes: Notes) -> list[Land]:
    """Empty unless land tax has to be estimated for want of a state."""
    if given.state or given.land_tax is not None or _within_expenses(given):
        return []
    lands = [_land(given, each, value, owners, Notes()) for each in STATE_NAMES]
    note_average(average_tax(lands, on), notes, "land_tax")
    return lands


def taxed_land(given: DealInput, value: Decimal, owners: list[Owner], on: date, notes: Notes) -> Land | None:
    """None where land tax is not worked out: it is given, is within `annual_expenses`, or has no state."""
    state = given.state
    if state is None or state == "NT" or given.land_tax is not None:
        return None
    if _within_expenses(given):
        if tax := _land(given, state, value, owners, Notes()).tax(on):
            notes.assume(None, "Land tax, estimated and taken to be within the running costs given", tax, "money")
        return None
    land = _land(given, state, value, owners, notes)
    tax = land.noted_tax(on, ONE, notes)
    if state == "WA":
        notes.defaults(given, "perth_metro")
    if not land.others and state != "ACT":
        notes.defaults(given, "other_land_value")
    if tax and given.annual_expenses is not None:
        notes.prompt(
            f"Land tax of {money(tax)} was added to the running costs. If they include it, leave out the land value.",
            in_a_report=f"Land tax of {money(tax)} is on top of the running costs given.",
        )
    return land
