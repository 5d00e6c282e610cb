"""What each column of a table looks like, judged by a sample of its cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gan.data import Floats
from schemas.errors import InputError
from tasks.ingest import vocabulary as names
from tasks.ingest.cells.numbers import NO_VALUE, NUMBER
from tasks.ingest.cells.stamps import CLOCK, DATED
from tasks.ingest.cells.text import distinct
from tasks.ingest.cells.units import CURRENCY
from tasks.ingest.clock import DAY_PERIODS

SAMPLED_CELLS = 60_000
FEWEST_ROWS, MOST_ROWS = 30, 1000  # of the sample
MOST_QUOTED = 8
HOUR_RANGE = re.compile(r"^\d\d?\s*[-–]\s*\d\d?$")
WITH_UNIT = re.compile(
    rf"-?(?P<before>{CURRENCY}) ?-?[\d.,]+|-?[\d.,]+\s?(?P<after>[km]?wh?|{CURRENCY})"
)
SERIAL_1970, SERIAL_2100 = 25569, 73051  # days, as a spreadsheet counts them


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pa.ChunkedArray
    sample: list[str]  # in lower case, without the cells that hold no value

    def _mostly(self, pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.match(cell)) for cell in self.sample) > len(self.sample)

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.sample)

    @cached_property
    def dated(self) -> bool:
        kind = self.cells.type
        if pa.types.is_temporal(kind):
            return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))
        if not self.numeric or any(cell.count(".") > 1 for cell in self.sample[:9]):
            return self._mostly(DATED)
        # A bare number is a date only under a name that says so, or under none.
        if names.TIME(self.name) or names.DAY.only(self.name):
            return self._mostly(DATED) or self.serial
        return self.name == "column 1" and self._mostly(DATED)

    @cached_property
    def serial(self) -> bool:
        """Whether it counts days as a spreadsheet does."""
        return self.within(SERIAL_1970, SERIAL_2100)

    @cached_property
    def clock(self) -> bool:
        if names.PERIOD(self.name) and self._mostly(HOUR_RANGE):
            return True
        named = names.PERIOD(self.name) or names.TIME(self.name)
        if named and self.bare_clock:
            return True
        with_colon = any(":" in cell for cell in self.sample[:9])
        return self._mostly(CLOCK) and (with_colon or named)

    @cached_property
    def bare_clock(self) -> bool:
        """Whether it could hold times such as 0930."""
        if not self.whole:
            return False
        return bool(2300 <= self.numbers.max() <= 2400 and (self.numbers % 100 < 60).all())

    @cached_property
    def counts_periods(self) -> bool:
        """Whether it holds each number from 1 to the periods in a day, and no other."""
        if not self.whole or self.numbers.max() not in DAY_PERIODS:
            return False
        return set(self.numbers) == set(range(1, int(self.numbers.max()) + 1))

    @cached_property
    def numeric(self) -> bool:
        return self._mostly(NUMBER)

    @cached_property
    def numbers(self) -> Floats:
        """Roughly, for telling counts and ids from measurements."""
        cells = (cell.replace(",", ".") for cell in self.sample)
        plain = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")
        return np.array([float(cell) for cell in cells if plain.fullmatch(cell)])

    @cached_property
    def whole(self) -> bool:
        return self.numeric and len(self.numbers) > 0 and bool((self.numbers % 1 == 0).all())

    def within(self, low: float, high: float) -> bool:
        return len(self.numbers) > 0 and low < self.numbers.min() <= self.numbers.max() < high


def survey(table: pa.Table) -> list[Column]:
    count = min(len(table), MOST_ROWS, max(FEWEST_ROWS, SAMPLED_CELLS // table.num_columns))
    drawn = np.random.default_rng(0).choice(len(table), count, replace=False)
    rows = np.union1d(np.arange(count // 2), drawn).tolist()
    columns = []
    for name, cells in zip(table.column_names, table.columns, strict=True):
        sample = _texts([cells[row].as_py() for row in rows])
        sample = sample or _texts(cells.drop_null().unique()[:MOST_ROWS].to_pylist())
        columns.append(_with_unit_in_name(Column(name, cells, sample)))
    return columns


def _with_unit_in_name(column: Column) -> Column:
    """Move a unit that each cell repeats, as in 0.5 kWh or $38.70, into the column's name."""
    matches = [WITH_UNIT.fullmatch(cell) for cell in column.sample]
    units = {match and (match["before"] or match["after"]) for match in matches}
    if len(units) != 1 or not (unit := units.pop()):
        return column
    cells, places = distinct(column.cells)
    bare = pc.replace_substring_regex(cells, rf"(?i)^(-?)\Q{unit}\E ?|[ \xa0]?\Q{unit}\E$", r"\1")
    # A cell in kWh among those in Wh keeps a letter, and is reported as no number.
    return Column(
        f"{column.name} ({unit})",
        pa.chunked_array([pa.DictionaryArray.from_arrays(places, bare)]),
        [cell.replace(unit, "").strip() for cell in column.sample],
    )


def _texts(cells: list[object]) -> list[str]:
    texts = (str(cell).strip(' \t\xa0"').lower() for cell in cells if cell is not None)
    return [text for text in texts if text not in NO_VALUE]


def named(columns: list[Column], wanted: str, option: str) -> Column:
    """By its name, or an unambiguous start of it."""
    fitting = [
        column for column in columns if names.words(column.name) == names.words(wanted) != ""
    ]
    fitting = fitting or [
        column for column in columns if column.name.casefold().startswith(wanted.casefold())
    ]
    if len(fitting) != 1:
        fault = "fits several of" if fitting else "is none of"
        raise InputError(f'{option} "{wanted}" {fault} the columns {quoted(fitting or columns)}')
    return fitting[0]


def preferring(columns: list[Column], *tests: Callable[[Column], object]) -> list[Column]:
    """Narrow the columns by each test in turn, unless none of them passes it."""
    for test in tests:
        columns = list(filter(test, columns)) or columns
    return columns


def quoted(columns: list[Column]) -> str:
    listed = ", ".join(f'"{column.name}"' for column in columns[:MOST_QUOTED])
    return f"{listed}, …" if len(columns) > MOST_QUOTED else listed
