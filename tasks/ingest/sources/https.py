"""A file at an https:// address."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx

from schemas.errors import InputError, WattloomError
from schemas.settings import Dataset
from tasks.ingest.snapshot import Snapshot
from tasks.ingest.sources.address import address_of
from tasks.ingest.sources.delivery import Deliveries, Delivery
from tasks.ingest.sources.files import read_copy

LARGEST_BYTES = 8 * 2**30
LONGEST_SECONDS = 1800
SILENT_SECONDS = 60


def deliveries(dataset: Dataset, stored: Snapshot | None) -> Deliveries:
    known = stored.deliveries.get("", "") if stored else ""
    # A compressed stream that is cut short would decode without complaint.
    headers = {"Accept-Encoding": "identity"}
    if known:
        condition, _, value = known.partition(": ")
        headers[condition] = value
    deadline = time.monotonic() + LONGEST_SECONDS
    with (
        _explained(),
        httpx.Client(
            follow_redirects=True, timeout=SILENT_SECONDS, event_hooks={"request": [_require_tls]}
        ) as client,
        client.stream("GET", address_of(dataset), headers=headers) as answer,
    ):
        unchanged = known and answer.status_code == httpx.codes.NOT_MODIFIED
        if not unchanged and answer.status_code != httpx.codes.OK:
            raise WattloomError(
                f"the server answered {answer.status_code}; check the address and its credentials"
            )
        read = partial(read_copy, partial(_download, answer, deadline), dataset)
        yield Delivery("", known if unchanged else _version(answer.headers), read)


def _version(headers: httpx.Headers) -> str | None:
    """Return the request header that asks whether the file has changed since."""
    if tag := headers.get("ETag"):
        return f"If-None-Match: {tag}" if tag.isascii() else None
    modified = headers.get("Last-Modified")
    # A file from this very second may change again without getting a later date.
    if modified and modified.isascii() and modified != headers.get("Date"):
        return f"If-Modified-Since: {modified}"
    return None


def _require_tls(request: httpx.Request) -> None:
    if request.url.scheme != "https":
        raise WattloomError("the server redirects to an address that is not https://")


def _download(answer: httpx.Response, deadline: float, path: Path) -> None:
    with _explained(), path.open("wb") as file:
        for chunk in answer.iter_bytes():
            if file.tell() + len(chunk) > LARGEST_BYTES:
                raise InputError(f"the file is larger than {LARGEST_BYTES / 2**30:g} GiB")
            if time.monotonic() > deadline:
                raise WattloomError(f"the download takes over {LONGEST_SECONDS // 60} minutes")
            file.write(chunk)


@contextmanager
def _explained() -> Iterator[None]:
    """httpx's own messages can quote the address."""
    try:
        yield
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise InputError("the https:// address is not valid") from None
    except httpx.HTTPError as error:
        raise WattloomError(_cause(error)) from None


def _cause(error: httpx.HTTPError) -> str:
    match error:
        case httpx.TimeoutException():
            return f"the server was silent for {SILENT_SECONDS} s; try again later"
        case httpx.ConnectError() if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return "the server's certificate is not trusted; name its authority in SSL_CERT_FILE"
        case httpx.ConnectError():
            return "cannot connect to the server; check the address and the network"
        case httpx.RemoteProtocolError() | httpx.ReadError():
            return "the server's answer was cut short; try again later"
    return f"the download failed with {type(error).__name__}; check the address and any proxy"
