"""Where an importer puts what it reads. Rows go in unpublished, in short transactions, so chat is not held up."""

import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from sys import intern
from typing import Any

from django.db import transaction

from properties.formats import money
from properties.market.areas import Area
from properties.market.bulk import BATCH, in_pieces, insert
from properties.market.models import AreaShare, BondGroup, Boundary, CensusRow, Import, Imported, Observation, Sale
from properties.market.periods import last_day
from properties.market.places.names import Locality, place_key
from properties.market.sources import SOURCES

THIN = 10
LOWEST_MEDIAN_PRICE = 10_000
_HIGHEST = {"population": 1e8, "approvals": 1e6, "approvals_so_far": 1e6, "unemployment": 100}
_COLUMNS: dict[type[Imported], str] = {
    Observation: "origin_id state level key area measure dwelling bedrooms period value sample thin",
    Sale: "origin_id key postcode address dwelling land_area contract_date price whole dealing parcel published",
    BondGroup: "origin_id level area postcode dwelling bedrooms month rents",
    CensusRow: "origin_id code key area facts",
    AreaShare: "origin_id state suburb_key suburb level key name share",
    Boundary: "origin_id state level key name south north west east fine medium coarse",
}


def suburb(name: str) -> Area:
    return Area("suburb", place_key(name), name[:100])


def postcode_area(postcode: str) -> Area:
    return Area("postcode", postcode, postcode)


class Intake:
    def __init__(self, origin: Import) -> None:
        self.origin = origin
        self.state = SOURCES[origin.source].state
        self.kept = 0
        self.skipped = Counter[str]()
        self.slips: list[str] = []
        self.periods: set[str] = set()
        self.localities: list[Locality] = []
        self.suburbs: set[str] = set()  # localities in the source's own state, known only by name
        self._waiting = defaultdict[type[Imported], list[Sequence[Any]]](list)
        self._bonds = defaultdict[tuple[Any, ...], "array[float]"](lambda: array("d"))

    def count(self, kept: bool, otherwise: str = "No figure published") -> None:
        """Account for one row of the file."""
        if kept:
            self.kept += 1
        else:
            self.skipped[otherwise] += 1

    def skip(self, reason: str) -> None:
        self.skipped[reason] += 1

    def leave_out(self, area: Area, period: str, price: Decimal | float) -> None:
        """A price that can only be the publisher's slip. The report names it."""
        self.slips.append(f"{area.name} {period} {money(Decimal(str(price)))}")

    def observe(
        self,
        area: Area,
        measure: str,
        period: str,
        value: Decimal | float | None,
        dwelling: str = "all",
        bedrooms: int | None = None,
        sample: Decimal | int | None = None,
        thin: bool = False,
    ) -> bool:
        """Keep a figure, and say whether there was one. A price or a rent of zero means none."""
        if value is None or (measure in ("price", "rent") and not 0 < value < 1e10):
            return False
        if measure in _HIGHEST and not 0 <= value <= _HIGHEST[measure]:
            return False
        if measure == "price" and value < LOWEST_MEDIAN_PRICE:
            self.leave_out(area, period, value)
            return False
        count = int(sample) if sample is not None and 0 < sample < 1e9 else None
        thin = thin or (count is not None and count < THIN)
        self.periods.add(period)
        where = (area.state or self.state, area.level, area.key, area.name)
        self.add(
            Observation, [(self.origin.id, *where, measure, dwelling, bedrooms, period, float(value), count, thin)]
        )
        return True

    def bond(self, area: Area, postcode: str, day: date, rent: float, dwelling: str, bedrooms: int | None) -> None:
        self.kept += 1
        self._bonds[area.level, area.name, postcode, dwelling, bedrooms, intern(day.isoformat()[:7])].append(rent)

    def census(self, code: int, name: str, facts: dict[str, float]) -> None:
        self.kept += 1
        self.periods.add("2021-08")
        self.add(CensusRow, [(self.origin.id, code, place_key(name), name[:100], json.dumps(facts))])

    def add(self, model: type[Imported], rows: list[tuple[Any, ...]]) -> None:
        self._waiting[model] += rows
        if len(self._waiting[model]) >= BATCH:
            self._write(model)

    def finish(self) -> None:
        self.localities += [Locality(name, self.state) for name in sorted(self.suburbs)]
        while self._bonds:
            group, rents = self._bonds.popitem()
            self.periods.add(group[-1])
            self.add(BondGroup, [(self.origin.id, *group, json.dumps(rents.tolist()))])
        for model in list(self._waiting):
            self._write(model)
        days = sorted(map(last_day, self.periods))
        self.origin.first_day, self.origin.last_day = (days[0], days[-1]) if days else (None, None)
        self.origin.kept, self.origin.skipped = self.kept, dict(self.skipped.most_common())
        if self.slips:
            more = f"; and {len(self.slips) - 20:,} more" * (len(self.slips) > 20)
            self.origin.message = f"Left out as likely typing errors: {'; '.join(self.slips[:20])}{more}."
        self.origin.save(update_fields=["first_day", "last_day", "kept", "skipped", "message"])

    def _write(self, model: type[Imported]) -> None:
        for rows in in_pieces(self._waiting.pop(model), 2 * BATCH):
            with transaction.atomic():
                insert(model, _COLUMNS[model].split(), rows)


def discard_rows(origin: Import) -> None:
    for model in _COLUMNS:
        rows = model._default_manager.filter(origin=origin)
        while rows.filter(pk__in=rows.values("pk")[:BATCH]).delete()[0]:
            pass
