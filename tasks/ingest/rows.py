"""Which rows of a table are readings, and not totals, notes or repeats of the header."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Bools
from schemas.errors import InputError
from tasks.ingest.cells import distinct
from tasks.ingest.formats.sheet import DATED
from tasks.ingest.vocabulary import TOTAL

MOST_FOOTER_ROWS = 30


def _is_text(column: pa.ChunkedArray) -> bool:
    return bool(
        pa.types.is_dictionary(column.type)
        or pa.types.is_string(column.type)
        or pa.types.is_large_string(column.type)
    )


def reading_rows(table: pa.Table, only: str | None) -> pa.Table:
    if not len(table):
        raise InputError("the file has a header and no rows")
    wanted = _dated(table)
    if only:
        found = np.zeros(len(table), bool)
        for cells, places in map(distinct, filter(_is_text, table.columns)):
            found |= np.asarray(pc.equal(pc.utf8_lower(cells), only.lower()))[places]
        if not found.any():
            raise InputError(f'no row has a cell "{only}", which --only asks for')
        wanted &= found
    return table if wanted.all() else table.filter(wanted)


def _dated(table: pa.Table) -> Bools:
    """An unreadable date among the readings stays, so that it is reported."""
    middle = len(table) // 2
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_timestamp(column.type):
            return _above_footer(np.asarray(column[-MOST_FOOTER_ROWS:].is_null()), len(table))
        if _is_text(column) and any(
            DATED.match((column[row].as_py() or "").strip()) for row in (0, middle)
        ):
            cells, places = distinct(column)
            odd = np.flatnonzero(~np.asarray(pc.match_substring_regex(cells, r"^\d")))
            notes, labels = np.zeros((2, len(cells)), bool)
            for place, cell in zip(odd, cells.take(odd).to_pylist(), strict=True):
                notes[place] = not DATED.match(cell)
                labels[place] = notes[place] and (TOTAL(cell) or cell == name)
            return np.asarray(
                ~labels[places] & _above_footer(notes[places[-MOST_FOOTER_ROWS:]], len(table))
            )
    return np.ones(len(table), bool)


def _above_footer(undated: Bools, rows: int) -> Bools:
    """`undated` marks the table's last rows."""
    return np.asarray(np.arange(rows) < rows - np.logical_and.accumulate(undated[::-1]).sum())
