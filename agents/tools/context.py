"""Gathering context, and the entries that the agents of a conversation share."""

import json
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from agents import shared_context
from agents.meaning.words import excerpt, share_found, terms
from agents.research.gather import Gathered, Queries, gather
from agents.tools.registry import Caller, tool
from properties.lib.text import literal
from properties.shapes import Input, Part, Result

Key = Annotated[str, Field(min_length=1, max_length=80)]
SHARING = ("strategist", "analyst", "researcher", "web_researcher", "market_analyst", "report_writer")


def _as_text(value: Any) -> Any:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


class EntryToWrite(Input):
    key: Key
    value: Annotated[str, BeforeValidator(_as_text)] = Field(description="Up to 10 KB")
    version: int | None = Field(None, ge=0, description="The version that you read, if you are changing it")


class EntryToRead(Input):
    key: Key
    version: int | None = Field(None, ge=1, le=1_000_000)


class EntryQuery(Input):
    query: str = Field(min_length=1, max_length=300)


class EntryVersion(Part):
    key: str
    version: int
    value: str


class EntryWritten(Result):
    key: str
    version: int


class Entries(Result):
    entries: list[EntryVersion]


@tool("Gather context", agents=("web_researcher", "market_analyst"), outside=True, hearsay=True)
def gather_context(arguments: Queries, caller: Caller) -> Gathered:
    """Search the web, saved research and plan templates with up to six queries at once."""
    return gather(arguments.queries, caller.client)


@tool("Note for the other agents", agents=SHARING, writes=True, scratch=True, conversational=True, hearsay=True)
def write_context(arguments: EntryToWrite, caller: Caller) -> EntryWritten:
    """Keep a named note that other agents in this conversation can read."""
    entry = shared_context.write(
        caller.conversation_id, caller.client, arguments.key, arguments.value, arguments.version
    )
    return EntryWritten(
        summary=f"Noted {literal(entry.key)} (version {entry.version}).", key=entry.key, version=entry.version
    )


@tool("Read a note", agents=SHARING, conversational=True, hearsay=True)
def read_context(arguments: EntryToRead, caller: Caller) -> Entries:
    """Read a named note, newest version first."""
    versions = shared_context.versions(caller.conversation_id, arguments.key)
    # Writers in parallel each add a version, so the last few are all given.
    rows = versions.filter(version=arguments.version) if arguments.version else versions[:3]
    entries = [EntryVersion(key=row.key, version=row.version, value=row.value) for row in rows]
    key = literal(arguments.key)
    summary = f"{key}: {literal(excerpt(entries[0].value, []))}" if entries else f"There is no note called {key}."
    return Entries(summary=summary, entries=entries)


@tool(
    "Search the notes", agents=("web_researcher", "market_analyst", "report_writer"), conversational=True, hearsay=True
)
def search_context(arguments: EntryQuery, caller: Caller) -> Entries:
    """Find notes in this conversation by their words."""
    wanted = terms(arguments.query)
    shares = {
        row: share_found(wanted, f"{row.key} {row.value}")
        for row in shared_context.latest(caller.conversation_id).values()
    }
    best = sorted((row for row, share in shares.items() if share), key=lambda row: -shares[row])[:5]
    entries = [EntryVersion(key=row.key, version=row.version, value=excerpt(row.value, wanted, 1000)) for row in best]
    names = ", ".join(literal(entry.key) for entry in entries)
    return Entries(summary=f"These notes match: {names}." if entries else "No note matches.", entries=entries)
