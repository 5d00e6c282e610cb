"""What one column of dates or timestamps says."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Dates, Floats, Ints
from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.numbers import parse_numbers
from tasks.ingest.cells.stamps import parse_stamps
from tasks.ingest.cells.text import distinct
from tasks.ingest.clock import DAY_SECONDS
from tasks.ingest.layout.survey import Column, preferring, quoted
from tasks.ingest.layout.zones import zone_named_in, zone_with

RANGE_END = r"(?i)(\d,?[t\pZ]\d[^/]*?)(\pZ+(-|–|to|bis|à)\pZ+|/\d{4}-).+$"  # after a time
SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "s")
UNIX_SECONDS = (1e9, 2e9)  # 2001 to 2033; from there on, ten digits are a date and an hour
MOST_OFFSETS = 12  # more are the ends of ranges such as 08:00-08:15


@dataclass(frozen=True)
class Times:
    stamps: Dates  # seconds, on the wall clock or in UTC
    name: str
    in_utc: bool = False
    zone: str | None = None  # that the file names or shows
    stamp: Literal["start", "end"] | None = None  # which end of its interval, where that is known
    elapsed: Ints | None = None  # seconds after `stamps`, which are then midnights

    @property
    def rough(self) -> Dates:
        """Without regard to zones, which is enough to tell whether two rows have one time."""
        return self.stamps if self.elapsed is None else self.stamps + self.elapsed.astype("m8[s]")

    def repeated(self, count: int) -> "Times":
        if count == 1:
            return self
        elapsed = None if self.elapsed is None else np.tile(self.elapsed, count)
        return replace(self, stamps=np.tile(self.stamps, count), elapsed=elapsed)


def is_end(column: Column) -> bool:
    return names.END(column.name) and not names.START(column.name)


def start_of(columns: list[Column]) -> Column:
    """Of several columns of one sort, the one with the intervals' starts."""
    most = max(len(column.distinct) for column in columns)
    first, *rivals = preferring(
        columns,
        lambda column: 2 * len(column.distinct) > most,
        lambda column: not names.RECORDED(column.name),
        lambda column: not is_end(column),
        lambda column: re.search(r"(?i)utc|gmt", column.name),
        lambda column: names.START(column.name),
    )
    if any(rival.sample != first.sample for rival in rivals):
        raise InputError(f"the time could be in {quoted([first, *rivals])}; pass --time")
    return first


def read_timestamps(column: Column, options: Reading) -> Times:
    times = _typed(column) or _counted(column, options) or _written(column, options)
    to_24 = any(re.search(r"[ t]24(:00|$)", cell) for cell in column.sample)
    from_0 = any(re.search(r"[ t]0?0(:00|$)", cell) for cell in column.sample)
    return replace(
        times,
        zone=times.zone or zone_named_in(column.name),
        stamp="end" if is_end(column) or (to_24 and not from_0) else None,
    )


def _typed(column: Column) -> Times | None:
    kind = column.cells.type
    if not (pa.types.is_timestamp(kind) or pa.types.is_date(kind)):
        return None
    stamps = column.cells.to_numpy()
    if stamps.dtype != "M8[s]":
        stamps = (stamps + np.timedelta64(500, "ms")).astype("M8[s]")
    zone = getattr(kind, "tz", None)
    return Times(stamps, column.name, in_utc=bool(zone), zone=zone)


def _counted(column: Column, options: Reading) -> Times | None:
    """A spreadsheet's days, or Unix time in seconds or milliseconds."""
    if not (column.numeric and len(column.numbers)):
        return None

    def seconds(tick: float) -> Floats:
        return (parse_numbers(column.cells, options.decimal) * tick).round()

    with np.errstate(invalid="ignore"):
        if column.serial:
            return Times(SPREADSHEET_EPOCH + seconds(DAY_SECONDS).astype("m8[s]"), column.name)
        for tick in (1, 1e-3):
            if UNIX_SECONDS[0] < column.numbers[0] * tick < UNIX_SECONDS[1]:
                return Times(seconds(tick).astype("M8[s]"), column.name, in_utc=True, zone="UTC")
    return None


def _written(column: Column, options: Reading) -> Times:
    texts, places = distinct(column.cells)
    starts = pc.replace_substring_regex(texts, RANGE_END, r"\1")
    wall, offsets = parse_stamps(starts, options.date_order)
    readable = ~np.isnat(wall)
    stated = ~np.isnan(offsets[readable])
    if not stated.any() or len(np.unique(offsets[readable])) > MOST_OFFSETS:
        return Times(wall[places], column.name)
    if not stated.all():
        raise InputError("some timestamps have a UTC offset and others have none")
    utc = wall - np.nan_to_num(offsets).astype("m8[s]")
    zone = options.timezone or zone_with(utc[readable], offsets[readable])
    return Times(utc[places], column.name, in_utc=True, zone=zone)
