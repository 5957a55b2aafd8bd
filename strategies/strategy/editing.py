"""Making and changing a strategy. Every change is written to its history in the words that were approved."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from django.db import transaction
from pydantic import Field

from properties.formats import money, percent, rounded
from properties.lib.errors import Problem
from properties.shapes import Input
from strategies.choices import AS_CODE, AS_LIST
from strategies.clients.models import Client
from strategies.lookup import by_id
from strategies.profiles.facts import FactLine, Risk
from strategies.profiles.models import profile_of
from strategies.strategy.criteria import Criteria, current_strategy
from strategies.strategy.models import Status, Strategy, Type
from strategies.strategy.steps import FIRST_STEPS

StrategyType = Annotated[
    Literal["CASH_FLOW", "CAPITAL_GROWTH", "RENOVATION_FLIP", "DEVELOPMENT", "SMSF", "COMMERCIAL"], AS_CODE
]
StrategyStatus = Annotated[Literal["DISCOVERY", "ACTIVE", "ARCHIVED"], AS_CODE]
StepText = Annotated[str, Field(min_length=1, max_length=300)]


class Named(Input):
    type: StrategyType | None = None
    name: str | None = Field(None, max_length=120, title="Name")


class Terms(Criteria, Named):
    risk_tolerance: Risk | None = Field(None, title="Appetite for risk")


class NewStrategy(Terms):
    type: StrategyType


class StrategyUpdate(Terms):
    strategy_id: str | None = Field(None, description="Default: the current strategy.")
    status: StrategyStatus | None = None
    clear: Annotated[list[str], AS_LIST] = Field(default_factory=list, description="Names of inputs to unset.")
    add_step: StepText | None = Field(None, description="A next step to add.")


LABELS = {name: field.title or name.title() for name, field in Terms.model_fields.items()} | {"status": "Status"}
OPTIONAL = [name for name in Terms.model_fields if name != "type"]


def shown(name: str, value: Any) -> str:
    if value is None:
        return "not set"
    if name in ("budget", "max_weekly_cost", "max_cash"):
        return money(value)
    if name == "min_yield":
        return percent(value)
    if name in ("type", "status"):
        return str((Type if name == "type" else Status)(value).label)
    return ", ".join(value) if isinstance(value, list) else str(value)


def term_lines(terms: dict[str, Any]) -> list[FactLine]:
    names = [name for name in OPTIONAL if name in terms and name != "name"]
    return [FactLine(label=LABELS[name], value=shown(name, terms[name])) for name in names]


def find_strategy(client: Client, strategy_id: str | None) -> Strategy:
    if strategy_id:
        return by_id(client.strategies.all(), strategy_id, "strategy_id")
    if strategy := current_strategy(client):
        return strategy
    raise Problem("There is no current strategy to change. Create one first.")


def given_terms(given: Terms) -> dict[str, Any]:
    """What the caller set. An empty name or list unsets."""
    values = given.model_dump(mode="json", include=given.model_fields_set & set(LABELS))
    return {name: None if value in ("", []) else value for name, value in values.items()}


def _store(strategy: Strategy, terms: dict[str, Any]) -> None:
    terms = {name: value for name, value in terms.items() if value is not None}
    strategy.type = terms.pop("type", strategy.type)
    strategy.status = terms.pop("status", strategy.status)
    strategy.name = terms.pop("name", "")
    strategy.risk_tolerance = terms.pop("risk_tolerance", "")
    strategy.budget = rounded(Decimal(str(terms.pop("budget"))), 2) if "budget" in terms else None
    strategy.criteria = terms


def _first_steps(strategy_type: str) -> list[dict[str, Any]]:
    return [{"text": text, "done": False} for text in FIRST_STEPS[strategy_type]]


def describe_new(given: NewStrategy) -> str:
    terms = [f"{line.label.lower()} {line.value}" for line in term_lines(given_terms(given))]
    return f"{Type(given.type).label.lower()} strategy" + (f" ({'; '.join(terms)})" if terms else "")


@transaction.atomic
def create(client: Client, given: NewStrategy) -> Strategy:
    strategy = Strategy(client=client, next_steps=_first_steps(given.type))
    _store(strategy, {"risk_tolerance": profile_of(client).facts.get("risk_tolerance")} | given_terms(given))
    strategy.save()
    strategy.history.create(description=f"Created as a {describe_new(given)}")
    client.announce("strategy")
    return strategy


def _changes(strategy: Strategy, given: StrategyUpdate) -> dict[str, tuple[Any, Any]]:
    if unknown := [name for name in given.clear if name not in OPTIONAL]:
        raise Problem(f"clear: {unknown[0][:40]!r} cannot be unset")
    before = strategy.terms | {"type": strategy.type, "status": strategy.status}
    after = dict.fromkeys(given.clear) | given_terms(given)
    return {
        name: (before.get(name), after[name])
        for name in LABELS
        if after.get(name, before.get(name)) != before.get(name)
    }


def _displaced(strategy: Strategy, given: StrategyUpdate) -> Strategy | None:
    """A client has one active strategy, since its criteria drive their searches."""
    others = strategy.client.strategies.filter(status=Status.ACTIVE).exclude(id=strategy.id)
    return others.first() if given.status == Status.ACTIVE else None


def _new_step(strategy: Strategy, given: StrategyUpdate) -> bool:
    return bool(given.add_step) and given.add_step not in [step["text"] for step in strategy.next_steps]


def describe_changes(strategy: Strategy, given: StrategyUpdate) -> list[str]:
    changes = [
        f"{LABELS[name].lower()} from {shown(name, before)} to {shown(name, after)}"
        for name, (before, after) in _changes(strategy, given).items()
    ]
    if _new_step(strategy, given):
        changes.append(f"add the step “{given.add_step}”")
    if displaced := _displaced(strategy, given):
        changes.append(f"archive “{displaced}”, which was active")
    return changes


@transaction.atomic
def update(client: Client, given: StrategyUpdate) -> tuple[Strategy, list[str]]:
    client.lock()
    strategy = find_strategy(client, given.strategy_id)
    if not (described := describe_changes(strategy, given)):
        return strategy, []
    if displaced := _displaced(strategy, given):
        displaced.status = Status.ARCHIVED
        displaced.save()
        displaced.history.create(description=f"Archived when “{strategy}” became active")
    if given.type and strategy.next_steps == _first_steps(strategy.type):
        strategy.next_steps = _first_steps(given.type)
    if _new_step(strategy, given):
        strategy.next_steps.append({"text": given.add_step, "done": False})
    _store(strategy, strategy.terms | {name: after for name, (_, after) in _changes(strategy, given).items()})
    strategy.save()
    sentence = "; ".join(described)
    strategy.history.create(description=sentence[0].upper() + sentence[1:])
    client.announce("strategy")
    return strategy, described


@transaction.atomic
def mark_step(client: Client, strategy_id: str, text: str, done: bool | None) -> None:
    """Tick or untick a next step, or with None remove it."""
    client.lock()
    strategy = find_strategy(client, strategy_id)
    steps = [step | {"done": done} if step["text"] == text else step for step in strategy.next_steps]
    strategy.next_steps = [step for step in steps if step["done"] is not None]
    strategy.save()
    client.announce("strategy")
