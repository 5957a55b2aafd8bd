"""Getting a tool's result, whichever agent holds the tool.

A job is an ordinary function that is run again from the top at each model step. A result that is already in the turn
is handed back at once. One that is not raises `Pending` with the calls that will get it.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from agents.llm.exchange import Call, Message, Request
from agents.roster import ORCHESTRATOR
from agents.tools.registry import all_tools
from strategies.calculators import CALCULATORS

Json = dict[str, Any]
Wanted = tuple[str, Json]  # a tool and its input
DELEGATE, SWITCH, RUN_PLAN = "delegate_to_", "switch_to_", "run_plan"


class Pending(Exception):
    def __init__(self, *calls: Call) -> None:
        self.calls = list(calls)


@dataclass(frozen=True)
class ToolRun:
    tool: str
    input: Json
    result: Json  # the compact result, or {"error": ...}


def parsed(text: Any) -> Json:
    try:
        value = json.loads(text) if isinstance(text, str) else text
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def delegated_calls(context: Any) -> list[Wanted]:
    calls = parsed(context).get("calls")
    found = [call for call in calls if isinstance(call, dict)] if isinstance(calls, list) else []
    return [(str(call.get("tool")), parsed(call.get("input"))) for call in found]


def steps_of(plan: Json) -> dict[str, Json]:
    steps = {step["id"]: step.get("result") or {"error": step.get("error", "")} for step in plan.get("steps", ())}
    return steps or {"plan": plan}


def outcomes(messages: list[Message]) -> Iterator[ToolRun]:
    results = {each["tool_call_id"]: parsed(each["content"]) for each in messages if each["role"] == "tool"}
    for call in (call for message in messages for call in message.get("tool_calls") or ()):
        name, given = call["function"]["name"], parsed(call["function"]["arguments"])
        result = results.get(call["id"], {})
        yield ToolRun(name, given, result)
        if name.startswith(DELEGATE):
            # What was asked for, rather than what ran: the user may have edited an input before approving it.
            done = result.get("results", [])
            for index, (tool, wanted) in enumerate(delegated_calls(given.get("context"))):
                each = done[index] if index < len(done) else result
                yield ToolRun(tool, wanted, each.get("result") or {"error": each.get("error", "It did not run.")})


class Turn:
    def __init__(self, request: Request) -> None:
        opened = max((index for index, each in enumerate(request.messages) if each["role"] == "user"), default=0)
        self.earlier, self.messages = request.messages[:opened], request.messages[opened:]
        self.message = str(self.messages[0].get("content") or "") if self.messages else ""
        self.agent, self.facts = request.agent, request.facts
        self.profile: Json = request.facts.get("profile") or {}
        if holdings := request.facts.get("holdings"):
            self.profile = self.profile | {"holdings": holdings}
        self.offered = {each["function"]["name"] for each in request.tools} if request.allow_tools else set()
        self.done = list(outcomes(self.messages))

    def run(self, tool: str, given: Json | None = None) -> Json:
        return self.run_all((tool, given or {}))[0]

    def run_all(self, *wanted: Wanted) -> list[Json]:
        """The tools run at once. A null input is left out."""
        asked = [(tool, {name: value for name, value in given.items() if value is not None}) for tool, given in wanted]
        if calls := self._calls([each for each in asked if self._found(each) is None]):
            raise Pending(*calls)
        return [self._found(each) or {"error": "I cannot do that from here."} for each in asked]

    def plan(self, template: str, inputs: Json) -> dict[str, Json] | None:
        """Each step's result or error, by its id. None where plans are turned off."""
        given = {"template": template, "inputs": {name: value for name, value in inputs.items() if value is not None}}
        if self._found((RUN_PLAN, given)) is None and RUN_PLAN not in self.offered:
            self.hand_to(ORCHESTRATOR, "This is a job for a plan.")
            return None
        return steps_of(self.run(RUN_PLAN, given))

    def hand_to(self, agent: str, reason: str) -> None:
        """Once in a turn, so that two agents cannot pass it back and forth."""
        if SWITCH + agent in self.offered and not any(each.tool == SWITCH + agent for each in self.done):
            raise Pending(Call(SWITCH + agent, {"reason": reason}))

    def previous(self, tool: str) -> ToolRun | None:
        """The tool's latest success in an earlier turn."""
        found = [each for each in outcomes(self.earlier) if each.tool == tool and "error" not in each.result]
        return found[-1] if found else None

    def _found(self, wanted: Wanted) -> Json | None:
        return next((each.result for each in self.done if (each.tool, each.input) == wanted), None)

    def _calls(self, wanted: list[Wanted]) -> list[Call]:
        calls: list[Call] = []
        tasks: dict[str, list[Wanted]] = {}
        one_sum = sum(name in CALCULATORS for name, _ in wanted) == 1
        for name, given in wanted:
            tool = all_tools().get(name)
            # The agent that plans may call any tool. It runs a lone calculator, and those that no agent holds.
            its_own = tool and (not tool.agents or (one_sum and name in CALCULATORS))
            if name in self.offered or (its_own and self.agent == ORCHESTRATOR and self.offered):
                calls.append(Call(name, given))
            elif tool and tool.available():
                if agent := next((each for each in tool.agents if DELEGATE + each in self.offered), None):
                    tasks.setdefault(agent, []).append((name, given))
                else:
                    for holder in (ORCHESTRATOR, *tool.agents):
                        self.hand_to(holder, f"“{tool.title}” is not my job.")
        for agent, each in tasks.items():
            task = "; ".join(dict.fromkeys(all_tools()[name].title for name, _ in each))
            context = json.dumps({"calls": [{"tool": name, "input": given} for name, given in each]})
            calls.append(Call(DELEGATE + agent, {"task": task, "context": context}))
        return calls
