"""Reading zips, which includes Excel workbooks, without letting one expand beyond reason."""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO

from properties.errors import Problem

MB = 1_000_000
LARGEST_FILE = 200 * MB
LARGEST_ARCHIVE = 2_000 * MB
MOST_ENTRIES = 20_000
# Tables shrink 5 to 30 times. Far more than that is padding.
GREATEST_RATIO = 150
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


def open_archive(name: str, content: bytes, limit: int = LARGEST_ARCHIVE) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(BytesIO(content))
    except _DAMAGE as error:
        raise Problem(f"{name} is cut off or damaged. Download or save it again.") from error
    entries = archive.infolist()
    sizes = [entry.file_size for entry in entries]
    if len(entries) > MOST_ENTRIES:
        raise Problem(f"{name} holds {len(entries):,} files, and the limit is {MOST_ENTRIES:,}.")
    if sum(sizes) > min(limit, max(20 * MB, GREATEST_RATIO * len(content))) or max(sizes, default=0) > LARGEST_FILE:
        raise Problem(
            f"{name} expands to {sum(sizes) // MB:,} MB, which is too large. The limits are {limit // MB:,} MB in all, "
            f"{LARGEST_FILE // MB} MB for one file, and {GREATEST_RATIO} times the packed size."
        )
    if any(entry.flag_bits & 1 for entry in entries):
        raise Problem(f"{name} is protected by a password. Save it without one.")
    return archive


def entries_of(name: str, archive: zipfile.ZipFile) -> Iterator[tuple[str, bytes]]:
    for entry in archive.infolist():
        if entry.is_dir():
            continue
        try:
            with archive.open(entry) as packed:
                # Asking for the declared size, and no more, bounds an entry that lies about it.
                content = packed.read(entry.file_size + 1)
        except _DAMAGE as error:
            raise Problem(f"{name} is cut off or damaged at {entry.filename}. Download or save it again.") from error
        yield entry.filename, content
