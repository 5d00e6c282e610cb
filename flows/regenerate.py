"""The main job."""

from datetime import UTC, datetime

from prefect import flow

from flows.context import active_config
from flows.fanout import Outcomes, conclude, settle, submit, train_all
from schemas.records import Data
from tasks.publish.task import release_dataset
from tasks.train.plan import Plan, plan_jobs


@flow(persist_result=False)
def regenerate(simulated: bool = False) -> Outcomes:
    """Read, train, score, gate and publish every dataset."""
    config, started = active_config(), datetime.now(UTC)

    def plan(data: Data) -> Plan:
        return plan_jobs(data, config.datasets[data.dataset])

    outcomes, releasing = {}, {}
    for name, outcome in train_all(config, plan, hold_out=True):
        outcomes[name] = outcome
        if outcome.data and not outcome.failure:
            arguments = outcome.data, outcome.jobs, config, started, simulated
            releasing[name] = submit(release_dataset, f"release {name}", *arguments)
    for name, future in releasing.items():
        outcomes[name].end_with(settle(future))
    return conclude(outcomes)
