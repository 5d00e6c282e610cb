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
            break
        if _is_text(column) and any(
            DATED.match((column[row].as_py() or "").strip()) for row in (0, middle)
        ):
            cells, places = distinct(column)
            odd = np.flatnonzero(
                ~np.asarray(
                    pc.match_substring_regex(cells, r"^(\w+,? )?\d+([-/. ,]+\w+[-/. ]+\d|\d{7})")
                )
            )
            labels = np.zeros(len(cells), bool)
            labels[odd] = [TOTAL(cell) or cell == name for cell in cells.take(odd).to_pylist()]
            wanted = ~labels[places]
            footer = np.isin(places[-MOST_FOOTER_ROWS:], odd)
            wanted[len(wanted) - np.logical_and.accumulate(footer[::-1]).sum() :] = False
            return np.asarray(wanted)
    wanted = np.ones(len(table), bool)
    for column in [column for column in table.columns if pa.types.is_timestamp(column.type)][:1]:
        footer = np.asarray(column[-MOST_FOOTER_ROWS:].is_null())
        wanted[len(wanted) - np.logical_and.accumulate(footer[::-1]).sum() :] = False
    return wanted
