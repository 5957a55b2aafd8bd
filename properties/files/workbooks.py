"""Excel and OpenDocument workbooks, through calamine."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING

from properties.errors import Problem
from properties.files.archives import LARGEST_FILE, entries_of, open_archive
from properties.files.sheets import Row, Sheet

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MOST_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


def workbook_sheets(name: str, content: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        book = CalamineWorkbook.from_filelike(_repacked(name, content) if content[:2] == b"PK" else BytesIO(content))
    except CalamineError as error:
        raise Problem(f"{name} is cut off, damaged or protected by a password, and cannot be opened.") from error
    return [
        Sheet(sheet.name, partial(_rows, name, book, sheet.name))
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _repacked(name: str, content: bytes) -> BytesIO:
    """Python's zip reader holds the size limits, and accepts the mismatched time stamps that calamine refuses."""
    plain = BytesIO()
    with zipfile.ZipFile(plain, "w") as copy:
        for part, data in entries_of(name, open_archive(name, content, LARGEST_FILE)):
            if "worksheets/" in part:
                _check_extent(name, data)
            copy.writestr(part, data)
    plain.seek(0)
    return plain


def _check_extent(name: str, sheet: bytes) -> None:
    """Calamine makes room for every cell up to the farthest, so one stray cell can ask for gigabytes."""
    last_row = re.match(rb'row r="(\d+)"', sheet[sheet.rfind(b'row r="') :])
    if not last_row or int(last_row[1]) * 16_384 <= MOST_CELLS:
        return
    if int(last_row[1]) * 26 <= MOST_CELLS and not re.search(rb' r="[A-Z][A-Z]', sheet):
        return
    columns, rows = set(), 0
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        rows = int(cell[2])
    width = max((sum((letter - 64) * 26**at for at, letter in enumerate(each[::-1])) for each in columns), default=0)
    if width * rows > MOST_CELLS:
        raise Problem(
            f"{name} has a sheet of {rows:,} rows by {width:,} columns, and the limit is {MOST_CELLS:,} cells. "
            "Delete any stray cells far from the table."
        )


def _rows(name: str, book: "CalamineWorkbook", title: str) -> Iterator[Row]:
    from python_calamine import CalamineError

    try:
        yield from book.get_sheet_by_name(title).to_python(skip_empty_area=False)
    except CalamineError as error:
        raise Problem(f"{name} is damaged: its sheet {title} cannot be read.") from error
