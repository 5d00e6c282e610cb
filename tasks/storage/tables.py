"""Writing long tables to a file of the user's choice."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from schemas.errors import InputError, WattloomError
from tasks.storage.folder import explain_os_error, replacing


def write_parquet(tables: Iterator[pd.DataFrame], file: BinaryIO) -> None:
    parts = (pa.Table.from_pandas(table, preserve_index=False, nthreads=1) for table in tables)
    first = next(parts)
    text = pa.dictionary(pa.int32(), pa.string())
    schema = pa.schema(
        [
            field.with_type(text) if pa.types.is_dictionary(field.type) else field
            for field in first.schema
        ]
    )
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part.cast(schema))


def write_csv(tables: Iterator[pd.DataFrame], file: BinaryIO) -> None:
    for number, table in enumerate(tables):
        texts = {
            str(name): table[name].cat.rename_categories(_inert)
            for name in table.select_dtypes("category")
        }
        table.assign(**texts).rename(columns=_inert).to_csv(file, header=number == 0, index=False)


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


WRITERS = {".parquet": write_parquet, ".csv": write_csv}


def require_format(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path}: the name must end in .parquet or .csv")


def first_column(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.suffix.lower() == ".csv":
            return str(pd.read_csv(path, nrows=0).columns[0])
        return str(pyarrow.parquet.read_schema(path).names[0])
    return None


@contextmanager
def saving(tables: Iterator[pd.DataFrame], path: Path) -> Iterator[None]:
    """Write the tables, and put the file in place only if the block then succeeds."""
    require_format(path)
    try:
        with replacing(path) as file:
            WRITERS[path.suffix.lower()](tables, file)
            yield
    except OSError as error:
        raise WattloomError(f"cannot write {path}: {explain_os_error(error)}") from None
