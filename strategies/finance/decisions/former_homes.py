"""What a rental's history as the home means for its sale."""

from collections.abc import Sequence
from datetime import date

from properties.formats import listed, long_date, rounded
from properties.shapes import Input
from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.cgt_shapes import PeriodInput
from strategies.finance.capital_gains.gains import estimated_reform_value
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


def with_first_value(holding: OwnedProperty, today: date, notes: Notes) -> OwnedProperty:
    let, paid, bought = first_let(holding), holding.purchase_price, holding.contract_date
    if not (let and paid and bought and bought < let < today) or holding.value_when_first_rented:
        return holding
    value = rounded(estimated_reform_value(paid, holding.value, (let - bought).days, (today - bought).days))
    notes.assume(None, f"{holding.name}: value when first let, estimated by steady growth", value, "money")
    notes.warn(
        f"The tax on {holding.name} turns on its value on {long_date(let)}, which is estimated. Get a valuation."
    )
    return holding.model_copy(update={"value_when_first_rented": value})


def moved_out(holding: OwnedProperty, today: date) -> OwnedProperty:
    """The present home as a rental: let from today, unless later days are saved for that."""
    if holding.use != "home":
        return holding
    periods = holding.lived_in or [PeriodInput.model_validate({})]
    leaving = max([today, holding.first_rented or today, *(each.last + DAY for each in periods if each.last)])
    let = holding.first_rented or leaving
    # A period with no end lasts until the first letting, so only one that began after that needs an end.
    lived = [
        each.model_copy(update={"last": max(each.first, leaving - DAY)})
        if each.first and each.first >= let and not each.last
        else each
        for each in periods
    ]
    return holding.model_copy(update={"use": "rental", "lived_in": lived, "first_rented": let})


def former_homes(holdings: Sequence[OwnedProperty]) -> list[str]:
    return [each.name for each in holdings if first_let(each)]


def claims_absence(given: Input, former: list[str], has_a_home: bool, notes: Notes) -> bool:
    """As `given.absence_rule` says. Left out, it is claimed only where that costs no other home its exemption."""
    if not former:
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
