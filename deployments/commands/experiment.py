"""Flows that print their results and keep nothing."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from deployments.commands.run import report_failures, require_file
from deployments.launch import launch
from deployments.terminal import complain, progress_bars
from schemas.config import Config
from schemas.errors import InputError
from schemas.records import Outcome
from schemas.settings import Dataset, Settings, default_name


class Results(NamedTuple):
    outcomes: dict[Path, Outcome]
    status: int  # to exit with


@contextmanager
def experiment(
    flow: str, files: list[Path], jobs: int, flags: list[Settings], **parameters: Any
) -> Iterator[Results]:
    """The results' files last as long as the block, in a throwaway private store."""
    for file in files:
        require_file(file)
    named = {default_name(file, "load"): file for file in files}
    if len(named) < len(files):
        raise InputError("two files have the same name")
    datasets = {name: Dataset(source=str(file), keep_history=False) for name, file in named.items()}
    with tempfile.TemporaryDirectory(prefix="wattloom-") as private:
        config = Config(private=private, datasets=datasets).resolved(*flags)
        with progress_bars() as move:
            outcomes = launch(
                flow,
                config,
                jobs * len(files),
                lambda name, *job: move(named[name].name, *job),
                **parameters,
            )
        for log in [*Path(private).rglob("job.log"), *Path(private).rglob("last-error.txt")]:
            complain(log.read_text(errors="replace"))
        by_file = {file: outcomes[name] for name, file in named.items()}
        shown = {str(file): outcome for file, outcome in by_file.items()}
        yield Results(by_file, report_failures(shown, {}))
