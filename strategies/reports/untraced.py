"""Figures in a report's prose that none of its calculations holds. They are pointed out before it is issued."""

import re
from decimal import Decimal

from properties.numbers.in_answers import figures_in
from strategies.reports.document import ReportContent

_PLAIN_FIGURE = re.compile(r"\$(?P<money>\d+(?:,\d{3})*(?:\.\d+)?)|(?P<percent>\d+(?:\.\d+)?)%")


def _calculated(document: ReportContent) -> set[tuple[str, Decimal]]:
    known = set()
    for section in document.sections:
        cells = [line.cell for line in section.headlines + section.figures + section.given]
        cells += [cell for table in section.tables for row in table.rows for cell in row]
        for cell in cells:
            if cell.unit and cell.value is not None:
                known.add(("percent" if cell.unit == "percent" else "money", abs(Decimal(str(cell.value)))))
        notes = [section.summary, *section.risks, *(str(line.cell) for line in section.assumptions + section.figures)]
        notes += [line.note for line in section.headlines] + [table.note for table in section.tables]
        for found in _PLAIN_FIGURE.finditer("\n".join(notes)):
            kind = "money" if found["money"] else "percent"
            known.add((kind, Decimal(found[kind].replace(",", ""))))
    return known


def untraced_figures(document: ReportContent) -> list[str]:
    text, known = f"{document.title}\n{document.prose}", _calculated(document)
    written = {text[each.start : each.end]: each for each in figures_in(text)}
    return [
        shown
        for shown, figure in written.items()
        if not any(kind == figure.kind and figure.matches(value) for kind, value in known)
    ]
