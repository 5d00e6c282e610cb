"""What each column of a table looks like, judged by a sample of its cells."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from gan.data import Floats, Ints
from tasks.ingest import vocabulary
from tasks.ingest.formats.sheet import DATED, NUMBER
from tasks.ingest.numbers import NO_VALUE

SAMPLED_CELLS = 60_000
CLOCK = re.compile(
    r"^t?(\d\d?)[:.h](\d\d)(:\d\d(\.\d+)?)? ?([ap]m)?( ?(-|–|to) ?\d\d?[:.h]\d\d(:\d\d)? ?"
    r"([ap]m)?)?$"
)
HOUR_RANGE = re.compile(r"^\d\d?\s*[-–]\s*\d\d?$")
ABSENT = set(NO_VALUE.to_pylist())


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pa.ChunkedArray
    sample: list[str]  # without the cells that hold no value

    def _mostly(self, pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.match(cell)) for cell in self.sample) > len(self.sample)

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.sample)

    @cached_property
    def dated(self) -> bool:
        """A bare number is a date only under a name that says so, or under none."""
        if pa.types.is_temporal(self.cells.type):
            return not pa.types.is_time(self.cells.type) and not pa.types.is_duration(
                self.cells.type
            )
        named = (
            vocabulary.TIME(self.name) or vocabulary.DAY.only(self.name) or self.name == "column 1"
        )
        if self.numeric and not any(cell.count(".") > 1 for cell in self.sample[:9]):
            return named and (self._mostly(DATED) or (self.serial and self.name != "column 1"))
        return self._mostly(DATED)

    @cached_property
    def serial(self) -> bool:
        """Whether it counts days as a spreadsheet does, between 1970 and 2100."""
        return len(self.numbers) > 0 and bool(
            ((self.numbers > 25569) & (self.numbers < 73051)).all()
        )

    @cached_property
    def clock(self) -> bool:
        if vocabulary.PERIOD(self.name) and self._mostly(HOUR_RANGE):
            return True
        with_colon = any(":" in cell for cell in self.sample[:9])
        return self._mostly(CLOCK) and (
            with_colon or vocabulary.PERIOD(self.name) or vocabulary.TIME(self.name)
        )

    @cached_property
    def numeric(self) -> bool:
        return self._mostly(NUMBER)

    @cached_property
    def numbers(self) -> Floats:
        """Roughly, for telling counts and ids from measurements."""
        plain = (
            re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", cell.replace(",", "."))
            for cell in self.sample
        )
        return np.array([float(found[0]) for found in plain if found])

    @cached_property
    def whole(self) -> bool:
        return self.numeric and len(self.numbers) > 0 and bool((self.numbers % 1 == 0).all())


def survey(table: pa.Table) -> list[Column]:
    count = min(len(table), 1000, max(30, SAMPLED_CELLS // table.num_columns))
    rows = np.union1d(
        np.arange(count // 2), np.random.default_rng(0).choice(len(table), count, replace=False)
    )
    columns = []
    for name, cells in zip(table.column_names, table.columns, strict=True):
        sample = _sample(cells, rows) or _sample(cells.drop_null().unique(), None)
        columns.append(Column(name, cells, sample))
    return columns


def _sample(cells: pa.ChunkedArray | pa.Array, rows: Ints | None) -> list[str]:
    found = cells[:1000].to_pylist() if rows is None else [cells[int(row)].as_py() for row in rows]
    texts = (str(cell).strip(' \t\xa0"').lower() for cell in found if cell is not None)
    return [text for text in texts if text not in ABSENT]
