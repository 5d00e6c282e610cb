"""Synthetic series from a model, as days to score or as a Parquet file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from gan.data import Dates, Days, Draw, Floats
from gan.model import Model
from schemas.manifest import Shape
from schemas.tables import synthetic_schema, validate_synthetic
from tasks.ingest.clock import DAY_MINUTES, timeline

CHUNK_VALUES = 4_000_000  # bounds memory, whatever the amount asked for
FEWEST_SCORED_DAYS, MOST_SCORED_DAYS = 4_000, 200_000


@dataclass(frozen=True)
class Scenarios:
    """An order for synthetic data with a given shape."""

    model: Model
    shape: Shape
    seed: int

    @property
    def dates(self) -> Dates:
        return np.datetime64(self.shape.first_day) + np.arange(self.shape.days)

    @property
    def meters(self) -> int:
        return self.shape.meters or 1

    def chunks(self, series: int) -> Iterator[tuple[Draw, Floats]]:
        """Yield the first series, scenario by scenario and meter by meter."""
        length = self.shape.days * DAY_MINUTES // self.shape.step_minutes
        size = max(1, CHUNK_VALUES // length)
        for start in range(0, series, size):
            scenarios, meters = np.divmod(np.arange(start, min(start + size, series)), self.meters)
            draw = Draw(self.dates, scenarios, meters, self.seed)
            # Adding zero turns the -0.0 that rounding can leave into 0.0.
            yield draw, self.model.sample(draw).astype(float).round(self.shape.decimals) + 0.0

    def days(self, scenarios: int) -> Days:
        """The start of what `write` writes, or more where that is too little to score."""
        span = self.shape.days
        wanted = np.clip(scenarios * self.meters * span, FEWEST_SCORED_DAYS, MOST_SCORED_DAYS)
        series = -(-int(wanted) // span)
        values = np.concatenate([part.astype(np.float32) for _, part in self.chunks(series)])
        return Days(
            values.reshape(series * span, -1),
            np.tile(self.dates, series),
            np.arange(series, dtype=np.int32).repeat(span),
        )

    def tables(
        self, scenarios: int, see: Callable[[Floats], None] = lambda _: None
    ) -> Iterator[pd.DataFrame]:
        """Yield the long table in parts, each of which has passed the output schema."""
        stamps, slots = timeline(self.dates, self.shape.step_minutes, self.shape.timezone)
        schema = synthetic_schema(self.shape)
        names = pd.CategoricalDtype([f"synthetic-{n + 1:05}" for n in range(self.meters)])
        for draw, values in self.chunks(scenarios * self.meters):
            see(values)
            count = len(values)
            meter = pd.Categorical.from_codes(draw.meters.repeat(len(slots)), dtype=names)
            columns = {
                "scenario": draw.scenarios.astype(np.int32).repeat(len(slots)),
                **({"meter_id": meter} if self.shape.meters else {}),
                "timestamp": pd.DatetimeIndex(
                    np.tile(stamps.view("i8"), count), dtype=stamps.dtype
                ),
                self.shape.value_column: values.reshape(count, -1).take(slots, axis=1).ravel(),
            }
            table = pd.DataFrame(columns, copy=False)
            validate_synthetic(table, schema)
            yield table


def write_parquet(tables: Iterator[pd.DataFrame], path: Path) -> None:
    parts = (pa.Table.from_pandas(table, preserve_index=False, nthreads=1) for table in tables)
    first = next(parts)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for part in parts:
            writer.write_table(part)
