"""Numbers as people write them. The decimal mark is decided from the whole column."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Bools, Floats
from schemas.errors import InputError
from schemas.tables import UNREADABLE
from tasks.ingest.cells.text import distinct

NO_VALUE = {
    *("", "-", "--", "–", "?", "nan", "null", "none", "missing", "unknown", "unavailable"),
    *("na", "n/a", "#n/a", "n.a.", "n/e", "nd", "n/d", "#nv", "k.a."),
}
NUMBER = re.compile(r"^[-+−(]?[\d.,'\s]*\d(e[-+]?\d+)?[-)]?$", re.IGNORECASE)  # at a glance
SCIENTIFIC = r"^[-+]?\d*\.?\d+e[-+]?\d+$"  # means the same with either decimal mark
ACCOUNTANTS_MINUS = r"^\((\d.*)\)$|^(\d.*)-$"
MARKS = {"point": (".", ","), "comma": (",", ".")}  # decimal mark, thousands mark


def parse_numbers(column: pa.ChunkedArray, decimal: str | None) -> Floats:
    """Return NaN where there is no value and UNREADABLE where the cell is not a number."""
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        return np.asarray(column.cast(pa.float64(), safe=False))
    cells, places = distinct(column)
    cells = pc.replace_substring(pc.utf8_trim(pc.utf8_lower(cells), '"'), "−", "-")
    cells = pc.replace_substring_regex(cells, ACCOUNTANTS_MINUS, r"-\1\2")
    fits = {name: _fits(cells, *MARKS[name]) for name in ([decimal] if decimal else MARKS)}
    rows = np.bincount(places, minlength=len(cells))
    readable = {name: rows[fit].sum() for name, fit in fits.items()}
    best, *rivals = (
        _convert(cells, fits[name], MARKS[name][0])
        for name in fits
        if readable[name] == max(readable.values())
    )
    if rivals and not np.array_equal(best, rivals[0], equal_nan=True):
        # Machines write 1.234 with a decimal point. Thousands marks would leave some value
        # without one, or be a comma, which is as common as a decimal comma.
        digits = pc.filter(cells, pa.array(fits["point"]))
        whole = pc.match_substring_regex(digits, r"^[-+]?[1-9]\d{2}$")
        if pc.any(pc.or_(whole, pc.match_substring(digits, ","))).as_py():
            raise InputError(
                "the mark in numbers written like 1,234 or 1.234 could be a decimal or a "
                "thousands mark; pass --decimal point or comma"
            )
    return best[places]


def _fits(cells: pa.Array, decimal: str, thousands: str) -> Bools:
    marks = f"[{thousands}]", r"[ \x{a0}\x{202f}]", "['’]"  # of which a number uses one
    whole = r"(\d+|[1-9]\d{0,2}(" + "|".join(rf"({mark}\d{{3}})+" for mark in marks) + "))"
    pattern = rf"^[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?$|{SCIENTIFIC}"
    return np.asarray(pc.match_substring_regex(cells, pattern))


def _convert(cells: pa.Array, fits: Bools, decimal: str) -> Floats:
    given = cells.filter(fits)
    bare = pc.replace_substring_regex(given, rf"[^-+e\d{decimal}]", "")
    bare = pc.if_else(pc.match_substring_regex(given, SCIENTIFIC), given, bare)
    values = np.where(np.asarray(pc.is_in(cells, pa.array(NO_VALUE))), np.nan, UNREADABLE)
    values[fits] = np.asarray(pc.replace_substring(bare, decimal, ".").cast(pa.float64()))
    return values
