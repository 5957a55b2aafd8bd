"""Sections that are looked up and not calculated. Each leaves out NSW's single sales unless their use is licensed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.contrib.auth.models import User

from properties.appraisal.appraise import appraise
from properties.appraisal.shapes import AppraisalInput
from properties.formats import listed, long_date
from properties.lib.errors import Problem, validated
from properties.lib.schemas import flat_schema
from properties.lib.text import literal
from properties.listings.comparables import ComparablesInput, comparables
from properties.market.licences import NSW_SALES, nsw_sales_licence
from properties.market.models import Place
from properties.market.series.readings import published, series_for
from properties.market.sources import SOURCES
from properties.market.suburbs.stats import stats_of
from properties.market.suburbs.which_suburb import SuburbInput, question
from properties.planning.results import AddressInput
from properties.planning.saved import saved_check
from properties.shapes import Input
from strategies.layouts import evidence
from strategies.layouts.cells import input_lines
from strategies.layouts.parts import Cell, Layout, Line
from strategies.reports.document import NOT_CHECKED, Section

WITHHELD = "The NSW Valuer General's sales are left out, as a licence to use them in reports has not been confirmed."
_ON_NO_MAP = [NOT_CHECKED[0], "Contamination, easements and the title", *NOT_CHECKED[2:]]


@dataclass(frozen=True)
class LookedUp:
    label: str
    layout: Layout
    summary: str
    credits: list[str]
    method: list[str] = field(default_factory=list)
    risks: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)
    withheld: bool = False


def _place(given: SuburbInput) -> Place:
    match = given.match()
    if not match.place:
        raise Problem(f"suburb: {question(match)['summary'].partition(' Postcodes')[0]}")
    return match.place


def _holds_nsw_sales(place: Place) -> bool:
    return place.state == "NSW" and published().filter(source=NSW_SALES).exists()


def _appraisal(given: AppraisalInput, user: User, licensed: bool) -> LookedUp:
    place, found = _place(given), appraise(given, user, own_only=not licensed)
    withheld = not licensed and _holds_nsw_sales(place)
    return LookedUp(
        f"Appraisal of {given.address}",
        evidence.appraisal(found),
        found.findings,
        found.sources,
        method=found.basis if found.estimate else [],
        risks=found.warnings,
        withheld=withheld,
    )


def _map_checks(given: AddressInput, user: User, licensed: bool) -> LookedUp:
    """From the user's last check. Drafting never sends an address out."""
    label = f"Zoning and hazards at {given.address}"
    if not (found := saved_check(user.pk, given.address, given.suburb, given.state)):
        summary = "Zoning, heritage, flood and bushfire were **not checked**: no map has answered for this address."
        return LookedUp(label, Layout(), summary, [], not_checked=["Zoning, heritage, flood and bushfire", *_ON_NO_MAP])
    checks, unknown = found.checks, [each for each in found.rows if not each.answered]
    hazards = [checks.flood, checks.bushfire, checks.heritage, checks.state_heritage]
    mapped = [each for each in hazards if each.status == "mapped"]
    main = [checks.zone, checks.flood, checks.bushfire, *(each for each in hazards[2:] if each in mapped)]
    paragraphs = [
        f"The maps were checked on {long_date(found.checked_on)}, for {literal(found.matched_address or '')}.",
        "\n".join(f"- **{each.label}:** {literal(each.text)}." for each in main),
        f"**Not checked:** {listed([each.label.lower() for each in unknown])}. " * bool(unknown)
        + "A map that shows nothing is no guarantee: confirm with the council before you buy.",
    ]
    return LookedUp(
        label,
        evidence.map_checks(found),
        "\n\n".join(paragraphs),
        [f"{found.credit}. Checked {long_date(found.checked_on)}; see {found.map_url}"],
        method=[f"{each.label}: {each.note}" for each in found.rows if each.note],
        risks=[*(f"{each.label} is mapped: {each.text}." for each in mapped), *found.warnings],
        not_checked=[*(f"{each.label}. {each.text}" for each in unknown), *_ON_NO_MAP],
    )


def _comparable_sales(given: ComparablesInput, user: User, licensed: bool) -> LookedUp:
    place = _place(given)
    found = comparables(place, given, user, own_only=not licensed)
    return LookedUp(
        f"Sales of {given.dwelling}s in {place.name}",
        evidence.comparable_sales(found),
        found.findings,
        found.sources,
        withheld=not licensed and _holds_nsw_sales(place),
    )


def _suburb_figures(given: SuburbInput, user: User, licensed: bool) -> LookedUp:
    held = series_for(place := _place(given))
    allowed = [series for series in held if licensed or series.kind.source != NSW_SALES]
    found = stats_of(place, allowed)
    credits = [
        each.source
        for figures in evidence.dwellings_of(found).values()
        for each in (figures.median_price, figures.median_rent, *figures.growth)
        if each
    ]
    credits += [each.source for each in evidence.wider_figures(found.area).values()]
    return LookedUp(
        f"Figures for {place.name} {place.state}",
        evidence.suburb_figures(found),
        found.summary.partition("\n\n")[0].replace("I hold", "Propure holds"),
        credits + ([found.people.source] if found.people else []),
        withheld=len(allowed) < len(held),
    )


# By the name of the tool that takes the same input.
LOOK_UPS: dict[str, tuple[type[Input], Callable[[Any, User, bool], LookedUp]]] = {
    "appraise_property": (AppraisalInput, _appraisal),
    "check_address": (AddressInput, _map_checks),
    "find_comparable_sales": (ComparablesInput, _comparable_sales),
    "get_suburb_stats": (SuburbInput, _suburb_figures),
}


def _with_its_licence(credit: str) -> str:
    licences = dict.fromkeys(source.licence.partition(":")[0] for source in SOURCES.values() if source.credit in credit)
    return f"{credit} ({'; '.join(licences)})." if licences else f"{credit}."


def looked_up(name: str, inputs: dict[str, Any], label: str | None, user: User, today: date) -> Section:
    model, look_up = LOOK_UPS[name]
    given = validated(model, inputs)
    found = look_up(given, user, nsw_sales_licence() is not None)
    inputs, used = given.model_dump(mode="json", exclude_unset=True), SOURCES[NSW_SALES].credit in str(found.credits)
    return Section(
        **dict(found.layout),
        label=label or found.label[:120],
        calculator=name,
        inputs=inputs,
        calculated_on=today,
        summary=f"{found.summary} {WITHHELD}" if found.withheld else found.summary,
        given=list(input_lines(inputs, flat_schema(model))),
        assumptions=[Line(label="", cell=Cell(value=text)) for text in found.method],
        risks=found.risks,
        not_checked=found.not_checked,
        sources=[_with_its_licence(credit) for credit in dict.fromkeys(found.credits)],
        nsw_sales="withheld" if found.withheld else "used" if used else "",
    )
