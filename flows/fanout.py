"""The part that flows share: read each dataset, then run its jobs side by side."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from prefect import Task
from prefect.futures import PrefectFuture

from schemas.errors import WattloomError
from schemas.records import Data, Failure, Outcome
from schemas.settings import Config
from tasks.ingest.task import read_dataset
from tasks.train.plan import Plan
from tasks.train.task import train_job

Result = TypeVar("Result")
Outcomes = dict[str, Outcome]


class RunFailedError(WattloomError):
    """Fails the flow run, after everything that could be done has been."""

    def __init__(self, outcomes: Outcomes) -> None:
        failed = [name for name, outcome in outcomes.items() if outcome.exit_status]
        super().__init__(f"not everything succeeded for {', '.join(failed)}")
        self.outcomes = outcomes


def submit(task: Task[..., Result], name: str, *arguments: Any) -> PrefectFuture[Result]:
    # Prefect treats a string here as a template, and a dataset's name is not one.
    return task.with_options(task_run_name=lambda: name).submit(*arguments)


def settle(future: PrefectFuture[Result]) -> Result | Failure:
    try:
        return future.result()
    except Exception as error:
        return Failure.of(error)


def train_all(
    config: Config, plan: Callable[[Data], Plan], *, hold_out: bool
) -> Iterator[tuple[str, Outcome]]:
    """Yield each dataset's outcome when its last job has ended. Paths learn from all history."""
    reads = {
        name: submit(
            read_dataset,
            f"read {name}",
            name,
            dataset,
            config.private,
            hold_out and not dataset.horizon,
        )
        for name, dataset in config.datasets.items()
    }
    running = {}
    for name, read in reads.items():
        if isinstance(data := settle(read), Failure):
            yield name, Outcome(failure=data)
            continue
        try:
            jobs = plan(data)
        except WattloomError as error:
            yield name, Outcome(data=data, failure=Failure.of(error))
            continue
        running[name] = (
            data,
            {
                label: job
                if isinstance(job, Failure)
                else submit(train_job, f"{name} × {label}", job, label)
                for label, job in jobs.items()
            },
        )
    for name, (data, started) in running.items():
        ended = {
            label: job if isinstance(job, Failure) else settle(job)
            for label, job in started.items()
        }
        yield name, Outcome(data=data, jobs=ended)


def conclude(outcomes: Outcomes) -> Outcomes:
    if any(outcome.exit_status for outcome in outcomes.values()):
        raise RunFailedError(outcomes)
    return outcomes
