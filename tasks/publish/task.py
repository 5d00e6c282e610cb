"""The Prefect edge of gating, reporting and publishing."""

from prefect import get_run_logger

from schemas.config import Config
from schemas.manifest import Manifest
from schemas.records import Data, Failure, Outcome, Release, Run, Trained
from tasks.edge import discreet, pipeline_task
from tasks.publish.upkeep import tend
from tasks.storage.history import latest_manifest, unchanged_release
from tasks.storage.pair import open_stores
from tasks.train.plan import fingerprint


def standing_outcome(data: Data, config: Config) -> Outcome | None:
    """The dataset's outcome, if its latest release is what this run would make."""
    wanted = fingerprint(data, config.datasets[data.dataset])
    if not (release := unchanged_release(data.dataset, wanted, *open_stores(config))):
        return None
    tend(data.dataset, config)
    get_run_logger().info(
        "%s has not changed since release %s", data.dataset, release.manifest.release
    )
    return Outcome(data=data, release=release, unchanged=True)


@pipeline_task
def release_dataset(
    data: Data, jobs: dict[str, Trained | Failure], config: Config, run: Run
) -> tuple[Release, Manifest | None]:
    """Return the release, and the one that was the latest before it."""
    from tasks.publish.release import make_release  # the flow's own process scores nothing

    with discreet(data.private, data.dataset):
        previous = latest_manifest(open_stores(config)[0], data.dataset)
        release = make_release(data, jobs, config, run)
    for model, result in release.manifest.models.items():
        get_run_logger().info(
            "%s × %s: %s %s", data.dataset, model, result.status, result.reason or ""
        )
    return release, previous[0] if previous else None
