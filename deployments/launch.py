"""Run a flow from the command line, with all that it needs started side by side."""

import os
import pkgutil
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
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
    """Processes that start in the block ignore Ctrl-C for good, and leave stopping to this one."""
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def reach_server() -> None:
    import httpx
    from prefect import get_client

    try:
        with get_client(sync_client=True) as client:
            client.hello()
    except (httpx.HTTPError, RuntimeError):
        raise InputError(
            "the Prefect server in PREFECT_API_URL does not answer or refuses the login; start "
            "it, set PREFECT_API_AUTH_STRING, or unset the address to use a temporary server"
        ) from None
