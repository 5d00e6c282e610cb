"""The Dask cluster that a flow's jobs run on: one on this machine, or the one that the config
names.
"""

import logging
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import distributions
from typing import Any

from dask.system import CPU_COUNT
from distributed import Client, Nanny, Scheduler, SpecCluster
from prefect_dask import DaskTaskRunner

from flows.context import active_config
from schemas.errors import WattloomError
from schemas.settings import Compute
from tasks.edge import PROGRESS_TOPIC

Watcher = Callable[[str, str, float], None]  # dataset, job, share done
CONNECT_SECONDS = 10
ON_LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


def local_gpus() -> list[str]:
    """This machine's GPUs, if the `gpu` extra is there to use them."""
    with_cuda = any(any(distributions(name=f"nvidia-cudnn-cu{major}")) for major in (12, 13))
    if not (with_cuda and (program := shutil.which("nvidia-smi"))):
        return []
    listing = subprocess.run(
        [program, "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True
    )
    found = listing.stdout.split() if listing.returncode == 0 else []
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return (
        found
        if visible is None or not found
        else [one for one in visible.split(",") if one not in ("", "-1")]
    )


def worker_options(settings: Compute, jobs: int, gpus: list[str]) -> list[dict[str, Any]]:
    """A worker for each GPU, pinned to it, or else one for each core."""
    pinned: list[dict[str, Any]] = [
        {"resources": {"GPU": 1}, "env": {"CUDA_VISIBLE_DEVICES": gpu}} for gpu in gpus
    ]
    return pinned[: settings.workers] or [{}] * (settings.workers or min(CPU_COUNT, jobs))


@contextmanager
def cluster(
    settings: Compute, jobs: int = CPU_COUNT, watch: Watcher | None = None
) -> Iterator[str]:
    """Yield the scheduler's address."""
    with ExitStack() as stack:
        address = (
            settings.scheduler or stack.enter_context(_local(settings, jobs)).scheduler_address
        )
        try:
            client = stack.enter_context(
                Client(address, set_as_default=False, timeout=CONNECT_SECONDS)
            )
        except (OSError, ValueError):
            raise WattloomError(f"the Dask scheduler at {address} does not answer") from None
        if watch:
            client.subscribe_topic(PROGRESS_TOPIC, lambda event: watch(*event[1]))
        yield address


def _local(settings: Compute, jobs: int) -> SpecCluster:
    common = {
        "preload": ["tasks.startup"],
        "nthreads": 1,
        "memory_limit": 0,
        "silence_logs": logging.CRITICAL,
        **ON_LOOPBACK,
    }
    workers = worker_options(settings, jobs, local_gpus() if settings.gpu is not False else [])
    return SpecCluster(
        scheduler={"cls": Scheduler, "options": {"port": 0, **ON_LOOPBACK}},
        workers={
            number: {"cls": Nanny, "options": common | own} for number, own in enumerate(workers)
        },
        silence_logs=logging.CRITICAL,
    )


class OnDemand(DaskTaskRunner):  # type: ignore[misc]
    """Starts or joins the cluster at the first job, so that a night without one needs none."""

    address: str | None

    @property
    def client(self) -> Any:
        if not self.address:
            self.address = self._exit_stack.enter_context(cluster(active_config()))
        return super().client
