"""The amounts and rates in any calculator's result, so that two results can be set side by side."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from properties.formats import money, percent
from properties.labels import label
from properties.schemas import Schema, flat_schema
from properties.shapes import Money, Part, Percent
from strategies.calculators import Calculator

ROW_NAMES = ("financial_year", "name")
LABELS = {
    "net_cash_flow": "Cash flow a year",
    "weekly_cash_flow": "Cash flow a week",
    "irr": "Return a year (IRR)",
    "break_even_rent": "Break-even rent",
    "duty": "Stamp duty",
    "surcharge": "Foreign buyer surcharge",
    "lmi": "Mortgage insurance",
    "max_price": "Highest price",
    "max_price_by_savings": "Savings allow",
    "max_price_by_income": "Income allows",
}


class Figure(NamedTuple):
    label: str
    unit: str
    value: Decimal | None

    @property
    def text(self) -> str:
        return money(self.value) if self.unit == "money" else percent(self.value)


class Shift(Part):
    """One figure, before and after. Only the fields of its unit are set."""

    label: str
    text: str
    before: Money | None = None
    after: Money | None = None
    change: Money | None = None
    before_percent: Percent | None = None
    after_percent: Percent | None = None


def _own(values: dict[str, Any], schema: Schema) -> Iterator[tuple[str, Figure]]:
    for name, about in schema["properties"].items():
        if (unit := about.get("x-unit")) and name in values:
            value = None if values[name] is None else Decimal(str(values[name]))
            yield name, Figure(LABELS.get(name) or label(name, about), unit, value)


def figures(calculator: Calculator, result: dict[str, Any], rows: bool = True) -> dict[str, Figure]:
    """In the order of the result, which puts what matters first. With `rows`, those of its named rows follow."""
    schema = flat_schema(calculator.result_model, "serialization")
    found = dict(_own(result, schema))
    for table, about in schema["properties"].items():
        key = next((key for key in ROW_NAMES if key in about.get("items", {}).get("properties", {})), None)
        for row in (result.get(table) or []) if key and rows else []:
            for name, figure in _own(row, about["items"]):
                title = row.get(key) if name == "amount" else f"{figure.label}, {row.get(key)}"
                found[f"{table}.{row.get(key)}.{name}"] = figure._replace(label=title)
    return found


def headlines(calculator: Calculator, result: dict[str, Any]) -> list[Figure]:
    return [figure for figure in figures(calculator, result).values() if figure.value][:3]


def _shift(old: Figure, new: Figure) -> Shift:
    text = f"{old.text} to {new.text}"
    if new.unit != "money":
        return Shift(label=new.label, text=text, before_percent=old.value, after_percent=new.value)
    change = None if old.value is None or new.value is None else new.value - old.value
    if change:
        text += f" ({'up' if change > 0 else 'down'} {money(abs(change))})"
    return Shift(label=new.label, text=text, before=old.value, after=new.value, change=change)


def shifts(calculator: Calculator, before: dict[str, Any], after: dict[str, Any], most: int = 3) -> list[Shift]:
    """The first few figures that would be shown differently."""
    old, new = figures(calculator, before), figures(calculator, after)
    return [_shift(old[name], new[name]) for name in new if name in old and old[name].text != new[name].text][:most]
