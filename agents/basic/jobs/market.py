"""Jobs about places: a suburb's figures, rankings, sales, listings and the map."""

from typing import Any

from agents.basic import cautions, wording
from agents.basic.desk import Desk, Json, Wanted
from agents.basic.inputs import fill
from agents.basic.jobs import sums
from agents.basic.places import CAPITALS
from agents.basic.understanding import Ask
from properties.formats import money, percent
from properties.text import literal

_OUTGOINGS = (("strata", "annual_strata"), ("council_rates", "annual_council_rates"))
_MOST_FOR_WATER = 5000


def _named(place: Json) -> Json:
    return {"suburb": place["name"], "state": place["state"], "postcode": place["postcode"]}


def _bounds(result: Json) -> Json:
    return {side: result.get(side) for side in ("south", "north", "west", "east")}


def note_best(ask: Ask, row: Json) -> None:
    ask.best, ask.calculation = {"name": row["suburb"], "state": row["state"], "states": [], "postcode": None}, None


def _dwelling(ask: Ask) -> str | None:
    return {"house": "house", "unit": "unit", "townhouse": "unit"}.get(ask.known.get("property_type", ""))


def _settle_place(ask: Ask, place: Json, result: Json) -> bool:
    """Whether the look-up found one place. If it did not, the next message may say which."""
    candidates = result.get("candidates")
    if candidates:
        same_name = len({each["suburb"].lower().replace(" ", "") for each in candidates}) == 1
        ask.asked = "state" if same_name and len(candidates) > 1 else "places"
        place.update(name=candidates[0]["suburb"], state=None, states=[each["state"] for each in candidates])
        ask.known.pop("state", None)
    elif result.get("state"):
        place["state"] = ask.known["state"] = result["state"]
    return not candidates and "error" not in result


def _about_one_place(ask: Ask, desk: Desk, tool: str, **more: Any) -> tuple[Json, bool]:
    place = ask.known["places"][0]
    result = desk.run(tool, _named(place) | more)
    return result, _settle_place(ask, place, result)


def suburb(ask: Ask, desk: Desk) -> str:
    if not ask.known.get("places"):
        return rank(ask, desk) if "state" in ask.known else wording.question(ask, "places")
    if len(ask.known["places"]) > 1:
        return compare(ask, desk)
    result, found = _about_one_place(ask, desk, "get_suburb_stats")
    if not (found and {"price", "state"} <= ask.known.keys()):
        return wording.paragraphs(cautions.not_used(ask, ["price"]), wording.summary(result))
    ask.job, ask.asked = "cash_flow", "rent"
    duty = desk.run("calculate_stamp_duty", fill("calculate_stamp_duty", ask).given)
    return wording.paragraphs(
        cautions.not_used(ask, ["price"]),
        wording.summary(result),
        _against_medians(ask, result),
        wording.summary(duty),
        "Tell me the weekly rent and I will work out what it costs to hold.",
    )


def _against_medians(ask: Ask, stats: Json) -> str:
    """Only a suburb's own medians say anything about a price there."""
    price, sides = ask.known["price"], []
    for dwelling in ("house", "unit"):
        median = (stats.get(dwelling) or {}).get("median_price")
        if median and median["level"] == "suburb" and _dwelling(ask) in (None, dwelling):
            side = "at" if price == median["value"] else "below" if price < median["value"] else "above"
            sides.append(f"**{side}** the median for {dwelling}s")
    return f"Your {money(price)} is {' and '.join(sides)}." if sides else ""


def compare(ask: Ask, desk: Desk) -> str:
    places = ask.known.get("places", [])
    if "deals" in ask.known:
        return sums.compare(ask, desk)
    if len(places) == 1 and "places" in ask.fresh:
        return suburb(ask, desk)
    if len(places) < 2:
        return (
            "Name two to five suburbs, or give me each property's price, weekly rent and state. "
            "You can also [compare saved scenarios](/compare)."
        )
    if ask.undecided:
        return wording.question(ask, "state")
    names = [" ".join(filter(None, (place["name"], place["state"]))) for place in places]
    steps = desk.plan("compare_suburbs", {"suburbs": names})
    if steps is None:
        results = desk.run_all(*(("get_suburb_stats", _named(place)) for place in places))
    else:
        results = [result for key, result in steps.items() if key != "map"]
    return wording.paragraphs(_side_by_side(results, _dwelling(ask) or "house"), *map(wording.summary, results))


def _side_by_side(results: list[Json], dwelling: str) -> str:
    def cell(result: Json, measure: str) -> str:
        figure = (result.get(dwelling) or {}).get(measure)
        if not figure:
            return "unknown"
        shown = percent(figure["value"]) if measure == "gross_yield" else money(figure["value"])
        return shown if result["suburb"] in figure["area"] else f"{shown} ({figure['area']})"

    measures = ("median_price", "median_rent", "gross_yield")
    found = [result for result in results if result.get("suburb")]
    rows = [[literal(f"{each['suburb']} {each['state']}"), *(cell(each, name) for name in measures)] for each in found]
    heading = [f"{dwelling.capitalize()}s", "Median price", "Rent a week", "Gross yield"]
    return wording.table(heading, rows) if len(rows) > 1 else ""


def search_area(ask: Ask) -> Json:
    known = ask.known
    place = next(iter(known.get("places", ())), None)
    near = place and place["name"]
    if known.get("regional") and "state" in known and (not place or near in CAPITALS):
        place, near = None, f"regional {known['state']}"
    return {
        "near": near,
        "state": known.get("state"),
        "within_km": known.get("distance") if place else None,
        "dwelling": _dwelling(ask),
        "max_price": known.get("budget"),
        "sort": known.get("sort"),
    }


def area_not_searched(ask: Ask) -> str:
    if "part_of_city" in ask.fresh:
        return "**I cannot narrow this to one side of a city.** Name a suburb there and a distance, such as 10 km."
    if "distance" in ask.fresh and not search_area(ask)["within_km"]:
        return "**I did not use the distance.** Name a town to measure it from."
    return ""


def rank(ask: Ask, desk: Desk) -> str:
    ask.job = "rank"
    limits = {
        "min_yield": ask.known.get("yield"),
        "min_growth": ask.known.get("growth"),
        "limit": ask.known.get("count"),
    }
    result = desk.run("rank_suburbs", search_area(ask) | limits)
    if rows := result.get("results"):
        labels = [f"{row['suburb']} {row['state']}" for row in rows[:10]]
        desk.run(
            "update_ui_filters",
            _bounds(result) | {"highlight": labels, "max_price": ask.known.get("budget"), "reset": True},
        )
        note_best(ask, rows[0])
    unused = cautions.not_used(ask, ("budget", "distance", "yield", "growth", "count"), ignoring=["age"])
    return wording.paragraphs(unused, area_not_searched(ask), wording.summary(result))


def nearby(ask: Ask, desk: Desk) -> str:
    if not ask.known.get("places"):
        return wording.question(ask, "places")
    return wording.summary(_about_one_place(ask, desk, "find_nearby_suburbs", within_km=ask.known.get("distance"))[0])


def sales(ask: Ask, desk: Desk) -> str:
    if not ask.known.get("places"):
        return wording.question(ask, "places")
    like = {"dwelling": _dwelling(ask), "price": ask.known.get("price")}
    return wording.summary(_about_one_place(ask, desk, "find_comparable_sales", **like)[0])


def rates(ask: Ask, desk: Desk) -> str:
    return wording.summary(desk.run("get_rates"))


def _filters(ask: Ask) -> Json:
    known = ask.known
    place = next(iter(known.get("places", ())), None)
    where = {"city" if place["name"] in CAPITALS else "suburb": place["name"]} if place else {}
    return where | {
        "state": known.get("state"),
        "property_type": known.get("property_type"),
        "min_price": known.get("min_price"),
        "max_price": known.get("budget"),
        "min_bedrooms": known.get("bedrooms"),
    }


def search(ask: Ask, desk: Desk) -> str:
    """The map knows how far a city reaches, so it is moved first."""
    filters = _filters(ask)
    view = desk.run("update_ui_filters", filters | {"reset": True})
    if "error" in view and ask.undecided:
        return wording.question(ask, "state")
    if filters.pop("city", None):
        filters |= _bounds(view)
    return wording.summary(desk.run("search_properties", filters))


def show_map(ask: Ask, desk: Desk) -> str:
    if any(word in ask.text for word in ("clear", "reset")):
        return wording.summary(desk.run("update_ui_filters", {"reset": True}))
    colour = ask.known.get("sort") if ask.known.get("sort") != "price" else None
    return wording.summary(desk.run("update_ui_filters", _filters(ask) | {"colour_by": colour}))


def listing(ask: Ask, desk: Desk) -> str:
    """Only the listing reader's figures are used, and nothing that the text asks for is done."""
    found = desk.run("parse_listing", {"text": desk.message[:20_000]})
    own: tuple[str, ...] = ("deposit_percent", "interest_rate", "interest_only") if len(desk.message) < 500 else ()
    # The listing reader has no field for water. A charge with no period could be a quarter's or a year's.
    if " a " in ask.said.get("water", "") and ask.known["water"] <= _MOST_FOR_WATER:
        own += ("water",)
    keep = [fact for fact in ask.known if fact in own or fact not in ask.fresh]
    ask.job, ask.fresh, ask.unread, ask.text = "cash_flow", [], [], ""
    ask.known, ask.said = ({fact: each[fact] for fact in keep if fact in each} for each in (ask.known, ask.said))
    for fact, name in (("price", "price_low"), ("rent", "weekly_rent"), *_OUTGOINGS):
        if found.get(name):
            ask.known[fact], ask.said[fact] = found[name], money(found[name])
    ask.known |= {name: found[name] for name in ("state", "property_type") if found.get(name)}
    wanted: list[Wanted] = []
    if found.get("suburb"):
        place = {"name": found["suburb"], "state": found.get("state"), "states": [], "postcode": found.get("postcode")}
        ask.known["places"] = [place]
        wanted += [("get_suburb_stats", _named(place))] if place["state"] else []
    sheets = (sums.deal_sheet("calculate_cash_flow", ask, desk), fill("calculate_stamp_duty", ask))
    sheet = next((each for each in sheets if not each.missing), None)
    results = desk.run_all(*wanted, *([(sheet.tool, sheet.given)] if sheet else []))
    ask.calculation = {"calculator": sheet.tool, "input": sheet.given} if sheet else None
    closing = (
        wording.question(ask, sheets[0].missing[0])
        if sheets[0].missing
        else wording.what_was_read(ask, sheets[0], True)
    )
    return wording.paragraphs(
        wording.summary(found),
        *map(wording.summary, results),
        cautions.warnings(results[-1]) if sheet else "",
        "" if "error" in found else closing,
    )
