"""What every Prefect task of the pipeline has in common."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from distributed import get_worker
from prefect import task
from prefect.cache_policies import NO_CACHE

from schemas.errors import WattloomError
from tasks.storage.store import open_store

PROGRESS_TOPIC = "wattloom-progress"

pipeline_task = task(cache_policy=NO_CACHE, persist_result=False)


@contextmanager
def discreet(private: str, dataset: str) -> Iterator[None]:
    """Keep a library's message, which may quote readings, out of Prefect's logs."""
    try:
        yield
    except WattloomError as error:
        if error.logged:
            error.args, error.private = (error.logged,), str(error)
        raise error from None
    except Exception as error:
        key = f"{dataset}/last-error.txt"
        open_store(private, private=True).write(key, traceback.format_exc().encode())
        raise WattloomError(
            f"unexpected {type(error).__name__}; see {key} in the private store"
        ) from None


def announce(dataset: str, job: str, done: float) -> None:
    """Tell whoever watches the cluster how far a job has come."""
    get_worker().log_event(PROGRESS_TOPIC, [dataset, job, done])


def cancelled() -> bool:
    """Whether the flow has given up on this task. Dask cannot stop a running task itself."""
    worker = get_worker()
    state = worker.state.tasks.get(worker.get_current_task())
    return state is None or state.state == "cancelled"
