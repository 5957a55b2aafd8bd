"""Who earns what, where a couple may have given only their combined income."""

from decimal import Decimal
from typing import NamedTuple

from properties.formats import money


class Earnings(NamedTuple):
    wages: list[Decimal]  # the user's first; empty where no income is known
    note: str = ""  # how a household income was divided


def earnings(own: Decimal | None, partner: Decimal | None, household: Decimal | None) -> Earnings:
    """Each person's own figure stands before the combined one."""
    given = [wage for wage in (own, partner) if wage is not None]
    if household is None or len(given) == 2 or sum(given) > household:
        return Earnings(given)
    about = f"Your household income of {money(household)}"
    if not given:
        note = f"{about} is taken as two equal incomes. An uneven split pays more tax."
        return Earnings([household / 2] * 2, note)
    own = household - given[0] if own is None else own
    return Earnings([own, household - own], f"{about} is taken as {money(own)} yours and the rest your partner's.")
