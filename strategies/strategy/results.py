"""Strategies as tools report them."""

from typing import Any

from properties.formats import money
from properties.shapes import Money, Part, Result
from strategies.clients.models import Client
from strategies.profiles.facts import FactLine
from strategies.strategy.criteria import Criteria, criteria_of
from strategies.strategy.editing import term_lines
from strategies.strategy.models import Strategy


class SavedStrategy(Part):
    strategy_id: str
    name: str
    type: str
    status: str
    budget: Money | None
    risk_tolerance: str | None
    criteria: Criteria
    terms: list[FactLine]
    next_steps: list[str]


class StrategyResult(SavedStrategy, Result):
    changes: list[str]

    def compact(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"terms"}, exclude_defaults=True)


class StrategyList(Result):
    strategies: list[SavedStrategy]

    def compact(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"strategies": {"__all__": {"terms"}}}, exclude_defaults=True)


def saved(strategy: Strategy) -> SavedStrategy:
    return SavedStrategy(
        strategy_id=str(strategy.id),
        name=str(strategy),
        type=strategy.type,
        status=strategy.status,
        budget=strategy.budget,
        risk_tolerance=strategy.risk_tolerance or None,
        criteria=criteria_of(strategy),
        terms=term_lines(strategy.terms),
        next_steps=[step["text"] for step in strategy.next_steps if not step["done"]],
    )


def _outline(strategy: Strategy) -> str:
    budget = f", with a budget of {money(strategy.budget)}" if strategy.budget else ""
    return f"**{strategy.get_type_display()}**, {strategy.get_status_display().lower()}{budget}"


def reported(opening: str, strategy: Strategy, changes: list[str]) -> StrategyResult:
    summary = f"{opening}: {_outline(strategy)}. It is on your [strategy page](/strategies)."
    return StrategyResult(summary=summary, changes=changes, **dict(saved(strategy)))


def list_all(client: Client) -> StrategyList:
    strategies = list(client.strategies.all())
    lines = "\n".join(f"- {_outline(strategy)}" for strategy in strategies)
    summary = f"Your strategies:\n\n{lines}" if strategies else "You have no strategy yet. Ask where to start."
    return StrategyList(summary=summary, strategies=[saved(strategy) for strategy in strategies])
