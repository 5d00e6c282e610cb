"""Dates and times as people write them. The date order is decided from the whole column."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Bools, Dates, Floats
from schemas.errors import InputError
from tasks.ingest.clock import DAY_SECONDS, HOUR_SECONDS

JOINS = r" (?:-|at|um|à|klo?\.?) "  # a date to its time
# What a date, and a time of day, look like at a glance.
DATED = re.compile(
    r"^([a-z]{2,9}[.,]* |\d\d?:\d\d(:\d\d)?,? )?("
    r"\d{4}[-/.]\d\d?[-/.]\d\d?"
    r"|\d\d?[-/. ]+(\d\d?|[^\W\d]{3,9})[-/. ]+(\d{4}|\d\d)"
    r"|[a-z]{3,9}\.? \d\d?,? \d{4}"
    r"|(19|20)\d\d[01]\d[0-3]\d(\d\d){0,3}"
    r"|1\d{9}(\d{3})?"  # Unix time
    rf")(({JOINS}|[t,\s]+)\d[^;\t|]*)?$",
    re.IGNORECASE,
)
CLOCK = re.compile(
    r"^t?\d\d?([:.h]\d\d(:\d\d(\.\d+)?)?\s?([ap]m)?|\s?[ap]m)"
    r"(\s?(-|–|to)\s?\d\d?[:.h]\d\d(:\d\d)?\s?([ap]m)?)?$"
)
# What files put after an hour that the clock repeats. The order of the rows says as much.
REPEAT_MARK = r"[*xab]"
# The first three letters of each month's name, in the languages of western Europe.
MONTH_NAMES = (
    *("jan jän ene gen", "feb fev fév", "mar mär mrz maa mrt", "apr avr abr"),
    *("may mai mei maj mag", "jun giu", "jul lug", "aug ago aoû aou"),
    *("sep set", "oct okt ott out", "nov", "dec dez déc dic des"),
)
MONTHS = {name: month for month, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
STAMP = (
    r"^(?:\pL{2,10}[.,]* )?"  # a weekday
    r"(?P<a>\d{1,4}|[a-z]{3,9})[-/. ]+(?P<b>\d{1,2}|\pL{3,9})[-/., ]+(?P<c>\d{1,4})"
    r"(?:[t, ]+(?P<hour>\d{1,2})(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?)?"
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
    (r"[\x{a0}\x{202f}]", " "),
    (JOINS, " "),
    (r"^(\d\d?:\d\d(?::\d\d)?),? (.{6,})$", r"\2 \1"),
    (r"jui([nl])", r"ju\1"),
    (rf"( \d\d?(:\d\d)?){REPEAT_MARK}$", r"\1"),
    (r"^(\d{4})(\d\d)(\d\d)[t ]?(\d\d):?(\d\d):?", r"\1-\2-\3 \4:\5:"),
    (r":([-+z]|$)", r"\1"),
    *((rf" \(?{name}\)?$", offset) for name, offset in ABBREVIATIONS.items()),
    (r"^(\d{4})(\d\d)(\d\d)(\d\d)?$", r"\1-\2-\3 \4"),
    (r" ?(\(?\b(ces?t|ees?t|mes?z|c[sd]t|bst|uhr)\)?|\[.*\]|\(.* time\))$", ""),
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
    names = pc.index_in(pc.utf8_slice_codeunits(cells, 0, 3), pa.array(list(MONTHS)))
    return np.asarray(pc.coalesce(digits, pa.array(MONTHS.values(), pa.float64()).take(names)))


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
