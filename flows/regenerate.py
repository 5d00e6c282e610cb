"""The main job."""

from datetime import UTC, datetime

from prefect import flow

from flows.context import active_config
from flows.fanout import Outcomes, conclude, settle, submit, train_all
from tasks.publish.release import assemble
from tasks.publish.task import publish_release
from tasks.train.plan import plan_jobs


@flow(persist_result=False)
def regenerate(simulated: bool = False) -> Outcomes:
    """Read, train, score and publish every dataset."""
    config, started = active_config(), datetime.now(UTC)
    outcomes, publishing = {}, {}
    for name, outcome in train_all(
        config, lambda data: plan_jobs(data, config.datasets[data.dataset])
    ):
        outcomes[name] = outcome
        if outcome.data:
            release = assemble(
                outcome.data, config.datasets[name], outcome.jobs, started, simulated=simulated
            )
            if release.manifest.best:
                publishing[name] = (
                    release,
                    submit(publish_release, f"publish {name}", release, config),
                )
    for name, (release, future) in publishing.items():
        outcomes[name].failure = settle(future)
        outcomes[name].release = None if outcomes[name].failure else release
    return conclude(outcomes)
