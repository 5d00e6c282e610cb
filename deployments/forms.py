"""What the served flows do with their forms, and when they end.

Dask workers import whatever a flow refers to and have no config, so this is apart from the flows,
whose module reads one.
"""

from typing import Annotated, Any, Literal

from pydantic import WithJsonSchema

from schemas.config import Config, served_config
from schemas.settings import Modelling, Publishing
from tasks.report.task import notify


def choice(names: list[str]) -> Any:
    """The type of a field with a list to pick from. Left to pydantic, one name gives no list."""
    return Annotated[Literal[tuple(names)], WithJsonSchema({"type": "string", "enum": names})]


def given(**values: Any) -> dict[str, Any]:
    """A form sends every field, so an empty list or a zero stands for "as configured"."""
    return {name: value for name, value in values.items() if value}


def narrowed(names: list[str], modelling: Modelling, *, trial: bool = False) -> Config:
    config = served_config()
    chosen = {name: one for name, one in config.datasets.items() if name in names or not names}
    return config.only(chosen).resolved(modelling, Publishing(trial=trial))


def print_end(flow: Any, flow_run: Any, state: Any) -> None:
    """For the log of whatever supervises the process."""
    ended = f"{state.timestamp:%Y-%m-%d %H:%M} UTC: the night {flow_run.name} is {state.name}"
    print(ended if state.is_completed() else f"{ended}: {state.message}", flush=True)


def on_death(flow: Any, flow_run: Any, state: Any) -> None:
    """A run that merely fails has sent its own notes."""
    if state.name in ("Crashed", "TimedOut") and (block := served_config().notify):
        notify(block, f"The nightly run {flow_run.name} crashed or ran out of time.")
