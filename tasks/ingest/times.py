"""Which columns tell the time, and what they say."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Dates, Floats, Ints
from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest import vocabulary as names
from tasks.ingest.cells import distinct
from tasks.ingest.clock import zone_of
from tasks.ingest.columns import named, quoted
from tasks.ingest.formats.sheet import no_header
from tasks.ingest.numbers import parse_numbers
from tasks.ingest.stamps import parse_stamps
from tasks.ingest.survey import Column

RANGE_END = r"(?i)(\d|[ap]m|\))\s+(-|–|to|bis|à)\s+\S.*$"
SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "s")
ZONE_NAMES = {
    "utc": "UTC",
    "gmt": "UTC",
    "cet": "Europe/Berlin",
    "eet": "Europe/Athens",
    "wet": "Europe/Lisbon",
}


@dataclass(frozen=True)
class Times:
    stamps: Dates  # seconds, on the wall clock or in UTC
    name: str
    in_utc: bool = False
    zone: str | None = None  # that the file names or shows
    at_end: bool = False
    elapsed: Ints | None = None  # seconds after `stamps`, which are then midnights


def find_times(columns: list[Column], options: Reading, title: str) -> tuple[Times, list[Column]]:
    """Return the times, and the other columns."""
    dated = [column for column in columns if column.dated]
    clocks = [column for column in columns if column.clock and not column.dated]
    rest = [column for column in columns if column not in dated + clocks]
    if options.time:
        dated = [named(columns, options.time, "--time")]
        rest = [column for column in rest if column not in dated]
    if dated:
        day = _start_of(dated)
        times = _parse(day, options)
        times = _with_local_twin(times, day, dated, options)
    else:
        times, rest = _from_parts(rest)
    if times.in_utc and (
        clocks or any(column.whole and names.PERIOD(column.name) for column in rest)
    ):
        times = _as_dates(times)
    if not times.zone:
        stated = [
            *(
                column.sample[0]
                for column in rest
                if len(column.distinct) == 1 and "zone" in column.name.lower()
            ),
            *re.findall(r"(?i)\b(?:times?|zone|zeit\w*)\b.*", title),
        ]
        times = replace(times, zone=next(filter(None, map(_zone_in, stated)), None))
    known = times.stamps[:5000][~np.isnat(times.stamps[:5000])]
    if times.in_utc or (known.view(np.int64) % 86400).any():
        return times, [column for column in rest if not _is_calendar(column)]
    if clocks:
        times = _with_clock(times, _start_of(clocks))
    elif counts := [column for column in rest if column.whole and names.PERIOD(column.name)]:
        minutes = next(
            (column for column in rest if column.whole and names.MINUTE.only(column.name)), None
        )
        quarters = [column for column in counts if set(column.numbers) == {1, 2, 3, 4}]
        hours = [column for column in counts if column not in quarters[:1]] or counts
        parts = (parse_numbers(quarters[0].cells, None) - 1) * 15 if hours != counts else None
        times = _with_periods(
            times, _start_of(hours), parse_numbers(minutes.cells, None) if minutes else parts
        )
    return times, [column for column in rest if not _is_calendar(column)]


def _as_dates(times: Times) -> Times:
    """Midnights with an offset are dates, if another column has the time."""
    local = pd.DatetimeIndex(times.stamps, tz="UTC").tz_convert(times.zone).tz_localize(None)
    if (local.dropna() == local.dropna().normalize()).all():
        return replace(times, stamps=local.to_numpy("M8[s]"), in_utc=False)
    return times


def _is_calendar(column: Column) -> bool:
    parts = (names.YEAR.only, names.MONTH.only, names.DAY.only, names.MINUTE.only, names.PERIOD)
    return (
        column.whole
        and any(part(column.name) for part in parts)
        and not names.LOAD(column.name)
        and not re.search(r"(?i)wh?\b|intervals", column.name)
    )


def _is_end(column: Column) -> bool:
    return names.END(column.name) and not names.START(column.name)


def _start_of(columns: list[Column]) -> Column:
    """Of several columns of one sort, the one with the intervals' starts."""
    most = max(len(column.distinct) for column in columns)
    found = [column for column in columns if 2 * len(column.distinct) > most]
    found = [column for column in found if not _is_end(column)] or found
    for preferred in (re.compile(r"(?i)utc|gmt").search, names.START):
        found = [column for column in found if preferred(column.name)] or found
    if len(found) > 1 and any(column.sample != found[0].sample for column in found):
        raise InputError(f"the time could be in {quoted(found)}; pass --time")
    return found[0]


def _parse(column: Column, options: Reading) -> Times:
    cells = column.cells
    zone = _zone_in(column.name)
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        stamps = cells.to_numpy()
        stamps = (
            stamps
            if stamps.dtype == "M8[s]"
            else (stamps + np.timedelta64(500, "ms")).astype("M8[s]")
        )
        stated = getattr(cells.type, "tz", None)
        times = Times(stamps, column.name, bool(stated), stated or zone)
    elif (
        column.numeric
        and len(column.numbers)
        and (column.serial or 1e9 < column.numbers[0] < 1e10 or 1e12 < column.numbers[0] < 1e13)
    ):
        numbers = parse_numbers(cells, options.decimal)
        with np.errstate(invalid="ignore"):
            if column.serial:
                times = Times(
                    SPREADSHEET_EPOCH + (numbers * 86400).round().astype("m8[s]"),
                    column.name,
                    zone=zone,
                )
            else:
                times = Times(
                    (numbers / (1000 if column.numbers[0] > 1e12 else 1)).round().astype("M8[s]"),
                    column.name,
                    True,
                    "UTC",
                )
    else:
        texts, places = distinct(cells)
        texts = pc.replace_substring_regex(texts, RANGE_END, r"\1")
        wall, offsets = parse_stamps(texts, options.date_order)
        times = _placed(wall, offsets, column.name, zone, options)
        times = replace(times, stamps=times.stamps[places])
    to_24 = any(re.search(r"[ t]24:00", cell) for cell in column.sample) and not any(
        re.search(r"[ t]0?0:00", cell) for cell in column.sample
    )
    return replace(times, at_end=_is_end(column) or to_24)


def _placed(wall: Dates, offsets: Floats, name: str, zone: str | None, options: Reading) -> Times:
    readable = ~np.isnat(wall)
    stated = ~np.isnan(offsets[readable])
    if not stated.any():
        return Times(wall, name, zone=zone)
    if not stated.all():
        raise InputError("some timestamps have a UTC offset and others have none")
    utc = wall - np.nan_to_num(offsets).astype("m8[s]")
    return Times(utc, name, True, options.timezone or zone_of(utc[readable], offsets[readable]))


def _zone_in(name: str) -> str | None:
    if found := re.search(r"(?i)(utc|gmt) ?([-+])(\d\d?)(?::?(\d\d))?(?![\d:])", name):
        return f"{found[2]}{int(found[3]):02}:{found[4] or '00'}"
    found_zones = [zone for word, zone in ZONE_NAMES.items() if word in names.words(name).split()]
    return "Europe/London" if "bst" in names.words(name).split() else next(iter(found_zones), None)


def _with_local_twin(times: Times, column: Column, dated: list[Column], options: Reading) -> Times:
    """A column of local times beside one in UTC shows the zone."""
    twins = [
        other
        for other in dated
        if not _zone_in(other.name)
        and _is_end(other) == _is_end(column)
        and len(other.distinct) > 0.9 * len(column.distinct)
    ]
    if times.zone != "UTC" or not twins or twins[0] is column or options.timezone:
        return times
    offsets = (_parse(twins[0], options).stamps - times.stamps) / np.timedelta64(1, "s")
    known = ~np.isnan(offsets)
    return replace(times, in_utc=True, zone=zone_of(times.stamps[known], offsets[known]))


def _from_parts(columns: list[Column]) -> tuple[Times, list[Column]]:
    parts = [
        next((column for column in columns if kind.only(column.name)), None)
        for kind in (names.YEAR, names.MONTH, names.DAY)
    ]
    if not all(parts):
        raise no_header()
    numbers = {
        key: parse_numbers(part.cells, None)
        for key, part in zip(("year", "month", "day"), parts, strict=True)
        if part
    }
    dates = pd.to_datetime(pd.DataFrame(numbers).replace(np.inf, np.nan), errors="coerce")
    return Times(dates.to_numpy("M8[s]"), "year, month and day"), columns


def _with_clock(days: Times, column: Column) -> Times:
    texts, places = distinct(column.cells)
    starts = pc.replace_substring_regex(texts, r"(?i)^t|[\s\xa0]*(-|–|to)[\s\xa0]*\d.*$", "")
    starts = pc.replace_substring_regex(starts, r"^(\d\d?)$", r"\1:00")
    wall, _ = parse_stamps(pc.binary_join_element_wise("1970-01-01 ", starts, ""), "ymd")
    wall[np.asarray(pc.equal(starts, ""))] = "NaT"
    seconds = wall - np.datetime64(0, "s")
    # Days that run from 01:00 to 24:00 are stamped at the ends of their intervals.
    ending = np.timedelta64(1, "D") in seconds and np.timedelta64(0) not in seconds
    name, zone = f"{days.name} and {column.name}", days.zone or _zone_in(column.name)
    return Times(
        days.stamps + seconds[places], name, zone=zone, at_end=bool(ending) or _is_end(column)
    )


def _with_periods(days: Times, column: Column, minutes: Floats | None) -> Times:
    """Periods count from 1 to the end of the day, or hours from 0."""
    given = parse_numbers(column.cells, None)
    readable = (given >= 0) & (given <= 300)
    stamps = np.where(readable, days.stamps, np.datetime64("NaT"))
    numbers = np.where(readable, given, 1).astype(np.int64)
    count = next(count for count in (24, 48, 96, 144, 288, 300) if numbers.max() <= count * 25 / 24)
    first = int(numbers.min() > 0 and numbers.max() >= count)
    if numbers.min() > 0 and not first:
        raise InputError(
            f'"{column.name}" reaches neither the start nor the end of a day, so it is unclear'
        )
    seconds = (numbers - first) * (86400 // count)
    if minutes is not None:
        seconds += np.nan_to_num(minutes, posinf=0).astype(np.int64) * 60
    name = f"{days.name} and {column.name}"
    return (
        Times(stamps, name, zone=days.zone, elapsed=seconds)
        if first
        else Times(stamps + seconds.astype("m8[s]"), name, zone=days.zone)
    )
