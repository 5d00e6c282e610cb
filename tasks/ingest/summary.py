"""What was understood of a file, for `wattloom check`."""

from typing import Any

import numpy as np
import pandas as pd

from tasks.ingest.clock import HOUR_SECONDS
from tasks.ingest.prepare import Prepared
from tasks.ingest.readings import Readings
from tasks.ingest.tidy.order import OTHER_METER, distances


def _missing(table: pd.DataFrame) -> int:
    """Intervals without a value, within each meter's span."""
    apart = distances(table)
    lengths = table["seconds"].to_numpy()[:-1]
    gaps = (apart > lengths) & (apart < OTHER_METER)
    return int((apart[gaps] // lengths[gaps] - 1).sum())


def summarise(readings: Readings, prepared: Prepared) -> dict[str, Any]:
    table, columns = readings.table, readings.columns
    first, last = readings.span or (table["timestamp"].min(), table["timestamp"].max())
    minutes = readings.step_seconds / 60
    if columns.kind == "load":
        kilojoules = float(np.einsum("i,i", table["value"].to_numpy(), table["seconds"].to_numpy()))
        amount = {"total_kwh": round(kilojoules / HOUR_SECONDS, 6)}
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
        "enough_to_train": not prepared.shortfall,
    }
