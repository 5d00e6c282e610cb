"""The pair of stores that a run writes to."""

import os
from pathlib import Path, PurePath, PurePosixPath
from urllib.parse import quote, urlsplit

from schemas.config import Config
from schemas.errors import InputError, StoreError
from schemas.settings import Stores
from tasks.publish.store import Store, open_store


def open_stores(stores: Stores) -> tuple[Store, Store]:
    """Return the public and the private store."""
    return open_store(stores.out), open_store(stores.private, private=True)


def public_address(config: Config, key: str) -> str:
    """Where a browser finds a file of the public store, as far as that is known."""
    out = config.out
    if config.public_url:
        base = config.public_url
    elif "://" not in out:
        base = Path(out).expanduser().resolve().as_uri()
    else:
        endpoint = urlsplit(os.environ.get("AWS_ENDPOINT_URL", "https://s3.amazonaws.com"))
        base = f"{endpoint.scheme}://{endpoint.netloc.rpartition('@')[2]}/{quote(out.removeprefix('s3://'))}"
    return f"{base.rstrip('/')}/{quote(key)}"


def check_stores(stores: Config) -> None:
    """Refuse, before any work, stores that cannot be written or that would expose readings."""
    out, private = _place(stores.out), _place(stores.private)
    if out.is_relative_to(private) or private.is_relative_to(out):
        raise InputError(
            f"the public store {stores.out} and the private store {stores.private} overlap; "
            "keep them apart, so that the first is safe to share"
        )
    if stores.scheduler and not all("://" in one for one in (stores.out, stores.private)):
        raise InputError("a cluster shares no disk with this machine, so both stores must be on S3")
    sources = [dataset.address for dataset in stores.datasets.values()]
    if any(_place(source).is_relative_to(out) for source in sources):
        raise InputError(f"the public store {stores.out} holds the real data; choose another --out")
    try:
        for store in open_stores(stores):
            store.check()
    except StoreError as error:
        raise InputError(str(error)) from None


def _place(location: str) -> PurePath:
    return PurePosixPath(location) if "://" in location else Path(location).expanduser().resolve()
