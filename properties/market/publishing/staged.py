"""Making staged imports visible, together with everything that is worked out from them."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Model

from properties.market.bulk import in_pieces, insert
from properties.market.importers.intake import discard_rows
from properties.market.models import Import, SuburbSummary
from properties.market.publishing.medians import COMPUTED_SOURCES, compute_medians
from properties.market.publishing.summaries import summarise
from properties.market.series.readings import published
from properties.market.sources import SOURCES
from properties.states import STATE_NAMES

# These say which place is which, or are about places all over the country.
_EVERY_STATE = {"postcodes", "census", "seifa"}
_EVERY_STATE |= {"suburb-areas", "abs-areas", "approvals", "population", "unemployment", "boundaries", "area-table"}


def publish(staged: Sequence[Import], check_lease: Callable[[], None]) -> None:
    """The slow work comes first. Readers see all of it, or none, after one short transaction."""
    sources = {origin.source for origin in staged}
    origins = [*published(), *staged]
    fresh, superseded = list(staged), []
    for source in COMPUTED_SOURCES:
        files = [origin.id for origin in origins if origin.source == source and not origin.computed]
        if files and sources & {source, "postcodes"}:
            superseded += [origin for origin in origins if origin.source == source and origin.computed]
            fresh.append(compute_medians(source, files))
            origins.append(fresh[-1])
    origins = [origin for origin in origins if origin not in superseded]
    everywhere = sources & _EVERY_STATE or not SuburbSummary.objects.exists()
    states = set(STATE_NAMES) if everywhere else {SOURCES[source].state for source in sources} - {""}

    stale, rows = defaultdict[type[Model], list[int]](list), defaultdict[type[Model], list[tuple[Any, ...]]](list)
    for state in states:
        for model, made in summarise(state, origins).items():
            columns = _columns(model)
            held = {
                _stored(row[1:]): row[0]
                for row in model._default_manager.filter(state=state).values_list("id", *columns)
            }
            wanted = dict.fromkeys(_stored([row[name] for name in columns]) for row in made)
            rows[model] += [row for row in wanted if held.pop(row, None) is None]
            stale[model] += held.values()

    with transaction.atomic():
        check_lease()
        Import.objects.filter(id__in=[origin.id for origin in fresh]).update(status=Import.Status.PUBLISHED)
        Import.objects.filter(id__in=[origin.id for origin in superseded]).update(status=Import.Status.STAGED)
        for model, ids in stale.items():
            for some in in_pieces(ids, 900):
                model._default_manager.filter(id__in=some).delete()
            insert(model, _columns(model), rows[model])
    for origin in staged:
        origin.status = Import.Status.PUBLISHED
    for origin in superseded:
        withdraw(origin)


def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.fields if field.name != "id"]


def _stored(row: Sequence[Any]) -> tuple[Any, ...]:
    """With its JSON as text, to be compared or inserted."""
    return tuple(json.dumps(each, sort_keys=True) if isinstance(each, dict) else each for each in row)


def remake_summaries() -> None:
    """A migration that changes how summaries are made empties their table. This fills it again."""
    if published().exists() and not SuburbSummary.objects.exists():
        publish([], lambda: None)


def withdraw(origin: Import) -> None:
    discard_rows(origin)
    Import.objects.filter(id=origin.id).delete()
