"""The context gatherer: several queries at once, over the web, the client's saved research and the plan templates."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from typing import Annotated, Literal

from django.utils import timezone
from pydantic import Field

from agents.llm.web_search import engine, search_web
from agents.meaning.words import excerpt, share_found, terms
from agents.models import WebSearch
from agents.plan_templates import TEMPLATES
from properties.lib.errors import PassingFault
from properties.lib.store import release_connection
from properties.lib.text import literal
from properties.shapes import Input, Part, Result
from strategies.clients.models import Client

KEPT_FOR = timedelta(hours=1)
NO_ENGINE = "The web was not searched, because no search engine is set (SEARXNG_API_BASE or PROPURE_SEARCH_PROVIDER)."
Where = Literal["web", "saved research", "template"]


class Queries(Input):
    queries: list[Annotated[str, Field(min_length=1, max_length=300)]] = Field(min_length=1, max_length=6)


class Excerpt(Part):
    query: str
    source: Where
    title: str
    url: str | None
    text: str


class Gathered(Result):
    web_searched: bool
    findings: list[Excerpt]
    warnings: list[str]

    def compact(self) -> dict[str, object]:
        """A model gets the summary, which already holds each finding and its link."""
        return self.model_dump(mode="json", exclude={"findings"})


def gather(queries: list[str], client: Client) -> Gathered:
    queries = list(dict.fromkeys(" ".join(query.split()) for query in queries))
    pages, warnings = _web(queries) if engine() else ({}, [NO_ENGINE])
    found = [Excerpt(query=query, source="web", **page) for query in queries for page in pages.get(query, [])]
    held = _held(client)
    for query in queries:
        wanted = terms(query)
        ranked = sorted(
            ((share_found(wanted, f"{each[1]} {each[3]}"), each) for each in held), key=lambda pair: -pair[0]
        )
        found += [
            Excerpt(query=query, source=source, title=title, url=url, text=excerpt(text, wanted, 500))
            for share, (source, title, url, text) in ranked[:3]
            if share >= 0.3
        ]
    found = list({(each.url, each.title): each for each in found}.values())
    lines = "\n".join(f"- {_cited(each)} ({each.source}): {literal(each.text)}" for each in found)
    summary = "\n\n".join([*warnings, lines or "Nothing was found for those queries."])
    return Gathered(summary=summary, web_searched=bool(pages), findings=found, warnings=warnings)


def _web(queries: list[str]) -> tuple[dict[str, list[dict[str, str]]], list[str]]:
    """The pages for each query that could be searched, and why the others could not."""
    hashes = {query: hashlib.sha256(f"{engine()} {query.lower()}".encode()).hexdigest() for query in queries}
    WebSearch.objects.filter(searched_at__lt=timezone.now() - KEPT_FOR).delete()
    kept = WebSearch.objects.in_bulk(hashes.values())
    pages = {query: kept[key].pages for query, key in hashes.items() if key in kept}
    warnings = []
    release_connection()
    with ThreadPoolExecutor(len(queries)) as pool:
        searches = {query: pool.submit(search_web, query) for query in queries if query not in pages}
    for query, search in searches.items():
        try:
            pages[query] = search.result()
        except PassingFault as fault:
            warnings.append(str(fault))
        else:
            WebSearch.objects.bulk_create([WebSearch(hashes[query], pages[query])], ignore_conflicts=True)
    return pages, list(dict.fromkeys(warnings))


def _held(client: Client) -> list[tuple[Where, str, str | None, str]]:
    """Source, title, address and text of what is already here."""
    notes = {
        (entry.conversation_id, entry.key): entry for entry in list(client.context_entries.order_by("-id")[:500])[::-1]
    }
    held: list[tuple[Where, str, str | None, str]] = []
    held += [("saved research", note.key, f"/chat/{note.conversation_id}", note.value) for note in notes.values()]
    held += [("saved research", str(item), "/shortlist", item.notes) for item in client.shortlist.exclude(notes="")]
    held += [("template", f"{each.title} ({name})", None, each.description) for name, each in TEMPLATES.items()]
    return held


def _cited(finding: Excerpt) -> str:
    title = literal(finding.title or finding.url or "")
    return f"[{title}](<{finding.url}>)" if finding.url else title
