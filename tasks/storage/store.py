"""One interface to a folder or an S3 bucket.

A key is a relative path with forward slashes. A prefix is a folder's key, with or without its
final slash, or "" for the whole store; so the prefix "a" covers "a/b" and not "ab".
"""

import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from schemas.errors import StoreError

# Starts the name of every temporary and lock file, so that no key can be mistaken for one.
SCRATCH = ".~"


class Missing(StoreError):  # noqa: N818
    """The store holds nothing under the key."""


class Store(ABC):
    """Bytes under keys. Every failure is a `StoreError` that is fit to show a person."""

    location: str  # an absolute folder, or s3://bucket/prefix

    def read(self, key: str) -> bytes:
        """Return the content, or raise `Missing`."""
        found = self.read_tagged(key)
        if found is None:
            raise self._missing(key)
        return found[0]

    @abstractmethod
    def read_tagged(self, key: str) -> tuple[bytes, str] | None:
        """Return the content and its version tag for `write_if`, or None if absent."""

    @abstractmethod
    def write(self, key: str, data: bytes) -> None:
        """Write so that a reader sees all of the data or none of it."""

    @abstractmethod
    def write_if(self, key: str, data: bytes, tag: str | None) -> bool:
        """Write only if the key still has this tag (None: is absent), and say whether it did."""

    @abstractmethod
    def upload(self, key: str, path: Path) -> None:
        """Like `write`, streaming from a file."""

    @abstractmethod
    def download(self, key: str, path: Path) -> None:
        """Stream the content to a file, which appears only when whole, or raise `Missing`."""

    @abstractmethod
    def keys(self, prefix: str) -> list[str]:
        """Return the full keys at any depth under the prefix, sorted."""

    @abstractmethod
    def folders(self, prefix: str) -> list[str]:
        """Return the names of the folders directly under the prefix, sorted."""

    @abstractmethod
    def delete(self, keys: Iterable[str]) -> None:
        """Remove the keys; absent ones are no error."""

    @abstractmethod
    def check(self) -> None:
        """Prove that the store can be written, leaving nothing behind."""

    @abstractmethod
    def link(self, key: str) -> str:
        """Return a path or an s3:// address to show a person."""

    def _key(self, key: str) -> str:
        """Refuse a key that could leave the root on any system, or that names a scratch file."""
        if any(
            part in ("", ".", "..")
            or part.startswith(SCRATCH)
            or "\\" in part
            or "\0" in part
            or PureWindowsPath(part).drive
            for part in key.split("/")
        ):
            raise StoreError(
                f"{self.location}: {key!r} is not a name inside this store; use a plain "
                "relative name."
            )
        return key

    def _prefix(self, prefix: str) -> str:
        return self._key(prefix.removesuffix("/")) + "/" if prefix else ""

    def _missing(self, key: str) -> Missing:
        return Missing(f"{self.location}: there is no {key}; check the location and the name.")


def scratch_name() -> str:
    return f"{SCRATCH}{uuid.uuid4().hex}.tmp"


def open_store(location: str, *, private: bool = False, endpoint: str | None = None) -> Store:
    """Open a folder or s3://bucket/prefix. Nothing is created or contacted until first use.

    A private folder is closed to other users; a bucket's access is its owner's to set.
    """
    scheme, is_address, _ = location.partition("://")
    if not is_address:
        from tasks.storage.folder import FolderStore

        return FolderStore(location, private=private)
    if scheme != "s3":
        # The rest of the address may hold a password.
        raise StoreError(f"{scheme}:// is not a kind of store; use a folder or s3://bucket/prefix.")
    from tasks.storage.s3 import S3Store

    return S3Store(location, endpoint=endpoint)
