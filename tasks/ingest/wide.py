"""Tables with a column for each interval of the day, turned into long ones."""

import re

import numpy as np
import pyarrow as pa

from schemas.errors import InputError
from tasks.ingest.cells import stacked
from tasks.ingest.survey import CLOCK
from tasks.ingest.vocabulary import TOTAL

WIDE_VALUE = "intervals"

# Intervals in a day, and with the hour that autumn adds.
COUNTS = {count + extra: count for count in (24, 48, 96, 144, 288) for extra in (0, count // 24)}
NUMBERED = re.compile(
    r"^(h|he|hr|hh|hour|hora|heure|stunde|uur|p|period|int|interval|t|v|value|kwh|kw)?[ _.-]*"
    r"(\d{1,3})( ?kwh?)?$"
)


def _place(name: str) -> int | None:
    """A heading's minute of the day, or its number."""
    text = re.sub(r"^[a-z]+[ _]|[ _]*[(\[]?[km]?wh?[)\]]?$", "", name.lower())
    if found := CLOCK.match(text):
        hour = int(found[1]) % 12 + 12 * (found[5] == "pm") if found[5] else int(found[1])
        return hour * 60 + int(found[2])
    return int(numbered[2]) if (numbered := NUMBERED.match(name.lower())) else None


def unpivot(table: pa.Table) -> tuple[pa.Table, str]:
    """Return the table, long if it was not, and the first interval's heading, or ""."""
    places = {
        index: place
        for index, name in enumerate(table.column_names)
        if (place := _place(name)) is not None
    }
    if len(places) < 23:
        return table, ""
    heading = table.column_names[min(places)]
    steps, order = np.diff(list(places.values())) % 1440, list(places)
    if heading.isdigit() and places[order[0]] > 1:
        return table, ""  # meters with numbers for names
    if len(places) not in COUNTS or (steps[: COUNTS[len(places)] - 1] != steps[0]).any():
        raise InputError(
            f"the {len(places)} columns of intervals do not cover a day evenly and in order"
        )
    count, kept = (
        COUNTS[len(places)],
        [index for index in range(table.num_columns) if index not in places],
    )
    kept = [index for index in kept if not TOTAL(table.column_names[index])]
    long = table.select(kept).take(np.tile(np.arange(len(table)), len(order)))
    slots = np.arange(len(order)).repeat(len(table))
    if len(order) > count:
        long = long.append_column("period", pa.array(slots + 1))
    else:
        minutes = np.arange(count) * 1440 // count
        clock = pa.array([f"{minute // 60:02}:{minute % 60:02}" for minute in minutes])
        long = long.append_column(
            "start time", pa.DictionaryArray.from_arrays(slots.astype(np.int32), clock)
        )
    return long.append_column(
        WIDE_VALUE, stacked([table.column(index) for index in order])
    ), heading
