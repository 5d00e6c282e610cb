"""Dates and times as people write them. The date order is decided from the whole column."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Dates, Floats
from schemas.errors import InputError

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
STAMP = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<a>\d{1,4}|[a-z]{3,9})[-/. ]+(?P<b>\d{1,2}|[a-z]{3,9})[-/., ]+(?P<c>\d{1,4})"
    r"(?:[t, ]+(?P<hour>\d{1,2})[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)?)?"
    r" ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[-+])(?P<ahead>\d\d):?(?P<minutes_ahead>\d\d)?)?$"
)
ABBREVIATIONS = {
    "edt": "-04",
    "est": "-05",
    "mdt": "-06",
    "mst": "-07",
    "pdt": "-07",
    "pst": "-08",
    "aest": "+10",
    "aedt": "+11",
}
ORDERS = ("ymd", "dmy", "mdy")
COMPACT = r"^(\d{4})(\d\d)(\d\d)[t ]?(\d\d):?(\d\d):?"


def parse_stamps(cells: pa.Array, date_order: str | None) -> tuple[Dates, Floats]:
    """Return wall-clock times, NaT if unreadable, and UTC offsets in seconds, NaN if unstated."""
    text = pc.replace_substring_regex(pc.utf8_lower(cells), COMPACT, r"\1-\2-\3 \4:\5:")
    text = pc.replace_substring_regex(text, r":([-+z]|$)", r"\1")
    for name, ahead in ABBREVIATIONS.items():
        text = pc.replace_substring_regex(text, rf" \(?{name}\)?$", ahead)
    text = pc.replace_substring_regex(text, r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3")
    text = pc.replace_substring_regex(
        text, r" ?(\(?\b(ces?t|ees?t|mes?z|c[sd]t|bst|uhr)\)?|\[.*\])$", ""
    )
    found = pc.extract_regex(text, STAMP)
    part = {
        field.name: cell.fill_null("")
        for field, cell in zip(found.type, found.flatten(), strict=True)
    }

    def number(name: str) -> Floats:
        return np.nan_to_num(_numbers(part[name]))

    def holds(name: str, text: str) -> Floats:
        return np.asarray(pc.equal(part[name], text), dtype=float)

    hour = number("hour")
    hour = np.where(holds("half", ""), hour, hour % 12 + 12 * holds("half", "pm"))
    seconds = hour * 3600 + number("minute") * 60 + number("second").round()
    wall = _dates([part[name] for name in "abc"], date_order) + seconds.astype("m8[s]")
    wall[(seconds > 86400) | (number("minute") > 59) | (number("second") > 60)] = "NaT"
    offset = (number("ahead") * 3600 + number("minutes_ahead") * 60) * (1 - 2 * holds("sign", "-"))
    return wall, np.where(holds("sign", "") * holds("utc", ""), np.nan, offset)


def _numbers(cells: pa.Array) -> Floats:
    digits = pc.if_else(pc.match_substring_regex(cells, r"^\d"), cells, None).cast(pa.float64())
    month = pc.add(pc.index_in(pc.utf8_slice_codeunits(cells, 0, 3), pa.array(MONTHS)), 1)
    return np.asarray(pc.coalesce(digits, month.cast(pa.float64())))


def _dates(parts: list[pa.Array], date_order: str | None) -> Dates:
    numbers = [_numbers(part) for part in parts]
    named = [np.asarray(pc.utf8_is_alpha(part)) for part in parts]

    def read(order: str) -> Dates:
        day, month, year = (numbers[order.index(letter)] for letter in "dmy")
        year = np.where(year < 100, year + np.where(year < 70, 2000, 1900), year)
        months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
        dates: Dates = months + (day - 1).astype("m8[D]")
        valid = (month >= 1) & (month <= 12) & (dates.astype("M8[M]") == months)
        dates[~valid | named[order.index("d")] | named[order.index("y")]] = "NaT"
        return dates

    with np.errstate(invalid="ignore"):
        readings = {order: read(order) for order in ([date_order] if date_order else ORDERS)}
    faults = {order: np.isnat(dates).sum() for order, dates in readings.items()}
    fitting = {
        order: readings[order] for order in readings if faults[order] == min(faults.values())
    }
    if len(fitting) > 1 and min(faults.values()) < len(parts[0]):
        # Taking the day for a two-digit year spreads a few weeks over decades.
        years = {order: pd.DatetimeIndex(dates).year.nunique() for order, dates in fitting.items()}
        fitting = {
            order: fitting[order] for order in fitting if years[order] <= 2 * min(years.values())
        }
    first, *others = fitting.values()
    if any(not np.array_equal(first, other, equal_nan=True) for other in others):
        raise InputError(
            f"the dates could be in the order {' or '.join(fitting)}; pass --date-order"
        )
    return first
