"""What one home is likely to sell for, from the sales around it."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from math import exp, hypot, log
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone
from rapidfuzz import fuzz, process

from properties.appraisal import evidence, wording
from properties.appraisal.evidence import PastSale, Subject
from properties.appraisal.from_listing import appraisal_inputs, listing_at, why_not_appraised
from properties.appraisal.price_moves import Move, doubt_since, move_since
from properties.appraisal.shapes import AdjustedSale, Appraisal, AppraisalInput
from properties.appraisal.street_address import StreetAddress, read_address
from properties.formats import long_date, percent, rounded
from properties.lib.errors import Problem
from properties.listings.comparables import Comparable
from properties.listings.models import Listing
from properties.market.models import Place
from properties.market.periods import in_words
from properties.market.places.names import proper_name
from properties.market.suburbs.which_suburb import identity, question

FEWEST_SALES = 5
WIDEST = 4  # a range's top over its bottom. A wider one would tell a buyer nothing.
SHOWN, SHOWN_A_BUILDING = 8, 3
NEARBY = 20  # street numbers
_EIGHTY_PERCENT = 1.2816  # standard deviations
_YEAR = datetime.timedelta(days=365)


@dataclass
class _Remarks:
    basis: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    why_none: str = ""


def appraise(given: AppraisalInput, user: User, *, own_only: bool = False) -> Appraisal:
    """With `own_only`, the Valuer General's sales are not read."""
    match, today = given.match(), timezone.localdate()
    if not (place := match.place):
        return Appraisal(**question(match))
    if given.as_of and given.as_of > today + datetime.timedelta(days=1):
        raise Problem("as_of: cannot be in the future, as Propure does not forecast a home's price")
    where, before, remarks = read_address(given.address), given.as_of or today + datetime.timedelta(days=1), _Remarks()
    if listing := listing_at(user, given.address, place):
        if not given.dwelling and (why := why_not_appraised(listing, place)):
            return Appraisal(summary=why, findings=why, address=given.address, **identity(place))
        given = _with_listing(given, listing, remarks)
    published = [] if own_only else evidence.official_sales(place, where.street, before)
    held = evidence.each_once(evidence.users_sales(user, place, before), published)
    where = _as_recorded(where, held, remarks)
    past = sorted((sale for sale in held if where.is_same_home(sale.home.where)), key=lambda sale: sale.date)[::-1]
    # Sales of a block's units may be recorded under its street number alone.
    past = [sale for sale in past if sale.home.is_one_home]
    home = _home(given, where, past, held, remarks)
    alike = [sale for sale in held if _kind(sale, home) == home.dwelling]
    priced = _priced(place, home, evidence.nearest(alike, home), before, remarks)
    if any(not sale.own for sale in [*alike, *past]):
        remarks.sources.insert(0, evidence.NSW_SALES.credit)
    remarks.sources += dict.fromkeys(sale.source for sale in [*alike, *past] if sale.own)
    found = Appraisal(
        summary="",
        address=given.address,
        dwelling=home.dwelling,
        land_area=home.area,
        bedrooms=home.bedrooms,
        asking_price=given.asking_price,
        highest_offer=given.highest_offer,
        past_sales=[Comparable(**_shown(sale)) for sale in past],
        basis=remarks.basis,
        warnings=remarks.warnings,
        sources=remarks.sources[:6],
        **priced,
        **identity(place),
    )
    found.findings = wording.findings(found, remarks.why_none)
    found.summary = found.findings + f"\n\n{wording.where_to_get_sales(place.state)}" * (found.estimate is None)
    return found


def _with_listing(given: AppraisalInput, listing: Listing, remarks: _Remarks) -> AppraisalInput:
    listed = appraisal_inputs(listing)
    if given.as_of:
        listed.pop("asking_price", None)
    filled = AppraisalInput.model_validate(listed | given.model_dump(exclude_none=True))
    if filled.asking_price and filled.asking_price == listing.price_low != listing.price_high:
        remarks.warnings.append(
            f"The asking price is the low end of what is advertised: {listing.price_label.lower()}."
        )
    return filled


def _as_recorded(where: StreetAddress, held: list[PastSale], remarks: _Remarks) -> StreetAddress:
    """A street given without its type is the one street of that name. A misspelling is pointed out, never assumed."""
    streets = {sale.home.where.street for sale in held}
    if not held or where.street in streets:
        return where
    if len(named := [street for street in streets if street.rpartition(" ")[0] == where.street]) == 1:
        return where._replace(street=named[0])
    like = process.extractOne(where.street, sorted(streets), scorer=fuzz.ratio, score_cutoff=82)
    remarks.warnings.append(
        "No sale held is in that street, so the address is unconfirmed and its street's own standing is unknown."
        + (f" The records do have a {proper_name(like[0])}." if like else "")
    )
    return where


def _home(
    given: AppraisalInput, where: StreetAddress, past: list[PastSale], held: list[PastSale], remarks: _Remarks
) -> Subject:
    """What was not given is taken from its own past sales."""
    recorded = next((sale.home.dwelling for sale in past if sale.home.dwelling), "")
    in_a_block = where.number and any(
        sale.home.dwelling == "unit" and sale.home.where.building == where.building for sale in held
    )
    dwelling = given.dwelling or (recorded if recorded in ("house", "unit") else "unit" if where.unit else "house")
    if recorded and recorded != dwelling:
        was = {"land": "vacant land", "other": "something other than a home"}.get(recorded, f"a {recorded}")
        remarks.warnings.append(f"It last sold as {was}. This appraises a finished {dwelling} there.")
    elif in_a_block and dwelling == "house" and not past:
        remarks.warnings.append("Units have sold at that street number. This appraises a house, not one of them.")
    elif not (given.dwelling or recorded):
        remarks.basis.append(f"It is taken to be a {dwelling}, as it has {'a' if where.unit else 'no'} unit number.")
    area = evidence.usable_area(given.land_area, dwelling)
    if given.land_area and not area:
        remarks.warnings.append(f"{given.land_area:,.10g} m² is not the area of one {dwelling}, so it was not used.")
    if not area and (areas := [sale.home.area for sale in past if evidence.usable_area(sale.home.area, dwelling)]):
        area = areas[0]
        remarks.basis.append(f"Its area of {area:,.0f} m² is from its past sale.")
    elif not area:
        remarks.basis.append(f"Its area is unknown, so it is taken as typical of the {dwelling}s sold near it.")
    rooms = next((each for each in (given.bedrooms, *(sale.home.bedrooms for sale in past)) if each is not None), None)
    return Subject(where, dwelling, area, rooms)


def _kind(sale: PastSale, home: Subject) -> str:
    """A user's sale of no stated kind counts as this home's kind, unless only one of the two has a unit number."""
    return sale.home.dwelling or (home.dwelling if bool(sale.home.where.unit) == bool(home.where.unit) else "")


def _priced(
    place: Place, home: Subject, sales: list[PastSale], before: datetime.date, remarks: _Remarks
) -> dict[str, Any]:
    unadjusted = [
        AdjustedSale(**_shown(sale), adjusted_price=None, likeness=_likeness(sale, home)) for sale in sales[:SHOWN]
    ]
    if len(sales) < FEWEST_SALES:
        remarks.why_none = (
            f"An estimate needs {FEWEST_SALES} sales of {home.dwelling}s in the suburb, "
            f"and {f'only {len(sales)}' if sales else 'none'} could be used."
        )
        return {"comparables": unadjusted}
    from properties.appraisal.weighing import EFFECTS, weigh

    [weighed], days = weigh(sales, [home], EFFECTS[home.dwelling]), sorted(sale.date for sale in sales)
    move = move_since(place, home.dwelling, days[-1], before)
    spread = hypot(weighed.spread, _EIGHTY_PERCENT * doubt_since(days[-1], move, before))
    if 2 * spread > log(WIDEST):
        too = f"old (the latest is from {days[-1]:%B %Y})" if spread > 1.4 * weighed.spread else "few and unlike"
        remarks.why_none = f"The {len(sales):,} sales held are too {too} to give a useful range."
        return {"comparables": unadjusted}
    _say_how(home, sales, move, before, remarks)
    factor = move.factor if move else 1
    value = weighed.value * factor
    best = _best(sales, home, weighed.unlikeness)
    adjusted = {at: sales[at].price * weighed.for_time[at] * weighed.for_size[at] * factor for at in best}
    return {
        "estimate": _roundly(value),
        "low": _roundly(value * exp(-spread)),
        "high": _roundly(value * exp(spread)),
        "priced_at": move.day if move else days[-1],
        "moved_percent": rounded(100 * (factor - 1), 1) if move else None,
        "sales_used": len(sales),
        "comparables": [
            AdjustedSale(**_shown(sales[at]), adjusted_price=_roundly(price), likeness=_likeness(sales[at], home))
            for at, price in adjusted.items()
        ],
    }


def _best(sales: list[PastSale], home: Subject, unlikeness: list[float]) -> list[int]:
    """The most alike of other homes' sales. One large block next door must not fill the list."""
    best, shown = [], Counter[tuple[str, int | None, str]]()
    for at in sorted(range(len(sales)), key=unlikeness.__getitem__):
        where = sales[at].home.where
        shown[where.building] += 1
        crowded = where.unit and where.building != home.where.building and shown[where.building] > SHOWN_A_BUILDING
        if not (crowded or (home.is_one_home and where == home.where)):
            best.append(at)
    return best[:SHOWN]


def _say_how(home: Subject, sales: list[PastSale], move: Move | None, before: datetime.date, remarks: _Remarks) -> None:
    days = sorted(sale.date for sale in sales)
    with_rooms = home.bedrooms is not None and any(sale.home.bedrooms is not None for sale in sales)
    remarks.basis.insert(
        0,
        f"{len(sales):,} sales, from {long_date(days[0])} to {long_date(days[-1])}, were adjusted for their "
        f"{'date, area and bedrooms' if with_rooms else 'date and area'}. Those at the same address, in the same "
        "building and near it in the street count most.",
    )
    if home.bedrooms is not None and not with_rooms:
        remarks.basis.append("None of the sales gives its bedrooms, so this home's were not used.")
    if move:
        remarks.basis.append(
            f"They were then moved by {percent(100 * (move.factor - 1), 1)}, the change in the median {home.dwelling} "
            f"price in {move.area} ({in_words(move.start)} to {in_words(move.end)})."
        )
        remarks.sources.append(move.source)
    if before - days[-1] > _YEAR / 2:
        remarks.warnings.append(
            f"The latest sale held is from {days[-1]:%B %Y}. The estimate leaves out any change in prices since "
            f"{move.day if move else days[-1]:%B %Y}, and its range is wider for that."
        )
    elif before - days[-FEWEST_SALES] > _YEAR:
        remarks.warnings.append("Fewer than five of the sales are from the last year, so the range is wider.")


def _roundly(price: float) -> Decimal:
    """Three figures are already more than it knows."""
    return Decimal(int(float(f"{price:.3g}")))


def _as_written(recorded: str) -> str:
    """The Valuer General sets a number's letter apart, as in 41 B SMITH ST."""
    return re.sub(r"(?<=\d) (?=[A-Z](?:/| \S+ \S))", "", proper_name(recorded.strip()))


def _shown(sale: PastSale) -> dict[str, Any]:
    return {
        "address": sale.address if sale.own else _as_written(sale.address),
        "price": Decimal(f"{sale.price:.2f}"),
        "date": sale.date,
        "bedrooms": sale.home.bedrooms,
        "land_area": sale.home.area,
        "source": sale.source,
        "own": sale.own,
    }


def _likeness(sale: PastSale, home: Subject) -> str:
    theirs, ours = sale.home.where, home.where
    if not ours.street or theirs.street != ours.street:
        return "Same suburb"
    if ours.number is None or theirs.number is None or abs(ours.number - theirs.number) > NEARBY:
        return "Same street"
    return "Same building" if theirs.building == ours.building else "Close by in the street"
