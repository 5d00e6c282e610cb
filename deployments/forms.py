"""What the served flows do with their forms, and when they die.

Dask workers import whatever a flow refers to and have no config, so this is apart from the flows,
whose module reads one.
"""

from typing import Any

from schemas.config import Config, served_config
from schemas.settings import Modelling, Publishing
from tasks.report.task import notify


def given(**values: Any) -> dict[str, Any]:
    """A form sends every field, so an empty list or a zero stands for "as configured"."""
    return {name: value for name, value in values.items() if value}


def narrowed(names: list[str], modelling: Modelling, *, trial: bool = False) -> Config:
    config = served_config()
    chosen = {name: one for name, one in config.datasets.items() if name in names or not names}
    return config.only(chosen).resolved(modelling, Publishing(trial=trial))


def on_death(flow: Any, flow_run: Any, state: Any) -> None:
    """A run that merely fails has sent its own notes."""
    if state.name in ("Crashed", "TimedOut") and (block := served_config().notify):
        notify(block, f"The nightly run {flow_run.name} crashed or ran out of time.")
