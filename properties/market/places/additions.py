"""Adding the places and postcodes that imported files name."""

import re
from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction

from properties.market.bulk import BATCH, in_pieces, insert, update
from properties.market.models import Place
from properties.market.places.builtin import PLACE_COLUMNS, SAME_PLACE_KM
from properties.market.places.distance import Point, centre_of, km_between, point_of
from properties.market.places.lookup import places
from properties.market.places.names import Locality, ends_in_state, place_key, proper_name, without_qualifier
from properties.market.places.strays import strays

# GeoNames does not mark post-office-box postcodes. These are Australia Post's ranges for them, and the codes
# outside those ranges that GeoNames gives beside a town's street postcode.
_BOXES = re.compile(
    r"[189]...|0[29]..|[567][89]..|080[134]|081[134]|08[2357-8]1|0839|2001|205[579]|212[34]|2520|2616|2751|3001|3086"
    r"|3164|335[34]|3402|3502|3552|3619|3632|3643|3661|367[16]|3689|3724|3736|3853|400[14]|5001|5071|6001|6231|6332"
    r"|6433|6531|700[126]|7051"
)
# Wide postcodes that GeoNames still gives to places which have since got their own.
_SUPERSEDED = {"0822", "0872", "3221", "4352", "4871", "6065", "6210"}
_PART_OF = re.compile(r"^(North|South|East|West) | (North|South|East|West|Central|City|Heights)$")


def add_places(localities: Iterable[Locality]) -> None:
    named = defaultdict[tuple[str, str], list[Locality]](list)
    in_postcode = defaultdict[str, list[Point]](list)
    councils = {}
    for locality in dict.fromkeys(localities):
        key = place_key(locality.name)
        if key and not ends_in_state(locality.name, locality.state):
            named[key, locality.state].append(locality)
        if locality.council:
            councils[key, locality.state] = locality.council
        if locality.point:
            in_postcode[locality.postcode].append(locality.point)
    if named and not councils and not any(entry.postcode for entries in named.values() for entry in entries):
        for held in places().filter(state__in={state for _, state in named}).values_list("key", "state"):
            named.pop(held, None)
    if not named:
        return
    known = defaultdict[tuple[str, str], list[Place]](list)
    for place in places().filter(state__in={state for _, state in named}).order_by("twin"):
        known[place.key, place.state].append(place)

    touched = []
    for (key, state), entries in named.items():
        twins = known[key, state]
        entries = [entry for entry in entries if entry.postcode] or entries[:1]
        if twins and not entries[0].postcode:
            touched += [twin for twin in twins if twin.latitude is None]
            continue
        unclaimed = list(twins)
        for cluster in _clusters(entries, in_postcode):
            if same := _same_place(cluster[0], unclaimed):
                unclaimed.remove(place := same)
            else:
                name = proper_name(without_qualifier(cluster[0].name))
                twins.append(place := Place(name=name, key=key, state=state, twin=len(twins), estimated=False))
            _fill(place, cluster)
            touched.append(place)

    neighbours = defaultdict[str, list[Place]](list)
    for identity, twins in known.items():
        for place in twins:
            for area in filter(None, (place.postcode, councils.get(identity))):
                neighbours[area].append(place)
    if in_postcode:  # new points may place those that earlier files named
        touched += [
            place for at, twins in known.items() if at not in named for place in twins if place.latitude is None
        ]
    for place in touched:
        if place.latitude is None:
            around = neighbours[place.postcode or councils.get((place.key, place.state), "")]
            _estimate(place, known.get((place_key(_PART_OF.sub("", place.name)), place.state), []), around)
    if in_postcode:
        moved = move_strays([place for twins in known.values() for place in twins])
        touched += [place for place in moved if not any(place is each for each in touched)]
    _save(touched)


def move_strays(held: list[Place]) -> list[Place]:
    """Place each by its namesake or postcode, as if it had come with no point. Gives those that were moved."""
    moved = strays(held)
    for place in moved:
        place.estimated = True
    for place in moved:
        around = [each for each in held if each.postcode == place.postcode and not each.estimated]
        namesakes = [each for each in around if each.key == place_key(_PART_OF.sub("", place.name))]
        _estimate(place, [], namesakes or around)
    return moved


def _clusters(entries: list[Locality], in_postcode: dict[str, list[Point]]) -> list[list[Locality]]:
    """One list for each real place of this name, its street postcode first."""
    ranked = sorted(entries, key=lambda e: (bool(_BOXES.fullmatch(e.postcode)), e.postcode in _SUPERSEDED, e.postcode))
    clusters: list[list[Locality]] = []
    for entry in ranked:
        if not clusters:
            clusters.append([entry])
            continue
        spare = _BOXES.fullmatch(entry.postcode) or entry.postcode in _SUPERSEDED
        home = next((each for each in clusters if _near(each[0].point, entry.point)), clusters[0] if spare else None)
        home = next((each for each in clusters if each[0].postcode == entry.postcode), home)
        if home and not spare and entry.point and abs(int(entry.postcode) - int(home[0].postcode)) > 20:
            # GeoNames gives some namesakes one point. The one that is far from the rest of its postcode is moved there.
            moved = [_towards_postcode(each, in_postcode) for each in (home[0], entry)]
            if not _near(moved[0].point, moved[1].point):
                home[0], entry, home = moved[0], moved[1], None
        if home:
            home.append(entry)
        else:
            clusters.append([entry])
    return clusters


def _towards_postcode(entry: Locality, in_postcode: dict[str, list[Point]]) -> Locality:
    if not entry.point or not (centre := centre_of(in_postcode[entry.postcode])):
        return entry
    return entry._replace(point=centre) if km_between(centre, entry.point) > 2 * SAME_PLACE_KM else entry


def _near(one: Point | None, other: Point | None) -> bool:
    return one is None or other is None or km_between(one, other) <= SAME_PLACE_KM


def _same_place(entry: Locality, twins: list[Place]) -> Place | None:
    by_postcode = (twin for twin in twins if entry.postcode and twin.has_postcode(entry.postcode))
    by_point = (twin for twin in twins if twin.estimated or _near(point_of(twin), entry.point))
    return next(by_postcode, None) or next(by_point, None)


def _fill(place: Place, cluster: list[Locality]) -> None:
    postcodes = list(dict.fromkeys(entry.postcode for entry in cluster if entry.postcode))
    place.postcode, place.other_postcodes = (postcodes[0], " ".join(postcodes[1:])) if postcodes else ("", "")
    if (place.latitude is None or place.estimated) and cluster[0].point:
        (place.latitude, place.longitude), place.estimated = cluster[0].point, False


def _estimate(place: Place, namesakes: list[Place], around: list[Place]) -> None:
    """Seaford Heights is near Seaford, or at least in its council. A search by distance would otherwise miss it."""
    centre = centre_of([point for each in around if not each.estimated and (point := point_of(each))])
    near = [point for each in namesakes if (point := point_of(each)) and _near(point, centre)]
    if point := near[0] if len(near) == 1 else centre:
        (place.latitude, place.longitude), place.estimated = point, True


def _save(touched: list[Place]) -> None:
    changing = ("postcode", "other_postcodes", "latitude", "longitude", "estimated")
    columns = (*PLACE_COLUMNS, "estimated")
    for batch in in_pieces(touched, BATCH):
        with transaction.atomic():
            insert(Place, columns, [[getattr(p, name) for name in columns] for p in batch if not p.id])
            update(Place, changing, [[*(getattr(p, name) for name in changing), p.id] for p in batch if p.id])
