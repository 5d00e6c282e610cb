"""The Dask cluster that a flow's tasks run on."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dask.system import CPU_COUNT
from distributed import Client, LocalCluster

from schemas.settings import Compute
from tasks.edge import PROGRESS_TOPIC

Watcher = Callable[[str, str, float], None]  # dataset, job, share done


@contextmanager
def cluster(settings: Compute, jobs: int, watch: Watcher) -> Iterator[str]:
    """Start a local cluster, and yield its scheduler's address."""
    with (
        LocalCluster(
            n_workers=settings.workers or min(CPU_COUNT, jobs),
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
            memory_limit=0,
            silence_logs=logging.CRITICAL,
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        client.subscribe_topic(PROGRESS_TOPIC, lambda event: watch(*event[1]))
        yield local.scheduler_address
