"""Each owner's rent, and the losses built up, by the year in which a saved property is sold."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from strategies.finance.decisions.hold_or_sell_shapes import HoldOrSellInput
from strategies.finance.decisions.holding_on import Future, Selling
from strategies.finance.decisions.reading_holdings import read_rentals
from strategies.finance.household.rents import NetRent, net_rents
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.rentals.projection import periods, rises
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.income_tax import Carried
from strategies.finance.tax.owners import OwnerInput
from strategies.finance.years import financial_year


class YearOfSale(NamedTuple):
    """By each owner's name without its case."""

    rents: dict[str, NetRent]
    carried: dict[str, Carried]


def year_of_sale(
    holdings: Sequence[OwnedProperty],
    selling: OwnedProperty,
    sellers: Sequence[OwnerInput],
    sold: date,
    today: date,
    outlook: dict[str, Any],
) -> YearOfSale:
    """A sale still to come is projected as hold-or-sell does it. A rental whose rent is not saved is left out."""
    year, ahead = financial_year(sold), financial_year(sold) - financial_year(today)
    let = [each for each in holdings if each.use != "home" and each.weekly_rent is not None]
    if not let or sold < today:
        return YearOfSale(net_rents(holdings, today, year, selling, sold), {})
    owners = {holder.name.casefold(): OwnerInput(name=holder.name) for each in let for holder in each.owners}
    owners |= {str(each.name).casefold(): each for each in sellers}
    given = HoldOrSellInput.model_construct(
        **outlook,
        hold_years=ahead + 1,
        holdings=let,
        owners=[each.model_copy(update={"taxable_income": each.taxable_income or ZERO}) for each in owners.values()],
    )
    (rentals, people), when = read_rentals(given, today), periods(today, given.hold_years)
    future = Future(rentals, people, when, given.growth_percent, rises(when, given.growth_percent))
    sale = next((Selling(place, sold) for place, each in enumerate(let) if each is selling), None)
    taxes = next(taxes for period, _, taxes in future.years(sale) if period.year == year)
    # A person whose income is unknown was projected on none, but their pay would absorb an ordinary loss.
    unknown = {name for name, each in owners.items() if each.owner == "individual" and each.taxable_income is None}
    return YearOfSale(
        {name: NetRent(each.taxable_income - people[name].income) for name, each in taxes.items()},
        {name: Carried(each.carried.quarantined) if name in unknown else each.carried for name, each in taxes.items()},
    )
