"""`wattloom check`."""

import json
from pathlib import Path

import pandas as pd

from deployments.terminal import say
from schemas.errors import InputError, naming
from schemas.manifest import Shape
from schemas.settings import Reading, default_name
from tasks.ingest.prepare import prepare
from tasks.ingest.read import read_readings
from tasks.ingest.readings import Readings
from tasks.ingest.summary import summarise
from tasks.tables import require_format, saving


def check(file: Path, options: Reading, *, as_json: bool, as_toml: bool, save: Path | None) -> None:
    if save:
        require_format(save)
        if save.resolve() == file.resolve():
            raise InputError("--save would replace the file itself")
    with naming(file):
        readings = read_readings(file, options)
        prepared = prepare(readings)
    found = summarise(readings, prepared)
    if save:
        with saving(iter([_tidy_table(readings, prepared.shape)]), save):
            pass
    if as_toml:
        print(_entry(file, options, readings))
        return
    if as_json:
        print(json.dumps(found))
        return
    columns = (
        f'{role} "{found[f"{role}_column"]}"'
        for role in ("time", "meter", "value")
        if found[f"{role}_column"]
    )
    lines = {
        "Kind": f"{found['kind']}, in {found['unit'] or 'a unit that is not stated'}",
        "Columns": ", ".join(columns),
        "Zone": found["timezone"] or "none stated; times are taken as written",
        "Step": f"{found['step_minutes']} minutes",
        "Span": f"{found['first']} to {found['last']}",
        "Readings": "{readings:,} in {series:,} series, with {missing:,} missing".format(**found),
        **({"Energy": f"{found['total_kwh']:,.3f} kWh"} if "total_kwh" in found else {}),
        **({"Mean": f"{found['mean']:,.4f}"} if "mean" in found else {}),
        "Days": str(prepared.cleaning),
        "Training": prepared.shortfall() or "enough data",
    }
    for label, text in lines.items():
        say(f"{label:<10}{text}")


def _tidy_table(readings: Readings, shape: Shape) -> pd.DataFrame:
    table = readings.table.rename(columns={"value": shape.value_column})
    return table[[*(["meter_id"] if readings.meters > 1 else []), "timestamp", shape.value_column]]


def _entry(file: Path, options: Reading, readings: Readings) -> str:
    """These JSON values are TOML values too."""
    kind = readings.columns.kind
    keys = {"source": file.as_posix(), **options.model_dump(exclude_none=True), "kind": kind}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items())
    return "\n".join(
        [f"[datasets.{json.dumps(default_name(file, kind), ensure_ascii=False)}]", *lines]
    )
