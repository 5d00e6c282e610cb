"""What every source gives."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

from schemas.settings import Dataset
from tasks.ingest.readings import Readings
from tasks.ingest.snapshot import Snapshot


@dataclass(frozen=True)
class Delivery:
    name: str  # private, like a file's name; empty where the source is its own one delivery
    version: str | None  # None where only reading it can tell whether it has changed
    read: Callable[[], Readings]  # works only until the source is asked for its next delivery


Deliveries = Generator[Delivery, None, None]
Source = Callable[[Dataset, Snapshot | None], Deliveries]
