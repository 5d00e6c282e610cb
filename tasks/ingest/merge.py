"""Several tables of readings as one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from schemas.errors import InputError
from tasks.ingest.intervals import keys, tidy
from tasks.ingest.readings import Readings


def merge(parts: list[Readings], *, correcting: bool = True) -> Readings:
    """Later parts correct earlier ones. Where they may not, they must agree with them."""
    if len(parts) == 1:
        return parts[0]
    if len({(part.columns.kind, part.timezone is None) for part in parts}) > 1:
        raise InputError("the deliveries differ in their kind, or in having a zone")
    if len({part.columns.unit for part in parts if part.columns.kind == "price"} - {None}) > 1:
        raise InputError("the deliveries differ in their currency or unit")
    zones = [part.timezone for part in parts]
    # A delivery from one season shows a fixed offset, and only a longer one shows the zone.
    zone = next((zone for zone in zones if zone and "/" in zone), zones[0])
    tables = [
        part.table.assign(timestamp=part.table["timestamp"].dt.tz_convert(zone))
        if zone
        else part.table
        for part in parts
    ]
    table = pd.concat([one.drop(columns="meter_id") for one in tables], ignore_index=True)
    meters = pd.api.types.union_categoricals(
        [one["meter_id"] for one in tables], sort_categories=True
    )
    table.insert(0, "meter_id", pd.Series(meters))
    table = tidy(table, "last" if correcting else None)
    distances = np.diff(keys(table))
    if (distances == 0).any():
        raise InputError(
            "its parts give different values for one interval; unpack it, or save each sheet, "
            "and choose"
        )
    attributes = {meter: value for part in parts for meter, value in part.attributes.items()}
    steps = min(part.step_seconds for part in parts)
    return replace(
        parts[-1],
        table=_without_overlaps(table),
        timezone=zone,
        attributes=attributes,
        step_seconds=steps,
        span=None,
    )


def _without_overlaps(table: pd.DataFrame) -> pd.DataFrame:
    """Where a correction has another step, rows can overlap. The later delivery stays."""
    if table["seconds"].nunique() == 1:
        return table
    found = keys(table)
    ends = np.maximum.accumulate(found + table["seconds"].to_numpy())
    starts = np.flatnonzero(np.append(True, found[1:] >= ends[:-1]))
    group = np.arange(len(starts)).repeat(np.diff(starts, append=len(table)))
    newest = table["seconds"][np.maximum.reduceat(table.index.to_numpy(), starts)].to_numpy()
    return pd.DataFrame(table[table["seconds"].to_numpy() == newest[group]])
