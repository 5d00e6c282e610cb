"""A file, a folder or a glob on this machine."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from schemas.errors import InputError
from schemas.settings import Dataset
from tasks.ingest.read import read_readings
from tasks.ingest.readings import Readings
from tasks.ingest.snapshot import Snapshot
from tasks.ingest.sources.address import address_of
from tasks.ingest.sources.delivery import Deliveries, Delivery
from tasks.ingest.sources.files import ignored


def deliveries(dataset: Dataset, stored: Snapshot | None) -> Deliveries:
    with _explained():
        files = _find(Path(address_of(dataset)))
        names = sorted(files, key=lambda name: (files[name].stat().st_mtime_ns, name))
        versions = {name: _version(files[name]) for name in names}
    for name, version in versions.items():
        yield Delivery(name, version, partial(_read, files[name], version, dataset))


def _find(source: Path) -> dict[str, Path]:
    """Return the files by their names within the source."""
    wild = [part for part in (source, *source.parents) if set(part.name) & set("*?")]
    if source.is_dir():
        root, names = source, [path.name for path in source.iterdir()]
    elif wild and not source.exists():
        root = wild[-1].parent
        # Brackets are far more often part of a name, as in "export [1].csv", than a pattern.
        pattern = str(source.relative_to(root)).replace("[", "[[]")
        # Path.glob would descend into hidden folders, and matches no files with a final **.
        matches = glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
        names = [Path(match).as_posix() for match in matches]
    else:
        return {"": source}
    return {name: root / name for name in names if not ignored(name) and (root / name).is_file()}


def _version(path: Path) -> str:
    # The change time gives away a correction of equal size whose modification time was kept.
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _read(path: Path, version: str, dataset: Dataset) -> Readings:
    try:
        return read_readings(path, dataset)
    finally:
        # Also after a failure, since this is then the better explanation.
        with _explained():
            if _version(path) != version:
                raise InputError("the file changed while it was read; run again once it is whole")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read the file or folder: {error.strerror}") from None
