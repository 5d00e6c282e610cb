"""`wattloom serve`."""

import ipaddress
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from deployments.environment import prefect_home, prepare_environment
from deployments.launch import reach_server
from deployments.server import prefect_server
from deployments.terminal import say
from schemas.errors import InputError
from schemas.settings import CONFIG_FILE, CONFIG_VARIABLE, Config, served_config
from tasks.publish.stores import check_stores

PASSWORD = "PREFECT_SERVER_API_AUTH_STRING"
LEASE_SECONDS = 300  # after which a run that died no longer holds the night's one place


def serve(config_file: Path | None, host: str, port: int) -> None:
    joined = "PREFECT_API_URL" in os.environ
    if not (joined or _is_loopback(host) or os.environ.get(PASSWORD, "").partition(":")[2]):
        raise InputError(f"serving beyond loopback needs a password: set {PASSWORD}=user:password")
    os.environ[CONFIG_VARIABLE] = str((config_file or CONFIG_FILE).resolve())
    config = served_config()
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


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _serve_deployments(config: Config, where: str) -> None:
    import prefect
    from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
    from prefect.schedules import Cron
    from prefect.types.entrypoint import EntrypointType

    from deployments import served

    try:
        schedule = Cron(config.cron, timezone=config.cron_timezone, slug="nightly")
    except ValueError:
        raise InputError(f'cron: "{config.cron}" is not a schedule such as "30 2 * * *"') from None
    alone = ConcurrencyLimitConfig(
        limit=1,
        collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW,
        grace_period_seconds=LEASE_SECONDS,
    )
    flows: dict[str, tuple[Any, dict[str, Any]]] = {
        "nightly": (served.nightly, {"schedule": schedule, "concurrency_limit": alone}),
        "ad-hoc": (served.ad_hoc, {}),
        "sample": (served.sample, {}),
        "backtest": (served.backtest, {}),
    }
    deployments = [
        flow.to_deployment(name, entrypoint_type=EntrypointType.MODULE_PATH, **options)
        for name, (flow, options) in flows.items()
    ]
    say(f"Serving {', '.join(flows)} on {where}")
    say(f"Nights follow the schedule {config.cron} ({config.cron_timezone})")
    # Left unpaused, a night that falls in a stop runs once, late.
    prefect.serve(*deployments, pause_on_shutdown=False, print_starting_message=False)
