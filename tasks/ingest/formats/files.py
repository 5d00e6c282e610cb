"""Recognise a file by its content, and unpack it if need be."""

import csv
import gzip
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

import pyarrow as pa
import pyarrow.parquet

from schemas.errors import InputError
from tasks.ingest.formats.delimited import read_text
from tasks.ingest.formats.sheet import MOST_COLUMNS, Sheet

HEAD_BYTES = 1 << 18
MOST_BYTES = 8 << 30  # of a file, packed or unpacked
MOST_DOCUMENT_BYTES = 512 << 20  # of XML or a workbook, which are held in memory whole
MOST_PACKING = 200  # unpacked over packed size, past the first 64 MiB
MOST_MEMBERS = 1000
MOST_CELLS = 2_000_000_000
PARQUET, ZIP, GZIP, OLD_EXCEL = b"PAR1", b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
NOT_DATA = (".pdf", ".html", ".md", ".xsl", ".xslt", ".png", ".json")


def read_sheets(path: Path, *, packed: bool = False) -> Iterator[Sheet]:
    try:
        _within(path.stat().st_size, MOST_BYTES, "the file")
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
            if file.read(1):
                head = _to_whole_characters(head)
        if not head.strip():
            raise InputError("the file is empty")
        yield from _by_content(path, head, packed)
    except (pa.ArrowException, UnicodeError, csv.Error, EOFError, zlib.error, zipfile.BadZipFile):
        # Arrow's own message quotes the row.
        raise InputError(
            "the file is damaged or cut short, or is text that must be saved as UTF-8"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror or 'it is damaged'}") from None


def _to_whole_characters(head: bytes) -> bytes:
    """No character goes on past a group of four bytes that are all ASCII."""
    end = next((end for end in range(len(head), 0, -4) if head[end - 4 : end].isascii()), None)
    return head[:end]


def _within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit >> 20:,} MiB")


def _by_content(path: Path, head: bytes, packed: bool) -> Iterator[Sheet]:
    members = _members(path) if head.startswith(ZIP) else []
    if head.startswith(PARQUET):
        yield Sheet(_read_parquet(path))
    elif head.startswith(OLD_EXCEL) or any(one.filename.startswith("xl/") for one in members):
        from tasks.ingest.formats.excel import read_workbook

        size = sum(member.file_size for member in members) or path.stat().st_size
        _within(size, MOST_DOCUMENT_BYTES, "the workbook")
        yield from read_workbook(path)
    elif members or head.startswith(GZIP):
        if packed:
            raise InputError("the file is an archive inside an archive; unpack it first")
        yield from _unpacked(path, members)
    elif head.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
        from tasks.ingest.formats.green_button import read_feed

        _within(path.stat().st_size, MOST_DOCUMENT_BYTES, "the XML")
        yield read_feed(path)
    else:
        yield read_text(path, head)


def _members(path: Path) -> list[zipfile.ZipInfo]:
    with zipfile.ZipFile(path) as archive:
        return archive.infolist()


def _unpacked(path: Path, members: list[zipfile.ZipInfo]) -> Iterator[Sheet]:
    limit = min(MOST_BYTES, (64 << 20) + MOST_PACKING * path.stat().st_size)
    if not members:
        with gzip.open(path) as stream:
            yield from _copied(stream, limit)
        return
    _within(sum(member.file_size for member in members), limit, "the unpacked content")
    names = sorted(member.filename for member in members if _is_data(member))
    if not 0 < len(names) <= MOST_MEMBERS or any(member.flag_bits & 1 for member in members):
        raise InputError(f"a zip must hold 1 to {MOST_MEMBERS:,} data files, without a password")
    with zipfile.ZipFile(path) as archive:
        for name in names:
            with archive.open(name) as stream:
                yield from _copied(stream, limit)


def _is_data(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename.lower())
    hidden = any(part.startswith((".", "__macosx", "readme")) for part in path.parts)
    return not (member.is_dir() or hidden or path.suffix in NOT_DATA)


def _copied(stream: IO[bytes] | gzip.GzipFile, limit: int) -> Iterator[Sheet]:
    with tempfile.TemporaryDirectory(prefix="wattloom-") as scratch:
        with (path := Path(scratch, "unpacked")).open("wb") as file:
            while block := stream.read(1 << 22):
                _within(file.tell() + len(block), limit, "the unpacked content")
                file.write(block)
        yield from read_sheets(path, packed=True)


def _read_parquet(path: Path) -> pa.Table:
    about = pyarrow.parquet.read_metadata(path)
    if about.num_columns > MOST_COLUMNS or about.num_rows * about.num_columns > MOST_CELLS:
        raise InputError(f"the limits are {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells")
    return pyarrow.parquet.read_table(path, read_dictionary=about.schema.names)
