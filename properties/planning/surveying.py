"""Asking a state's maps about one address: first where it is, then its lot, then every layer at once."""

from collections.abc import Callable
from datetime import date

from properties.market.places.names import proper_name
from properties.planning.findings import is_asked, judge, unanswered
from properties.planning.geometry import whole_and_inside
from properties.planning.layers import Layer, StateMaps, all_maps, value_of
from properties.planning.locating import find_address, lot_in
from properties.planning.matching import Wanted
from properties.planning.results import LABELS, AddressCheck, Checks, Finding, Status
from properties.planning.services import MapReply, ask_all, connect, url_at
from properties.states import STATE_NAMES

HAZARDS = ("flood", "bushfire")  # these cross lot lines, so a corner counts


def survey(wanted: Wanted, today: date, progress: Callable[[str], None] = lambda stage: None) -> AddressCheck:
    """It has no summary yet."""
    maps = all_maps()[wanted.state]
    if not (maps.addresses and maps.lots):
        return _unchecked(wanted, today, "not_covered", f"Propure asks no map service for {STATE_NAMES[wanted.state]}")
    with connect() as client:
        progress("Finding the address")
        match = find_address(client, maps.addresses, wanted)
        if not match.point:
            refused = _unchecked(wanted, today, "failed", match.failure)
            return refused.model_copy(update={"near_misses": match.near_misses})

        progress("Finding its lot")
        land = [(each, url_at(each, match.point, each is maps.lots)) for each in (maps.lots, maps.councils) if each]
        replies = ask_all(client, (url for _, url in land))
        lot, council = lot_in(replies[land[0][1]], maps.lots), _council(land, replies)

        whole, inside = whole_and_inside(lot.outline) if lot.outline else (match.point, match.point)
        asked = {
            name: [(each, url_at(each, whole if name in HAZARDS else inside)) for each in layers]
            for name, layers in maps.checks.items()
            if all(is_asked(each, council) for each in layers)
        }
        urls = (url for layers in asked.values() for _, url in layers)
        progress("Asking the maps")
        replies = ask_all(client, urls, lambda done, total: progress(f"{done} of {total} maps have answered"))

    council = council or _council(asked.get("zone", []), replies)
    found: dict[str, Finding] = {}
    for name in LABELS:
        if name in asked:
            found[name] = judge(name, [(each, replies[url]) for each, url in asked[name]], council, found.get("zone"))
        else:
            where = council if name in maps.checks else STATE_NAMES[wanted.state]
            found[name] = unanswered(name, "not_covered", f"Propure has no such map for {where}", maps.map_name)
    warnings = [] if lot.outline else ["The lot's outline was not found, so only the address's point was checked."]
    if match.building_only:
        warnings.append("The unit is not in the register, so this is the land at its street number.")
    return _result(wanted, today, maps, found).model_copy(
        update={
            "matched_address": match.address,
            "lot": lot.name,
            "lot_area": lot.area,
            "whole_lot": lot.outline is not None,
            "council": council,
            "warnings": warnings,
        }
    )


def _council(asked: list[tuple[Layer, str]], replies: dict[str, MapReply]) -> str | None:
    names = (value_of(each.fields, layer.council) for layer, url in asked for each in replies[url].features)
    return next((proper_name(name) for name in names if name), None)


def _unchecked(wanted: Wanted, today: date, status: Status, reason: str) -> AddressCheck:
    maps = all_maps()[wanted.state]
    return _result(wanted, today, maps, {name: unanswered(name, status, reason, maps.map_name) for name in LABELS})


def _result(wanted: Wanted, today: date, maps: StateMaps, found: dict[str, Finding]) -> AddressCheck:
    return AddressCheck(
        summary="",
        address=str(wanted),
        state=wanted.state,
        checked_on=today,
        checks=Checks(**found),
        map_name=maps.map_name,
        map_url=maps.map_url,
        credit=maps.credit,
    )
