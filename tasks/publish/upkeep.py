"""What follows a release: removing old ones, and renewing the index."""

from schemas.config import Config
from tasks.publish.index import write_index
from tasks.storage.history import latest_manifest, manifests, private_releases
from tasks.storage.pair import open_stores
from tasks.storage.store import Store


def tend(dataset: str, config: Config) -> None:
    """It is done on unchanged nights too, in case a crash cut it short."""
    out, private = open_stores(config)
    if config.keep_releases:
        prune(dataset, config.keep_releases, out, private)
    write_index(out)


def prune(dataset: str, keep: int, out: Store, private: Store) -> None:
    """Keep the latest release, anything newer, and enough before it to make `keep`.

    Only files that a release's own record names are touched.
    """
    if not (latest := latest_manifest(out, dataset)):
        return
    older = [one for one in manifests(out, dataset) if one.release < latest[0].release]
    kept = [latest[0], *[one for one in older if not one.trial][: keep - 1]][-1].release
    for manifest in (one for one in older if one.release < kept):
        files = [manifest.report, *(result.synthetic for result in manifest.models.values())]
        out.delete(
            f"{dataset}/{file}"
            for file in files
            if file and file.startswith(f"{manifest.release}/")
        )
        out.delete([f"{dataset}/{manifest.release}/manifest.json"])
    records = list(private_releases(private, dataset))
    needed = {key for one in records if one.manifest.release >= kept for key in one.files()}
    for record in (one for one in records if one.manifest.release < kept):
        private.delete(key for key in record.files() if key not in needed)
