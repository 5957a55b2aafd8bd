"""What the tax calculators take from the household."""

from datetime import date
from decimal import Decimal
from typing import Any

from properties.formats import listed
from strategies.finance.capital_gains.cgt_shapes import CgtInput
from strategies.finance.household.land import land_held, names_used, other_land, show_land, total_land
from strategies.finance.household.selling import home_history
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.household.taking import SAME, Taking
from strategies.finance.household.taxpayers import rents_of, take_owners, taxpayers
from strategies.finance.portfolio.land_tax import land_value_of
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.land_tax_bill import LandTaxInput
from strategies.finance.tax.tax_return import IncomeTaxInput
from strategies.finance.years import financial_year

REVALUED = Decimal("0.25")  # land that is owned, and within this part of a saved value, is that same land
_HOME_INPUTS = (
    "always_home",
    "former_home",
    "lived_in",
    "first_rented",
    "value_when_first_rented",
    "first_rented_year",
    "years_let",
)


def _land_meant(given: LandTaxInput, taking: Taking) -> list[OwnedProperty]:
    """The saved properties that the question is about: one, or all that the couple or the owners hold in that state."""
    household = taking.household
    saved = [each for each in household.investments if each.state == given.state]
    asked = taxpayers(taking) if not taking.left_out("owners", "owner") else [({}, each) for each in household.couple]
    theirs = land_held(household, given.state, asked)
    if given.already_owned is False or not saved:
        return []
    if given.land_value is None and given.property_value is None:
        return theirs or (saved if len(saved) == 1 else [])

    def gap(holdings: list[OwnedProperty]) -> Decimal:
        if given.land_value is None:
            return abs(sum(each.value for each in holdings) - (given.property_value or ZERO))
        return abs(total_land(holdings) - given.land_value)

    nearest = min([*([each] for each in saved), *([theirs] if theirs else [])], key=gap)
    allowed = (given.land_value or given.property_value or ZERO) * REVALUED if given.already_owned else ZERO
    return nearest if gap(nearest) <= allowed else []


def _take_saved_land(given: LandTaxInput, meant: list[OwnedProperty], taking: Taking) -> None:
    """The first stands as this property, and each of the rest is assessed with its own owners."""
    first, several = meant[0], len(meant) > 1
    taking.show(SAME, listed([each.name for each in meant]), "already_owned")
    if given.land_value is None or several:
        taking.put("land_value", land_value_of(first))
        show_land(taking, [first], "Land value")
    if several:
        taking.put("already_owned", True)
    taking.take("perth_metro", first.perth_metro or None)
    taking.take("use", "commercial" if first.use == "commercial" else None)


def land_tax(given: LandTaxInput, taking: Taking) -> None:
    named_own = any(each.other_land_value for each in given.owners or ())
    if named_own or not taking.left_out("other_land", "other_land_value"):
        return
    meant = _land_meant(given, taking)
    if len(meant) > 1 and given.land_value not in (None, total_land(meant)):
        taking.show(SAME, listed([each.name for each in meant]), "already_owned")
        return  # a newer figure for them all
    # The one with most owners comes first, as the bills shown are those of this property's owners.
    meant.sort(key=lambda each: -len(each.owners))
    found = taxpayers(taking, meant[0] if meant else None)
    if meant:
        _take_saved_land(given, meant, taking)
    held = [*land_held(taking.household, given.state, found), *meant]
    others = list({each.name: each for each in held if each not in meant[:1]}.values())
    if (meant or others) and not given.owners:
        rows = [row | {"name": person.name if person else "Owner"} for row, person in found]
        taking.put("owners", rows)
        if len(rows) > 1:
            taking.show("Owners", listed([row["name"] for row in rows]), "owners")
    if others:
        taking.put("other_land", other_land(others, names_used(taking, found)))
        show_land(taking, others)


def _bought(taking: Taking, day: date | None, year: int | None = None) -> OwnedProperty | None:
    """By its day, or else as the only one of that year, since a year is often all that is said."""
    if day and day >= taking.today:
        return None
    dated = [(each.contract_date, each) for each in taking.household.holdings if each.contract_date]
    same_day = [each for on, each in dated if on == day]
    alike = same_day or [each for on, each in dated if on.year == (day.year if day else year)]
    return alike[0] if len(alike) == 1 else None


def income_tax(given: IncomeTaxInput, taking: Taking) -> None:
    """The tax on an income that was given is on that income alone, so no rent is added to it."""
    year = int(given.year[:4]) if given.year else financial_year(taking.today)
    this = _bought(taking, given.contract_date) if given.rental_result is not None else None
    investments = taking.household.investments
    owned = given.rental_result is not None and given.contract_date and given.contract_date < taking.today
    if owned and len(investments) == 1 and not investments[0].contract_date:
        this = investments[0]
    if this:
        taking.show(SAME, this.name)
    bare = given.rental_result is None and (given.taxable_income is not None or bool(given.owners))
    without = ("capital_losses", *(["quarantined_losses"] if given.rental_result is None else []))
    found = taxpayers(taking, this if given.work_income is None else None)
    take_owners(taking, found, {} if bare else rents_of(taking, this, year), without, needs_income=False)


def gain(given: Any, taking: Taking, this: OwnedProperty | None = None) -> None:
    year = financial_year(given.sale_date) if given.sale_date else getattr(given, "sale_year", None)
    sold = given.sale_date or (None if year else taking.today)
    rents = rents_of(taking, this, year or financial_year(taking.today), sold)
    take_owners(taking, taxpayers(taking, this), rents, needs_income=False)


def _sold(given: CgtInput, taking: Taking) -> OwnedProperty | None:
    """A saved property of the same date, if its price fits the cost base too."""
    this = _bought(taking, given.purchase_date, given.purchase_year)
    if this and this.purchase_price and given.cost_base:
        return this if this.purchase_price * 9 / 10 <= given.cost_base <= this.purchase_price * 3 / 2 else None
    return this if this and this.contract_date == given.purchase_date else None


def cgt(given: CgtInput, taking: Taking) -> None:
    if given.always_home:
        return  # no one's income changes nil
    if (this := _sold(given, taking)) and this.contract_date:
        taking.show(SAME, this.name)
        taking.take("value_1_july_2027", this.value_1_july_2027)
        taking.take("new_dwelling", this.new_dwelling or None)
        if taking.left_out(*_HOME_INPUTS):
            for name, value in home_history(this, this.contract_date, given.sale_date or date.max).items():
                taking.take(name, value, text="As saved" if name == "lived_in" else None)
    gain(given, taking, this)
