"""The saved portfolio."""

from django.utils import timezone
from pydantic import Field

from agents.tools.registry import Caller, tool
from properties.display.labels import label, written
from properties.formats import money
from properties.lib.schemas import flat_schema
from properties.lib.text import literal
from properties.shapes import Input, Result
from strategies.finance.fields import Dollars
from strategies.finance.portfolio.inputs import NextPurchaseInput
from strategies.finance.portfolio.portfolio import Portfolio
from strategies.holdings.models import Holding
from strategies.holdings.owners import losses_dropped
from strategies.holdings.records import (
    HoldingRecord,
    change_holding,
    delete_holding,
    find_holding,
    leaving_with,
    store_holding,
)
from strategies.holdings.review import review
from strategies.holdings.sale import SaleEstimate, SaleInput, sale_of

AGENTS = ("analyst", "strategist")


class Which(Input):
    holding: str = Field(max_length=120, description="Its name in the portfolio.")


class HoldingChange(HoldingRecord, Which):
    """Only what is given changes. A list replaces the saved one."""

    name: str | None = Field(None, max_length=120, title="New name")  # type: ignore[assignment]
    value: Dollars | None = Field(None, title="Value today")  # type: ignore[assignment]


class Saved(Result):
    holding_id: str
    name: str


def _saved(holding: Holding, verb: str, more: str = "") -> Saved:
    summary = f"{verb} the property, valued at {money(holding.value)}, in your [portfolio](/portfolio)."
    return Saved(summary=f"{summary} {literal(more)}".strip(), holding_id=str(holding.id), name=holding.name)


@tool("Review the portfolio", agents=AGENTS, card="calculation")
def review_portfolio(arguments: NextPurchaseInput, caller: Caller) -> Portfolio:
    """LVR, usable equity, cash flow and land tax of the saved properties, and whether one more fits."""
    return review(caller.client, arguments, timezone.localdate())


@tool("Tax on selling a holding", agents=("analyst",), card="calculation")
def estimate_sale(arguments: SaleInput, caller: Caller) -> SaleEstimate:
    """Capital gains tax for each owner, and the cash left, if a saved property or home were sold."""
    return sale_of(find_holding(caller.client, arguments.holding), arguments, timezone.localdate())


def _ask_to_save(arguments: HoldingRecord, caller: Caller) -> str | None:
    saving = f"Add “{arguments.name}”, worth {money(arguments.value)}, to the portfolio"
    known = {owner.name.casefold() for owner in caller.client.owners.all()}
    own_facts = (each for each in arguments.owners if each.model_fields_set - {"name", "share_percent"})
    if changed := [each.name for each in own_facts if each.name.casefold() in known]:
        return f"{saving}, and replace what is saved about {' and '.join(changed)}?"
    return f"{saving}?" if caller.in_plan else None


@tool("Save a holding", agents=AGENTS, writes=True, approval=_ask_to_save)
def save_holding(arguments: HoldingRecord, caller: Caller) -> Saved:
    """Add a property that the user already owns, with its loans, to the saved portfolio."""
    return _saved(store_holding(caller.client, arguments), "Saved")


def _losses_left_out(holding: Holding, change: HoldingChange) -> str:
    return losses_dropped(leaving_with(holding, change.owners)) if "owners" in change.model_fields_set else ""


def _ask_to_change(arguments: HoldingChange, caller: Caller) -> str:
    holding, fields = find_holding(caller.client, arguments.holding), flat_schema(HoldingChange)["properties"]
    changes = arguments.model_dump(mode="json", exclude_unset=True, exclude={"holding"})
    listed = "; ".join(f"{label(key, fields[key])} to {written(value, fields[key])}" for key, value in changes.items())
    return f"Change “{holding.name}” in the portfolio: {listed or 'nothing'}?{_losses_left_out(holding, arguments)}"


@tool("Change a holding", agents=AGENTS, writes=True, approval=_ask_to_change)
def update_holding(arguments: HoldingChange, caller: Caller) -> Saved:
    """Change a saved property. Give only what changes."""
    changes = arguments.model_dump(exclude_unset=True, exclude={"holding"})
    losses = _losses_left_out(find_holding(caller.client, arguments.holding), arguments)
    return _saved(change_holding(caller.client, arguments.holding, changes), "Changed", losses)


def _ask_to_remove(arguments: Which, caller: Caller) -> str:
    holding = find_holding(caller.client, arguments.holding)
    return f"Remove “{holding.name}” and its own loans from the portfolio?{losses_dropped(leaving_with(holding))}"


@tool("Remove a holding", agents=AGENTS, writes=True, approval=_ask_to_remove)
def remove_holding(arguments: Which, caller: Caller) -> Saved:
    """Take a property out of the saved portfolio."""
    holding = find_holding(caller.client, arguments.holding)
    summary = f"Removed it from your [portfolio](/portfolio). {literal(losses_dropped(leaving_with(holding)))}".strip()
    removed = Saved(summary=summary, holding_id=str(holding.id), name=holding.name)
    delete_holding(holding)
    return removed
