"""Write a release so that a reader of latest.json finds it whole, or not at all."""

import tempfile
from pathlib import Path

from schemas.config import Config
from schemas.manifest import Manifest, Scores
from schemas.records import Data, Failure, Release, Run, Trained
from tasks.evaluate.score import baseline
from tasks.evaluate.stored import load_real
from tasks.publish.assemble import assemble
from tasks.publish.upkeep import tend
from tasks.report.pages import Reports, reports
from tasks.storage.history import latest_manifest
from tasks.storage.pair import open_stores
from tasks.storage.store import Store


def make_release(
    data: Data, jobs: dict[str, Trained | Failure], config: Config, run: Run
) -> Release:
    _, private = open_stores(config)
    real = load_real(data, private)
    reference = Scores() if config.datasets[data.dataset].horizon else baseline(real)
    release = assemble(data, jobs, reference, config, run)
    publish(release, reports(release, real, private), config)
    return release


def publish(release: Release, pages: Reports, config: Config) -> None:
    """If no model passes the gate, only the private store hears of it."""
    out, private = open_stores(config)
    private.write(release.key("report.html"), pages.private.encode())
    if release.manifest.best:
        _upload(release, pages.public, out, private)
    private.write(release.key("release.json"), release.to_bytes())
    if release.manifest.best and not config.trial:
        _advance(out, release.manifest)
        tend(release.manifest.dataset, config)


def _upload(release: Release, report: str, out: Store, private: Store) -> None:
    manifest = release.manifest
    folder = manifest.dataset
    with tempfile.TemporaryDirectory(prefix="wattloom-") as scratch:
        for name, result in manifest.models.items():
            if result.synthetic:
                path = Path(scratch, "synthetic.parquet")
                private.download(str(release.jobs[name].synthetic_key), path)
                out.upload(f"{folder}/{result.synthetic}", path)
    out.write(f"{folder}/{manifest.report}", report.encode())
    out.write(f"{folder}/{manifest.release}/manifest.json", manifest.to_bytes())


def _advance(out: Store, manifest: Manifest) -> None:
    """Point latest.json at the release, unless a newer one is there."""
    while True:
        latest, tag = latest_manifest(out, manifest.dataset) or (None, None)
        if latest and latest.release >= manifest.release:
            return
        if out.write_if(f"{manifest.dataset}/latest.json", manifest.to_bytes(), tag):
            return
