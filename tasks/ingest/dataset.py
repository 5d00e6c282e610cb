"""A dataset's prepared days in the private store, with the held-out part in a file of its own."""

import hashlib
import json

import numpy as np

from gan.data import Days
from schemas.errors import InputError
from schemas.records import Data
from schemas.settings import Dataset
from tasks.ingest.attribute import common_values
from tasks.ingest.prepare import Prepared, prepare
from tasks.ingest.pull import pull
from tasks.ingest.split import held_out
from tasks.storage.arrays import pack
from tasks.storage.store import open_store

FEWEST_HELD_OUT = 5


def split(prepared: Prepared) -> tuple[Days, Days]:
    """Return the training and the held-out days."""
    held = held_out(prepared.days, prepared.meter_ids)
    if min(np.count_nonzero(held), np.count_nonzero(~held)) < FEWEST_HELD_OUT:
        raise InputError(f"too few different dates to hold out a part: {prepared.cleaning}")
    return prepared.days[~held], prepared.days[held]


def ingest(name: str, dataset: Dataset, private: str, *, hold_out: bool) -> Data:
    store = open_store(private, private=True)
    prepared = prepare(readings := pull(name, dataset, store))
    prepared.require_enough()
    train, held = split(prepared) if hold_out else (prepared.days, prepared.days[:0])
    files = {"train.npz": pack(train), "held-out.npz": pack(held)}
    digest = hashlib.sha256()
    for blob in files.values():
        digest.update(blob)
    attribute = None
    places: tuple[int, ...] = ()
    if column := readings.columns.attribute:
        values = [readings.attributes.get(meter, "") for meter in prepared.meter_ids]
        attribute, places = common_values(column, values, np.unique(train.series))
    data = Data(
        dataset=name,
        private=private,
        sha256=digest.hexdigest(),
        shape=prepared.shape.model_copy(update={"attribute": attribute}),
        attributes=places,
        cleaning=prepared.cleaning,
        last_whole_day=prepared.days.dates.max().item(),
        held_out_days=len(held),
        held_out_meters=len(np.setdiff1d(held.series, train.series)),
    )
    for file, blob in (files | {"cleaning.json": json.dumps(prepared.log).encode()}).items():
        store.write(data.key(file), blob)
    return data
