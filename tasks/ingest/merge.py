"""Several tables of readings as one."""

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from schemas.errors import InputError
from tasks.ingest.readings import Readings
from tasks.ingest.tidy.order import distances, keys, without_repeats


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
    table = without_repeats(_joined(parts, zone), "last" if correcting else None)
    if not distances(table).all():
        raise InputError(
            "its parts give different values for one interval; unpack it, or save each sheet, "
            "and choose"
        )
    return Readings(
        table=_without_overlaps(table),
        columns=parts[-1].columns,
        step_seconds=min(part.step_seconds for part in parts),
        timezone=zone,
        attributes={meter: value for part in parts for meter, value in part.attributes.items()},
    )


def _joined(parts: list[Readings], zone: str | None) -> pd.DataFrame:
    tables = [part.table.drop(columns="meter_id") for part in parts]
    if zone:
        tables = [one.assign(timestamp=one["timestamp"].dt.tz_convert(zone)) for one in tables]
    table = pd.concat(tables, ignore_index=True)
    meters = [part.table["meter_id"] for part in parts]
    table.insert(0, "meter_id", pd.Series(union_categoricals(meters, sort_categories=True)))
    return table


def _without_overlaps(table: pd.DataFrame) -> pd.DataFrame:
    """Where a correction has another step, rows can overlap. The later delivery stays."""
    if table["seconds"].nunique() == 1:
        return table
    begins = keys(table)
    ends = np.maximum.accumulate(begins + table["seconds"].to_numpy())
    starts = np.flatnonzero(np.append(True, begins[1:] >= ends[:-1]))
    group = np.arange(len(starts)).repeat(np.diff(starts, append=len(table)))
    newest = table["seconds"][np.maximum.reduceat(table.index.to_numpy(), starts)].to_numpy()
    return pd.DataFrame(table[table["seconds"].to_numpy() == newest[group]])
