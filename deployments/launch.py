"""Run a flow from the command line, with all that it needs started side by side."""

import os
import pkgutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from typing import Any

from deployments.environment import prepare_environment
from deployments.server import prefect_server
from flows.context import using
from schemas.config import Config
from schemas.errors import InputError
from schemas.records import Outcome


def launch(
    flow: str,
    config: Config,
    jobs: int,
    watch: Callable[[str, str, float], None],
    **parameters: Any,
) -> dict[str, Outcome]:
    """Run the flow named "module:function". Importing it is slow, so the server starts first."""
    prepare_environment()
    with ExitStack() as stack:
        joined = "PREFECT_API_URL" in os.environ
        ready = reach_server if joined else stack.enter_context(prefect_server())

        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker
        from prefect_dask import DaskTaskRunner

        from flows.cluster import cluster
        from flows.fanout import RunFailedError

        stack.callback(APILogWorker.drain_all)
        stack.callback(EventsWorker.drain_all)
        with _uninterrupted():
            runner = DaskTaskRunner(address=stack.enter_context(cluster(config, jobs, watch)))
        run = pkgutil.resolve_name(flow).with_options(task_runner=runner)
        stack.enter_context(using(config))
        ready()
        try:
            return dict(run(**parameters))
        except RunFailedError as error:
            return error.outcomes


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C, since Dask cannot close a cluster that is starting. Processes that start
    in the block inherit the signal mask, and so leave stopping to this one for good.
    """
    if sys.platform == "win32":  # which has no masks
        yield
        return
    resource_tracker.ensure_running()  # or its start would clear the mask
    caught = []
    usual = signal.signal(signal.SIGINT, lambda *_: caught.append(True))
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        signal.signal(signal.SIGINT, usual)
    if caught:
        raise KeyboardInterrupt


def reach_server() -> None:
    import httpx
    from prefect import get_client

    try:
        with get_client(sync_client=True) as client:
            client.hello()
    except (httpx.HTTPError, RuntimeError):
        raise InputError(
            "the Prefect server in PREFECT_API_URL does not answer or refuses the login; start "
            "it, or check the address and PREFECT_API_AUTH_STRING"
        ) from None
