"""One definition of a tool serves the agents, `propure tool`, the REST API, the MCP server and the forms."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction

from agents.tools.own_client import refuse_if_for_another
from properties.lib.errors import Problem, validated
from properties.shapes import Input, Result
from strategies.clients.models import Client


@dataclass(frozen=True)
class Caller:
    """Who a tool acts for. It comes from the run or the request, never from the model."""

    user: User
    client: Client
    conversation_id: UUID | None = None
    in_plan: bool = False

    @property
    def in_chat(self) -> bool:
        """There the saved household is used unless it is switched off. For a program, the inputs alone decide."""
        return self.conversation_id is not None


# Returns the sentence that the user is asked to approve, or None where no approval is needed.
Approval = Callable[[Any, Caller], str | None]
Given = TypeVar("Given")
Function = TypeVar("Function", bound=Callable[[Any, Caller], Result])


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    input_model: type[Input]
    result_model: type[Result]
    function: Callable[[Any, Caller], Result]
    agents: tuple[str, ...]
    card: str = ""  # templates/cards/<card>.html; a table of the result's figures if there is none
    writes: bool = False  # to our database; the effect then commits with the result
    scratch: bool = False  # what it writes is no saved work, but the map's view or a note between agents
    for_all_clients: bool = False  # what it writes belongs to the user, as a listing does
    outside: bool = False  # its result holds text from strangers
    quotes: Callable[[Any], bool] | None = None  # whether a result repeats such text from saved work
    looks_up: bool = False  # each number in its result is from stored data, even one that equals an input
    hearsay: bool = False  # its result repeats what models said earlier, so it vouches for no figure
    as_said: bool = False  # a model may give it only amounts that the user said
    conversational: bool = False  # needs a conversation, so only agents have it
    approval: Approval | None = None
    available: Callable[[], bool] = lambda: True  # is its service configured?

    def read(self, given: Any) -> Input:
        if not isinstance(given, dict):
            raise Problem("The input must be a JSON object.")
        return validated(self.input_model, given)

    def run(self, given: Any, caller: Caller) -> Result:
        """Run it as the user's own act, which needs no approval. Bad input raises `Problem`."""
        arguments = self.read(given)
        with transaction.atomic() if self.writes else nullcontext():
            return self.function(arguments, caller)


_tools: dict[str, Tool] = {}


def _for_own_client(function: Callable[[Any, Caller], Given]) -> Callable[[Any, Caller], Given]:
    def guarded(arguments: Any, caller: Caller) -> Given:
        refuse_if_for_another(caller.client, caller.conversation_id)
        return function(arguments, caller)

    return guarded


def register(new: Tool) -> None:
    if new.writes and not (new.scratch or new.for_all_clients):
        approval = new.approval and _for_own_client(new.approval)
        new = replace(new, function=_for_own_client(new.function), approval=approval)
    _tools[new.name] = new


def tool(title: str, **facts: Any) -> Callable[[Function], Function]:
    """Register `function(arguments: SomeInput, caller: Caller) -> SomeResult`. Its docstring is what models read."""

    def decorate(function: Function) -> Function:
        input_model, _, result_model = get_type_hints(function).values()
        description = " ".join((inspect.getdoc(function) or "").split())
        register(Tool(function.__name__, title, description, input_model, result_model, function, **facts))
        return function

    return decorate


def _modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)], "agents.tools.")]


@cache
def all_tools() -> dict[str, Tool]:
    """Every module in this package is loaded, so adding a tool touches one file."""
    for module in _modules():
        importlib.import_module(module)
    return _tools


def find_tool(name: str) -> Tool | None:
    """Loads no more modules than it must, so that a command starts quickly."""
    for module in _modules():
        if name not in _tools:
            importlib.import_module(module)
    return _tools.get(name)


def tools_of(agent: str) -> list[Tool]:
    return [tool for _, tool in sorted(all_tools().items()) if agent in tool.agents and tool.available()]


def public_tools() -> dict[str, Tool]:
    """The tools that work without a conversation."""
    return {name: each for name, each in sorted(all_tools().items()) if not each.conversational}
