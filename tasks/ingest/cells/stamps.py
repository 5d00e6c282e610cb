"""Dates and times as people write them. The date order is decided from the whole column."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Bools, Dates, Floats
from schemas.errors import InputError
from tasks.ingest.clock import DAY_SECONDS, HOUR_SECONDS

# What a date, and a time of day, look like at a glance.
DATED = re.compile(
    r"^([a-z]{2,9}[.,]* )?("
    r"\d{4}[-/.]\d\d?[-/.]\d\d?"
    r"|\d\d?[-/. ]+(\d\d?|[a-z]{3,9})[-/. ]+(\d{4}|\d\d)"
    r"|[a-z]{3,9}\.? \d\d?,? \d{4}"
    r"|(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?"
    r"|1\d{9}(\d{3})?"  # Unix time
    r")([t, ]+\d[^;\t|]*)?$",
    re.IGNORECASE,
)
CLOCK = re.compile(
    r"^t?(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(:\d\d(\.\d+)?)? ?(?P<half>[ap]m)?"
    r"( ?(-|–|to) ?\d\d?[:.h]\d\d(:\d\d)? ?([ap]m)?)?$"
)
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
# Patterns and their replacements, which bring other spellings to that of STAMP.
RESPELLINGS = (
    (r"^(\d{4})(\d\d)(\d\d)[t ]?(\d\d):?(\d\d):?", r"\1-\2-\3 \4:\5:"),
    (r":([-+z]|$)", r"\1"),
    *((rf" \(?{name}\)?$", offset) for name, offset in ABBREVIATIONS.items()),
    (r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3"),
    (r" ?(\(?\b(ces?t|ees?t|mes?z|c[sd]t|bst|uhr)\)?|\[.*\])$", ""),
)


def parse_stamps(cells: pa.Array, date_order: str | None) -> tuple[Dates, Floats]:
    """Return wall-clock times, NaT if unreadable, and UTC offsets in seconds, NaN if unstated."""
    text = pc.utf8_lower(cells)
    for pattern, replacement in RESPELLINGS:
        text = pc.replace_substring_regex(text, pattern, replacement)
    matches = pc.extract_regex(text, STAMP)
    part = {
        field.name: group.fill_null("")
        for field, group in zip(matches.type, matches.flatten(), strict=True)
    }

    def number(name: str) -> Floats:
        return np.nan_to_num(_numbers(part[name]))

    def holds(name: str, text: str) -> Bools:
        return np.asarray(pc.equal(part[name], text))

    hour, minute, second = number("hour"), number("minute"), number("second")
    hour = np.where(holds("half", ""), hour, hour % 12 + 12 * holds("half", "pm"))
    seconds = hour * HOUR_SECONDS + minute * 60 + second.round()
    wall = _dates([part[name] for name in "abc"], date_order) + seconds.astype("m8[s]")
    wall[(seconds > DAY_SECONDS) | (minute > 59) | (second > 60)] = "NaT"
    offsets = number("ahead") * HOUR_SECONDS + number("minutes_ahead") * 60
    offsets[holds("sign", "-")] *= -1
    offsets[holds("sign", "") & holds("utc", "")] = np.nan
    return wall, offsets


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
        by_order = {order: read(order) for order in ([date_order] if date_order else ORDERS)}
    faults = {order: np.isnat(dates).sum() for order, dates in by_order.items()}
    fitting = {
        order: by_order[order] for order in by_order if faults[order] == min(faults.values())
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
