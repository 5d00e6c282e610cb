"""A dataset's readings so far, kept in the private store as one Parquet file.

One file is replaced in one atomic write, so a failed pull cannot leave half of itself behind.
"""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from schemas.manifest import FORMAT_VERSION, Record
from schemas.settings import Dataset, Reading, is_path
from tasks.ingest.readings import Columns, Readings
from tasks.storage.store import Store

ABOUT = b"wattloom"


class About(Record):
    format_version: int = FORMAT_VERSION
    columns: Columns
    step_seconds: int
    timezone: str | None
    attributes: dict[str, str]
    deliveries: dict[str, str]  # the version of each that is merged in


@dataclass(frozen=True)
class Snapshot:
    readings: Readings
    deliveries: dict[str, str]

    @property
    def about(self) -> About:
        return About(
            columns=self.readings.columns,
            step_seconds=self.readings.step_seconds,
            timezone=self.readings.timezone,
            attributes=self.readings.attributes,
            deliveries=self.deliveries,
        )

    def same_as(self, other: "Snapshot") -> bool:
        mine, theirs = (one.readings.table.reset_index(drop=True) for one in (self, other))
        return self.about == other.about and mine.equals(theirs)


def snapshot_key(name: str, dataset: Dataset) -> str:
    """Another source, or another way of reading it, starts a snapshot of its own."""
    if is_path(dataset.source):  # whose spelling depends on the folder that a run starts in
        dataset = dataset.model_copy(update={"source": str(Path(dataset.source).resolve())})
    keys = {"source", "query", *Reading.model_fields}
    identity = dataset.model_dump_json(include=keys, exclude_defaults=True)
    return f"{name}/snapshots/{hashlib.sha256(identity.encode()).hexdigest()[:20]}.parquet"


def load_snapshot(private: Store, key: str) -> Snapshot | None:
    if not (found := private.read_tagged(key)):
        return None
    try:
        table = pyarrow.parquet.read_table(pa.BufferReader(found[0]))
        stored = table.schema.metadata[ABOUT]
    except (pa.ArrowException, OSError, KeyError, TypeError):
        stored = b""
    about = About.from_bytes(stored, f"{key} in the private store")
    frame = table.to_pandas()
    for column in frame.select_dtypes(["datetime", "datetimetz"]):
        frame[column] = frame[column].dt.as_unit("s")  # a unit that Parquet lacks
    readings = Readings(frame, about.columns, about.step_seconds, about.timezone, about.attributes)
    return Snapshot(readings, about.deliveries)


def save_snapshot(private: Store, key: str, snapshot: Snapshot) -> None:
    about = snapshot.about
    table = pa.Table.from_pandas(snapshot.readings.table, preserve_index=False)
    blob = io.BytesIO()
    pyarrow.parquet.write_table(table.replace_schema_metadata({ABOUT: about.to_bytes()}), blob)
    private.write(key, blob.getvalue())
