"""Facts that a message gives by way of others: "rent up $30", "if rates double", a yield in place of a rent."""

import re
from datetime import date
from decimal import Decimal

from django.utils import timezone

from agents.basic.ask import Ask
from properties.formats import money, percent

CHANGE = re.compile(r"(?!rate_)(\w+)_(rise|fall)(_percent)?")  # by dollars, or by a share of itself
_LET = {"cash_flow", "returns", "risk", "new_or_established", "report", "commercial"}


def derive(ask: Ask) -> None:
    """Each result is added to `said` with its working, so that the answer shows it."""
    known, said = ask.known, ask.said
    _rent_from_yield(ask)
    if "yearly_rent" in known:
        known["rent"], said["rent"] = round(known.pop("yearly_rent") / 52, 2), f"{said.pop('yearly_rent')} a year"
    if ask.job == "past_growth" and "purchase_date" in known and "hold_years" not in known:
        days = (timezone.localdate() - date.fromisoformat(known.pop("purchase_date"))).days
        known["hold_years"] = round(days / 365.25, 1)
        said["hold_years"] = f"{known['hold_years']} years, from {said.pop('purchase_date')}"
    for change in filter(None, map(CHANGE.fullmatch, list(known))):
        fact, way, by_share = change.groups()
        if fact in known and not (ask.job == "risk" and way == "fall" and by_share):  # a stress test takes it as it is
            step = known.pop(change[0]) * (known[fact] / 100 if by_share else 1)
            known[fact] = round(known[fact] + (step if way == "rise" else -step), 2)
            said[fact] = f"{said.get(fact, '')}, {'up' if way == 'rise' else 'down'} {said.pop(change[0])}".lstrip(", ")
    if "rate_factor" in known and "interest_rate" in known:
        points = Decimal(str(known["interest_rate"])) * (Decimal(str(known.pop("rate_factor"))) - 1)
        moved = "rate_rise" if points > 0 else "rate_fall"
        known[moved], said[moved] = float(abs(points)), percent(abs(points))


def _rent_from_yield(ask: Ask) -> None:
    """Commercial yields are quoted net and residential ones gross. The other kind does not give the rent."""
    known = ask.known
    rent, basis, per = ("net_rent", "net", "year") if ask.job == "commercial" else ("rent", "gross", "week")
    if ask.job not in _LET or not {"yield", "price"} <= known.keys() or rent in ask.fresh:
        return
    if known.get("yield_basis", basis) == basis and ("yield" in ask.fresh or rent not in known):
        known[rent] = round(known["price"] * known.pop("yield") / 100 / (52 if per == "week" else 1), 2)
        ask.said[rent] = (
            f"{money(known[rent], known[rent] % 1 != 0)} a {per} (a {basis} yield of {ask.said.pop('yield')})"
        )
