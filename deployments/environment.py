"""The environment that Prefect, Dask and TensorFlow must find when they are first imported."""

import os
from pathlib import Path

import platformdirs

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}
DEFAULTS = {
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "DASK_LOGGING__DISTRIBUTED": "critical",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "TF_ENABLE_ONEDNN_OPTS": "0",  # XLA does not use it, and it prints a banner at any log level
}


def prepare_environment() -> None:
    os.environ.update(NO_TELEMETRY)
    # A home of its own keeps a user's Prefect profiles, which may point at a cloud, out of play.
    home = platformdirs.user_state_path("wattloom") / "prefect"
    for name, value in {**DEFAULTS, "PREFECT_HOME": str(home)}.items():
        os.environ.setdefault(name, value)


def prefect_home() -> Path:
    home = Path(os.environ["PREFECT_HOME"]).expanduser()
    home.mkdir(parents=True, exist_ok=True)
    return home
