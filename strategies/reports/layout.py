"""Any calculator's result as a section of a report. The schemas give the labels and units; nothing is recalculated."""

import re
from typing import Any

from properties.formats import long_date
from properties.labels import label, written
from properties.schemas import Schema, flat_schema
from properties.shapes import Input
from strategies.calculators import Calculator
from strategies.finance.calculation import Calculation
from strategies.reports.charts import charts_for
from strategies.reports.document import Cell, Line, Section, Table
from strategies.scenarios.figures import LABELS
from strategies.words import in_plain_words

Rows = list[dict[str, Any]]
NOT_FIGURES = {"summary", "assumptions", "warnings", "sources", "not_checked", "missing", "best"}
# Other amounts are shown to the dollar, though a workbook's cells keep their cents.
TO_THE_CENT = {"monthly_repayment", "repayment_after_interest_only", "final_repayment", "repayment", "tax_saving"}
TITLES = {
    "years": "Year by year",
    "cases": "Low and high growth",
    "after_tax": "The first years, after tax",
    "what_if": "If things go wrong",
    "drivers": "What drives the difference",
}


def lay_out(title: str, calculator: Calculator, given: Input, result: Calculation) -> Section:
    inputs = given.model_dump(mode="json", exclude_unset=True)
    values = result.model_dump(mode="json", exclude=NOT_FIGURES)
    schema = flat_schema(calculator.result_model, "serialization")
    figures = _lines(values, schema)
    return Section(
        label=title,
        calculator=calculator.name,
        inputs=inputs,
        summary=result.summary,
        given=_lines(inputs, flat_schema(calculator.input_model), with_rows=True),
        figures=figures,
        charts=charts_for(values, schema),
        tables=[_upright(table) for table in _tables(values, schema)],
        assumptions=[Line(label=each.label, cell=Cell(value=each.text)) for each in result.assumptions],
        risks=[in_plain_words(warning) for warning in result.warnings],
        not_checked=[written(item, {}) for item in result.model_dump(mode="json").get("not_checked", [])],
        sources=[
            f"{each.title} ({each.period}). {each.authority}. "
            f"Checked {long_date(each.checked)}; confidence: {each.confidence}."
            for each in result.sources
        ],
    )


def _cell(name: str, value: Any, schema: Schema) -> Cell:
    if value is None:
        return Cell(value=None)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell(value=written(value, schema))
    unit = schema.get("x-unit", "")
    return Cell(value=float(value), unit="cents" if unit == "money" and name in TO_THE_CENT else unit)


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _within(prefix: str, name: str, schema: Schema) -> str:
    text = (TITLES if "items" in schema else LABELS).get(name) or label(name, schema)
    return f"{prefix}: {text if text[:2].isupper() else text[0].lower() + text[1:]}" if prefix else text


def _lines(values: dict[str, Any], schema: Schema, prefix: str = "", with_rows: bool = False) -> list[Line]:
    lines = []
    for name, value in values.items():
        about = schema.get("properties", {}).get(name, {})
        title = _within(prefix, name, about)
        if isinstance(value, dict):
            lines += _lines(value, about, title, with_rows) if "properties" in about else []
        elif _is_rows(value):
            each = re.sub("ies$", "y", title).removesuffix("s")
            for number, row in enumerate(value if with_rows else [], 1):
                lines += _lines(row, about.get("items", {}), f"{each} {number}", with_rows)
        elif value is not None:
            lines.append(Line(label=title, cell=_cell(name, value, about)))
    return lines


def _tables(values: dict[str, Any], schema: Schema, prefix: str = "") -> list[Table]:
    tables = []
    for name, value in values.items():
        about = schema.get("properties", {}).get(name, {})
        title = _within(prefix, name, about)
        if isinstance(value, dict) and "properties" in about:
            tables += _tables(value, about, title)
        elif value and _is_rows(value):
            tables += _from_rows(title, *_spread(value, about["items"]["properties"], values.get("properties", [])))
    return tables


def _spread(rows: Rows, columns: dict[str, Schema], compared: Rows) -> tuple[Rows, dict[str, Schema]]:
    """A list of figures with one for each compared property becomes a column for each."""
    spread: dict[str, Schema] = {}
    for name, about in columns.items():
        if about.get("items", {}).get("type") == "number" and len(rows[0][name]) == len(compared):
            spread |= {f"{name}.{n}": about["items"] | {"title": each["name"]} for n, each in enumerate(compared)}
            rows = [row | {f"{name}.{n}": figure for n, figure in enumerate(row[name])} for row in rows]
        else:
            spread[name] = about
    return rows, spread


def _upright(table: Table) -> Table:
    """A few named things with many figures each read better in columns."""
    if len(table.rows) > 5 or len(table.headings) <= 9 or table.headings[0] != "Name":
        return table
    first, *rest = zip(*table.rows, strict=True)
    rows = [[Cell(value=heading), *cells] for heading, cells in zip(table.headings[1:], rest, strict=True)]
    return Table(title=table.title, headings=[table.headings[0], *map(str, first)], rows=rows)


def _from_rows(title: str, rows: Rows, columns: dict[str, Schema]) -> list[Table]:
    """The rows, then a table for each list inside them, such as each year's owners."""
    inner = {name: about for name, about in columns.items() if "properties" in about.get("items", {})}
    shown = {
        name: about
        for name, about in columns.items()
        if name not in inner and any(row.get(name) not in (None, []) for row in rows)
    }
    tables = [
        Table(
            title=title,
            headings=[label(name, about) for name, about in shown.items()],
            rows=[[_cell(name, row.get(name), about) for name, about in shown.items()] for row in rows],
        )
    ]
    first = next(iter(shown))
    for name, about in inner.items():
        if any(len(row[name]) > 1 for row in rows):
            joined = [item | {first: row[first]} for row in rows for item in row[name]]
            tables += _from_rows(
                _within(title, name, about), joined, {first: columns[first]} | about["items"]["properties"]
            )
    return tables
