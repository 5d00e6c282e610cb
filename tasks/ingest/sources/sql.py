"""The rows of a query to a database that SQLAlchemy can reach."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from schemas.errors import InputError, WattloomError
from schemas.settings import Dataset
from tasks.ingest.read import interpret
from tasks.ingest.snapshot import Snapshot
from tasks.ingest.sources.address import address_of
from tasks.ingest.sources.delivery import Deliveries, Delivery

BATCH_ROWS = 50_000
READ_ONLY = {
    "mariadb": "START TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "postgresql": "SET TRANSACTION READ ONLY",
    "sqlite": "PRAGMA query_only = ON",
}


def deliveries(dataset: Dataset, stored: Snapshot | None) -> Deliveries:
    yield Delivery("", None, lambda: interpret(_fetch(dataset), dataset))


def _fetch(dataset: Dataset) -> pa.Table:
    # Without parameters, no driver takes a colon or a percent sign for a placeholder.
    options = {"no_parameters": True, "stream_results": True}
    try:
        with _connect(address_of(dataset)) as connection:  # which ends in a rollback
            if guard := READ_ONLY.get(connection.dialect.name):
                connection.exec_driver_sql(guard)
            with connection.exec_driver_sql(str(dataset.query), None, options) as result:
                names = list(result.keys())
                batches = [
                    [_array(cells) for cells in zip(*rows, strict=True)]
                    for rows in result.partitions(BATCH_ROWS)
                ]
    except SQLAlchemyError as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        words = str(cause).partition("\n")[0]  # which can quote the query or a cell
        raise InputError(
            f"the query failed: {words}", f"the query failed with {type(cause).__name__}"
        ) from None
    if not batches:
        raise InputError("the query gives no rows")
    return pa.table([_column(arrays) for arrays in zip(*batches, strict=True)], names=names)


def _connect(address: str) -> sqlalchemy.Connection:
    """No driver's message is passed on: it can take part of a mistyped password for the host."""
    try:
        url = sqlalchemy.make_url(address)
        if url.drivername in ("postgres", "postgresql"):
            query = {"connect_timeout": "30", **url.query}
            url = url.set(drivername="postgresql+psycopg", query=query)
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    except ImportError as error:
        remedy = "Wattloom's postgres extra" if error.name == "psycopg" else error.name
        raise InputError(f"the database's driver is missing; install {remedy}") from None
    except (SQLAlchemyError, ValueError):
        raise InputError(
            "the address names no known database; write it like postgresql://user@host/name"
        ) from None
    # SQLite would create the file.
    if engine.name == "sqlite" and not Path(url.database or "").is_file():
        raise InputError("the database's file does not exist")
    try:
        return engine.connect()
    except (SQLAlchemyError, TypeError, ValueError):
        raise WattloomError(
            "cannot connect to the database; check that it runs, and the address, user and password"
        ) from None


def _array(cells: Sequence[Any]) -> pa.Array:
    cells = [float(cell) if isinstance(cell, Decimal) else cell for cell in cells]
    try:
        array = pa.array(cells)
        if not isinstance(array.type, pa.BaseExtensionType):
            return array
    except (pa.ArrowException, OverflowError):
        pass
    # A type such as UUID, or the mix of types that SQLite allows in a column.
    return pa.array([None if cell is None else str(cell) for cell in cells], pa.string())


def _column(arrays: Sequence[pa.Array]) -> pa.ChunkedArray:
    """Join batches, whose types were each inferred from their own cells."""
    try:
        tables = [pa.table({"cells": array}) for array in arrays]
        return pa.concat_tables(tables, promote_options="permissive")["cells"]
    except pa.ArrowException:
        return pa.chunked_array([array.cast(pa.string()) for array in arrays])
