"""The part that flows share: read each dataset, then run its jobs side by side."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from dask.base import annotate
from prefect import Task
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture

from schemas.config import Config
from schemas.errors import WattloomError
from schemas.records import Data, Failure, Job, Outcome
from tasks.ingest.task import read_dataset
from tasks.report.task import tell
from tasks.train.plan import Plan
from tasks.train.task import train_job

Result = TypeVar("Result")
Outcomes = dict[str, Outcome]
POLL_SECONDS = 0.05


class RunFailedError(WattloomError):
    """Fails the flow run, after everything that could be done has been."""

    def __init__(self, outcomes: Outcomes) -> None:
        failed = [name for name, outcome in outcomes.items() if outcome.exit_status]
        super().__init__(f"not everything succeeded for {', '.join(failed)}")
        self.outcomes = outcomes


def named(task: Task[..., Result], name: str) -> Task[..., Result]:
    # Prefect treats a string here as a template, and a dataset's name is not one.
    return task.with_options(task_run_name=lambda: name)


@dataclass
class Crew:
    """The cluster's workers, as the flow sees them. Dask alone would wait for a worker for ever."""

    config: Config
    gpu: bool | None = None
    last_seen: float = field(default_factory=time.monotonic)

    def _resources(self) -> list[dict[str, float]]:
        context: Any = FlowRunContext.get()
        workers = context.task_runner.client.scheduler_info(n_workers=-1)["workers"]
        return [worker["resources"] for worker in workers.values()]

    def train(self, name: str, label: str, job: Job) -> PrefectFuture[Any]:
        if self.gpu is None:
            present = any("GPU" in one for one in self._resources())
            self.gpu = present if self.config.gpu is None else self.config.gpu
            self.last_seen = time.monotonic()
        with annotate(resources={"GPU": 1} if self.gpu else {}):
            return named(train_job, f"{name} × {label}").submit(job, label, self.config.job_minutes)

    def settled(self, future: Any) -> Any | Failure | None:
        """The task's result, or None while it is waiting or running."""
        if future.wrapped_future.done():
            try:
                return future.result()
            except Exception as error:
                return Failure.of(error)
        if time.monotonic() - self.last_seen > 1 and any(
            "GPU" in one or not self.gpu for one in self._resources()
        ):
            self.last_seen = time.monotonic()
        if time.monotonic() - self.last_seen <= self.config.wait_seconds + 1:
            return None
        future.wrapped_future.cancel()
        wanted = "worker with a GPU resource" if self.gpu else "worker"
        return Failure.of(
            WattloomError(f"the cluster has had no {wanted} for {self.config.wait_seconds} seconds")
        )


def run_datasets(
    config: Config,
    plan: Callable[[Data], Plan | Outcome],
    *,
    hold_out: bool,
    finish: Callable[[Data, Outcome], PrefectFuture[Any]] | None = None,
) -> Outcomes:
    """Sources are read here and not on the cluster, which need not see this machine's files.

    `plan` may give a dataset's outcome at once. `finish` starts its last task when its jobs end.
    """
    crew, outcomes, waiting = Crew(config), {}, {}
    for name, dataset in config.datasets.items():
        outcome = outcomes[name] = Outcome()
        try:
            outcome.data = named(read_dataset, f"read {name}")(
                name, dataset, config.private, hold_out and not dataset.horizon
            )
            if isinstance(planned := plan(outcome.data), Outcome):
                outcomes[name] = planned
            else:
                jobs = {
                    label: crew.train(name, label, job) if isinstance(job, Job) else job
                    for label, job in planned.items()
                }
                waiting[name] = _follow(outcome, jobs, crew, finish)
        except WattloomError as error:
            outcome.failure = Failure.of(error)
        waiting = _advanced(waiting)
    while waiting := _advanced(waiting):
        time.sleep(POLL_SECONDS)
    tell(outcomes, config)
    if any(outcome.exit_status for outcome in outcomes.values()):
        raise RunFailedError(outcomes)
    return outcomes


def _advanced(waiting: dict[str, Iterator[bool]]) -> dict[str, Iterator[bool]]:
    return {name: steps for name, steps in waiting.items() if next(steps, False)}


def _follow(
    outcome: Outcome,
    jobs: dict[str, Any],
    crew: Crew,
    finish: Callable[[Data, Outcome], PrefectFuture[Any]] | None,
) -> Iterator[bool]:
    """Yield True for as long as the dataset has something to wait for."""
    for label, job in jobs.items():
        while (result := job if isinstance(job, Failure) else crew.settled(job)) is None:
            yield True
        outcome.jobs[label] = result
    if finish and outcome.data:
        last = finish(outcome.data, outcome)
        while (result := crew.settled(last)) is None:
            yield True
        outcome.end_with(result)
