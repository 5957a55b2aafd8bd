"""A report as plain data. The page, the PDF and the workbook all show this, so they cannot disagree."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from properties.formats import listed, long_date
from strategies.calculators import CALCULATORS
from strategies.finance.calculation import FromHousehold
from strategies.layouts.parts import Layout, Line, Table
from strategies.layouts.side_by_side import MOST_COLUMNS, side_by_side

DISCLAIMER = "General information, not financial, tax or credit advice."
NOT_CHECKED = (
    "The building's condition, pests, and any strata records",
    "Flood, bushfire, contamination, zoning and the title",
    "Whether the prices, rents and costs that were entered can be achieved",
    "Whether a lender or an insurer would agree",
)


class Section(Layout):
    """One run of one calculator, or one look-up. Its wording is the result's `findings` and `cautions`."""

    label: str
    calculator: str
    inputs: dict[str, Any]
    calculated_on: date | None = None  # null in the first release's sections, which share their report's date
    summary: str
    given: list[Line]
    from_household: FromHousehold | None = None
    assumptions: list[Line]
    risks: list[str]
    not_checked: list[str]
    sources: list[str]
    changes: list[str] = []  # from the figures that the user last saw. Only the draft's page shows them.
    nsw_sales: Literal["", "used", "withheld"] = ""


def _differences(table: Table) -> Table:
    """A sum stays whole, so that it still adds up."""
    rows = [row for row in table.rows if len({str(cell) for cell in row[1:]}) > 1]
    return table.model_copy(update={"rows": table.rows if rows and table.adds_up else rows})


@dataclass(frozen=True)
class ReportContent:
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
    def days(self) -> list[date]:
        return sorted({section.calculated_on or self.calculated_on for section in self.sections})

    @property
    def as_at(self) -> str:
        days = list(map(long_date, self.days))
        return listed(days) if len(days) < 3 else f"{days[0]} to {days[-1]}"

    def dateline(self, section: Section) -> str:
        """Needed only where the sections were worked out on different days."""
        return f"Figures as at {long_date(section.calculated_on or self.calculated_on)}" if len(self.days) > 1 else ""

    @property
    def has_old_wording(self) -> bool:
        return not all(section.calculated_on for section in self.sections)

    def nsw_sales(self, treated: Literal["used", "withheld"]) -> bool:
        return any(section.nsw_sales == treated for section in self.sections)

    @property
    def changes(self) -> list[str]:
        return [f"{section.label}: {' '.join(section.changes)}" for section in self.sections if section.changes]

    @property
    def byline(self) -> str:
        issued = f"Issued {long_date(self.issued_on)}" if self.issued_on else "Draft"
        parts = [
            self.client and f"Prepared for {self.client}",
            issued,
            f"Figures as at {self.as_at}",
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
    def differences(self) -> list[Table]:
        """The tables that Compare gives for each calculator that ran a few times, less the rows that are equal."""
        tables: list[Table] = []
        for calculator in dict.fromkeys(section.calculator for section in self.sections):
            runs = [section for section in self.sections if section.calculator == calculator]
            if calculator in CALCULATORS and 2 <= len(runs) <= MOST_COLUMNS:
                tables += map(_differences, side_by_side(runs, [each.label for each in runs]))
        return [table for table in tables if table.rows]
