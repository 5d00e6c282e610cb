"""A file on this machine."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from schemas.settings import Dataset
from tasks.ingest.read import read_readings
from tasks.ingest.snapshot import Snapshot
from tasks.ingest.sources.delivery import Delivery


def deliveries(dataset: Dataset, stored: Snapshot | None) -> Iterator[Delivery]:
    yield Delivery("", None, partial(read_readings, Path(dataset.source), dataset))
