"""`wattloom check`."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from deployments.terminal import say
from schemas.errors import naming
from schemas.manifest import Shape
from schemas.settings import Reading, default_name
from tasks.ingest.prepare import Prepared, prepare
from tasks.ingest.read import read_readings
from tasks.ingest.readings import Readings
from tasks.ingest.summary import summarise
from tasks.storage.tables import require_free, saving


def check(
    file: Path,
    options: Reading,
    *,
    name: str | None,
    as_json: bool,
    as_toml: bool,
    save: Path | None,
) -> None:
    if save:
        require_free(save, "--save")
    with naming(file):
        readings = read_readings(file, options)
        prepared = prepare(readings)
    summary = summarise(readings, prepared)
    if save:
        with saving(iter([_tidy_table(readings, prepared.shape)]), save):
            pass
    if as_toml:
        print(_entry(file, name, options, readings))
    elif as_json:
        print(json.dumps(summary))
    else:
        for label, text in _lines(summary, prepared).items():
            say(f"{label:<10}{text}")


def _lines(summary: dict[str, Any], prepared: Prepared) -> dict[str, str]:
    columns = {role: summary[f"{role}_column"] for role in ("time", "meter", "value")}
    if "total_kwh" in summary:
        amount = {"Energy": f"{summary['total_kwh']:,.3f} kWh"}
    else:
        amount = {"Mean": f"{summary['mean']:,.4f}"}
    return {
        "Kind": f"{summary['kind']}, in {summary['unit'] or 'a unit that is not stated'}",
        "Columns": ", ".join(f'{role} "{name}"' for role, name in columns.items() if name),
        "Zone": summary["timezone"] or "none stated; times are taken as written",
        "Step": f"{summary['step_minutes']} minutes",
        "Span": f"{summary['first']} to {summary['last']}",
        "Readings": "{readings:,} in {series:,} series, with {missing:,} missing".format(**summary),
        **amount,
        "Days": str(prepared.cleaning),
        "Training": prepared.shortfall or "enough data",
    }


def _tidy_table(readings: Readings, shape: Shape) -> pd.DataFrame:
    table = readings.table.rename(columns={"value": shape.value_column})
    return table[[*(["meter_id"] if readings.meters > 1 else []), "timestamp", shape.value_column]]


def _entry(file: Path, name: str | None, options: Reading, readings: Readings) -> str:
    """These JSON values are TOML values too."""
    kind = readings.columns.kind
    keys = {"source": file.as_posix(), **options.model_dump(exclude_none=True), "kind": kind}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())
    name = json.dumps(name or default_name(file, kind), ensure_ascii=False)
    return "\n".join([f"[datasets.{name}]", *lines])
