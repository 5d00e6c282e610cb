"""What every source gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from schemas.settings import Dataset
from tasks.ingest.read import Readings
from tasks.ingest.snapshot import Snapshot


@dataclass(frozen=True)
class Delivery:
    name: str  # private, like a file's name
    version: str | None  # None where only reading it can tell whether it has changed
    read: Callable[[], Readings]


Source = Callable[[Dataset, Snapshot | None], Iterable[Delivery]]
