"""The land tax calculator: a year's bills for one property's owners, with their other land in the state."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from pydantic import Field

from properties.formats import listed, money
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Money, Part, Share
from properties.states import State, StateCode
from strategies.finance.calculation import Calculation, Notes
from strategies.finance.fields import Day, Dollars, OwnerKind, PropertyType, Use, advanced, also_called
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax.estimates import estimated_land_value
from strategies.finance.tax.joint_land_tax import (
    JOINT_OWNERS,
    Assessment,
    OtherLand,
    Parcel,
    added_land_tax,
    assess,
    names_of,
    other_parcels,
    total_land_tax,
)
from strategies.finance.tax.land_tax import Charges
from strategies.finance.tax.owners import Owner, OwnerInput, read_owners
from strategies.finance.turning_points import where_it_turns
from strategies.finance.years import financial_year, year_name

ASSESSED_ON: dict[StateCode, str] = {
    "NSW": "the three-year average land value, for land held on 31 December",
    "VIC": "the site value, for land held on 31 December",
    "QLD": "the lower of the current land value and its three-year average, for land held on 30 June",
    "WA": "the unimproved value, with yearly rises capped, for land held on 30 June",
    "SA": "the site value, for land held on 30 June",
    "TAS": "the land value, for land held on 1 July",
    "ACT": "each property's five-year average unimproved value, billed quarterly",
}
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class LandOwner(Input):
    name: str | None = Field(None, max_length=60)
    share_percent: Share | None = Field(None, title="Share", description="Equal shares if left out.")
    owner: OwnerKind = Field("individual", title="Kind of owner")
    other_land_value: Amount = Field(ZERO, title="Land held alone", description="In this state, leaving out the home.")

    _other_names = also_called(share_percent="share percent ownership_percent", owner="type kind owner_type")


class LandTaxInput(Input):
    state: State
    land_value: Amount | None = Field(None, description="From the rates or valuation notice, not the price.")
    property_value: Dollars | None = Field(None, title="Or the property's value", description="For an estimate.")
    other_land_value: Amount = Field(
        ZERO, title="Other land in this state", description="With the same owner or owners, leaving out the home."
    )
    owner: OwnerKind = "individual"
    owners: list[LandOwner] | None = Field(
        None, title="Joint owners", description="Each one, where land_value is for the whole.", max_length=10
    )
    foreign: bool = Field(False, title="Foreign or absentee owner")
    perth_metro: bool = Field(False, title="In metropolitan Perth")
    as_of: Day | None = Field(None, title="As of")
    other_land: list[OtherLand] = advanced([], "Land with other owners", "Matched to owners by name.", max_length=60)
    property_type: PropertyType = advanced("house", "Property type", "For an estimate of its land value.")
    already_owned: bool | None = advanced(None, "I own it already", "So that saved land is not counted twice.")
    use: Use = advanced("residential", "Use")
    unit_entitlement_percent: Share | None = advanced(
        None, "ACT unit entitlement", "For an ACT unit, with land_value for the whole complex."
    )


class Bill(Part):
    taxpayer: str
    land_value: Money
    joint_credit: Money = Field(title="Credit for joint tax")
    land_tax: Money


class LandTax(Calculation):
    land_tax: Money = Field(description="For a year, all charges and assessments included.")
    year: str
    taxable_land_value: Money
    scale_tax: Money
    fixed_charge: Money
    foreign_surcharge: Money
    perth_levy: Money
    joint_credit: Money = Field(description="Taken off second assessments, so that no land is taxed twice.")
    added_by_this_property: Money
    estimated_land_value: Money | None = Field(None, description="Where it was not given.")
    assessments: list[Bill] = Field(description="Where land is held jointly.")


def _owners(given: LandTaxInput, notes: Notes) -> list[Owner]:
    if not given.owners:
        notes.defaults(given, "owner")
        named = (each for land in given.other_land for each in land.owners if each.owner == given.owner)
        if first := next(named, None):
            notes.assume("owners", "The owner", first.name)
        return [Owner(first.name if first else "Owner", given.owner, ONE, ZERO)]
    kinds = [each.owner if "owner" in each.model_fields_set else given.owner for each in given.owners]
    listed = [
        OwnerInput(name=each.name, share_percent=each.share_percent, owner=kind, taxable_income=ZERO)
        for each, kind in zip(given.owners, kinds, strict=True)
    ]
    owners = read_owners(listed, notes)
    if len(names_of(owners)) < len(owners):
        raise Problem("owners: name each owner once")
    return owners


def _other_land(given: LandTaxInput, owners: list[Owner], notes: Notes) -> list[Parcel]:
    values = [(given.other_land_value, owners)]
    values += [
        (each.other_land_value, [replace(owner, share=ONE)])
        for each, owner in zip(given.owners or [], owners, strict=False)
    ]
    others = [Parcel(value, title, given.perth_metro, given.use) for value, title in values if value]
    others += other_parcels(given.other_land, owners)
    if given.state == "ACT" and others:
        notes.prompt(
            "The ACT taxes each property alone, so other_land_value was ignored. Work each one separately.",
            in_a_report="The ACT taxes each property alone, so other land is not counted here.",
        )
        return []
    if not others and given.state not in ("ACT", "NT"):
        notes.defaults(given, "other_land_value")
    return others


def _flag_limits(given: LandTaxInput, owners: list[Owner], notes: Notes) -> None:
    state, kinds = given.state, {owner.kind for owner in owners}
    if state == "WA":
        notes.defaults(given, "perth_metro")
    elif given.perth_metro:
        notes.prompt("perth_metro applies only in WA, and was ignored.", in_a_report=None)
    if state != "ACT" and given.unit_entitlement_percent is not None:
        notes.prompt("unit_entitlement_percent applies only in the ACT, and was ignored.", in_a_report=None)
    if state == "VIC" and given.use == "residential":
        notes.assume(None, "Vacant residential land tax", "not due, as it is lived in")
    if "smsf" in kinds and state in ("VIC", "SA"):
        notes.assume(None, f"Scale for a super fund in {state}", "the general scale (not confirmed)")
    if "company" in kinds and state not in ("ACT", "NT"):
        notes.warn("Related companies can be grouped, and then share one threshold.")
    if given.foreign and state == "TAS":
        notes.warn("Tasmania's surcharge applies only to residential land acquired from 1 July 2022, as assumed here.")
    if given.foreign and len(owners) > 1:
        notes.assume(None, "Foreign owners", "all of them")


def _who_pays(state: StateCode, bills: list[Assessment], owners: list[Owner]) -> str:
    """Names are the user's own text, so a summary gives each owner's place in the list instead."""
    places = {owner.name.casefold(): f"the {word} owner" for owner, word in zip(owners, ORDINALS, strict=False)}
    method = {
        "shares": f"{state} counts only each owner's share, against their own threshold.",
        "together": f"{state} assesses each combination of owners as one taxpayer, apart from any other land.",
    }.get(
        JOINT_OWNERS.figures[state],
        f"{state} assesses joint owners together, with one threshold. It then assesses each on their share plus any "
        "other land, less a credit for the joint tax.",
    )
    due = [
        f"{money(bill.tax)} for "
        + ("the joint owners" if len(bill.owners) > 1 else places[bill.owners[0].name.casefold()])
        + f" on {money(bill.land_value)}"
        for bill in bills
        if bill.tax
    ]
    return f" {method}" + (f" That is {listed(due)}." if due and len(bills) > 1 else "")


def _land_value(given: LandTaxInput, notes: Notes) -> Decimal:
    if given.land_value is not None:
        return given.land_value
    if given.property_value and given.use == "residential" and given.unit_entitlement_percent is None:
        notes.defaults(given, "property_type")
        return estimated_land_value(given.property_value, given.state, given.property_type, notes=notes)
    if given.state == "NT":  # it has no land tax
        return ZERO
    raise Problem("land_value: give it. For a dwelling, property_value will do for an estimate.")


def _about_estimate(given: LandTaxInput, parcel: Parcel, others: list[Parcel], on: date) -> str:
    def verdict(value: Decimal) -> str:
        added = added_land_tax(given.state, parcel._replace(value=value), others, on, given.foreign)
        return "it brings land tax" if added else "it brings none"

    turns = where_it_turns("its land value", parcel.value, verdict(parcel.value), verdict, given.property_value)
    said = turns or f" Its land value is estimated at {money(parcel.value)}."
    return f"{said} The rates notice has the real one."


def calculate_land_tax(given: LandTaxInput, today: date) -> LandTax:
    notes = Notes()
    state, on, owners = given.state, notes.fill(given, "as_of", today), _owners(given, notes)
    notes.defaults(given, "foreign")
    others = _other_land(given, owners, notes)
    parcels = [Parcel(_land_value(given, notes), owners, given.perth_metro, given.use), *others]
    every = assess(state, parcels, on, given.foreign, notes)
    if state == "ACT" and given.unit_entitlement_percent is not None:
        share, whole = given.unit_entitlement_percent / 100, every[0].charges
        unit = whole._replace(scale=cents(whole.scale * share), foreign=cents(whole.foreign * share))
        every = [every[0]._replace(charges=unit)]
    added = sum((each.tax for each in every), ZERO) - total_land_tax(state, others, on, given.foreign)
    bills = [each for each in every if names_of(each.owners) & names_of(owners)]
    charges = Charges(*(sum(amounts, ZERO) for amounts in zip(*(each.charges for each in bills), strict=True)))
    total = sum((each.tax for each in bills), ZERO)
    counted = [parcels[place] for place in {place for each in bills for place in each.held}]
    value, joint = sum((each.value for each in counted), ZERO), any(len(each.owners) > 1 for each in counted)
    _flag_limits(given, owners, notes)

    year = str(on.year) if state in ("NSW", "VIC") else year_name(financial_year(on))
    land = f"on {money(value)} of land in {state} for {year}"
    summary = f"Land tax is **{money(total)} a year** {land}." if total else f"There is **no land tax** {land}."
    estimate = parcels[0].value if given.land_value is None and state != "NT" else None
    summary += "" if estimate is None else _about_estimate(given, parcels[0], others, on)
    if len(counted) > 1 and total and parcels[0].value and not given.already_owned:
        summary += f" This property adds {money(added)}{' of that' if added <= total else ''}."
    if charges.foreign:
        summary += " It includes a foreign owner surcharge" + ("." if joint else f" of {money(charges.foreign)}.")
    if joint and state not in ("ACT", "NT"):
        summary += _who_pays(state, bills, owners)
    if state in ASSESSED_ON:
        summary += f" {'It' if joint and state != 'ACT' else state} assesses {ASSESSED_ON[state]}."
    return LandTax(
        summary=summary,
        findings=summary,
        land_tax=total,
        year=year,
        taxable_land_value=value,
        scale_tax=charges.scale,
        fixed_charge=charges.fixed,
        foreign_surcharge=charges.foreign,
        perth_levy=charges.perth,
        joint_credit=sum((each.credit for each in bills), ZERO),
        added_by_this_property=added,
        estimated_land_value=estimate,
        assessments=[
            Bill(
                taxpayer=listed([owner.name for owner in each.owners]),
                land_value=cents(each.land_value),
                joint_credit=each.credit,
                land_tax=each.tax,
            )
            for each in bills
            if joint
        ],
        **notes.fields(),
    )
