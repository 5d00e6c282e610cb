"""Validated readings: mean kW or a price for each interval."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from schemas.settings import Kind
from tasks.ingest.cells.units import UNITS
from tasks.ingest.clock import HOUR_SECONDS


@dataclass(frozen=True)
class Columns:
    """What was understood, by name."""

    time: str
    value: str
    meter: str | None
    scenario: str | None
    kind: Kind
    unit: str | None
    attribute: str | None


@dataclass(frozen=True)
class Readings:
    table: pd.DataFrame  # meter_id, timestamp (the start), value, seconds; sorted, with no gaps
    columns: Columns
    step_seconds: int  # the shortest
    timezone: str | None
    attributes: dict[str, str]  # by meter id
    span: tuple[pd.Timestamp, pd.Timestamp] | None = None  # of one file's rows, empty ones too

    @property
    def factor(self) -> float:
        """From the file's unit to the table's."""
        unit = UNITS.get(str(self.columns.unit), UNITS["kW"])
        return unit.size * (HOUR_SECONDS / self.step_seconds if unit.is_energy else 1)

    @cached_property
    def meters(self) -> int:
        """How many meters have readings, in each scenario if there are several."""
        series = self.table["meter_id"].unique()
        if self.columns.scenario:
            return len({name.partition("/")[2] for name in series})
        return len(series)
