"""The time of day where it stands apart from the date: on the clock, or as a period's number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Floats
from schemas.errors import InputError
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.numbers import parse_numbers
from tasks.ingest.cells.stamps import REPEAT_MARK, parse_stamps
from tasks.ingest.cells.text import distinct
from tasks.ingest.clock import DAY_PERIODS, DAY_SECONDS
from tasks.ingest.layout.survey import Column
from tasks.ingest.layout.timestamps import Times, is_end, start_of
from tasks.ingest.layout.zones import zone_named_in

PARTS_OF_HOUR = [set(range(1, count + 1)) for count in (2, 4, 12)]


def with_clock(days: Times, column: Column) -> Times:
    texts, places = distinct(column.cells)
    if "25:00" in texts.to_pylist():  # no time on a clock, but the count of a long day's hours
        return with_periods(days, [column], [])
    starts = pc.replace_substring_regex(texts, r"(?i)^t|[\s\xa0]*(-|–|to)[\s\xa0]*\d.*$", "")
    if column.bare_clock:
        starts = pc.replace_substring_regex(pc.utf8_lpad(starts, 4, "0"), r"(\d\d)$", r":\1")
    wall, _ = parse_stamps(pc.binary_join_element_wise("1970-01-01 ", starts, ""), "ymd")
    wall[np.asarray(pc.equal(texts, ""))] = "NaT"
    seconds = wall - np.datetime64(0, "s")
    # Days that run from 01:00 to 24:00 are stamped at the ends of their intervals.
    to_24 = np.timedelta64(1, "D") in seconds and np.timedelta64(0) not in seconds
    return Times(
        days.stamps + seconds[places],
        f"{days.name} and {column.name}",
        zone=days.zone or zone_named_in(column.name),
        stamp="end" if to_24 or is_end(column) else None,
    )


def with_periods(days: Times, periods: list[Column], others: list[Column]) -> Times:
    """Periods count from 1 to the end of the day, or hours from 0."""
    column, minutes = _period_and_minutes(periods, others)
    texts, places = distinct(column.cells)
    bare = pc.replace_substring_regex(texts, rf"(?i)(\d)(:00|{REPEAT_MARK})$", r"\1")
    given = parse_numbers(pa.chunked_array([bare]), None)[places]
    readable = (given >= 0) & (given <= max(DAY_PERIODS))
    stamps = np.where(readable, days.stamps, np.datetime64("NaT"))
    numbers = np.where(readable, given, 1).astype(np.int64)
    count = next(count for most, count in DAY_PERIODS.items() if numbers.max() <= most)
    from_one = bool(numbers.min() > 0)
    if from_one and numbers.max() < count:
        raise InputError(
            f'"{column.name}" reaches neither the start nor the end of a day, so it is unclear'
        )
    seconds = (numbers - from_one) * (DAY_SECONDS // count)
    seconds += np.nan_to_num(minutes, posinf=0).astype(np.int64) * 60
    name = f"{days.name} and {column.name}"
    if from_one:
        return Times(stamps, name, zone=days.zone, stamp="start", elapsed=seconds)
    stamps += seconds.astype("m8[s]")
    return Times(stamps, name, zone=days.zone, stamp="end" if is_end(column) else None)


def _period_and_minutes(periods: list[Column], others: list[Column]) -> tuple[Column, Floats]:
    """The column that counts through the day, and the minutes that another adds to it."""
    part = next((one for one in periods if set(one.numbers) in PARTS_OF_HOUR), None)
    hours = [column for column in periods if column is not part]
    period = start_of(hours or periods)
    for column in others:
        if column.whole and names.MINUTE.only(column.name):
            return period, parse_numbers(column.cells, None)
    if part and hours:
        return period, (parse_numbers(part.cells, None) - 1) * 60 / part.numbers.max()
    return period, np.zeros(1)
