"""Which rows of a table are readings, and not totals, notes or repeats of the header."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Bools
from schemas.errors import InputError
from tasks.ingest.cells.stamps import CLOCK, DATED
from tasks.ingest.cells.text import distinct, is_text
from tasks.ingest.vocabulary import TOTAL

MOST_FOOTER_ROWS = 30
SAMPLE = 200


def reading_rows(table: pa.Table, only: str | None) -> tuple[pa.Table, pd.Index]:
    """Return the rows, and their places in the file, by which messages name them."""
    if not len(table):
        raise InputError("the file has a header and no rows")
    table = pa.table([_filled_down(column) for column in table.columns], table.column_names)
    wanted = _readings(table)
    if only:
        wanted &= _holding(table, only)
    if wanted.all():
        return table, pd.RangeIndex(len(table))
    return table.filter(wanted), pd.Index(np.flatnonzero(wanted))


def _filled_down(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A date that stands only in its day's first row, as in merged cells, holds for the others."""
    if not (is_text(column) and DATED.match(column[0].as_py() or "")):
        return column
    head = column[:SAMPLE].to_pylist()
    if len(list(filter(None, head))) > len(head) / 12:
        return column
    text = column.cast(pa.string())
    return pc.fill_null_forward(pc.if_else(pc.equal(text, ""), None, text))


def _holding(table: pa.Table, text: str) -> Bools:
    rows = np.zeros(len(table), bool)
    for cells, places in map(distinct, filter(is_text, table.columns)):
        rows |= np.asarray(pc.equal(pc.utf8_lower(cells), text.lower()))[places]
    if not rows.any():
        raise InputError(f'no row has a cell "{text}", which --only asks for')
    return rows


def _readings(table: pa.Table) -> Bools:
    """An unreadable date among the readings stays, so that it is reported."""
    wanted = np.ones(len(table), bool)
    footer = None
    for name, column in zip(table.column_names, table.columns, strict=True):
        dated = pa.types.is_timestamp(column.type) or _looks(column, DATED)
        if dated and footer is None:
            footer = _footer_rows(column)
        if is_text(column) and (dated or _looks(column, CLOCK)):
            cells, places = distinct(column)
            odd = np.flatnonzero(~np.asarray(pc.match_substring_regex(cells, r"^\d")))
            texts = cells.take(odd).to_pylist()
            notes = odd[np.array([TOTAL(text) or text == name for text in texts], bool)]
            if len(notes):
                wanted &= ~np.isin(places, notes)
    wanted[len(table) - (footer or 0) :] = False
    return wanted


def _looks(column: pa.ChunkedArray, pattern: re.Pattern[str]) -> bool:
    probes = (column[row].as_py() or "" for row in (0, len(column) // 2))
    return is_text(column) and any(pattern.match(cell.strip().lower()) for cell in probes)


def _footer_rows(dates: pa.ChunkedArray) -> int:
    cells = (str(cell).strip() for cell in reversed(dates[-MOST_FOOTER_ROWS:].to_pylist()))
    return len(list(takewhile(lambda cell: not (cell[:1].isdigit() or DATED.match(cell)), cells)))
