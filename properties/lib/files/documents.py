"""A file that someone gave us, known by its content and never by its name. A large one is read in pieces."""

import hashlib
import re
import tempfile
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader, BytesIO, TextIOWrapper
from pathlib import Path
from typing import Literal, TextIO
from zipfile import ZipFile

from properties.lib.errors import Problem
from properties.lib.files.archives import LARGEST_ARCHIVE, LARGEST_FILE, MB, blocks_of, open_archive
from properties.lib.files.sheets import Sheet, text_sheet
from properties.lib.files.workbooks import workbook_sheets
from properties.lib.text import clean_text

Kind = Literal["workbook", "zip", "text", "xml", "html", "other"]
DEEPEST_ZIP = 3
SAMPLE = 64_000
# Left to choose among all code pages, the detector takes a few accents in English for Czech or Mac Roman.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body)\b", re.I)
_BINARY = re.compile("[\x00-\x08]")
_TABLE_NAMES = (".xlsx", ".xls", ".xlsm", ".ods", ".csv", ".tsv", ".zip", ".dat")


@dataclass
class Document:
    name: str
    source: bytes | Path

    def open(self) -> BytesIO | BufferedReader:
        return BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open("rb")

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, bytes) else self.source.stat().st_size

    @cached_property
    def start(self) -> bytes:
        with self.open() as file:
            return file.read(5000)

    @cached_property
    def digest(self) -> str:
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def kind(self) -> Kind:
        if self.start.startswith(b"\xd0\xcf\x11\xe0"):
            return "workbook"
        if self.start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with self.open() as file:
                parts = set(open_archive(self.name, file).namelist())
            if parts & {"xl/workbook.xml", "xl/workbook.bin"} or b"opendocument.spreadsheet" in self.start[:200]:
                return "workbook"
            return "other" if parts & {"[Content_Types].xml", "mimetype"} else "zip"
        if not self.encoding or self.opening.startswith("%PDF") or len(_BINARY.findall(self.opening[:500])) > 2:
            return "other"
        if self.opening.startswith("<"):
            return "html" if _WEB_PAGE.search(self.opening[:2000]) else "xml"
        return "text"

    @cached_property
    def encoding(self) -> str | None:
        """None for what is not text."""
        from charset_normalizer import from_bytes

        best = from_bytes(self._first_accents(), cp_isolation=_ENCODINGS, threshold=1).best()
        return best.encoding if best else None

    def _first_accents(self) -> bytes:
        """The first piece that is not plain ASCII, ending on a whole character; or else the file's last piece."""
        piece = b""
        with self.open() as file:
            while piece.isascii() and (following := file.read(SAMPLE)):
                piece = following
            while not piece[-1:].isascii() and len(piece) < 2 * SAMPLE and (following := file.read(4)):
                piece += following
        return piece

    @cached_property
    def head(self) -> str:
        return self.start.decode(self.encoding or "ascii", "replace")

    @property
    def opening(self) -> str:
        """The first lines that hold anything."""
        return self.head.lstrip("\ufeff").lstrip().rstrip("\x00")

    def open_text(self) -> TextIO:
        return TextIOWrapper(self.open(), self.encoding or "ascii", "replace", newline="")

    def lines(self) -> Iterator[str]:
        """With their endings."""
        with self.open_text() as file:
            line = file.readline(MB).lstrip("\ufeff")
            while following := file.readline(MB):
                if following in ("\r", "\r\n") and line.endswith("\r"):  # converted to Windows endings twice
                    line = line[:-1] + following
                    continue
                yield line
                line = following
            if line := line.rstrip("\x00\x1a"):
                yield line

    @cached_property
    def sheets(self) -> list[Sheet]:
        """A workbook's sheets, one sheet for delimited text, and none for anything else."""
        self.check()
        if self.kind == "workbook":
            return workbook_sheets(self.name, self.open)
        return [text_sheet(self.name, self.lines)] if self.kind == "text" else []

    def check(self) -> None:
        """Refuse a file whose name promises a table that its content cannot hold."""
        if not self.name.lower().endswith(_TABLE_NAMES):
            return
        if self.size == len(self.start) and not self.start.strip():
            raise Problem(f"{self.name} is empty.")
        if self.kind == "html":
            raise Problem(
                f"{self.name} is a web page (HTML), not a data file. The site probably sent an error page: "
                "download it again in a browser."
            )
        if self.kind == "other":
            raise Problem(f"{self.name} is damaged, or is not a spreadsheet, a zip or text. Save it as CSV UTF-8.")


def check_size(name: str, size: int, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise Problem(f"{name} is {size / MB:,.0f} MB, and the limit is {limit // MB} MB.")


def open_document(path: Path) -> Document:
    name = clean_text(path.name)
    try:
        with path.open("rb") as file:
            if not path.is_file():  # a pipe can be read only once
                check_size(name, len(content := file.read(LARGEST_FILE + 1)))
                return Document(name, content)
            check_size(name, path.stat().st_size)
            return Document(name, path)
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
        with outer.open() as file:
            archive = open_archive(outer.name, file)
            for entry in archive.infolist():
                expanded += entry.file_size
                if expanded > min(LARGEST_ARCHIVE, max(20 * MB, 300 * document.size)):
                    raise Problem(f"{document.name} expands to over {expanded // MB:,} MB, which is too large.")
                name = clean_text(entry.filename.rpartition("/")[2])
                if name and not name.startswith(".") and "__MACOSX" not in entry.filename:
                    part = _extracted(f"{document.name}: {name}", outer.name, archive, entry.filename)
                    yield from within(part, depth + 1)

    return within(document, 0)


def _extracted(name: str, zip_name: str, archive: ZipFile, path: str) -> Document:
    """A large entry goes to a temporary file, which lasts as long as its document."""
    if archive.getinfo(path).file_size <= MB:
        return Document(name, b"".join(blocks_of(zip_name, archive, path)))
    copy = tempfile.NamedTemporaryFile(prefix="propure-")  # noqa: SIM115
    copy.writelines(blocks_of(zip_name, archive, path))
    copy.flush()
    document = Document(name, Path(copy.name))
    weakref.finalize(document, copy.close)
    return document
