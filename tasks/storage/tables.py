"""Writing long tables to a file of the user's choice."""

from collections.abc import Iterator
from contextlib import contextmanager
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


def require_free(path: Path, flag: str) -> None:
    """Refuse a name that no table can have, or whose file would be a loss.

    Only synthetic data outside a release may be replaced, since it can be drawn again.
    """
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path}: the name must end in .parquet or .csv")
    if path.with_name("manifest.json").exists() and path.with_name("report.html").exists():
        raise InputError(f"{path} lies in a release, which never changes; choose another {flag}")
    if path.is_file() and path.stat().st_size and not _is_synthetic(path):
        raise InputError(f"{path} exists and is not synthetic data; choose another {flag}")


def _is_synthetic(path: Path) -> bool:
    try:
        if path.suffix.lower() == ".csv":
            names = list(pd.read_csv(path, nrows=0))
        else:
            names = pyarrow.parquet.read_schema(path).names
    except (OSError, ValueError):
        return False
    return names[:1] + names[-2:-1] == ["scenario", "timestamp"]


@contextmanager
def saving(tables: Iterator[pd.DataFrame], path: Path) -> Iterator[None]:
    """Write the tables, and put the file in place only if the block then succeeds."""
    try:
        with replacing(path) as file:
            WRITERS[path.suffix.lower()](tables, file)
            yield
    except OSError as error:
        raise WattloomError(f"cannot write {path}: {explain_os_error(error)}") from None
