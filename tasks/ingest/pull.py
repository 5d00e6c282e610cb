"""Bring a dataset's snapshot up to date with its source."""

from dataclasses import replace
from importlib import import_module

import pandas as pd

from schemas.errors import InputError, WattloomError
from schemas.settings import Dataset
from tasks.ingest.read import Readings, tidy
from tasks.ingest.snapshot import Snapshot, load_snapshot, save_snapshot, snapshot_key
from tasks.ingest.sources.delivery import Delivery, Source
from tasks.publish.store import Store


def source_of(dataset: Dataset) -> Source:
    kind = "epias" if dataset.source.startswith("epias:") else "local"
    source: Source = import_module(f"tasks.ingest.sources.{kind}").deliveries
    return source


def pull(name: str, dataset: Dataset, private: Store) -> Readings:
    """Merge in what is new or changed. Nothing is stored unless all of it can be read."""
    key = snapshot_key(name, dataset)
    stored = load_snapshot(private, key) if dataset.keep_history else None
    seen = dict(stored.deliveries) if stored else {}
    parts = []
    for delivery in source_of(dataset)(dataset, stored):
        if delivery.version is None or seen.get(delivery.name) != delivery.version:
            parts.append(_read(delivery))
            seen[delivery.name] = delivery.version or ""
    if not parts:
        if stored is None:
            raise InputError("the source has no files")
        return stored.readings
    readings = merge([stored.readings, *parts] if stored else parts)
    if dataset.keep_history:
        save_snapshot(private, key, Snapshot(readings, seen))
    return readings


def _read(delivery: Delivery) -> Readings:
    try:
        return delivery.read()
    except WattloomError as error:
        if not delivery.name or delivery.version is None:
            raise
        raise type(error)(
            f"{delivery.name}: {error}", f"a delivery: {error.logged or error}"
        ) from None


def merge(parts: list[Readings]) -> Readings:
    """Later parts correct earlier ones."""
    if len(parts) == 1:
        return parts[0]
    facts = {(part.columns.kind, part.step_seconds, part.timezone is None) for part in parts}
    if len(facts) > 1:
        raise InputError("the deliveries differ in their kind, their step, or in having a zone")
    zone = parts[0].timezone
    meters = pd.api.types.union_categoricals(
        [part.table["meter_id"] for part in parts], sort_categories=True
    )
    stamps = [
        part.table["timestamp"].dt.tz_convert(zone) if zone else part.table["timestamp"]
        for part in parts
    ]
    table = pd.DataFrame(
        {
            "meter_id": meters,
            "timestamp": pd.concat(stamps, ignore_index=True),
            "value": pd.concat([part.table["value"] for part in parts], ignore_index=True),
        }
    )
    attributes = {meter: value for part in parts for meter, value in part.attributes.items()}
    return replace(parts[-1], table=tidy(table, "last"), timezone=zone, attributes=attributes)
