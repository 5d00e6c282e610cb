"""A store in a folder."""

import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from schemas.errors import StoreError
from tasks.storage.store import SCRATCH, Store, scratch_name

LOCK_WAIT_SECONDS = 60

_NO_ROOM = "free some space or choose another location"
_NO_ACCESS = "grant access or choose another location"
_IN_THE_WAY = "move what is in the way or choose another location"
_WAYS_OUT: dict[int | None, str] = {
    errno.ENOSPC: _NO_ROOM,
    errno.EDQUOT: _NO_ROOM,
    errno.EACCES: _NO_ACCESS,
    errno.EPERM: _NO_ACCESS,
    errno.EROFS: _NO_ACCESS,
    errno.EEXIST: _IN_THE_WAY,
    errno.EISDIR: _IN_THE_WAY,
    errno.ENOTDIR: _IN_THE_WAY,
}


def explain_os_error(error: OSError) -> str:
    """Give the cause and the way out."""
    cause = (error.strerror or type(error).__name__).lower()
    place = f" at {error.filename}" if error.filename and SCRATCH not in str(error.filename) else ""
    return f"{cause}{place}; {_WAYS_OUT.get(error.errno, 'check the path and its disk')}"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` once all of it is on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not `tempfile`, whose mode 0600 would hide published files from other users.
    temporary = path.with_name(scratch_name())
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    # Makes the rename outlast a power cut. Windows and some network disks cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class FolderStore(Store):
    def __init__(self, location: str, *, private: bool = False) -> None:
        self._root = Path(os.path.realpath(os.path.expanduser(location)))  # noqa: PTH111
        self._private = private
        self.location = str(self._root)

    def read_tagged(self, key: str) -> tuple[bytes, str] | None:
        with self._explained(f"read {key}"):
            path = self._path(key)
            if not path.is_file():
                return None
            try:
                data = path.read_bytes()
            except FileNotFoundError:  # deleted in the meantime
                return None
        return data, hashlib.sha256(data).hexdigest()

    def write(self, key: str, data: bytes) -> None:
        with self._explained(f"write {key}"), replacing(self._prepared(key)) as file:
            file.write(data)

    def write_if(self, key: str, data: bytes, tag: str | None) -> bool:
        with self._explained(f"write {key}"):
            self._prepared(key)
            # The system frees this lock when its holder dies.
            with FileLock(self._root / f"{SCRATCH}lock", timeout=LOCK_WAIT_SECONDS):
                found = self.read_tagged(key)
                if (found[1] if found else None) != tag:
                    return False
                self.write(key, data)
                return True

    def upload(self, key: str, path: Path) -> None:
        with (
            self._explained(f"write {key}"),
            path.open("rb") as source,
            replacing(self._prepared(key)) as file,
        ):
            shutil.copyfileobj(source, file)

    def download(self, key: str, path: Path) -> None:
        with self._explained(f"copy {key} to {path}"):
            if not self._path(key).is_file():
                raise self._missing(key)
            with self._path(key).open("rb") as source, replacing(path) as file:
                shutil.copyfileobj(source, file)

    def keys(self, prefix: str) -> list[str]:
        with self._explained("list files"):
            return sorted(self._walk(self._prefix(prefix)))

    def folders(self, prefix: str) -> list[str]:
        prefix = self._prefix(prefix)
        with self._explained("list folders"):
            # As in a bucket, a folder exists only while it holds a key.
            return sorted(
                entry.name
                for entry in self._entries(prefix)
                if entry.is_dir() and any(self._walk(f"{prefix}{entry.name}/"))
            )

    def delete(self, keys: Iterable[str]) -> None:
        for key in [self._key(key) for key in keys]:
            with self._explained(f"delete {key}"):
                self._path(key).unlink(missing_ok=True)
            # Stops at the first folder that is not empty, and spares the root.
            with suppress(OSError):
                for parent in Path(key).parents[:-1]:
                    (self._root / parent).rmdir()

    def check(self) -> None:
        with self._explained("write"):
            # An absent root is tried through its nearest parent, so that no folder is left behind.
            folder = next((p for p in (self._root, *self._root.parents) if p.exists()), self._root)
            if folder == self._root:
                self._make_root()
            probe = folder / scratch_name()
            with replacing(probe) as file:
                file.write(b"probe")
            probe.unlink()

    def link(self, key: str) -> str:
        return str(self._path(key))

    def _path(self, key: str) -> Path:
        return self._root / self._key(key)

    def _prepared(self, key: str) -> Path:
        path = self._path(key)
        self._make_root()
        return path

    def _make_root(self) -> None:
        self._root.mkdir(mode=0o700 if self._private else 0o777, parents=True, exist_ok=True)
        if not self._private:
            return
        mode = self._root.stat().st_mode
        if mode & stat.S_ISVTX:  # like /tmp: closing it would lock every other user out
            raise StoreError(
                f"{self.location}: a folder shared by all users cannot be the private store; "
                "choose a folder inside it."
            )
        if mode & 0o077:
            self._root.chmod(0o700)

    def _entries(self, prefix: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self._root / prefix) as entries:
                return [entry for entry in entries if not entry.name.startswith(SCRATCH)]
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _walk(self, prefix: str) -> Iterator[str]:
        for entry in self._entries(prefix):
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(f"{prefix}{entry.name}/")
            elif entry.is_file():
                yield prefix + entry.name

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise StoreError(
                f"{self.location}: cannot {action}: another process has held the lock for "
                f"{LOCK_WAIT_SECONDS} s; let it finish or stop it."
            ) from error
        except OSError as error:
            cause = explain_os_error(error)
            raise StoreError(f"{self.location}: cannot {action}: {cause}.") from error
