"""`wattloom check`."""

import json
from pathlib import Path

from deployments.terminal import say
from schemas.errors import naming
from schemas.settings import Reading
from tasks.ingest.prepare import FEWEST_DAYS, prepare
from tasks.ingest.read import read_readings
from tasks.ingest.summary import summarise


def check(file: Path, options: Reading, *, as_json: bool) -> None:
    with naming(file):
        readings = read_readings(file, options)
        prepared = prepare(readings)
    found = summarise(readings, prepared)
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
        "Readings": f"{found['readings']:,} in {found['series']:,} series",
        **({"Energy": f"{found['total_kwh']:,.3f} kWh"} if "total_kwh" in found else {}),
        **({"Mean": f"{found['mean']:,.4f}"} if "mean" in found else {}),
        "Days": str(prepared.cleaning),
        "Training": "enough data"
        if found["enough_to_train"]
        else f"too short; it takes {FEWEST_DAYS} days",
    }
    for label, text in lines.items():
        say(f"{label:<10}{text}")
