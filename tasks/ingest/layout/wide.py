"""Tables with a column for each interval of the day, turned into long ones."""

import re

import numpy as np
import pyarrow as pa

from schemas.errors import InputError
from tasks.ingest.cells.stamps import DATED, REPEAT_MARK
from tasks.ingest.cells.text import stacked
from tasks.ingest.clock import DAY_MINUTES, DAY_PERIODS
from tasks.ingest.vocabulary import STATUS, TOTAL

WIDE_VALUE = "intervals"  # the long table's column of values
FEWEST_COLUMNS = 23
TIMED = re.compile(
    r"(?<![\d:.])(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(:\d\d)?(?!\d)|(?= ?[ap]m\b))"
    r" ?(?P<half>[ap]m\b)?"
)
NUMBERED = re.compile(
    r"^(h|he|hr|hh|hour|hora|heure|stunde|uur|p|period|int|interval|t|v|value|kwh|kw)?[ _.-]*"
    rf"(?P<number>\d{{1,3}}){REPEAT_MARK}?[ _(\[]*(kwh?)?[])]?$"
)


def unpivot(table: pa.Table) -> tuple[pa.Table, str]:
    """Return the table, long if it was not, and the first interval's heading, or "".

    A row's intervals follow one another.
    """
    places = _interval_columns(table.column_names)
    if not (columns := list(places)):
        return table, ""
    kept = [
        index
        for index, name in enumerate(table.column_names)
        if index not in columns and not TOTAL(name)
    ]
    rows = np.arange(len(table)).repeat(len(columns))
    slots = np.tile(np.arange(len(columns)), len(table))
    long = table.select(kept).take(rows)
    order = _order_in_day(list(places.values()))
    if (count := max(order) + 1) > DAY_PERIODS[count]:
        long = long.append_column("period", pa.array(slots + 1))
    else:
        minutes = [place * DAY_MINUTES // count for place in order]
        clock = pa.array([f"{minute // 60:02}:{minute % 60:02}" for minute in minutes])
        long = long.append_column("start time", clock.dictionary_encode().take(slots))
    values = stacked([table.column(index) for index in columns]).take(slots * len(table) + rows)
    return long.append_column(WIDE_VALUE, values), table.column_names[columns[0]]


def _interval_columns(headings: list[str]) -> dict[int, int]:
    """From each such column's index to its minute of the day, or its number."""
    places = {index: _place(heading.lower()) for index, heading in enumerate(headings)}
    columns = {index: place for index, place in places.items() if place is not None}
    if len(set(columns.values())) < FEWEST_COLUMNS:
        return {}
    if np.median(np.diff(list(columns.values()))) < 0:  # the last interval stands first
        columns = dict(reversed(columns.items()))
    first = headings[next(iter(columns))]
    return {} if first.isdigit() and int(first) > 1 else columns  # meters with numbers for names


def _place(heading: str) -> int | None:
    if (timed := TIMED.search(heading)) and not (STATUS(heading) or DATED.search(heading)):
        hour = int(timed["hour"])
        if timed["half"]:
            hour = hour % 12 + 12 * (timed["half"] == "pm")
        return hour * 60 + int(timed["minute"] or 0)
    numbered = NUMBERED.match(heading)
    return int(numbered["number"]) if numbered else None


def _order_in_day(places: list[int]) -> list[int]:
    """Each column's interval, counted from 0. Those of an hour that the clock repeats recur."""
    count = DAY_PERIODS.get(len(places), 0)
    unique = list(dict.fromkeys(places))
    repeats_hour = len(unique) == count < len(places)
    # By half days, since the hour that ends at midnight is often headed 12 pm.
    steps = np.diff((unique if repeats_hour else places)[:count]) % (DAY_MINUTES // 2)
    if not count or len(set(steps)) > 1 or places[0] > steps[0]:
        raise InputError(
            f"the {len(places)} columns of intervals do not cover a day in order from midnight"
        )
    return list(map(unique.index, places)) if repeats_hour else list(range(len(places)))
