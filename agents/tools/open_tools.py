"""How an agent with too many tools to be offered at once asks for the rest."""

from pydantic import Field

from agents.roster import roster
from agents.tools.registry import Caller, tool
from properties.shapes import Input, Result


class ToolNames(Input):
    names: list[str] = Field(min_length=1, max_length=4)


class Opened(Result):
    names: list[str]


@tool("Find other tools", agents=tuple(roster()), conversational=True, hearsay=True)
def open_tools(arguments: ToolNames, caller: Caller) -> Opened:
    """Get more of your tools, where one suits the job better than those that you have."""
    return Opened(summary=f"You can now call {', '.join(arguments.names)}.", names=arguments.names)
