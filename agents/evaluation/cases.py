"""The evaluation conversations, and what each turn should do."""

import tomllib
from decimal import Decimal
from importlib.resources import files
from typing import Any

from pydantic import Field

from properties.lib.errors import Problem
from properties.shapes import Part

SETS = ("main", "held_out")


class ExpectedTurn(Part):
    say: str
    tools: dict[str, dict[str, Any]] = Field({}, description='Each must run with these inputs. "a|b" is either.')
    never: list[str] = Field([], description='Tools that must not run. "*" is all of them.')
    figures: list[Decimal] = Field([], description="Amounts and percentages that the answer must give.")
    says: list[str] = Field([], description="Regular expressions that the answer must match, in any letter case.")


class Case(Part):
    id: str
    kind: str
    set: str
    turns: list[ExpectedTurn]


def cases(only: list[str] | None = None) -> list[Case]:
    """`only` holds ids, kinds or the names of sets."""
    found = [
        Case(set=name, **row)
        for name in SETS
        for row in tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))["conversation"]
    ]
    if unknown := set(only or ()) - {name for case in found for name in (case.id, case.kind, case.set)}:
        kinds = ", ".join(sorted({case.kind for case in found}))
        raise Problem(
            f"--only: nothing is called {min(unknown)!r}. Give an id, {' or '.join(SETS)}, or a kind: {kinds}."
        )
    return [case for case in found if not only or {case.id, case.kind, case.set} & set(only)]
