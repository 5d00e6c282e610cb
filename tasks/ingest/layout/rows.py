"""Which rows of a table are readings, and not totals, notes or repeats of the header."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Bools
from schemas.errors import InputError
from tasks.ingest.cells.stamps import DATED
from tasks.ingest.cells.text import distinct, is_text
from tasks.ingest.vocabulary import TOTAL

MOST_FOOTER_ROWS = 30


def reading_rows(table: pa.Table, only: str | None) -> tuple[pa.Table, pd.Index]:
    """Return the rows, and their places in the file, by which messages name them."""
    if not len(table):
        raise InputError("the file has a header and no rows")
    wanted = _dated(table)
    if only:
        wanted &= _holding(table, only)
    if wanted.all():
        return table, pd.RangeIndex(len(table))
    return table.filter(wanted), pd.Index(np.flatnonzero(wanted))


def _holding(table: pa.Table, text: str) -> Bools:
    rows = np.zeros(len(table), bool)
    for cells, places in map(distinct, filter(is_text, table.columns)):
        rows |= np.asarray(pc.equal(pc.utf8_lower(cells), text.lower()))[places]
    if not rows.any():
        raise InputError(f'no row has a cell "{text}", which --only asks for')
    return rows


def _dated(table: pa.Table) -> Bools:
    """An unreadable date among the readings stays, so that it is reported."""
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_timestamp(column.type):
            undated = np.asarray(column[-MOST_FOOTER_ROWS:].is_null())
            return _without_footer(np.ones(len(table), bool), undated)
        probes = (column[row].as_py() or "" for row in (0, len(table) // 2))
        if is_text(column) and any(DATED.match(cell.strip()) for cell in probes):
            cells, places = distinct(column)
            undated, skipped = np.zeros((2, len(cells)), bool)
            odd = np.flatnonzero(~np.asarray(pc.match_substring_regex(cells, r"^\d")))
            for place, cell in zip(odd, cells.take(odd).to_pylist(), strict=True):
                undated[place] = not DATED.match(cell)
                skipped[place] = undated[place] and (TOTAL(cell) or cell == name)
            return _without_footer(~skipped[places], undated[places[-MOST_FOOTER_ROWS:]])
    return np.ones(len(table), bool)


def _without_footer(wanted: Bools, undated: Bools) -> Bools:
    """`undated` marks the table's last rows."""
    footer = np.logical_and.accumulate(undated[::-1]).sum()
    wanted[len(wanted) - footer :] = False
    return wanted
