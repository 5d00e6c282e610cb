"""Write a release so that a reader of latest.json finds it whole, or not at all."""

import secrets
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from schemas.manifest import Manifest, ModelResult
from schemas.records import Data, Failure, Release, Trained
from schemas.settings import Modelling
from tasks.publish.history import latest_manifest
from tasks.publish.store import Store
from tasks.train.plan import scenario_count, versions


def release_id(started: datetime) -> str:
    return f"{started.astimezone(UTC):%Y%m%dT%H%M%S%f}"[:-3] + f"Z-{secrets.token_hex(2)}"


def assemble(
    data: Data,
    settings: Modelling,
    jobs: dict[str, Trained | Failure],
    started: datetime,
    *,
    simulated: bool,
) -> Release:
    release = release_id(started)
    trained = {name: job for name, job in jobs.items() if isinstance(job, Trained)}
    best = min(trained, key=lambda name: trained[name].scores["wasserstein"], default=None)
    models = {name: _result(job, f"{release}/{name}.parquet") for name, job in jobs.items()}
    manifest = Manifest(
        **dict(data.shape),
        dataset=data.dataset,
        release=release,
        created=started,
        simulated=simulated,
        seed=settings.seed,
        scenarios=scenario_count(data.shape, settings),
        best=best,
        synthetic=models[best].synthetic if best else None,
        report=f"{release}/report.html",
        models=models,
        versions=versions(),
    )
    return Release(manifest=manifest, data=data, jobs=trained)


def _result(job: Trained | Failure, file: str) -> ModelResult:
    if isinstance(job, Failure):
        return ModelResult(status="failed", reason=job.public_reason)
    shown = job.model_dump(include={"sha256", "train_seconds", "device", "settings", "scores"})
    return ModelResult(status="published", synthetic=file, **shown)


def publish(release: Release, report: str, out: Store, private: Store) -> None:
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
    private.write(release.key, release.to_bytes())
    _advance(out, manifest)


def _advance(out: Store, manifest: Manifest) -> None:
    """Point latest.json at the release, unless a newer one is there."""
    while True:
        latest, tag = latest_manifest(out, manifest.dataset) or (None, None)
        if latest and latest.release >= manifest.release:
            return
        if out.write_if(f"{manifest.dataset}/latest.json", manifest.to_bytes(), tag):
            return
