"""The deployments of prefect.yaml, which `serve` and a work pool share."""

from pathlib import Path
from typing import Any

import yaml

PREFECT_FILE = Path(__file__).with_name("prefect.yaml")


def deployments() -> list[dict[str, Any]]:
    return list(yaml.safe_load(PREFECT_FILE.read_bytes())["deployments"])
