"""Tables with a column for each interval of the day, turned into long ones."""

import re

import numpy as np
import pyarrow as pa

from schemas.errors import InputError
from tasks.ingest.cells.stamps import CLOCK
from tasks.ingest.cells.text import stacked
from tasks.ingest.clock import DAY_MINUTES, DAY_PERIODS
from tasks.ingest.vocabulary import TOTAL

WIDE_VALUE = "intervals"  # the long table's column of values
FEWEST_COLUMNS = 23
NUMBERED = re.compile(
    r"^(h|he|hr|hh|hour|hora|heure|stunde|uur|p|period|int|interval|t|v|value|kwh|kw)?[ _.-]*"
    r"(?P<number>\d{1,3})( ?kwh?)?$"
)


def unpivot(table: pa.Table) -> tuple[pa.Table, str]:
    """Return the table, long if it was not, and the first interval's heading, or "".

    A row's intervals follow one another.
    """
    columns = _interval_columns(table.column_names)
    if not columns:
        return table, ""
    kept = [
        index
        for index, name in enumerate(table.column_names)
        if index not in columns and not TOTAL(name)
    ]
    rows = np.arange(len(table)).repeat(len(columns))
    slots = np.tile(np.arange(len(columns)), len(table))
    long = table.select(kept).take(rows)
    if len(columns) > DAY_PERIODS[len(columns)]:
        long = long.append_column("period", pa.array(slots + 1))
    else:
        minutes = range(0, DAY_MINUTES, DAY_MINUTES // len(columns))
        clock = pa.array([f"{minute // 60:02}:{minute % 60:02}" for minute in minutes])
        long = long.append_column(
            "start time", pa.DictionaryArray.from_arrays(slots.astype(np.int32), clock)
        )
    values = stacked([table.column(index) for index in columns]).take(slots * len(table) + rows)
    return long.append_column(WIDE_VALUE, values), table.column_names[columns[0]]


def _interval_columns(headings: list[str]) -> list[int]:
    places = [_place(heading) for heading in headings]
    columns = [index for index, place in enumerate(places) if place is not None]
    if len(columns) < FEWEST_COLUMNS:
        return []
    first = headings[columns[0]]
    if first.isdigit() and int(first) > 1:
        return []  # meters with numbers for names
    count = DAY_PERIODS.get(len(columns))
    steps = np.diff([place for place in places if place is not None][:count]) % DAY_MINUTES
    if not count or len(set(steps)) > 1:
        raise InputError(
            f"the {len(columns)} columns of intervals do not cover a day evenly and in order"
        )
    return columns


def _place(heading: str) -> int | None:
    """A heading's minute of the day, or its number."""
    bare = re.sub(r"^[a-z]+[ _]|[ _]*[(\[]?[km]?wh?[)\]]?$", "", heading.lower())
    if clock := CLOCK.match(bare):
        hour = int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + 12 * (clock["half"] == "pm")
        return hour * 60 + int(clock["minute"])
    numbered = NUMBERED.match(heading.lower())
    return int(numbered["number"]) if numbered else None
