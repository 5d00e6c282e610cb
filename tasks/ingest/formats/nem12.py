"""NEM12, Australia's format for interval data. Its times are market time, kept as written."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from schemas.errors import InputError
from tasks.ingest.clock import DAY_MINUTES, DAY_SECONDS
from tasks.ingest.formats.sheet import Row, Sheet

RECORDS = ("100", "200", "300", "400", "500", "900")
NULL_QUALITY = "N"
METER, SUFFIX, UNIT, MINUTES = 1, 4, 7, 8  # fields of a 200 record
ENERGY = ("E", "B")  # suffixes for energy taken and given; others are reactive power and the like


class Day(NamedTuple):
    stream: Row  # its 200 record
    midnight: np.datetime64
    values: Row


def recognised(rows: list[Row]) -> bool:
    top = list(filter(any, rows))[:8]  # a title may stand above
    named = any(row[:2] == ["100", "NEM12"] for row in top)
    return named or ("200", "300") in pairwise(row[0] for row in top)


def read(rows: Iterable[Row]) -> Sheet:
    days = [day for day in _days(rows) if day.stream[SUFFIX].upper().startswith(ENERGY)]
    if not days:
        raise InputError("the NEM12 file has no readings of energy")
    counts = [len(day.values) for day in days]
    seconds = np.concatenate([np.arange(0, DAY_SECONDS, DAY_SECONDS // count) for count in counts])
    table = {"timestamp": np.repeat([day.midnight for day in days], counts) + seconds}
    for name, field in {"meter_id": METER, "channel": SUFFIX, "unit": UNIT}.items():
        table[name] = np.repeat([day.stream[field] for day in days], counts)
    # The exponent marks a number that needs no decision about its decimal mark.
    load = [f"{value}e0" if value else "" for day in days for value in day.values]
    return Sheet(pa.table({**table, "load": load}))


def _days(rows: Iterable[Row]) -> list[Day]:
    days: list[Day] = []
    stream: Row = []
    record = ""
    try:
        for line, row in enumerate(rows, 1):
            if not any(row):
                continue
            record = row[0]
            if stream and record not in RECORDS:
                raise InputError(f"line {line} is no NEM12 record")
            if record == "200":
                stream = row
            elif record == "300":
                days.append(_day(stream, row))
            elif record == "400" and row[3] == NULL_QUALITY:
                for interval in range(int(row[1]) - 1, int(row[2])):
                    days[-1].values[interval] = ""
    except (IndexError, ValueError, ZeroDivisionError):
        raise InputError(f"the NEM12 record in line {line} is damaged or cut short") from None
    if record != "900":
        raise InputError("the NEM12 file is cut short before its closing 900")
    return days


def _day(stream: Row, row: Row) -> Day:
    _, date, *fields = row
    count = DAY_MINUTES // int(stream[MINUTES])
    quality = fields[count]
    if not quality[:1].isalpha():
        raise ValueError
    midnight = np.datetime64(f"{date[:4]}-{date[4:6]}-{date[6:]}", "s")
    return Day(stream, midnight, [""] * count if quality == NULL_QUALITY else fields[:count])
