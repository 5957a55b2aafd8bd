"""What every calculator has in common: a result that shows its assumptions, its warnings and its sources."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any, ClassVar, Literal, TypedDict

from pydantic import ConfigDict, Field

from properties.display import labels
from properties.formats import as_number, long_date, money, percent, rounded
from properties.lib.schemas import flat_schema
from properties.shapes import Input, Part, Result
from strategies.finance.rulebook import Rule, rule

UnitName = Literal["money", "percent", ""]
Value = bool | int | Decimal | date | str


class Assumption(Part):
    model_config = ConfigDict(frozen=True)

    field: str | None = Field(description="The input that changes it; null for a reading of unsettled law.")
    label: str
    value: bool | int | float | str
    unit: UnitName
    text: str = Field(description="The value as it is shown.")


class Source(Part):
    title: str
    period: str
    authority: str
    checked: date
    confidence: str


class Taken(Part):
    field: str | None = Field(description="The input that replaces it.")
    label: str
    text: str


class FromHousehold(Part):
    taken: list[Taken]
    inputs: dict[str, Any] = Field(description="The same, as it was added to the inputs.")


class Calculation(Result):
    assumptions: list[Assumption]
    warnings: list[str]
    sources: list[Source] = []
    from_household: FromHousehold | None = Field(None, description="Null unless the saved household was used.")
    # `summary` and `warnings` speak to whoever can change the inputs, and may ask for more. These two say the same to
    # the reader of a report, who cannot. A report is made from them alone.
    findings: str = Field(exclude=True)
    cautions: list[str] = Field(exclude=True)

    long_tables: ClassVar[tuple[str, ...]] = ()  # fields that a page shows and a model does not need

    def compact(self) -> dict[str, Any]:
        shown = self.model_dump(mode="json", exclude={*self.long_tables, "assumptions", "sources", "from_household"})
        if self.from_household and self.from_household.taken:
            shown["from_household"] = {
                "taken": [{"label": each.label, "text": each.text} for each in self.from_household.taken]
            }
        shown["assumptions"] = [
            {"field": each.field, "text": each.text} if each.field else {"label": each.label, "text": each.text}
            for each in self.assumptions
        ]
        shown["sources"] = [{"title": title} for title in dict.fromkeys(each.title for each in self.sources)]
        return shown


@dataclass(frozen=True)
class Calculator:
    name: str
    title: str
    description: str
    input_model: type[Input]
    result_model: type[Calculation]
    function: Callable[[Any, date], Calculation]  # (input, today)
    fill: Callable[[Any, Any], None] | None = None  # (input, `Taking`): what it takes from the household
    card: ClassVar[str] = "calculation"


class Noted(TypedDict):
    assumptions: list[Assumption]
    warnings: list[str]
    cautions: list[str]
    sources: list[Source]


def rate_text(value: Decimal) -> str:
    """A rate as it was given: 6.5%, not 6.50%."""
    return percent(value, next((places for places in (0, 1, 2) if rounded(value, places) == value), 3))


def _as_json(value: Value) -> bool | int | float | str:
    if isinstance(value, Decimal):
        return as_number(value)
    return value.isoformat() if isinstance(value, date) else value


def _shown(value: Value, unit: UnitName) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date):
        return long_date(value)
    if isinstance(value, str):
        return value.replace("_", " ")
    if unit == "money":
        return money(value)
    return rate_text(Decimal(value)) if unit == "percent" else f"{value:,}"


def _assumption(field: str | None, label: str, value: Value, unit: UnitName) -> Assumption:
    return Assumption(field=field, label=label, value=_as_json(value), unit=unit, text=_shown(value, unit))


@lru_cache(maxsize=1024, typed=True)
def _assumed_input(model: type[Input], name: str, value: Value) -> Assumption:
    schema = flat_schema(model)["properties"][name]
    assumed = _assumption(name, labels.label(name, schema), value, schema.get("x-unit", ""))
    named = schema.get("x-labels", {}).get(value)
    return assumed.model_copy(update={"text": named.lower()}) if named else assumed


class Notes:
    """Gathers what a calculation assumed, each thing once. Finish with `SomeResult(..., **notes.fields())`."""

    def __init__(self) -> None:
        self.assumptions: dict[str, Assumption] = {}
        self.warnings: list[str] = []
        self.cautions: list[str] = []
        self.rules: list[Rule] = []

    def assume(self, field: str | None, label: str, value: Value, unit: UnitName = "") -> None:
        self.assumptions[field or label] = _assumption(field, label, value, unit)

    def defaults(self, given: Input, *names: str) -> None:
        """Note each of these inputs that the caller left at its default."""
        for name in names:
            if name not in given.model_fields_set:
                self.assumptions[name] = _assumed_input(type(given), name, getattr(given, name))

    def fill(self, given: Input, name: str, fallback: Any) -> Any:
        """The input if it was given, or else the fallback, which is noted."""
        if (value := getattr(given, name)) is not None:
            return value
        self.assumptions[name] = _assumed_input(type(given), name, fallback)
        return fallback

    def warn(self, text: str) -> None:
        """A limit or a risk, in words that suit any reader. One that names or asks for an input is a `prompt`."""
        self.prompt(text, in_a_report=text)

    def prompt(self, text: str, *, in_a_report: str | None) -> None:
        """Words for the person at the keyboard, and what they mean for the figures, if anything."""
        if text not in self.warnings:
            self.warnings.append(text)
        if in_a_report and in_a_report not in self.cautions:
            self.cautions.append(in_a_report)

    def take_warnings(self, other: "Calculation | Notes") -> None:
        self.warnings += [text for text in other.warnings if text not in self.warnings]
        self.cautions += [text for text in other.cautions if text not in self.cautions]

    def check_percent(self, name: str, value: Decimal, below: Decimal | int = 1) -> None:
        """Catches 0.065 typed for 6.5."""
        if 0 < abs(value) < below:
            what = labels.words(name.rpartition(".")[2].removesuffix("_percent"))
            self.prompt(
                f"{name} was read as {rate_text(value)}. If you meant {rate_text(value * 100)}, enter that.",
                in_a_report=f"{what} is taken as {rate_text(value)}, which is unusually low.",
            )

    def cite(self, found: Rule) -> Rule:
        if not any(found is each for each in self.rules):
            self.rules.append(found)
        return found

    def rule(self, name: str, on: date) -> Rule:
        """The table for a day, cited, with a warning if the day is outside the years that are held."""
        found = self.cite(rule(name, on))
        if found.ends and on > found.ends:
            self.warn(f"{found.title}: no rates are held past {long_date(found.ends)}, so those are carried forward.")
        elif on < found.starts:
            self.warn(
                f"{found.title}: no rates are held before {long_date(found.starts)}. "
                "Those are used, and the real figure may have differed."
            )
        return found

    def fields(self) -> Noted:
        sources = [
            Source(
                title=each.title,
                period=f"{long_date(each.starts)} to {long_date(each.ends)}"
                if each.ends
                else f"From {long_date(each.starts)}",
                authority=each.authority,
                checked=each.checked,
                confidence=each.confidence,
            )
            for each in self.rules
        ]
        assumptions = list(self.assumptions.values())
        return {"assumptions": assumptions, "warnings": self.warnings, "cautions": self.cautions, "sources": sources}
