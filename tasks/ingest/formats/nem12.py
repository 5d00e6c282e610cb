"""NEM12, Australia's format for interval data. Its times are market time, kept as written."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from schemas.errors import InputError
from tasks.ingest.formats.sheet import Row, Sheet

NULL_QUALITY = "N"


def recognised(rows: list[Row]) -> bool:
    kinds = [row[0] for row in rows if any(row)][:4]
    return kinds[:1] in (["100"], ["200"]) and "200" in kinds and "300" in kinds


def read(rows: Iterable[Row]) -> Sheet:
    days: list[tuple[Row, str, Row]] = []  # the stream's 200 record, the date, the values
    stream, kind = [], ""
    try:
        for row in filter(any, rows):
            kind = row[0]
            if kind == "200":
                stream = row
            elif kind == "300":
                count = 1440 // int(stream[8])
                values, quality = row[2 : 2 + count], row[2 + count]
                if not quality[:1].isalpha():
                    raise ValueError
                days.append((stream, row[1], [""] * count if quality == NULL_QUALITY else values))
            elif kind == "400" and row[3] == NULL_QUALITY:
                days[-1][2][int(row[1]) - 1 : int(row[2])] = [""] * (int(row[2]) - int(row[1]) + 1)
        # Streams E and B are energy taken and given; the rest are reactive power and the like.
        days = [day for day in days if day[0][4][:1].upper() in ("E", "B")]
        midnights = np.array([f"{date[:4]}-{date[4:6]}-{date[6:]}" for _, date, _ in days], "M8[s]")
    except (IndexError, ValueError, ZeroDivisionError):
        raise InputError(f"a NEM12 record {kind} is damaged or cut short") from None
    if kind != "900" or not days:
        raise InputError("the NEM12 file has no readings, or is cut short before its closing 900")
    counts = [len(values) for *_, values in days]
    starts = np.repeat(midnights, counts) + np.concatenate(
        [np.arange(0, 86400, 86400 // n) for n in counts]
    )
    columns = {"meter_id": 1, "channel": 4, "unit": 7}
    table = {
        name: np.repeat([day[0][place] for day in days], counts) for name, place in columns.items()
    }
    cells = [f"{value}e0" if value else "" for *_, values in days for value in values]
    return Sheet(pa.table({"timestamp": starts, **table, "load": cells}))
