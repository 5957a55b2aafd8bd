"""Excel and OpenDocument workbooks, through calamine.

Calamine holds a whole sheet in memory, with room for every empty cell up to the farthest full one. So it is given an
xlsx sheet a slice of rows at a time, and neither a long table nor a stray cell costs more than one slice does.
"""

import os
import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import IO

from defusedxml.ElementTree import ParseError, fromstring
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from properties.lib.errors import Problem
from properties.lib.files.archives import LARGEST_FILE, MB, blocks_of, open_archive
from properties.lib.files.sheets import Merges, Row, Sheet

Opener = Callable[[], IO[bytes]]
# The other formats cannot be sliced, and neither can the text that an xlsx's sheets share.
LARGEST_BINARY, LARGEST_ODS, LARGEST_SHARED = 25 * MB, 100 * MB, 60 * MB
SLICE_BYTES, SLICE_CELLS = 3 * MB, 300_000
WIDEST_TABLE, MOST_MERGES = 256, 100_000
_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_SHARED_PART = re.compile(r"(xl/)?_rels/.*|xl/(workbook|styles|sharedStrings)\.xml", re.I)
_ROW = re.compile(rb"<(?:\w+:)?row[\s>]")
_ROW_NUMBER = re.compile(rb"""<(?:\w+:)?row\s(?:[^>]*\s)?r=["'](\d+)""")
_FAR_COLUMN = re.compile(rb""" r=["']([A-Z]{2,3})\d+["'][^>]*(?<!/)>""")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})""")
_LONG_REPEAT = re.compile(rb'(number-(?:rows|columns)-repeated=")\d{4,}')


def workbook_sheets(name: str, source: Opener) -> list[Sheet]:
    with source() as file, _readable(name):
        if file.read(2) != b"PK":
            _check(name, file.seek(0, os.SEEK_END), LARGEST_BINARY)
            return _whole_sheets(name, _load(file))
        archive = open_archive(name, file, LARGEST_FILE)
        if _BOOK in archive.namelist():
            shared = [entry for entry in archive.infolist() if _SHARED_PART.fullmatch(entry.filename)]
            if (size := sum(entry.file_size for entry in shared)) > LARGEST_SHARED:
                raise Problem(
                    f"{name} holds {size // MB} MB of different text, and the limit is {LARGEST_SHARED // MB} MB. "
                    "Save it as CSV."
                )
            parts = _sheet_parts(name, archive)
            return [
                Sheet(
                    title, partial(_sliced_rows, name, source, title, part), merges=partial(_merges, name, source, part)
                )
                for title, part in parts.items()
            ]
        limit = LARGEST_ODS if "content.xml" in archive.namelist() else LARGEST_BINARY
        _check(name, sum(entry.file_size for entry in archive.infolist()), limit)
        entries = {part: blocks_of(name, archive, part) for part in archive.namelist()}
        if "content.xml" in entries:  # OpenDocument writes a million empty rows as one, repeated
            entries["content.xml"] = (_LONG_REPEAT.sub(rb"\g<1>9", xml) for xml in _at_tags(entries["content.xml"]))
        return _whole_sheets(name, _repacked(entries))


def _check(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise Problem(
            f"{name} holds {size // MB} MB, and the limit in its format is {limit // MB} MB. Save it as xlsx or CSV."
        )


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, ParseError, KeyError, ValueError) as error:
        raise Problem(f"{name} is cut off, damaged or protected by a password, and cannot be opened.") from error


def _load(file: IO[bytes]) -> CalamineWorkbook:
    file.seek(0)
    return CalamineWorkbook.from_filelike(file)


def _repacked(parts: dict[str, Iterator[bytes]]) -> CalamineWorkbook:
    """Python's zip reader holds the size limits, and accepts the mismatched time stamps that calamine refuses."""
    with tempfile.NamedTemporaryFile(prefix="propure-") as plain:
        with zipfile.ZipFile(plain, "w") as copy:
            for part, blocks in parts.items():
                with copy.open(part, "w") as entry:
                    entry.writelines(blocks)
        plain.flush()
        return CalamineWorkbook.from_path(plain.name)


def _at_tags(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, never parted inside a tag."""
    rest = b""
    for block in blocks:
        whole, mark, rest = (rest + block).rpartition(b">")
        yield whole + mark
    yield rest


def _whole_sheets(name: str, book: CalamineWorkbook) -> list[Sheet]:
    def rows(title: str) -> Iterator[tuple[int, Row]]:
        with _readable(name):
            yield from enumerate(book.get_sheet_by_name(title).to_python(skip_empty_area=False), 1)

    def merges(title: str) -> Merges:
        with _readable(name):
            ranges = book.get_sheet_by_name(title).merged_cell_ranges or ()
        return {(top + 1, left): bottom + 1 for (top, left), (bottom, _) in ranges}

    titles = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [Sheet(title, partial(rows, title), merges=partial(merges, title)) for title in titles]


def _sheet_parts(name: str, archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's title, and the entry that holds its cells."""
    entries = {entry.lower(): entry for entry in archive.namelist()}
    book, links = (fromstring(b"".join(blocks_of(name, archive, entries[part]))) for part in (_BOOK, _LINKS))
    targets = {
        link.get("Id"): "xl/" + link.get("Target", "").lower().removeprefix("/").removeprefix("xl/")
        for link in links
        if link.get("Type", "").endswith("/worksheet")
    }
    return {
        sheet.attrib["name"]: entries[targets[link]]
        for sheet in book.iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and link in targets
    }


def _sliced_rows(name: str, source: Opener, title: str, part: str) -> Iterator[tuple[int, Row]]:
    number = width = 0
    with source() as file, _readable(name):
        archive = open_archive(name, file, LARGEST_FILE)
        shared = list(filter(_SHARED_PART.fullmatch, archive.namelist()))
        for rows in _slices(blocks_of(name, archive, part)):
            parts = {each: blocks_of(name, archive, each) for each in shared}
            parts[part] = iter([b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"])
            with _repacked(parts) as book:
                sheet = book.get_sheet_by_name(title)
            if not sheet.start:
                continue
            top, left = sheet.start
            width = max(width, min(left + sheet.width, WIDEST_TABLE))
            # Some programs do not number their rows, and then each slice starts again from the top.
            first = top + 1 if _ROW_NUMBER.match(rows) else number + top + 1
            for number, cells in enumerate(sheet.to_python(), first):
                yield number, [*[""] * left, *cells, *[""] * (width - left - len(cells))]


def _merges(name: str, source: Opener, part: str) -> Merges:
    """They are listed after the last row, so no slice has them."""
    with source() as file, _readable(name):
        blocks = _at_tags(blocks_of(name, open_archive(name, file, LARGEST_FILE), part))
        found = islice((each for xml in blocks for each in _MERGE.findall(xml)), MOST_MERGES)
        return {(int(top), _column_number(left) - 1): int(bottom) for left, top, bottom in found}


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1]))


def _slices(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """A sheet's XML as runs of whole rows."""
    held = b""
    for block in blocks:
        held += block
        if len(held) > SLICE_BYTES and (cut := _ROW.search(held, SLICE_BYTES - MB)):
            yield from _compact(held[: cut.start()])
            held = held[cut.start() :]
        elif len(held) > 8 * SLICE_BYTES:
            raise ValueError("a row without end")
    if not (end := re.search(rb"</(?:\w+:)?sheetData>|<(?:\w+:)?sheetData\s*/>", held)):
        raise ValueError("a sheet without end")
    yield from _compact(held[: end.start()])


def _compact(xml: bytes) -> Iterator[bytes]:
    """Its rows, halved until the rectangle round each run is small."""
    if not (first := _ROW.search(xml)):
        return
    starts = [(int(row[1]), row.start()) for row in _ROW_NUMBER.finditer(xml)]
    width = max(map(_column_number, set(_FAR_COLUMN.findall(xml))), default=26)
    if len(starts) < 2 or (max(starts)[0] - min(starts)[0] + 1) * width <= SLICE_CELLS:
        yield xml[first.start() :]
        return
    middle = (starts[0][0] + starts[-1][0]) / 2
    cut = next((at for number, at in starts[1:] if number > middle), starts[len(starts) // 2][1])
    yield from _compact(xml[:cut])
    yield from _compact(xml[cut:])
