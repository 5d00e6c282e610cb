"""`wattloom serve`."""

import os
import pkgutil
from contextlib import ExitStack
from pathlib import Path

from deployments.deployed import deployments, nightly_schedule
from deployments.environment import prefect_home, prepare_environment
from deployments.launch import reach_server
from deployments.server import prefect_server
from deployments.terminal import say
from schemas.config import Config, serve_config
from schemas.errors import InputError
from schemas.settings import is_loopback
from tasks.storage.pair import check_stores

PASSWORD = "PREFECT_SERVER_API_AUTH_STRING"


def serve(config_file: Path | None, host: str, port: int) -> None:
    joined = "PREFECT_API_URL" in os.environ
    if not (joined or is_loopback(host) or os.environ.get(PASSWORD, "").partition(":")[2]):
        raise InputError(f"serving beyond loopback needs a password: set {PASSWORD}=user:password")
    config = serve_config(config_file)
    check_stores(config)
    prepare_environment()
    # Prefect puts the working folder on the import path, where a tasks.py would hide ours.
    os.chdir(prefect_home())
    with ExitStack() as stack:
        if joined:
            reach_server()
        else:
            if PASSWORD in os.environ:
                os.environ["PREFECT_API_AUTH_STRING"] = os.environ[PASSWORD]
            stack.enter_context(prefect_server(host, port))()
        _serve_deployments(
            config, "the server in PREFECT_API_URL" if joined else f"http://{host}:{port}"
        )


def _serve_deployments(config: Config, where: str) -> None:
    import prefect
    from prefect.client.schemas.objects import ConcurrencyLimitConfig
    from prefect.types.entrypoint import EntrypointType

    schedule = nightly_schedule(config)
    served = {}
    for one in deployments():
        limit = one.get("concurrency_limit")
        served[one["name"]] = pkgutil.resolve_name(one["entrypoint"]).to_deployment(
            one["name"],
            entrypoint_type=EntrypointType.MODULE_PATH,
            schedule=schedule if "schedules" in one else None,
            concurrency_limit=limit and ConcurrencyLimitConfig(**limit),
        )
    say(f"Serving {', '.join(served)} on {where}")
    say(f"Nights follow the schedule {config.cron} ({config.cron_timezone})")
    # Left unpaused, a night that falls in a stop runs once, late.
    prefect.serve(*served.values(), pause_on_shutdown=False, print_starting_message=False)
