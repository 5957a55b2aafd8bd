"""Asking ArcGIS and WFS services, within limits of time and size. A reply that is not understood is a failure."""

import json
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

import httpx
from shapely.geometry.base import BaseGeometry

from properties.lib.errors import Problem
from properties.market.fetch.downloads import mirrored
from properties.planning.geometry import as_arcgis, as_cql, read_shape
from properties.planning.layers import Fields, Layer

USER_AGENT = "Propure (self-hosted property research; checks one address when its user asks)"
SECONDS = 15
MOST_BYTES = 10_000_000
LEAST_SCORE = 95  # of a geocoder's 100. It has given another town 82.
_WFS = {"service": "WFS", "version": "2.0.0", "request": "GetFeature", "outputFormat": "application/json"}
_NOT_A_MAP = "its answer was not a list of map features"
_certificates = cache(httpx.create_ssl_context)  # slow to load


class Feature(NamedTuple):
    fields: Fields
    geometry: Any

    @property
    def shape(self) -> BaseGeometry | None:
        return read_shape(self.geometry)


class MapReply(NamedTuple):
    features: tuple[Feature, ...] = ()
    field_names: frozenset[str] = frozenset()
    cut_short: bool = False
    failure: str = ""

    def of(self, layer: Layer) -> "MapReply":
        """Only the features that the layer wants, if the reply is that layer's."""
        expected, foreign = ({name.lower() for name in names} for names in (layer.expects, layer.lacks))
        if self.field_names and (expected - self.field_names or foreign & self.field_names):
            return MapReply(failure="the layer has moved or changed")
        return self._replace(features=tuple(each for each in self.features if layer.wants(each.fields)))


def url_at(layer: Layer, place: BaseGeometry, outlines: bool = False) -> str:
    if "#" in layer.url:
        return url_where(layer, as_cql(place))
    shapes = {"returnGeometry": "true", "outSR": "4326"} if outlines else {"returnGeometry": "false"}
    query = as_arcgis(place) | {"inSR": "4326", "spatialRel": "esriSpatialRelIntersects", "outFields": "*"} | shapes
    return f"{layer.url}/query?{urlencode(query | {'f': 'json'}, safe=',*')}"


def url_where(layer: Layer, search: str) -> str:
    service, _, name = layer.url.partition("#")
    if name:
        return f"{service}?{urlencode(_WFS | {'typeNames': name, 'count': 500, 'CQL_FILTER': search}, safe=':/,')}"
    query = {"outFields": "*", "outSR": "4326", "f": "json"}
    if service.endswith("/GeocodeServer"):
        return f"{service}/findAddressCandidates?{urlencode({'SingleLine': search} | query)}"
    return f"{service}/query?{urlencode({'where': search, 'returnGeometry': 'true'} | query)}"


def connect() -> httpx.Client:
    """It follows no redirect, so an address goes only to the services that are listed."""
    return httpx.Client(headers={"User-Agent": USER_AGENT}, timeout=SECONDS, verify=_certificates())


def ask_all(
    client: httpx.Client, urls: Iterable[str], answered: Callable[[int, int], None] = lambda done, total: None
) -> dict[str, MapReply]:
    """All at once, and each only once."""
    replies = dict.fromkeys(urls, MapReply(failure=_too_slow()))
    pool = ThreadPoolExecutor(max(len(replies), 1), "map")
    asked = {pool.submit(_ask, client, url): url for url in replies}
    with suppress(TimeoutError):
        for done, future in enumerate(as_completed(asked, SECONDS), 1):
            replies[asked[future]] = future.result()
            answered(done, len(replies))
    pool.shutdown(wait=False)
    return replies


def _too_slow() -> str:
    return f"it did not answer within {SECONDS} seconds"


def _ask(client: httpx.Client, url: str) -> MapReply:
    try:
        return _read(json.loads(_fetch(client, url)))
    except Problem as problem:
        return MapReply(failure=str(problem))
    except httpx.TimeoutException:
        return MapReply(failure=_too_slow())
    except (httpx.HTTPError, httpx.InvalidURL):
        return MapReply(failure="it could not be reached")
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return MapReply(failure=_NOT_A_MAP)


def _fetch(client: httpx.Client, url: str) -> bytearray:
    content, deadline = bytearray(), time.monotonic() + SECONDS
    with client.stream("GET", mirrored(url)) as response:
        if response.status_code != 200:
            raise Problem(f"it answered HTTP {response.status_code}")
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MOST_BYTES:
                raise Problem(f"it sent more than {MOST_BYTES // 1_000_000} MB")
            if time.monotonic() > deadline:
                raise Problem(_too_slow())
    return content


def _read(answer: Any) -> MapReply:
    if "error" in answer:  # ArcGIS sends its errors as HTTP 200
        raise Problem("it answered with an error")
    if "candidates" in answer:
        sure = (each for each in answer["candidates"] if each["score"] >= LEAST_SCORE)
        found = [(each["attributes"] | {"address": each["address"]}, each["location"]) for each in sure]
    elif isinstance(answer["features"], list):
        found = [
            (each["properties" if "properties" in each else "attributes"], each.get("geometry"))
            for each in answer["features"]
        ]
    else:
        raise Problem(_NOT_A_MAP)
    features = tuple(Feature({name.lower(): value for name, value in fields.items()}, at) for fields, at in found)
    names = {each["name"].lower() for each in answer.get("fields") or ()}.union(*(each.fields for each in features))
    matched = answer.get("numberMatched")
    cut_short = bool(answer.get("exceededTransferLimit")) or (isinstance(matched, int) and matched > len(features))
    return MapReply(features, frozenset(names), cut_short)
