"""Figures in a report's prose that none of its calculations holds. They are pointed out before it is issued."""

import re
from decimal import Decimal

from strategies.reports.document import Document

_FIGURE = re.compile(
    r"\$\s?(?P<dollars>\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6})?)(?:\s?(?P<scale>k|m|million)\b)?"
    r"|(?<![\d.])(?P<rate>\d{1,6}(?:\.\d{1,6})?)\s?(?:%|per cent)",
    re.I,
)
_SCALES = {"": 0, "k": 3, "m": 6, "million": 6}


def _read(found: re.Match[str]) -> tuple[bool, Decimal]:
    """Whether it is money, and its value, whose exponent is the precision that it was written to."""
    number = Decimal((found["dollars"] or found["rate"]).replace(",", ""))
    return bool(found["dollars"]), number.scaleb(_SCALES[(found["scale"] or "").lower()])


def untraced_figures(document: Document) -> list[str]:
    known: set[tuple[bool, Decimal]] = set()
    for section in document.sections:
        cells = [line.cell for line in section.figures + section.given]
        cells += [cell for table in section.tables for row in table.rows for cell in row]
        known |= {(cell.unit != "percent", abs(Decimal(str(cell.value or 0)))) for cell in cells if cell.unit}
        known |= set(
            map(_read, _FIGURE.finditer("\n".join([section.summary, *map(str, section.assumptions), *section.risks])))
        )

    def is_known(is_money: bool, value: Decimal) -> bool:
        half_a_step = Decimal(5).scaleb(int(value.as_tuple().exponent) - 1)
        return any(kind == is_money and abs(each - value) <= half_a_step for kind, each in known)

    written = {found[0]: _read(found) for found in _FIGURE.finditer(f"{document.title}\n{document.prose}")}
    return [text for text, figure in written.items() if not is_known(*figure)]
