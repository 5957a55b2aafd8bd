"""Asking a publisher's server politely, within limits of time and size."""

import json
import time
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from django.conf import settings

from properties.lib.errors import Problem
from properties.lib.files.archives import LARGEST_FILE, MB

USER_AGENT = "Propure (self-hosted property research; downloads only when its user asks)"
SILENCE_SECONDS = 30
LONGEST_SECONDS = 900
LARGEST_PAGE = 20 * MB


class FileLink(NamedTuple):
    name: str
    url: str
    unchanging: str = ""  # for a file that is never revised: the name to keep it under, so that it is fetched once


def mirrored(url: str) -> str:
    parts, mirror = urlsplit(url), settings.PROPURE_FETCH_MIRROR
    return f"{mirror}/{parts.hostname}{parts.path}{parts.query and '?'}{parts.query}" if mirror else url


def _chunks(url: str, limit: int) -> Iterator[bytes]:
    import httpx

    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise Problem("the publisher's link is not a web address") from error
    host = parts.hostname
    if parts.scheme not in ("http", "https") or not host:
        raise Problem("the publisher's link is not a web address")
    url = mirrored(url)
    deadline, size = time.monotonic() + LONGEST_SECONDS, 0
    try:
        headers = {"User-Agent": USER_AGENT}
        with httpx.stream("GET", url, headers=headers, timeout=SILENCE_SECONDS, follow_redirects=True) as reply:
            if reply.status_code in (401, 403, 429):
                raise Problem(f"{host} refuses downloads by programs (HTTP {reply.status_code})")
            if reply.status_code != 200:
                raise Problem(f"{host} answered HTTP {reply.status_code}")
            for chunk in reply.iter_bytes():
                size += len(chunk)
                if size > limit:
                    raise Problem(f"{host} sent more than the limit of {limit // MB} MB")
                if time.monotonic() > deadline:
                    raise Problem(f"{host} took more than {LONGEST_SECONDS // 60} minutes")
                yield chunk
    except httpx.TimeoutException as error:
        raise Problem(f"{host} did not answer within {SILENCE_SECONDS} seconds") from error
    except httpx.ConnectError as error:
        raise Problem(f"{host} cannot be reached") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Problem(f"the download from {host} broke off") from error


def download(url: str, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(_chunks(url, LARGEST_FILE))
    with path.open("rb") as file:
        if file.read(200).lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
            raise Problem(f"{urlsplit(url).hostname} sent a web page in place of the file")


def catalogue_links(url: str) -> list[FileLink]:
    """The resources in a reply from CKAN's package_show or package_search, oldest change first."""
    try:
        reply: Any = json.loads(b"".join(_chunks(url, LARGEST_PAGE)))
        if not reply["success"]:
            raise Problem(f"the catalogue at {urlsplit(url).hostname} does not list it")
        packages = reply["result"].get("results", [reply["result"]])
        resources = [resource for package in packages for resource in package["resources"] if resource.get("url")]
        resources.sort(key=lambda each: str(each.get("last_modified") or each.get("created") or ""))
        return [FileLink(str(each.get("name") or ""), str(each["url"]).strip()) for each in resources]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Problem(f"{urlsplit(url).hostname} did not answer with a catalogue") from error


def feature_count(query_url: str) -> int:
    """How many shapes an ArcGIS layer holds. Its errors come as HTTP 200."""
    try:
        return int(json.loads(b"".join(_chunks(f"{query_url}&returnCountOnly=true&f=json", LARGEST_PAGE)))["count"])
    except (ValueError, LookupError, TypeError) as error:
        raise Problem(f"{urlsplit(query_url).hostname} did not say how many shapes it holds") from error


def page_links(url: str) -> list[FileLink]:
    links = []

    class Anchors(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            if tag == "a" and (href := dict(attrs).get("href")) and "[" not in href:
                links.append(FileLink("", urljoin(url, href.strip())))

    Anchors().feed(b"".join(_chunks(url, LARGEST_PAGE)).decode(errors="replace"))
    return links
