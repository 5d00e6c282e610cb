"""What the sources that deliver files have in common."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from schemas.settings import Reading
from tasks.ingest.read import read_readings
from tasks.ingest.readings import Readings

HIDDEN = (".*", "_success", "_temporary", "desktop.ini", "thumbs.db")
UNFINISHED = ("*.part", "*.partial", "*.filepart", "*.crdownload", "*.tmp", "*.temp", "~$*", "*~")


def ignored(name: str) -> bool:
    """Whether any part of a relative name is hidden, or marks a copy that is under way."""
    parts = name.lower().split("/")
    return any(fnmatchcase(part, pattern) for part in parts for pattern in HIDDEN + UNFINISHED)


def read_copy(download: Callable[[Path], None], options: Reading) -> Readings:
    """Read a remote file by way of a folder that is closed to other users."""
    with TemporaryDirectory(prefix="wattloom-") as folder:
        path = Path(folder, "delivery")
        download(path)
        return read_readings(path, options)
