"""What about a run deserves a person's attention. The text is fit for a log or a chat channel."""

from collections.abc import Iterator
from datetime import date

from schemas.manifest import Manifest
from schemas.records import Failure, Outcome
from schemas.settings import Dataset

# How far the best model's score may worsen: a share of a CRPS, or points of an AUC and its error.
CRPS_RISE, AUC_RISE = 0.25, 0.05


def alerts(name: str, outcome: Outcome, dataset: Dataset, today: date) -> Iterator[str]:
    if outcome.failure:
        yield f"{name} failed: {outcome.failure.logged}"
    for model, job in outcome.jobs.items():
        if isinstance(job, Failure) and job.exit_status:
            yield f"{name} × {model} failed: {job.logged}"
    if (
        outcome.data
        and dataset.stale_days
        and (age := (today - outcome.data.last_whole_day).days) > dataset.stale_days
    ):
        yield f"{name} is stale: its last whole day is {age} days old"
    if outcome.release and not outcome.unchanged:
        manifest = outcome.release.manifest
        for model, result in manifest.models.items():
            if result.status == "withheld":
                yield f"{name} × {model} was withheld: {result.reason}"
        if outcome.previous and (fall := _fall(outcome.previous, manifest)):
            yield f"{name} fell in quality: {fall}"


def _fall(before: Manifest, now: Manifest) -> str | None:
    if now.trial or not (before.best and now.best):
        return None
    old, new = before.models[before.best], now.models[now.best]
    score = "crps" if now.horizon_days else "auc"
    if score not in old.scores:
        return None
    slack = CRPS_RISE * old.scores[score] if now.horizon_days else AUC_RISE + new.errors[score]
    worse = new.scores[score] > old.scores[score] + slack
    return (
        f"{score} went from {old.scores[score]:.3f} to {new.scores[score]:.3f}" if worse else None
    )
