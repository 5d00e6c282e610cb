"""The deployments of prefect.yaml, which `serve` and a work pool share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from schemas.config import Config
from schemas.errors import InputError

if TYPE_CHECKING:
    from prefect.schedules import Schedule

PREFECT_FILE = Path(__file__).with_name("prefect.yaml")


def deployments() -> list[dict[str, Any]]:
    return list(yaml.safe_load(PREFECT_FILE.read_bytes())["deployments"])


def nightly_schedule(config: Config) -> "Schedule":
    from prefect.schedules import Cron

    try:
        return Cron(config.cron, timezone=config.cron_timezone, slug="nightly")
    except ValueError:
        raise InputError(f'cron: "{config.cron}" is not a schedule such as "30 2 * * *"') from None
