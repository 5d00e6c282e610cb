"""A table as a person sees it: perhaps a title, perhaps a header, then rows."""

import re
from collections import Counter
from dataclasses import dataclass

import pyarrow as pa

from schemas.errors import InputError
from tasks.ingest.vocabulary import TIME, YEAR

MOST_COLUMNS = 10_000
HEAD_ROWS = 200
DATED = re.compile(
    r"^([a-z]{2,9}[.,]* )?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]+(\d\d?|[a-z]{3,9})[-/. ]+"
    r"(\d{4}|\d\d)"
    r"|[a-z]{3,9}\.? \d\d?,? \d{4}|(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6})?|1\d{9}(\d{3})?)"
    r"([t, ]+\d[^;\t|]*)?$",
    re.IGNORECASE,
)
NUMBER = re.compile(r"^[-+−]?[\d.,'\s]*\d(e[-+]?\d+)?$", re.IGNORECASE)
FRACTION = re.compile(r"^[-+−]?\d*[.,]\d+$")
Row = list[str]


@dataclass(frozen=True)
class Sheet:
    cells: pa.Table
    title: str = ""  # all that stands above the header


@dataclass(frozen=True)
class Top:
    """Where the rows start, and what lies above them."""

    rows_above: int
    names: list[str]
    title: str
    dated_rows: int


def _date_column(row: Row) -> int | None:
    return next((place for place, cell in enumerate(row) if DATED.match(cell)), None)


def _width(row: Row) -> int:
    return max((place + 1 for place, cell in enumerate(row) if cell), default=0)


def find_top(rows: list[Row]) -> Top | None:
    """The rows start where a run of dates does; a title may hold a date too."""
    dated = {
        n: place
        for n, row in enumerate(rows)
        if len(row) > 1 and (place := _date_column(row)) is not None
    }
    filled = [n for n, row in enumerate(rows) if any(row)]
    if dated:
        usual = Counter(dated.values()).most_common(1)[0][0]
        run = [dated.get(n) == usual for n in filled]
        length = min(3, sum(run))
        first = next((at for at in range(len(run)) if all(run[at : at + length])), run.index(True))
        width = len(rows[filled[first]])
        alike = (at for at in range(first) if run[at] and _width(rows[filled[at]]) == width > 2)
        first = next(alike, first)
        # A row with an unreadable date is still a row, and is reported as one.
        while first and (run[first - 1] or any(map(FRACTION.match, rows[filled[first - 1]]))):
            first -= 1
    else:
        named = (
            at + 1
            for at, n in enumerate(filled)
            if _width(rows[n]) > 1 and any(TIME.only(c) or YEAR.only(c) for c in rows[n])
        )
        if not (first := next(named, 0)):
            return None
    above = [rows[n] for n in filled[:first]]
    width = max((_width(rows[n]) for n in filled[first:]), default=0)
    header = above.pop() if above and _width(above[-1]) > 1 else []
    if (
        header
        and above
        and dated
        and not header[min(usual, len(header) - 1)].strip("[]()-")
        and _width(above[-1]) >= _width(header)
    ):
        units, header = header, above.pop()
        header = [
            f"{name} {unit}".strip()
            for name, unit in zip(header, units + [""] * len(header), strict=False)
        ]
    width = _width(header) if header else width
    if width > MOST_COLUMNS:
        raise InputError(f"the file has {width:,} columns, and the limit is {MOST_COLUMNS:,}")
    names = [
        name or f"column {place + 1}" for place, name in enumerate((header + [""] * width)[:width])
    ]
    start = filled[first] if first < len(filled) else len(rows)
    return Top(start, names, "\n".join(" ".join(row) for row in above), len(dated))


def no_header() -> InputError:
    return InputError(
        'found no column of dates; expected one such as "timestamp", and one of values'
    )


def from_rows(rows: list[Row], names: list[str]) -> pa.Table:
    padded = (row + [""] * (len(names) - len(row)) for row in rows)
    columns = list(zip(*padded, strict=False))[: len(names)] or [()] * len(names)
    return pa.table([pa.array(column, pa.string()) for column in columns], names)
