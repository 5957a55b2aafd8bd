"""A file that someone gave us, known by its content and never by its name."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from properties.errors import Problem
from properties.files.archives import LARGEST_ARCHIVE, LARGEST_FILE, MB, entries_of, open_archive
from properties.files.sheets import Sheet, text_sheet
from properties.files.workbooks import workbook_sheets
from properties.text import clean_text

Kind = Literal["workbook", "zip", "text", "xml", "html", "other"]
DEEPEST_ZIP = 3
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body)\b", re.I)
_BINARY = re.compile("[\x00-\x08]")
_TABLE_NAMES = (".xlsx", ".xls", ".xlsm", ".ods", ".csv", ".tsv", ".zip", ".dat")


@dataclass
class Document:
    name: str
    content: bytes

    @cached_property
    def kind(self) -> Kind:
        if self.content.startswith(b"\xd0\xcf\x11\xe0"):
            return "workbook"
        if self.content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            parts = set(open_archive(self.name, self.content).namelist())
            if parts & {"xl/workbook.xml", "xl/workbook.bin"} or b"opendocument.spreadsheet" in self.content[:200]:
                return "workbook"
            return "other" if parts & {"[Content_Types].xml", "mimetype"} else "zip"
        start = self.content[:2000].decode(_wide_encoding(self.content) or "utf-8-sig", "replace").lstrip()
        if start.startswith("%PDF") or len(_BINARY.findall(start[:500].rstrip("\x00"))) > 2:
            return "other"
        if start.startswith("<"):
            return "html" if _WEB_PAGE.search(start) else "xml"
        return "text"

    @cached_property
    def text(self) -> str:
        if wide := _wide_encoding(self.content):
            text = self.content.decode(wide, "replace")
        else:
            try:
                text = self.content.decode("utf-8-sig")
            except UnicodeDecodeError:
                text = _legacy_text(self.content)
        return text.lstrip("\ufeff").rstrip("\x00\x1a")

    @cached_property
    def sheets(self) -> list[Sheet]:
        """A workbook's sheets, one sheet for delimited text, and none for anything else."""
        self.check()
        if self.kind == "workbook":
            return workbook_sheets(self.name, self.content)
        return [text_sheet(self.name, self.text)] if self.kind == "text" else []

    def check(self) -> None:
        """Refuse a file whose name promises a table that its content cannot hold."""
        if not self.name.lower().endswith(_TABLE_NAMES):
            return
        if not self.content.strip():
            raise Problem(f"{self.name} is empty.")
        if self.kind == "html":
            raise Problem(
                f"{self.name} is a web page (HTML), not a data file. The site probably sent an error page: "
                "download it again in a browser."
            )
        if self.kind == "other":
            raise Problem(f"{self.name} is damaged, or is not a spreadsheet, a zip or text.")


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = content[0:40:2], content[1:40:2]
    if len(odd) > 3 and any(even) != any(odd):
        return "utf-16-le" if any(even) else "utf-16-be"
    return None


def _legacy_text(content: bytes) -> str:
    """Excel saves Windows-1252, or Mac Roman on an old Mac. A few accents are too little for a detector to go on."""
    mac = (b"\r" in content and b"\n" not in content) or re.search(rb"[a-z][\x8d-\x90\x9d\xd5]|O\xd5", content)
    return content.decode("mac_roman" if mac else "cp1252", "replace")


def check_size(name: str, size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise Problem(f"{name} is {size / MB:,.0f} MB, and the limit is {limit // MB} MB.")


def open_document(path: Path, limit: int = LARGEST_FILE) -> Document:
    name = clean_text(path.name)
    try:
        check_size(name, path.stat().st_size, limit)
        return Document(name, path.read_bytes())
    except OSError as error:
        raise Problem(f"{name} cannot be read: {error.strerror}.") from error


def unpack(document: Document) -> Iterator[Document]:
    """The document itself or, for a zip, each file in it and in the zips that it holds."""
    expanded = 0

    def within(outer: Document, depth: int) -> Iterator[Document]:
        nonlocal expanded
        if outer.kind != "zip":
            yield outer
            return
        if depth == DEEPEST_ZIP:
            raise Problem(f"{document.name} has zips nested more than {DEEPEST_ZIP} deep.")
        for path, content in entries_of(outer.name, open_archive(outer.name, outer.content)):
            expanded += len(content)
            if expanded > min(LARGEST_ARCHIVE, max(20 * MB, 300 * len(document.content))):
                raise Problem(f"{document.name} expands to over {expanded // MB:,} MB, which is too large.")
            name = clean_text(path.rpartition("/")[2])
            if not name.startswith(".") and "__MACOSX" not in path:
                yield from within(Document(f"{document.name}: {name}", content), depth + 1)

    return within(document, 0)
