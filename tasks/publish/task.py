"""The Prefect edge of gating, reporting and publishing."""

from datetime import datetime

from prefect import get_run_logger

from schemas.records import Data, Failure, Release, Trained
from schemas.settings import Config
from tasks.edge import discreet, pipeline_task


@pipeline_task
def release_dataset(
    data: Data,
    jobs: dict[str, Trained | Failure],
    config: Config,
    started: datetime,
    simulated: bool,
) -> Release:
    from tasks.publish.release import make_release  # the flow's own process scores nothing

    with discreet(data.private, data.dataset):
        release = make_release(data, jobs, config, started, simulated=simulated)
    for model, result in release.manifest.models.items():
        get_run_logger().info(
            "%s × %s: %s %s", data.dataset, model, result.status, result.reason or ""
        )
    return release
