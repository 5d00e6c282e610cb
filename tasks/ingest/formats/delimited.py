"""Text with a separator."""

import codecs
import csv
import re
from pathlib import Path

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from schemas.errors import InputError
from tasks.ingest.formats import nem12
from tasks.ingest.formats.sheet import (
    DATED,
    HEAD_ROWS,
    Row,
    Sheet,
    Top,
    find_top,
    from_rows,
    no_header,
)

SEPARATORS = ";\t|,"
TEXT = pa.dictionary(pa.int32(), pa.string())  # so that each distinct cell is interpreted once
BLOCK_BYTES = 1 << 24
MOST_RAGGED = 100_000


def read_text(path: Path, head: bytes) -> Sheet:
    text = charset_normalizer.from_bytes(head).best()
    if text is None:
        raise InputError("the file is not text, Excel, Parquet, XML, gzip or zip")
    encoding = "utf8" if text.encoding in ("ascii", "utf_8") else text.encoding
    lines = re.split(r"\r\n|\r|\n", str(text).lstrip("\ufeff"))[:HEAD_ROWS]
    found = {separator: [_split(line, separator) for line in lines] for separator in SEPARATORS}
    for separator, rows in found.items():
        if nem12.recognised(rows):
            with codecs.open(str(path), encoding=encoding) as file:
                return nem12.read(_split(line, separator) for line in file)
    tops = {separator: top for separator, rows in found.items() if (top := find_top(rows))}
    if not tops:
        raise no_header()
    separator = max(
        tops, key=lambda one: (tops[one].dated_rows, not tops[one].names[0].startswith("column "))
    )
    top, rows = tops[separator], found[separator]
    if not any(map(any, rows[top.rows_above :])):
        raise InputError("the file has a header and no rows")
    try:
        cells = _read(path, encoding, separator, top, rows[top.rows_above :], typed=True)
    except pa.ArrowInvalid:
        cells = _read(path, encoding, separator, top, rows[top.rows_above :], typed=False)
    return Sheet(cells.rename_columns(top.names), top.title)


def _split(line: str, separator: str) -> Row:
    cells = next(
        csv.reader([line.rstrip("\r\n\x1a")], delimiter=separator, skipinitialspace=True), []
    )
    return [cell.strip("\ufeff \t\xa0") for cell in cells]


def _plain_type(cells: list[str]) -> pa.DataType:
    """Where the first cells can be read in one way only, Arrow may convert the column itself."""
    given = list(filter(None, cells))
    if given and all(re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?", cell) for cell in given):
        return pa.timestamp("s")
    plain = all(re.fullmatch(r"-?\d{1,9}(\.\d+)?", cell) for cell in given)
    return (
        pa.float64()
        if plain and any(re.search(r"\b0\.|\.(\d\d?|\d{4,})$", cell) for cell in given)
        else TEXT
    )


def _read(
    path: Path, encoding: str, separator: str, top: Top, head: list[Row], *, typed: bool
) -> pa.Table:
    lengths = [len(row) for row in head if any(row)]
    width, wanted = max(lengths, key=lengths.count), len(top.names)
    if any(any(row[wanted:]) for row in head if any(map(DATED.match, row))):
        raise _misfit(max(lengths), wanted)
    keys, ragged = [str(number) for number in range(max(width, wanted))], []

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row.text)
        return "skip" if len(ragged) < MOST_RAGGED else "error"

    sample = from_rows([row for row in head[:-1] if len(row) == width], keys)
    types = {key: _plain_type(sample[key].to_pylist()) if typed else TEXT for key in keys}
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(
            skip_rows=top.rows_above,
            column_names=keys[:width],
            encoding=encoding,
            block_size=BLOCK_BYTES,
        ),
        pyarrow.csv.ParseOptions(delimiter=separator, invalid_row_handler=set_aside),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=[""]),
    )
    for key in keys[width:]:
        table = table.append_column(key, pa.nulls(len(table), TEXT))
    # Rows of another length that have no date are notes and totals.
    rest = [row for text in ragged if any(map(DATED.match, row := _split(text, separator)))]
    with path.open("rb") as file:
        file.seek(-2, 2)
        ends_line = bool(set(file.read()) & set(b"\r\n"))
    last = _split(ragged[-1], separator) if ragged else [""]
    cut_short = not ends_line and len(last) < width and last[0][:1].isdigit()
    for row in [*rest, *([last] if cut_short else [])]:
        if any(row[wanted:]) or (cut_short and row is last):
            raise _misfit(len(row), wanted)
    if rest:
        if typed:
            raise pa.ArrowInvalid
        table = pa.concat_tables(
            [table.cast(pa.schema(types)), from_rows(rest, keys).cast(pa.schema(types))]
        )
    return table.select(keys[:wanted])


def _misfit(fields: int, wanted: int) -> InputError:
    return InputError(
        f"a row has {fields} fields and the header has {wanted}; the file may be cut short, or "
        "have decimal commas without quotes"
    )
