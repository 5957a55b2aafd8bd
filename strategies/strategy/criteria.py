"""A client's brief: what a property must be to suit their strategy. Search, ranking and screening all read it."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from properties.display.form_values import BETWEEN_PLACES
from properties.planning.results import Hazard
from properties.shapes import Amount, Input, Price, Share
from properties.states import State
from strategies.choices import AS_KEY, AS_LIST
from strategies.clients.models import Client
from strategies.strategy.models import Status, Strategy

PropertyType = Annotated[Literal["house", "unit", "townhouse", "land", "rural", "commercial"], AS_KEY]
SuburbName = Annotated[str, Field(min_length=1, max_length=80)]


def _each_place(given: Any) -> Any:
    """As a form parts them: "Werribee, Melton" is two, and "Richmond, VIC" is one."""
    lines = [given] if isinstance(given, str) else given
    if not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
        return given
    return [name.strip() for line in lines for name in re.split(BETWEEN_PLACES, line) if name.strip()]


class Criteria(Input):
    """None or an empty list means that anything will do."""

    budget: Price | None = Field(None, title="Budget", description="Highest purchase price.")
    states: Annotated[list[State], AS_LIST] = Field(default_factory=list, max_length=8, title="States")
    suburbs: Annotated[list[SuburbName], BeforeValidator(_each_place)] = Field(
        default_factory=list, max_length=50, title="Suburbs"
    )
    property_types: Annotated[list[PropertyType], AS_LIST] = Field(
        default_factory=list, max_length=6, title="Property types"
    )
    min_bedrooms: int | None = Field(None, ge=0, le=20, title="Fewest bedrooms")
    min_land_size: int | None = Field(None, ge=0, le=100_000_000, title="Least land (m²)")
    min_yield: Share | None = Field(None, title="Lowest gross yield")
    max_weekly_cost: Amount | None = Field(None, title="Highest weekly cost", description="After rent and tax.")
    max_cash: Amount | None = Field(None, title="Most cash to put in", description="Deposit, duty and costs.")
    avoid: Annotated[list[Annotated[Hazard, AS_KEY]], AS_LIST] = Field(
        default_factory=list, max_length=3, title="Avoid land mapped for"
    )


def current_strategy(client: Client) -> Strategy | None:
    """The active strategy, or failing that the latest one still in discovery."""
    return client.strategies.exclude(status=Status.ARCHIVED).order_by("status", "-created_at").first()


def criteria_of(strategy: Strategy) -> Criteria:
    return Criteria.model_validate(strategy.criteria | {"budget": strategy.budget})


def active_criteria(client: Client) -> Criteria | None:
    strategy = current_strategy(client)
    return criteria_of(strategy) if strategy else None
