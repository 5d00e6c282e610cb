"""Bring a dataset's snapshot up to date with its source."""

import logging
from contextlib import closing
from importlib import import_module

from schemas.errors import InputError, WattloomError
from schemas.settings import Dataset
from tasks.ingest.merge import merge
from tasks.ingest.readings import Readings
from tasks.ingest.snapshot import Snapshot, load_snapshot, save_snapshot, snapshot_key
from tasks.ingest.sources.address import kind_of
from tasks.ingest.sources.delivery import Delivery, Source
from tasks.storage.store import Store

# Below the level of a warning, these log the address of every request.
TALKATIVE = ("botocore", "httpcore", "httpx", "urllib3")


def source_of(dataset: Dataset) -> Source:
    """Imported on demand, since each source brings a client library that is slow to load."""
    source: Source = import_module(f"tasks.ingest.sources.{kind_of(dataset)}").deliveries
    return source


def pull(name: str, dataset: Dataset, private: Store) -> Readings:
    """Merge in what is new or changed. Nothing is stored unless all of it can be read."""
    for library in TALKATIVE:
        logging.getLogger(library).setLevel(logging.WARNING)
    key = snapshot_key(name, dataset)
    stored = load_snapshot(private, key) if dataset.keep_history else None
    seen = stored.deliveries if stored else {}
    versions: dict[str, str] = {}
    parts: list[Readings] = []
    with closing(source_of(dataset)(dataset, stored)) as deliveries:
        for delivery in deliveries:
            # Whatever follows a new delivery is read again, so that it still corrects that one.
            if parts or delivery.version is None or seen.get(delivery.name) != delivery.version:
                parts.append(_read(delivery))
            versions[delivery.name] = delivery.version or ""
    if not versions:
        raise InputError("the source has no files")
    if stored and not parts:
        return stored.readings
    snapshot = Snapshot(merge([stored.readings, *parts] if stored else parts), seen | versions)
    if dataset.keep_history and not (stored and stored.same_as(snapshot)):
        save_snapshot(private, key, snapshot)
    return snapshot.readings


def _read(delivery: Delivery) -> Readings:
    try:
        return delivery.read()
    except WattloomError as error:
        if not delivery.name or delivery.version is None:
            raise
        raise type(error)(
            f"{delivery.name}: {error}", f"a delivery: {error.logged or error}"
        ) from None
