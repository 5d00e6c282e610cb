"""The pair of stores that a run writes to."""

import os
from pathlib import Path, PurePath, PurePosixPath
from urllib.parse import quote, urlsplit

from schemas.config import Config
from schemas.errors import InputError, StoreError
from schemas.settings import Stores
from tasks.storage.store import Store, open_store


def open_stores(stores: Stores) -> tuple[Store, Store]:
    """Return the public and the private store."""
    return open_store(stores.out), open_store(stores.private, private=True)


def public_address(config: Config, key: str) -> str | None:
    """Where a browser finds a file of the public store, if that is known."""
    if config.public_url:
        return f"{config.public_url.rstrip('/')}/{quote(key)}"
    if "://" not in config.out:
        return None
    endpoint = urlsplit(os.environ.get("AWS_ENDPOINT_URL", "https://s3.amazonaws.com"))
    host = endpoint.netloc.rpartition("@")[2]  # without a password
    path = f"{config.out.removeprefix('s3://').rstrip('/')}/{key}"
    return f"{endpoint.scheme}://{host}/{quote(path)}"


def check_stores(config: Config) -> None:
    """Refuse, before any work, stores that cannot be written or that would expose readings."""
    out, private = _place(config.out), _place(config.private)
    if out.is_relative_to(private) or private.is_relative_to(out):
        raise InputError(
            f"the public store {config.out} and the private store {config.private} overlap; "
            "keep them apart, so that the first is safe to share"
        )
    if config.scheduler and not all("://" in one for one in (config.out, config.private)):
        raise InputError("a cluster shares no disk with this machine, so both stores must be on S3")
    sources = [dataset.address for dataset in config.datasets.values()]
    if any(_place(source).is_relative_to(out) for source in sources):
        raise InputError(f"the public store {config.out} holds the real data; choose another --out")
    try:
        for store in open_stores(config):
            store.check()
    except StoreError as error:
        raise InputError(str(error)) from None


def _place(location: str) -> PurePath:
    return PurePosixPath(location) if "://" in location else Path(location).expanduser().resolve()
