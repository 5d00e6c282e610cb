"""What was understood of a file, for `wattloom check`."""

from typing import Any

import numpy as np
import pandas as pd

from tasks.ingest.intervals import OTHER_SERIES, keys
from tasks.ingest.prepare import Prepared
from tasks.ingest.readings import Readings


def _missing(table: pd.DataFrame) -> int:
    """Intervals without a value, within each meter's span."""
    distances = np.diff(keys(table))
    rows = np.flatnonzero(
        (distances > table["seconds"].to_numpy()[:-1]) & (distances < OTHER_SERIES)
    )
    return int((distances[rows] // table["seconds"].to_numpy()[rows] - 1).sum())


def summarise(readings: Readings, prepared: Prepared) -> dict[str, Any]:
    table, columns = readings.table, readings.columns
    first, last = readings.span or (table["timestamp"].min(), table["timestamp"].max())
    minutes = readings.step_seconds / 60
    if columns.kind == "load":
        amount = {
            "total_kwh": round(
                float(table["value"].to_numpy() @ table["seconds"].to_numpy()) / 3600, 6
            )
        }
    else:
        amount = {"mean": round(table["value"].mean(), 6)}
    return {
        "kind": columns.kind,
        "time_column": columns.time,
        "value_column": columns.value,
        "meter_column": columns.meter,
        "unit": columns.unit,
        "timezone": readings.timezone,
        "first": first.isoformat(),
        "last": last.isoformat(),
        "step_minutes": int(minutes) if minutes.is_integer() else minutes,
        "series": len(prepared.meter_ids),
        "readings": len(table),
        **amount,
        "missing": _missing(table),
        "days": prepared.cleaning.model_dump(),
        "enough_to_train": not prepared.shortfall(),
    }
