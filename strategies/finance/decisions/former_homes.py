"""What a rental's history as the home means for its sale."""

from collections.abc import Sequence
from datetime import date

from properties.formats import listed
from properties.shapes import Input
from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.main_residence import ABSENCE, DAY, DAYS_TO_MOVE_IN
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.years import years_later


def first_let(holding: OwnedProperty) -> date | None:
    """Of a former home. With no day given, it was let as soon as they left. None if it was never the home."""
    if holding.use != "rental" or any(each.owner != "individual" for each in holding.owners):
        return None
    let, bought = holding.first_rented, holding.settlement_date or holding.contract_date
    if not holding.lived_in:
        return let if let and (bought is None or (let - bought).days > DAYS_TO_MOVE_IN) else None
    left = max((period.last for period in holding.lived_in if period.last), default=None)
    return let or (left and left + DAY)


def absence_ends(holding: OwnedProperty) -> date | None:
    """The last day that the absence rule can cover. Moving back in starts it afresh."""
    if not (let := first_let(holding)):
        return None
    return years_later(max([let, *(each.last + DAY for each in holding.lived_in if each.last)]), int(ABSENCE["years"]))


def claims_absence(given: Input, holdings: Sequence[OwnedProperty], has_a_home: bool, notes: Notes) -> bool:
    """As `given.absence_rule` says. Left out, it is claimed only where that costs no other home its exemption."""
    if not (former := [each.name for each in holdings if first_let(each)]):
        return False
    used = bool(notes.fill(given, "absence_rule", not has_a_home and len(former) == 1))
    if has_a_home and used:
        notes.warn("The absence rule exposes your present home to tax for the same years. That tax is not counted.")
    elif not used and "absence_rule" in notes.assumptions:
        notes.warn(
            f"Only one home is exempt at a time, so the absence rule is not claimed for {listed(former)}. "
            "Claiming it for the years before you bought another could lower the tax."
        )
    return used
