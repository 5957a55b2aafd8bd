"""Downloading one source and importing it. A failure becomes a report with a link, and stops nothing else."""

import re
from pathlib import Path

from properties.imports.importer import Importer
from properties.lib.errors import Problem
from properties.market.fetch.downloads import FileLink, download
from properties.market.fetch.recipes import ONCE_ONLY, RECIPES, file_name
from properties.market.models import Import
from properties.market.series.readings import published
from properties.market.sources import SOURCES


def fetch_source(name: str, importer: Importer, folder: Path) -> None:
    source = SOURCES[name]

    def failed(what: str, problem: Problem, url: str) -> None:
        message = (
            f"{what} was not downloaded: {problem}. Get it in a browser, "
            "then import it or drop it on the Market data page."
        )
        link = url if url.startswith(("https://", "http://")) else source.page
        importer.note(source.credit, Import.Status.FAILED, message, source=name, link=link)

    if name in ONCE_ONLY and published().filter(source=name, name__regex=r"^(2021_GCP_SAL|Suburbs and Loc)").exists():
        importer.note(source.credit, Import.Status.REPEATED, "Already downloaded, and it does not change.", source=name)
        return
    importer.lease.progress(f"Looking for {source.credit}")
    links: list[FileLink] = []
    try:
        links.extend(RECIPES[name]())
    except Problem as problem:
        failed(source.credit, problem, source.page)
    folder.mkdir(parents=True, exist_ok=True)
    held = set(published().filter(source=name).values_list("name", flat=True))
    if links and all(link.unchanging in held for link in links):
        importer.note(source.credit, Import.Status.REPEATED, "Already downloaded, and it does not change.", source=name)
    refusal = None
    for link in (each for each in links if each.unchanging not in held):
        path = folder / (re.sub(r"[^\w .,()-]", "_", link.unchanging or file_name(link)).lstrip(".")[-100:] or name)
        if "format=csv" in link.url:
            path = folder / f"{name}-{path.name}.csv"
        importer.lease.progress(f"Downloading {path.name}")
        try:
            # A server that has refused once is not asked again.
            if refusal:
                raise refusal
            download(link.url, path)
        except Problem as problem:
            refusal = None if "answered HTTP" in str(problem) else problem
            failed(f"{path.name} ({source.credit})", problem, link.url)
        else:
            importer.take(path)
        path.unlink(missing_ok=True)
    importer.flush()
