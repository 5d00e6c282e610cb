"""The objects under s3://bucket/prefix, or the one object of that name."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from schemas.errors import StoreError
from schemas.settings import Dataset
from tasks.ingest.snapshot import Snapshot
from tasks.ingest.sources.address import address_of
from tasks.ingest.sources.delivery import Deliveries, Delivery
from tasks.ingest.sources.files import ignored, read_copy
from tasks.storage.s3 import S3Store


def deliveries(dataset: Dataset, stored: Snapshot | None) -> Deliveries:
    bucket, _, prefix = address_of(dataset).partition("://")[2].partition("/")
    folder = prefix.removesuffix("/") + "/" if prefix else ""
    with _unlogged():
        store = S3Store(f"s3://{bucket}")
        objects = store.listing(prefix)

    def download(key: str, path: Path) -> None:
        with _unlogged():
            store.download(key, path)

    for _, key, tag in sorted(objects):
        name = "" if key == prefix else key.removeprefix(folder)
        if key == prefix or (key.startswith(folder) and not ignored(name)):
            yield Delivery(name, tag, partial(read_copy, partial(download, key), dataset))


@contextmanager
def _unlogged() -> Iterator[None]:
    """The store's messages name the bucket and the key."""
    try:
        yield
    except StoreError as error:
        raise StoreError(str(error), "cannot read the source's bucket") from None
