"""The top of a table as a person sees it: perhaps a title, perhaps a header, then rows."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from statistics import mode

from schemas.errors import InputError
from tasks.ingest.cells.stamps import DATED
from tasks.ingest.formats.sheet import MOST_COLUMNS, Row
from tasks.ingest.vocabulary import TIME, YEAR

HEAD_ROWS = 200
RUN = 3  # dated rows, one after another, that start the data
DATE_APART = re.compile(r"(19|20)\d\d;[01]?\d;[0-3]?\d")
# Below a column's name: its unit, the pattern of its dates, or a dash for neither.
UNIT = re.compile(
    r"[\[(]?([km]?wh?|\S+/[km]wh|units?|[dmyhs]{2,4}([-./: ]+[dmyhs]+)+|-)[])]?", re.I
)
FRACTION = re.compile(r"^[-+−]?\d*[.,]\d+$")


@dataclass(frozen=True)
class Top:
    """Where the rows start, and what lies above them."""

    rows_above: int
    names: list[str]
    title: str
    dated_rows: int


def find_top(head: list[Row]) -> Top | None:
    lines = [line for line, row in enumerate(head) if any(row)]
    rows = [head[line] for line in lines]
    places = [_date_column(row) for row in rows]
    dated = [place for place in places if place is not None]
    date_column = mode(dated) if dated else None
    in_column = [place == date_column for place in places]
    first = _first_dated(rows, in_column) if dated else _first_below_header(rows)
    if first is None:
        return None
    header, title = _header_and_title(rows[:first], date_column)
    width = _width(header) or max(map(_width, rows[first:]), default=0)
    if not header and first < len(rows) and _has_date_apart(rows[first]):
        header = ["year", "month", "day"]
    if width > MOST_COLUMNS:
        raise InputError(f"the file has {width:,} columns, and the limit is {MOST_COLUMNS:,}")
    header = (header + [""] * width)[:width]
    return Top(
        rows_above=lines[first] if first < len(lines) else len(head),
        names=[name or f"column {place}" for place, name in enumerate(header, 1)],
        title="\n".join(" ".join(row) for row in title),
        dated_rows=len(dated),
    )


def no_dates() -> InputError:
    return InputError(
        'found no column of dates; expected one such as "timestamp", and one of values'
    )


def _date_column(row: Row) -> int | None:
    places = (place for place, cell in enumerate(row) if DATED.match(cell))
    return next(places, 0 if _has_date_apart(row) else None) if len(row) > 1 else None


def _has_date_apart(row: Row) -> bool:
    return bool(DATE_APART.fullmatch(";".join(row[:3])))


def _width(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)


def _first_dated(rows: list[Row], dated: list[bool]) -> int:
    """The data starts where a run of dates does; a title may hold a date too."""
    run = min(RUN, sum(dated))
    first = next((at for at in range(len(rows)) if all(dated[at : at + run])), dated.index(True))
    # An earlier row of the same shape is data too, cut off from the run by a note.
    width = len(rows[first])
    first = next((at for at in range(first) if dated[at] and _width(rows[at]) == width > 2), first)
    # A row with an unreadable date is still a row, and is reported as one.
    while first and (dated[first - 1] or any(map(FRACTION.match, rows[first - 1]))):
        first -= 1
    return first


def _first_below_header(rows: list[Row]) -> int | None:
    """Where no cell looks like a date, only a column's name can show the header."""
    for below, row in enumerate(rows, 1):
        if _width(row) > 1 and any(TIME.only(cell) or YEAR.only(cell) for cell in row):
            return below
    return None


def _header_and_title(above: list[Row], date_column: int | None) -> tuple[Row, list[Row]]:
    if len(above) > 1 and date_column is not None:
        *title, names, units = above
        if _has_units(names, units, date_column):
            pairs = zip_longest(names, units, fillvalue="")
            return [f"{name} {unit.strip('-')}".strip() for name, unit in pairs], title
    if above and _width(above[-1]) > 1:
        return above[-1], above[:-1]
    return [], above


def _has_units(names: Row, below: Row, date_column: int) -> bool:
    """Whether the second row completes the first, and is not the header under a title."""
    if _width(names) < max(2, _width(below)):
        return False
    if _width(below) == 1:
        return bool(UNIT.fullmatch(below[0]))
    over_dates = below[min(date_column, len(below) - 1)]
    return not over_dates.strip("[]()-") or bool(UNIT.fullmatch(over_dates))
