"""The top of a table as a person sees it: perhaps a title, perhaps a header, then rows."""

import re
from dataclasses import dataclass
from statistics import mode

from schemas.errors import InputError
from tasks.ingest.cells.stamps import DATED
from tasks.ingest.formats.sheet import MOST_COLUMNS, Row
from tasks.ingest.vocabulary import TIME, YEAR

HEAD_ROWS = 200
RUN = 3  # dated rows, one after another, that start the data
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
    return next(places, None) if len(row) > 1 else None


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
    if not above or _width(above[-1]) < 2:
        return [], above
    *title, header = above
    if title and date_column is not None and _is_row_of_units(header, title[-1], date_column):
        names = title.pop()
        units = header + [""] * len(names)
        header = [f"{name} {unit}".strip() for name, unit in zip(names, units, strict=False)]
    return header, title


def _is_row_of_units(row: Row, above: Row, date_column: int) -> bool:
    over_dates = row[min(date_column, len(row) - 1)]
    return not over_dates.strip("[]()-") and _width(above) >= _width(row)
