"""Finding past releases."""

from collections.abc import Iterator
from contextlib import suppress

from schemas.config import PATHS
from schemas.errors import FormatError, InputError
from schemas.manifest import Manifest
from schemas.records import Release
from tasks.storage.store import Store


def private_releases(private: Store, dataset: str) -> Iterator[Release]:
    """Newest first, with trials and with attempts that published nothing."""
    for name in reversed(private.folders(f"{dataset}/releases")):
        if release := private_release(private, dataset, name):
            yield release


def private_release(private: Store, dataset: str, name: str) -> Release | None:
    key = f"{dataset}/releases/{name}/release.json"
    found = private.read_tagged(key)
    return Release.from_bytes(found[0], private.link(key)) if found else None


def newest_release(private: Store, dataset: str) -> Release:
    """The newest release that published something, or else the newest attempt."""
    known = private.folders("")
    if dataset not in known and dataset + PATHS in known:
        dataset += PATHS
    if dataset not in known:
        listed = f"; it has {', '.join(known)}" if known else "; train one with `wattloom run`"
        raise InputError(f'{private.location} has no dataset "{dataset}"{listed}')
    attempt = None
    for release in private_releases(private, dataset):
        if release.manifest.best and not release.manifest.trial:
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


def manifests(out: Store, dataset: str) -> Iterator[Manifest]:
    """The dataset's whole releases, newest first. Someone else's folders are passed over."""
    for name in reversed(out.folders(dataset)):
        if found := out.read_tagged(key := f"{dataset}/{name}/manifest.json"):
            with suppress(FormatError):
                if (manifest := Manifest.from_bytes(found[0], key)).release == name:
                    yield manifest


def unchanged_release(dataset: str, fingerprint: str, out: Store, private: Store) -> Release | None:
    """The latest release, if it was made from the same data and settings and no job failed."""
    latest = latest_manifest(out, dataset)
    release = latest and private_release(private, dataset, latest[0].release)
    if not release or release.fingerprint != fingerprint:
        return None
    return (
        None if any(one.status == "failed" for one in release.manifest.models.values()) else release
    )
