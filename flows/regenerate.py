"""The main job."""

from datetime import UTC, datetime
from typing import Any

from prefect import flow
from prefect.futures import PrefectFuture

from flows.context import active_config
from flows.fanout import Outcomes, named, run_datasets
from schemas.records import Data, Outcome, Run
from tasks.publish.task import release_dataset, standing_outcome
from tasks.train.plan import Plan, plan_jobs


@flow(persist_result=False)
def regenerate(simulated: bool = False) -> Outcomes:
    """Read, train, score, gate and publish every dataset whose data or settings have changed."""
    config = active_config()
    run = Run.starting(datetime.now(UTC), simulated=simulated)

    def plan(data: Data) -> Plan | Outcome:
        return standing_outcome(data, config) or plan_jobs(data, config.datasets[data.dataset])

    def release(data: Data, outcome: Outcome) -> PrefectFuture[Any]:
        return named(release_dataset, f"release {data.dataset}").submit(
            data, outcome.jobs, config, run
        )

    return run_datasets(config, plan, hold_out=True, finish=release)
