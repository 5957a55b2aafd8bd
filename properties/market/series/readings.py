"""Published observations, gathered into the series that bear on one place."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from django.db.models import Q, QuerySet

from properties.lib.text import title_of
from properties.market.areas import WIDER_LEVELS, area_label
from properties.market.models import Import, Observation, Place, PlaceArea
from properties.market.periods import last_day
from properties.market.places.distance import point_of
from properties.market.places.lookup import point_in
from properties.market.places.names import proper_name
from properties.market.places.twins import own_area
from properties.market.regions import BUILT_IN_PERIOD, Region, region_of, regions_in
from properties.market.sources import SOURCES


class PeriodFigure(NamedTuple):
    period: str
    value: float
    sample: int | None
    thin: bool


class SeriesKind(NamedTuple):
    source: str
    computed: bool
    level: str
    area: str
    measure: str
    dwelling: str
    bedrooms: int | None
    span: int  # the length of its periods' text, which tells years from quarters
    table: str = ""  # for a plain table, which names no publisher: its file's name


@dataclass
class Series:
    kind: SeriesKind
    readings: dict[str, PeriodFigure] = field(default_factory=dict)
    moved: "Moved | None" = None

    @property
    def latest(self) -> PeriodFigure:
        return self.readings[max(self.readings, key=last_day)]

    @property
    def credit(self) -> str:
        if self.moved:
            credits = dict.fromkeys(each.publication for each in (self.moved.own, self.moved.by))
            return f"Propure's estimate from {' and '.join(credits)}"
        return f"Propure's median of {self.publication}" if self.kind.computed else self.publication

    @property
    def publication(self) -> str:
        return f"Imported table “{self.kind.table}”" if self.kind.table else SOURCES[self.kind.source].credit

    @property
    def area(self) -> str:
        """What its figures cover."""
        if self.kind.level == "suburb":
            return proper_name(self.kind.area)
        if self.kind.level in WIDER_LEVELS:
            return area_label(self.kind.level, self.kind.area)
        words = {"postcode": "Postcode {}", "group": "{} (suburb group)", "region": "{} (regional)"}
        return words.get(self.kind.level, "{}").format(self.kind.area)


class Moved(NamedTuple):
    """How an estimate was made: a suburb's own figure, moved by the change in a wider area."""

    own: Series
    by: Series
    percent: float


def published() -> QuerySet[Import]:
    return Import.objects.filter(status=Import.Status.PUBLISHED)


def load_series(where: Q, origins: Iterable[Import] | None = None) -> dict[str, list[Series]]:
    """The series under each area's key. Where editions overlap, the later one's figure stands."""
    editions = sorted(
        published() if origins is None else origins, key=lambda each: (each.last_day or date.min, each.id)
    )
    order = {each.id: at for at, each in enumerate(editions)}
    columns = ("origin", "key", "level", "area", "measure", "dwelling", "bedrooms", "period", "value", "sample", "thin")
    # The imports are tested here, not in SQL, so that the database keeps to the index of areas.
    rows = [row for row in Observation.objects.filter(where).values_list(*columns) if row[0] in order]
    tables = {each.id: title_of(each.name) for each in editions if each.source == "area-table"}
    found: dict[tuple[object, ...], Series] = {}
    by_key = defaultdict[str, list[Series]](list)
    for row in sorted(rows, key=lambda row: order[row[0]]):
        origin, period = editions[order[row[0]]], row[7]
        # Editions spell one suburb differently, so only a qualifier tells areas of one key apart.
        name = row[3].partition("(")[2] if row[2] == "suburb" else "" if row[2] in WIDER_LEVELS else row[3]
        table = tables.get(row[0], "")
        identity = (origin.source, origin.computed, row[1], row[2], name, row[4:7], len(period), table)
        if (series := found.get(identity)) is None:
            kind = SeriesKind._make((origin.source, origin.computed, *row[2:7], len(period), table))
            series = found[identity] = Series(kind)
            by_key[row[1]].append(series)
        series.readings[period] = PeriodFigure(*row[7:])
    return by_key


def area_series(area: PlaceArea, by_key: dict[str, list[Series]]) -> list[Series]:
    """Under one name, since some files spell it differently or give only the code."""
    return [Series(each.kind._replace(area=area.name), each.readings) for each in by_key.get(area.key, [])]


def local_series(place: Place, twins: Sequence[Place], by_key: dict[str, list[Series]]) -> list[Series]:
    """Those of the place itself, its suburb group and its postcode."""
    tables = defaultdict[tuple[str, int], list[Series]](list)
    for series in by_key.get(place.key, []):
        tables[series.kind.source, series.kind.span].append(series)
    found = list(by_key.get(place.postcode, []))
    for table in tables.values():
        sizes = defaultdict[str, float](float)
        for series in table:
            sizes[_qualified(series)] += len(series.readings)
        own = own_area(place, twins, sizes)
        found += [series for series in table if _qualified(series) == own]
    return found


def _qualified(series: Series) -> str:
    return series.kind.area if "(" in series.kind.area else ""


def twins_of(place: Place) -> list[Place]:
    return list(Place.objects.filter(key=place.key, state=place.state))


def series_for(place: Place) -> list[Series]:
    """Everything held about a place, its region's prices included."""
    region = region_of(place.state, point_of(place) or point_in(place.postcode, place.state))
    areas = list(place.areas.all())
    keys = [place.key, place.postcode, region.code if region else "", *(area.key for area in areas)]
    by_key = load_series(Q(state=place.state, key__in=keys))
    found = local_series(place, twins_of(place), by_key)
    found += [series for area in areas for series in area_series(area, by_key)]
    return found + (_regional(region, by_key) if region else [])


def series_by_region(state: str) -> list[list[Series]]:
    regions = regions_in(state)
    by_key = load_series(Q(state=state, key__in=[region.code for region in regions]))
    return [_regional(region, by_key) for region in regions]


def _regional(region: Region, by_key: dict[str, list[Series]]) -> list[Series]:
    found = list(by_key.get(region.code, []))
    for dwelling, price in (("house", region.house), ("unit", region.unit)):
        kind = SeriesKind("abs-medians", False, "region", region.name, "price", dwelling, None, len(BUILT_IN_PERIOD))
        found.append(Series(kind, {BUILT_IN_PERIOD: PeriodFigure(BUILT_IN_PERIOD, price, None, False)}))
    return found
