"""Flows that print their results and keep nothing."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deployments.commands.run import report_failures, require_file
from deployments.launch import launch
from deployments.terminal import complain, progress_bars
from schemas.errors import InputError
from schemas.records import Outcome
from schemas.settings import Config, Dataset, Settings, default_name


@contextmanager
def experiment(
    flow: str, files: list[Path], jobs: int, flags: list[Settings], **parameters: Any
) -> Iterator[tuple[dict[Path, Outcome], int]]:
    """Yield each file's outcome and the exit status, while a throwaway private store lasts."""
    for file in files:
        require_file(file)
    named = {default_name(file, "load"): file for file in files}
    if len(named) < len(files):
        raise InputError("two files have the same name")
    datasets = {name: Dataset(source=str(file), keep_history=False) for name, file in named.items()}
    with tempfile.TemporaryDirectory(prefix="wattloom-") as private:
        config = Config(private=private, datasets=datasets).resolved(*flags)
        if config.scheduler:
            raise InputError(
                "this command keeps its files on this machine, so it takes no --scheduler"
            )
        if any(dataset.horizon for dataset in config.datasets.values()):
            raise InputError("--horizon belongs to `wattloom run`")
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
        yield (
            {file: outcomes[name] for name, file in named.items()},
            report_failures(outcomes, config),
        )
