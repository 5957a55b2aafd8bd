"""The CSV of the ABS's data API: with codes alone, with "CODE: label" cells, or with a column for each label."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from properties.lib.files.cells import Cell, heading, read_date, read_number, text_of
from properties.lib.files.documents import Document
from properties.lib.files.tables import Table

# Version 2 of the format has STRUCTURE_ID for DATAFLOW.
_FIELDS = {"dataflow": "flow", "structureid": "flow", "measure": "measure", "timeperiod": "period"}
_FIELDS |= {"obsvalue": "value", "unitmult": "scale", "index": "index", "tsest": "adjustment"}
_FIELDS |= {"regiontype": "region_type", "sector": "sector", "worktype": "work", "buildingtype": "building"}
_FIELDS |= dict.fromkeys(["region", "asgs2021", *(f"lga{year}" for year in range(2021, 2040))], "region")
_NEEDED = {"flow", "measure", "region", "period", "value"}


class SdmxRow(NamedTuple):
    codes: dict[str, str]
    region_name: str
    value: Decimal | None


def _tables(document: Document) -> Iterator[Table]:
    for sheet in document.sheets:
        for number, row in sheet.top:
            # Where a code and its label have a column each, as MEASURE and Measure, the capitals win.
            names = [text_of(cell).partition(":")[0] for cell in row]
            order = sorted(range(len(names)), key=lambda at: (names[at].isupper(), -at))
            columns = {_FIELDS[heading(names[at])]: at for at in order if heading(names[at]) in _FIELDS}
            if columns.keys() >= _NEEDED:
                after = columns["region"] + 1
                if after < len(names) and not names[after].isupper() and after not in columns.values():
                    columns["label"] = after
                yield Table(document.name, sheet, number, row, columns)
                break


def figures(document: Document, *flows: str) -> Iterator[SdmxRow]:
    """The rows of a file whose data flow begins with any of these."""
    wanted = tuple(f"ABS:{flow}" for flow in flows)
    for table in _tables(document):
        for _, cells in table:
            name = text_of(cells.pop("label", "")) or text_of(cells["region"]).partition(": ")[2]
            codes = {field: _code(cell) for field, cell in cells.items()}
            if codes["flow"].upper().startswith(wanted):
                codes["period"] = _period(codes["period"])
                yield SdmxRow(codes, name, table.number(cells["value"]) if codes["period"] else None)
            elif codes["flow"].upper().startswith("ABS:"):
                break  # a reply holds one flow


def _code(cell: Cell) -> str:
    """With labels, a cell reads "3: Median price"."""
    code = text_of(cell).partition(": ")[0]
    number = read_number(code)
    return code if number is None else text_of(float(number))


def _period(text: str) -> str:
    """Excel turns the month 2026-11 into its first day."""
    if re.fullmatch(r"(19|20)\d\d(-(Q[1-4]|0[1-9]|1[0-2]))?", text):
        return text
    day = read_date(text) or read_date(f"1-{text}")
    return f"{day:%Y-%m}" if day else ""
