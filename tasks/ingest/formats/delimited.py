"""Text with a separator."""

import csv
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from typing import NamedTuple

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from schemas.errors import InputError
from tasks.ingest.cells.stamps import DATED
from tasks.ingest.formats import nem12
from tasks.ingest.formats.header import HEAD_ROWS, Top, find_top, no_dates
from tasks.ingest.formats.sheet import Row, Sheet, from_rows

UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
ENCODINGS = [*UNICODE, "cp1252", "cp1254", "latin_1"]
SEPARATORS = ";\t|,"
TEXT = pa.dictionary(pa.int32(), pa.string())  # so that each distinct cell is interpreted once
BLOCK_BYTES = 1 << 22
MOST_RAGGED = 100_000
ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")
DOTTED_CLOCK = re.compile(r"[012]?\d\.[0-5][05]")  # as a number, 13.30 would lose its zero
PLAIN_NUMBER = re.compile(r"-?\d{1,9}(\.\d+)?")
DECIMAL_POINT = re.compile(r"\b0\.|\.(\d\d?|\d{4,})$")  # which cannot be a thousands mark


class Ragged(NamedTuple):
    cells: Row
    rows_above: int  # of the usual width, which Arrow counts only without threads


@dataclass(frozen=True)
class Body:
    """The rows below the header."""

    path: Path
    encoding: str
    separator: str
    rows_above: int
    width: int  # of most rows

    def read(
        self, types: dict[str, pa.DataType], *, threads: bool
    ) -> tuple[pa.Table, list[Ragged]]:
        """Return the rows of the usual width, and the others."""
        ragged: list[Ragged] = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            usual_above = (row.number or 0) - 1 - self.rows_above - len(ragged)
            ragged.append(Ragged(_split(row.text, self.separator), usual_above))
            return "skip" if len(ragged) < MOST_RAGGED else "error"

        table = pyarrow.csv.read_csv(
            self.path,
            pyarrow.csv.ReadOptions(
                use_threads=threads,
                skip_rows=self.rows_above,
                column_names=list(types)[: self.width],
                encoding=self.encoding,
                block_size=BLOCK_BYTES,
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator, invalid_row_handler=set_aside),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=[""]),
        )
        return table, ragged

    def stops_in(self, row: Row) -> bool:
        """Whether the file was cut short in its last ragged row."""
        with self.path.open("rb") as file:
            file.seek(-2, os.SEEK_END)
            ends_line = bool(set(file.read()) & set(b"\r\n"))
        return not ends_line and len(row) < self.width and "".join(row[:1])[:1].isdigit()


def read_text(path: Path, head: bytes) -> Sheet:
    text = charset_normalizer.from_bytes(head, cp_isolation=ENCODINGS).best()
    if text is None:
        raise InputError("the file is not text, Excel, Parquet, XML, gzip or zip")
    encoding = "utf8" if text.encoding in ("ascii", "utf_8") else text.encoding
    lines = re.split(r"\r\n|\r|\n", str(text).lstrip("\ufeff"))[:HEAD_ROWS]
    heads = {separator: _head_rows(lines, separator) for separator in SEPARATORS}
    for separator, rows in heads.items():
        if nem12.recognised(rows):
            with path.open(encoding=encoding) as file:
                return nem12.read(_split(line, separator) for line in file)
    tops = {separator: top for separator, rows in heads.items() if (top := find_top(rows))}
    if not tops:
        raise no_dates()
    separator = max(tops, key=lambda separator: _merit(tops[separator]))
    top = tops[separator]
    rows = list(filter(any, heads[separator][top.rows_above :]))
    if not rows:
        raise InputError("the file has a header and no rows")
    body = Body(path, encoding, separator, top.rows_above, width=mode(map(len, rows)))
    return Sheet(_read(body, rows, len(top.names)).rename_columns(top.names), top.title)


def _merit(top: Top) -> tuple[int, bool]:
    """The right separator shows the most dates, and a header."""
    return top.dated_rows, not top.names[0].startswith("column ")


def _head_rows(lines: list[str], separator: str) -> list[Row]:
    """A row for each line. One with a line break in a quoted cell is followed by an empty one."""
    rows: list[Row] = []
    reader = csv.reader((f"{line} " for line in lines), delimiter=separator, skipinitialspace=True)
    for cells in reader:
        rows += [_trimmed(cells), *[[]] * (reader.line_num - len(rows) - 1)]
    return rows


def _split(line: str, separator: str) -> Row:
    return _trimmed(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))


def _trimmed(cells: Row) -> Row:
    return [cell.strip("\ufeff \t\r\n\xa0\x1a") for cell in cells]


def _is_dated(row: Row) -> bool:
    return any(map(DATED.match, row))


def _read(body: Body, head: list[Row], named: int) -> pa.Table:
    """Return the `named` columns that the header has."""
    _refuse_overlong(filter(_is_dated, head), named)
    keys = [str(number) for number in range(max(body.width, named))]
    sample = from_rows([row for row in head[:-1] if len(row) == body.width], keys)
    types = {key: _plain_type(sample[key].to_pylist()) for key in keys}
    as_text = dict.fromkeys(keys, TEXT)
    try:
        table, ragged = body.read(types, threads=True)
    except pa.ArrowInvalid:  # a later cell is not as plain as the first
        table, ragged = body.read(as_text, threads=True)
    if ragged and body.stops_in(ragged[-1].cells):
        raise _misfit(len(ragged[-1].cells), named)
    # Ragged rows without a date are notes and totals.
    if any(_is_dated(row.cells) for row in ragged):
        table, ragged = body.read(as_text, threads=False)
    for key in keys[body.width :]:
        table = table.append_column(key, pa.nulls(len(table), TEXT))
    if dated := [row for row in ragged if _is_dated(row.cells)]:
        _refuse_overlong((row.cells for row in dated), named)
        table = _put_back(dated, table)
    return table.select(keys[:named])


def _put_back(ragged: list[Ragged], table: pa.Table) -> pa.Table:
    """In their own places, since the order of rows tells the passes of a repeated hour apart."""
    extra = from_rows([row.cells for row in ragged], table.column_names).cast(table.schema)
    places = [row.rows_above for row in ragged]
    order = np.insert(np.arange(len(table)), places, len(table) + np.arange(len(extra)))
    return pa.concat_tables([table, extra]).take(order)


def _plain_type(cells: list[str]) -> pa.DataType:
    """Where the first cells can be read in one way only, Arrow may convert the column itself."""
    given = list(filter(None, cells))
    if given and all(map(ISO_TIME.fullmatch, given)):
        return pa.timestamp("s")
    if all(map(DOTTED_CLOCK.fullmatch, given)):
        return TEXT
    if all(map(PLAIN_NUMBER.fullmatch, given)) and any(map(DECIMAL_POINT.search, given)):
        return pa.float64()
    return TEXT


def _refuse_overlong(rows: Iterable[Row], named: int) -> None:
    for row in rows:
        if any(row[named:]):
            raise _misfit(len(row), named)


def _misfit(fields: int, named: int) -> InputError:
    return InputError(
        f"a row has {fields} fields and the header has {named}; the file may be cut short, or "
        "have decimal commas without quotes"
    )
