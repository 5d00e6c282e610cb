"""From a dataset's finished jobs to the record of its release."""

from schemas.config import Config
from schemas.manifest import Manifest, ModelResult, Scores
from schemas.records import Data, Failure, Release, Run, Trained
from tasks.evaluate.gate import judge, rank
from tasks.train.plan import fingerprint, output_shape, scenario_count, versions


def assemble(
    data: Data, jobs: dict[str, Trained | Failure], real: Scores, config: Config, run: Run
) -> Release:
    release, settings = run.release, config.datasets[data.dataset]
    gated = not settings.horizon and (
        settings.gate == "on" if settings.gate else data.shape.kind == "load"
    )
    models = {
        name: _result(job, f"{release}/{name}.parquet", real, gated) for name, job in jobs.items()
    }
    passed = [name for name, result in models.items() if result.synthetic]
    best = min(passed, key=lambda name: rank(models[name]), default=None)
    manifest = Manifest(
        **dict(output_shape(data, settings.horizon)),
        horizon_days=settings.horizon,
        dataset=data.dataset,
        release=release,
        created=run.started,
        simulated=run.simulated,
        trial=config.trial,
        seed=settings.seed,
        country=settings.country,
        scenarios=scenario_count(data.shape, settings),
        privacy_gate=gated,
        best=best,
        synthetic=models[best].synthetic if best else None,
        report=f"{release}/report.html",
        models=models,
        real=real,
        versions=versions(),
    )
    trained = {name: job for name, job in jobs.items() if isinstance(job, Trained)}
    return Release(
        manifest=manifest, data=data, jobs=trained, fingerprint=fingerprint(data, settings)
    )


def _result(job: Trained | Failure, file: str, real: Scores, gated: bool) -> ModelResult:
    if isinstance(job, Failure):
        return ModelResult(
            status="failed" if job.exit_status else "skipped", reason=job.public_reason
        )
    verdict = judge(job, real, privacy=gated)
    shown = job.model_dump(
        include={"train_seconds", "device", "settings", "scores", "errors", "risk"}
    )
    if verdict.reason:
        return ModelResult(status="withheld", reason=verdict.reason, limits=verdict.limits, **shown)
    return ModelResult(
        status="published", synthetic=file, sha256=job.sha256, limits=verdict.limits, **shown
    )
