"""What was understood of a file, for `wattloom check`."""

from typing import Any

from tasks.ingest.prepare import FEWEST_DAYS, Prepared
from tasks.ingest.read import Readings


def summarise(readings: Readings, prepared: Prepared) -> dict[str, Any]:
    table, columns = readings.table, readings.columns
    minutes = readings.step_seconds / 60
    if columns.kind == "load":
        amount = {"total_kwh": round(table["value"].sum() * minutes / 60, 6)}
    else:
        amount = {"mean": round(table["value"].mean(), 6)}
    return {
        "kind": columns.kind,
        "time_column": columns.time,
        "value_column": columns.value,
        "meter_column": columns.meter,
        "unit": columns.unit,
        "timezone": readings.timezone,
        "first": table["timestamp"].min().isoformat(),
        "last": table["timestamp"].max().isoformat(),
        "step_minutes": int(minutes) if minutes.is_integer() else minutes,
        "series": len(prepared.meter_ids),
        "readings": len(table),
        **amount,
        "days": prepared.cleaning.model_dump(),
        "enough_to_train": len(prepared.days) >= FEWEST_DAYS,
    }
