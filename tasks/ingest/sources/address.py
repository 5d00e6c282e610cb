"""Where a dataset's source is, and which kind of source answers for it."""

from schemas.errors import InputError
from schemas.settings import Dataset


def address_of(dataset: Dataset) -> str:
    """The result may hold a password, so it belongs in no message."""
    if dataset.address or not dataset.source.startswith("env:"):
        return dataset.address
    raise InputError("the environment variable that should hold the source's address is not set")


def kind_of(dataset: Dataset) -> str:
    """Return the name of the source's module."""
    scheme, is_address, _ = address_of(dataset).partition("://")
    if dataset.source.startswith("epias:"):
        kind = "epias"
    elif not is_address:
        kind = "local"
    elif scheme.lower() == "http":
        raise InputError("http:// would carry the readings unencrypted; use https://")
    else:
        kind = {"s3": "bucket", "https": "https"}.get(scheme.lower(), "sql")
    if kind == "sql" and not dataset.query:
        raise InputError("an address other than s3:// or https:// is a database and needs a query")
    if kind != "sql" and dataset.query:
        raise InputError("a query needs a database as its source, such as postgresql://host/name")
    return kind
