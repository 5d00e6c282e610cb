"""A table of cells, which is what every format gives."""

from dataclasses import dataclass

import pyarrow as pa

MOST_COLUMNS = 10_000
Row = list[str]


@dataclass(frozen=True)
class Sheet:
    cells: pa.Table
    title: str = ""  # all that stands above the header


def from_rows(rows: list[Row], names: list[str]) -> pa.Table:
    padded = (row + [""] * (len(names) - len(row)) for row in rows)
    columns = list(zip(*padded, strict=False))[: len(names)] or [()] * len(names)
    return pa.table([pa.array(column, pa.string()) for column in columns], names)
