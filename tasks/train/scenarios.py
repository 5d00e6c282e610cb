"""Synthetic series from a model, as days to score or as a Parquet file."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from gan.data import Dates, Days, Draw, Floats, Ints
from gan.model import Model
from gan.table import MODELS
from schemas.manifest import Attribute, Shape
from schemas.tables import synthetic_schema, validate_synthetic
from tasks.ingest.clock import DAY_MINUTES, timeline

GOLDEN = (1 + 5**0.5) / 2
Item = TypeVar("Item")
CHUNK_VALUES = 3_000_000  # bounds memory, whatever the amount asked for
FEWEST_SCORED_DAYS, MOST_SCORED_DAYS = 4_000, 200_000


@dataclass(frozen=True)
class Scenarios:
    """An order for synthetic data with a given shape."""

    model: Model
    shape: Shape
    seed: int
    history: Days | None = None  # that paths continue

    @property
    def dates(self) -> Dates:
        return np.datetime64(self.shape.first_day) + np.arange(self.shape.days)

    @property
    def meters(self) -> int:
        return self.shape.meters or 1

    @property
    def attribute(self) -> Attribute | None:
        return self.shape.attribute if MODELS[self.model.name].dated else None

    def _attributes(self, meters: Ints) -> Ints | None:
        """Deal the values out by the golden ratio, so that any run of meters has the real mix."""
        if not self.attribute:
            return None
        counts = np.cumsum(list(self.attribute.meters.values()))
        return np.asarray(np.searchsorted(counts, (meters + 1) * GOLDEN % 1 * counts[-1], "right"))

    def chunks(self, series: int) -> Iterator[tuple[Draw, Floats]]:
        """Yield the first series, scenario by scenario and meter by meter."""
        length = self.shape.days * DAY_MINUTES // self.shape.step_minutes
        size = 2 ** max(0, (CHUNK_VALUES // length).bit_length() - 1)  # fills whole batches
        for start in range(0, series, size):
            scenarios, meters = np.divmod(np.arange(start, min(start + size, series)), self.meters)
            draw = Draw(
                self.dates, scenarios, meters, self.seed, self._attributes(meters), self.history
            )
            # Adding zero turns the -0.0 that rounding can leave into 0.0.
            values = self.model.sample(draw).astype(float)
            yield draw, np.add(values.round(self.shape.decimals, out=values), 0.0, out=values)

    def days(self, scenarios: int) -> Days:
        """The start of what `tables` yields, or more where that is too little to score."""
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
        shape = self.shape.model_copy(update={"attribute": self.attribute})
        stamps, slots = timeline(self.dates, shape.step_minutes, shape.timezone)
        schema = synthetic_schema(shape)
        for draw, values in ahead(self.chunks(scenarios * self.meters)):
            see(values)
            columns: dict[str, Any] = {
                "scenario": draw.scenarios.astype(np.int32).repeat(len(slots))
            }
            if shape.meters:
                names = [f"synthetic-{meter + 1:05}" for meter in draw.meters]
                columns["meter_id"] = pd.Categorical(names).repeat(len(slots))
            if shape.attribute and draw.attributes is not None:
                chosen = np.array(list(shape.attribute.meters))[draw.attributes]
                columns[shape.attribute.column] = pd.Categorical(chosen).repeat(len(slots))
            instants = np.tile(stamps.view("i8"), len(values))
            columns["timestamp"] = pd.DatetimeIndex(instants, dtype=stamps.dtype, copy=False)
            columns[shape.value_column] = (
                values.reshape(len(values), -1).take(slots, axis=1).ravel()
            )
            table = pd.DataFrame(columns, copy=False)
            validate_synthetic(table, schema)
            yield table


def ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Make each item while the one before is being used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(list, islice(items, 1))
        while found := coming.result():
            coming = pool.submit(list, islice(items, 1))
            yield found[0]
