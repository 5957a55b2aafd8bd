"""A report as plain data. The page, the PDF and the workbook all show this, so they cannot disagree."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel

from properties.formats import long_date, money, percent

DISCLAIMER = "General information, not financial, tax or credit advice."
NOT_CHECKED = (
    "The building's condition, pests, and any strata records",
    "Flood, bushfire, contamination, zoning and the title",
    "Whether the prices, rents and costs that were entered can be achieved",
    "Whether a lender or an insurer would agree",
)


class Cell(BaseModel):
    value: float | str | None
    unit: Literal["money", "cents", "percent", ""] = ""

    def __str__(self) -> str:
        if self.value is None:
            return "unknown"
        if isinstance(self.value, str):
            return self.value
        if self.unit == "percent":
            return percent(self.value)
        return money(self.value, cents=self.unit == "cents") if self.unit else f"{self.value:.10g}"

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)


class Line(BaseModel):
    label: str
    cell: Cell

    def __str__(self) -> str:
        return f"{self.label}: {self.cell}"


class Table(BaseModel):
    title: str
    headings: list[str]
    rows: list[list[Cell]]

    @property
    def columns(self) -> list[tuple[str, bool]]:
        """Each heading, and whether it heads numbers."""
        return [
            (heading, any(isinstance(row[index].value, float) for row in self.rows))
            for index, heading in enumerate(self.headings)
        ]


class Chart(BaseModel):
    title: str
    kind: Literal["columns", "lines", "bars"]
    labels: list[str]
    series: dict[str, list[float]]


class Section(BaseModel):
    """One run of one calculator."""

    label: str
    calculator: str
    inputs: dict[str, Any]
    summary: str
    given: list[Line]
    figures: list[Line]
    charts: list[Chart]
    tables: list[Table]
    assumptions: list[Line]
    risks: list[str]
    not_checked: list[str]
    sources: list[str]

    @property
    def opening_years(self) -> dict[str, Cell]:
        """The figures of the first two financial years, named such as "Tax saving, 2027-28, Ann"."""
        found: dict[str, Cell] = {}
        for table in (each for each in self.tables if each.headings[0] == "Financial year"):
            years = sorted({str(row[0]) for row in table.rows})[:2]
            for row in (each for each in table.rows if str(each[0]) in years):
                which = ", ".join(str(cell) for cell in row[:2] if cell.is_text)
                found |= {f"{name}, {which}": cell for name, cell in zip(table.headings, row, strict=True) if cell.unit}
        return found


def _unequal(columns: list[dict[str, Cell]]) -> list[list[Cell]]:
    shared = [label for label in columns[0] if all(label in column for column in columns)]
    differing = [label for label in shared if len({str(column[label]) for column in columns}) > 1]
    return [[Cell(value=label), *(column[label] for column in columns)] for label in differing]


@dataclass(frozen=True)
class Document:
    title: str
    prose: str
    client: str
    firm: str
    contact: str
    logo: bytes
    calculated_on: date
    issued_on: date | None
    sections: list[Section]

    @property
    def byline(self) -> str:
        issued = f"Issued {long_date(self.issued_on)}" if self.issued_on else "Draft"
        parts = [
            self.client and f"Prepared for {self.client}",
            issued,
            f"Figures as at {long_date(self.calculated_on)}",
        ]
        return "  ·  ".join(filter(None, parts))

    @property
    def risks(self) -> list[str]:
        """Each once, and named for its section unless it applies to them all."""
        labels: dict[str, list[str]] = {}
        for section in self.sections:
            for risk in section.risks:
                labels.setdefault(risk, []).append(section.label)
        every = len(self.sections)
        return [risk if len(where) >= every else f"{', '.join(where)}: {risk}" for risk, where in labels.items()]

    @property
    def not_checked(self) -> list[str]:
        own = list(dict.fromkeys(item for section in self.sections for item in section.not_checked))
        return own or list(NOT_CHECKED)

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(source for section in self.sections for source in section.sources))

    @property
    def side_by_side(self) -> Table | None:
        """The unequal figures of a few runs of one calculator, in columns."""
        if not 2 <= len(self.sections) <= 5 or len({section.calculator for section in self.sections}) > 1:
            return None
        # New and established, for one, have the same key figures, and part only after tax.
        rows = _unequal([{line.label: line.cell for line in section.figures} for section in self.sections]) or _unequal(
            [section.opening_years for section in self.sections]
        )
        headings = ["Figure", *(section.label for section in self.sections)]
        return Table(title="Where they differ", headings=headings, rows=rows) if rows else None
