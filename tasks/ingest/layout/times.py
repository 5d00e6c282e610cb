"""Which columns tell the time, and what they say together."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from gan.data import Dates, run_starts
from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.numbers import parse_numbers
from tasks.ingest.clock import DAY_SECONDS, HOUR_SECONDS
from tasks.ingest.formats.header import no_dates
from tasks.ingest.layout.survey import Column, named, preferring
from tasks.ingest.layout.time_of_day import with_clock, with_periods
from tasks.ingest.layout.timestamps import Times, is_end, read_timestamps, start_of
from tasks.ingest.layout.zones import zone_named_in, zone_with

SAMPLE = 5000  # rows that show whether dates have a time of day
FEWEST_ROWS = 24  # for midnights alone to be no chance


def find_times(columns: list[Column], options: Reading, title: str) -> tuple[Times, list[Column]]:
    """Return the times, and the other columns."""
    dated = [column for column in columns if column.dated]
    clocks = [column for column in columns if column.clock and not column.dated]
    others = [column for column in columns if column not in dated + clocks]
    if options.time:
        dated = [named(columns, options.time, "--time")]
        others = [column for column in others if column not in dated]
    periods = [column for column in others if column.whole and names.PERIOD(column.name)]
    if clocks or periods:  # then the time of a revision varies more than the date, and misleads
        dated = preferring(dated, lambda column: not names.RECORDED(column.name))

    times = _from_dated(dated, options) if dated else _from_parts(others)
    if times.in_utc and (clocks or periods):
        times = _as_dates(times)
    times = replace(times, zone=times.zone or _stated_zone(others, title))
    if _only_dates(times):
        times, others = _with_time_of_day(times, clocks, periods, others)
    if times.elapsed is None:
        times = _with_late_midnights(times)
        times = replace(times, stamp=options.stamp or times.stamp)
    if not times.stamp and names.START(times.name):
        times = replace(times, stamp="start")
    return times, [column for column in others if not _is_calendar(column)]


def _with_time_of_day(
    days: Times, clocks: list[Column], periods: list[Column], others: list[Column]
) -> tuple[Times, list[Column]]:
    if clocks:
        return with_clock(days, start_of(clocks)), others
    if periods := periods or list(filter(_may_count_periods, others)):
        unused = [column for column in others if column not in periods or _is_measured(column)]
        return with_periods(days, periods, others), unused
    if np.count_nonzero(~np.isnat(days.stamps)) >= FEWEST_ROWS:
        raise InputError(
            f'"{days.name}" has dates, and no column has times of day or numbered periods'
        )
    return days, others


def _from_dated(dated: list[Column], options: Reading) -> Times:
    column = start_of(dated)
    times = read_timestamps(column, options)
    # A column of local times beside one in UTC shows the zone.
    twins = [
        other
        for other in dated
        if not zone_named_in(other.name)
        and is_end(other) == is_end(column)
        and len(other.distinct) > 0.9 * len(column.distinct)
    ]
    if times.zone != "UTC" or not twins or twins[0] is column or options.timezone:
        return times
    offsets = (read_timestamps(twins[0], options).stamps - times.stamps) / np.timedelta64(1, "s")
    known = ~np.isnan(offsets)
    return replace(times, in_utc=True, zone=zone_with(times.stamps[known], offsets[known]))


def _from_parts(columns: list[Column]) -> Times:
    parts = {}
    for part, called in {"year": names.YEAR, "month": names.MONTH, "day": names.DAY}.items():
        column = next((column for column in columns if called.only(column.name)), None)
        if not column:
            raise no_dates()
        parts[part] = parse_numbers(column.cells, None)
    dates = pd.to_datetime(pd.DataFrame(parts).replace(np.inf, np.nan), errors="coerce")
    return Times(dates.to_numpy("M8[s]"), "year, month and day")


def _as_dates(times: Times) -> Times:
    """Midnights with an offset are dates, if another column has the time."""
    local = pd.DatetimeIndex(times.stamps, tz="UTC").tz_convert(times.zone).tz_localize(None)
    if (local.dropna() == local.dropna().normalize()).all():
        return replace(times, stamps=local.to_numpy("M8[s]"), in_utc=False)
    return times


def _stated_zone(columns: list[Column], title: str) -> str | None:
    cells = [
        column.sample[0]
        for column in columns
        if len(column.distinct) == 1 and "zone" in column.name.lower()
    ]
    remarks = re.findall(r"(?i)\b(?:times?|zone|zeit\w*)\b.*", title)
    return next(filter(None, map(zone_named_in, cells + remarks)), None)


def _with_late_midnights(times: Times) -> Times:
    """Where a date's rows run to 23:45 and then to 00:00, that is 24:00, and stamps are ends."""
    oldest_first, newest_first = times.stamps[:SAMPLE], times.stamps[::-1][:SAMPLE]
    if times.in_utc or not (_midnights_are_late(oldest_first) or _midnights_are_late(newest_first)):
        return times
    midnights = times.stamps == times.stamps.astype("M8[D]")
    return replace(times, stamps=times.stamps + midnights.astype("m8[D]"), stamp="end")


def _midnights_are_late(stamps: Dates) -> bool:
    seconds = stamps[~np.isnat(stamps)].view(np.int64)
    seconds = seconds[run_starts(seconds)] if len(seconds) else seconds
    back = -np.diff(seconds, prepend=seconds[:1])[seconds % DAY_SECONDS == 0]
    late = (back >= DAY_SECONDS - HOUR_SECONDS) & (back < DAY_SECONDS)
    return bool(len(late) and late.all())


def _only_dates(times: Times) -> bool:
    spread = times.stamps[:: 1 + len(times.stamps) // SAMPLE]
    sample = np.append(times.stamps[:SAMPLE], spread)
    return not (times.in_utc or (sample[~np.isnat(sample)].view(np.int64) % DAY_SECONDS).any())


def _may_count_periods(column: Column) -> bool:
    return column.counts_periods and not names.METER(column.name)


def _is_measured(column: Column) -> bool:
    """Such as "Hourly load" or "Wh per hour", whose names would pass for those of periods."""
    return names.LOAD(column.name) or bool(re.search(r"(?i)wh?\b|intervals", column.name))


def _is_calendar(column: Column) -> bool:
    parts = (names.YEAR.only, names.MONTH.only, names.DAY.only, names.MINUTE.only, names.PERIOD)
    return column.whole and any(part(column.name) for part in parts) and not _is_measured(column)
