"""Finding past releases."""

from schemas.errors import InputError
from schemas.manifest import Manifest
from schemas.records import Release
from tasks.publish.store import Store


def newest_release(private: Store, dataset: str) -> Release:
    """The newest release that published something, or else the newest attempt."""
    if dataset not in (known := private.folders("")):
        listed = f"; it has {', '.join(known)}" if known else "; train one with `wattloom run`"
        raise InputError(f'{private.location} has no dataset "{dataset}"{listed}')
    attempt = None
    for name in reversed(private.folders(f"{dataset}/releases")):
        key = f"{dataset}/releases/{name}/release.json"
        if found := private.read_tagged(key):
            release = Release.from_bytes(found[0], private.link(key))
            if release.manifest.best:
                return release
            attempt = attempt or release
    if attempt is None:
        raise InputError(f"{dataset} has no trained model yet; train one with `wattloom run`")
    return attempt


def latest_manifest(out: Store, dataset: str) -> tuple[Manifest, str] | None:
    """What latest.json holds, with its version tag."""
    key = f"{dataset}/latest.json"
    found = out.read_tagged(key)
    return (Manifest.from_bytes(found[0], out.link(key)), found[1]) if found else None
