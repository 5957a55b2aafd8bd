"""The investor's profile and strategies."""

from django.utils import timezone

from agents.tools.registry import Caller, tool
from properties.shapes import Input
from strategies.holdings.household import profile_with_holdings
from strategies.profiles.discovery import Discovery, DiscoveryInput, capture
from strategies.recommendation.recommend import Recommendation, RecommendInput, recommend
from strategies.scenarios.first_plan import FirstPlan, FirstPlanInput, first_plan
from strategies.strategy import editing, results
from strategies.strategy.editing import NewStrategy, StrategyUpdate
from strategies.strategy.results import StrategyList, StrategyResult


@tool("Update your profile", agents=("orchestrator", "strategist"), card="profile", writes=True, as_said=True)
def capture_discovery_input(arguments: DiscoveryInput, caller: Caller) -> Discovery:
    """Save only what the user has just stated as fact about themselves or their partner. Never a what-if, a target,
    a guess, or anyone else's figure. For "I'm single", forget partner_income and household_income. Returns the one
    question to ask next."""
    return capture(caller.client, arguments)


@tool("Recommend a strategy", agents=("strategist",), card="recommendation")
def recommend_strategy(arguments: RecommendInput, caller: Caller) -> Recommendation:
    """Rule out what the user cannot fund or should not attempt, and rank the others. It reads the saved profile."""
    today = timezone.localdate()
    return recommend(arguments, profile_with_holdings(caller.client, today), today)


@tool("Draft a first plan", agents=("strategist",), card="calculation")
def draft_plan(arguments: FirstPlanInput, caller: Caller) -> FirstPlan:
    """Turn the saved or recommended strategy into a first plan: what to buy and when, and where it leads. It reads the
    saved household, and saves nothing."""
    return first_plan(arguments, caller.client, timezone.localdate())


def _approve_creating(arguments: NewStrategy, caller: Caller) -> str | None:
    return f"Save a new {editing.describe_new(arguments)}." if caller.in_plan else None


@tool("Save a strategy", agents=("strategist",), card="strategy", writes=True, approval=_approve_creating)
def create_strategy(arguments: NewStrategy, caller: Caller) -> StrategyResult:
    """Save a new strategy that the user has chosen, with any criteria that they gave."""
    return results.reported("Saved your strategy", editing.create(caller.client, arguments), [])


def _approve_updating(arguments: StrategyUpdate, caller: Caller) -> str:
    strategy = editing.find_strategy(caller.client, arguments.strategy_id)
    changes = editing.describe_changes(strategy, arguments) or ["nothing differs from what is saved"]
    return f"Change the strategy “{strategy}”: {'; '.join(changes)}."


@tool("Change a strategy", agents=("strategist",), card="strategy", writes=True, approval=_approve_updating)
def update_strategy(arguments: StrategyUpdate, caller: Caller) -> StrategyResult:
    """Change a saved strategy's budget, criteria or status. Give only what changes; a list replaces the old one."""
    strategy, changes = editing.update(caller.client, arguments)
    return results.reported("Updated your strategy" if changes else "Nothing needed changing", strategy, changes)


@tool("List strategies", agents=("strategist", "report_writer"), card="strategies")
def list_strategies(arguments: Input, caller: Caller) -> StrategyList:
    """The saved strategies, with their criteria and next steps."""
    return results.list_all(caller.client)
