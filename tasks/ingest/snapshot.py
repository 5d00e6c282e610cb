"""Read a dataset's source and keep its prepared days in the private store."""

import hashlib
from pathlib import Path

from schemas.records import Data
from schemas.settings import Dataset
from tasks.arrays import pack
from tasks.ingest.prepare import prepare
from tasks.ingest.read import read_readings
from tasks.publish.store import open_store


def ingest(name: str, dataset: Dataset, private: str) -> Data:
    prepared = prepare(read_readings(Path(dataset.source), dataset))
    prepared.require_enough()
    blob = pack(prepared.days)
    data = Data(
        dataset=name,
        private=private,
        sha256=hashlib.sha256(blob).hexdigest(),
        shape=prepared.shape,
        cleaning=prepared.cleaning,
    )
    open_store(private, private=True).write(data.key, blob)
    return data
