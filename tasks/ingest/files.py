"""From a file to a table with a header, whose cells are not yet interpreted."""

import csv
import re
from pathlib import Path

import charset_normalizer
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from schemas.errors import InputError
from tasks.ingest.columns import is_time

HEAD_BYTES = 1 << 16
SEPARATORS = ",;\t|"
TEXT = pa.dictionary(pa.int32(), pa.string())  # so that each distinct cell is interpreted once


def read_table(path: Path) -> pa.Table:
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if not head.strip():
            raise InputError("the file is empty")
        if head.startswith(b"PAR1"):
            return _read_parquet(path)
        return _read_delimited(path, head)
    except (pa.ArrowException, UnicodeError, csv.Error):
        # Arrow's own message quotes the row.
        raise InputError("the file is damaged, cut short, or neither CSV nor Parquet") from None
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror or 'it is damaged'}") from None


def _read_parquet(path: Path) -> pa.Table:
    table = pyarrow.parquet.read_table(
        path, read_dictionary=pyarrow.parquet.read_schema(path).names
    )
    return table.select([name for name in table.column_names if not name.startswith("__index")])


def _read_delimited(path: Path, head: bytes) -> pa.Table:
    text = charset_normalizer.from_bytes(head).best()
    if text is None:
        raise InputError("the file is neither CSV nor Parquet")
    line, separator, names = _find_header(re.split(r"\r\n|\r|\n", str(text)))
    ragged = []

    def skip_blank(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.strip(separator + ' \t"\x1a'):
            ragged.append(row.actual_columns)
            return "error"
        return "skip"

    keys = [str(number) for number in range(len(names))]
    try:
        table = pyarrow.csv.read_csv(
            path,
            pyarrow.csv.ReadOptions(
                skip_rows=line + 1,
                column_names=keys,
                encoding="utf8" if text.encoding in ("ascii", "utf_8") else text.encoding,
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, invalid_row_handler=skip_blank),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, TEXT)),
        )
    except pa.ArrowInvalid as error:
        if ragged:
            raise InputError(
                f"a row has {ragged[0]} fields and the header has {len(names)}; "
                "the file may be cut short, or have unquoted decimal commas or a footer"
            ) from None
        if "Empty CSV" in str(error) or "Could not skip" in str(error):
            raise InputError("the file has a header and no rows") from None
        raise
    return table.rename_columns(names)


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """Find the first line that names a time column beside another column."""
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip("\ufeff \xa0") for cell in cells]
            dated = any(re.match(r"\d{1,4}[-/.]\d", name) for name in names)
            if sum(map(bool, names)) > 1 and any(map(is_time, names)) and not dated:
                return number, separator, names
    raise InputError(
        'found no header with a "timestamp" column; expected timestamp, then load_kw or price, '
        "and meter_id for a fleet"
    )
