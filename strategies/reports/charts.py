"""Which charts a calculator's result deserves, told from the tables and figures that it has."""

from typing import Any, Literal

from properties.labels import label, words
from properties.schemas import Schema
from strategies.reports.document import Chart

Kind = Literal["columns", "lines", "bars"]

# A table, its column of labels, its columns of money, and how to draw them. A result gets each one that it can fill.
CHARTS: list[tuple[str, str, tuple[str, ...], Kind, str]] = [
    ("years", "financial_year", ("cash_flow", "after_tax_cash_flow"), "columns", "Cash flow each year"),
    ("years", "financial_year", ("value", "loan_balance", "equity"), "lines", "Value and debt, at the assumed growth"),
    ("years", "year", ("interest", "principal"), "columns", "Repayments each year"),
    ("years", "year", ("balance",), "lines", "Loan balance"),
    ("after_tax", "financial_year", ("cash_flow", "after_tax_cash_flow"), "columns", "Cash flow each year"),
    ("expenses", "name", ("amount",), "bars", "Running costs in the first year"),
    ("costs", "item", ("amount",), "bars", "Where the money goes"),
    ("stresses", "name", ("cash_flow",), "bars", "A year's cash flow under each stress"),
    ("properties", "name", ("profit",), "bars", "Profit after tax"),
    ("holdings", "name", ("value", "secured_debt"), "columns", "Value and debt"),
    ("owners", "name", ("tax_without", "tax_with"), "columns", "Each owner's tax without and with the property"),
]
MOST_BARS = 8


def charts_for(values: dict[str, Any], schema: Schema) -> list[Chart]:
    charts = [
        Chart(
            title=title,
            kind=kind,
            labels=[str(row[across]).removesuffix(".0") for row in rows],
            series={words(name): [row[name] for row in rows] for name in columns},
        )
        for table, across, columns, kind, title in CHARTS
        if (rows := values.get(table))
        and len(rows) > 1
        and all(row.get(name) is not None for row in rows for name in (across, *columns))
    ]
    return charts or _main_amounts(values, schema)


def _main_amounts(values: dict[str, Any], schema: Schema) -> list[Chart]:
    amounts = [
        (label(name, about), values[name])
        for name, about in schema["properties"].items()
        if about.get("x-unit") == "money" and values.get(name)
    ][:MOST_BARS]
    if len(amounts) < 2:
        return []
    labels, figures = zip(*amounts, strict=True)
    return [Chart(title="The main amounts", kind="bars", labels=list(labels), series={"Amount": list(figures)})]
