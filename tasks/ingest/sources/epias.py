"""A series of the EPİAŞ Transparency Platform."""

import pyarrow as pa

from schemas.errors import InputError
from schemas.settings import Dataset, Reading
from tasks.ingest.epias.credentials import find_credentials
from tasks.ingest.epias.pull import pull
from tasks.ingest.epias.series import SERIES
from tasks.ingest.read import interpret
from tasks.ingest.readings import Readings
from tasks.ingest.snapshot import Snapshot
from tasks.ingest.sources.delivery import Deliveries, Delivery


def deliveries(dataset: Dataset, stored: Snapshot | None) -> Deliveries:
    name = dataset.source.removeprefix("epias:")
    if name not in SERIES:
        raise InputError(f"EPİAŞ has no such series; there are {', '.join(SERIES)}")
    series, since = SERIES[name], f"since {dataset.since}"
    if dataset.kind not in (None, series.kind):
        raise InputError(f"the kind of epias:{name} is {series.kind}")
    # A first day that has not been pulled from before calls for the whole history.
    known = stored and since in stored.deliveries
    newest = stored.readings.table["timestamp"].max().date() if stored and known else None

    def read() -> Readings:
        table = pull(name, dataset.since, newest, find_credentials(dataset.secret))
        options = Reading.parse({"kind": series.kind, "unit": series.unit})
        return interpret(pa.Table.from_pandas(table, preserve_index=False), options)

    yield Delivery(since, None, read)
