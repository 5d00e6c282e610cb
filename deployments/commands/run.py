"""`wattloom run`."""

import os
from pathlib import Path

from deployments.launch import launch
from deployments.terminal import complain, progress_bars, say, show_table
from gan.table import DEFAULT_MODELS
from schemas.config import Config
from schemas.errors import InputError
from schemas.records import Failure, Outcome
from schemas.settings import Dataset, Kind, default_name
from tasks.evaluate.catalogue import headline
from tasks.evaluate.gate import leaderboard
from tasks.publish.stores import check_stores, open_stores


def choose_datasets(config: Config, file: Path | None, name: str | None, kind: Kind) -> Config:
    """Narrow the config to FILE, or to the dataset that --name picks."""
    if file:
        require_file(file)
        name = name or default_name(file, kind)
        return config.only({name: Dataset(source=str(file), keep_history=False)})
    if not config.datasets:
        raise InputError("nothing to run: name a FILE, or list datasets in wattloom.toml")
    if name and name not in config.datasets:
        raise InputError(f'no dataset "{name}" in the config, only {", ".join(config.datasets)}')
    return config.only({name: config.datasets[name]}) if name else config


def require_file(file: Path) -> None:
    """Refuse the plainest mistakes without waiting for Prefect to start."""
    if not os.path.exists(file):  # noqa: PTH110 (Path.exists can raise)
        raise InputError(f"{file}: no such file")
    if file.is_file() and not file.stat().st_size:
        raise InputError(f"{file}: the file is empty")


def run(config: Config, *, simulated: bool = False) -> int:
    check_stores(config)
    jobs = sum(len(dataset.model or DEFAULT_MODELS["load"]) for dataset in config.datasets.values())
    with progress_bars() as move:
        outcomes = launch("flows.regenerate:regenerate", config, jobs, move, simulated=simulated)
    for name, outcome in outcomes.items():
        _show(name, outcome, config)
    return report_failures(outcomes, config)


def _show(name: str, outcome: Outcome, config: Config) -> None:
    if outcome.data:
        say(f"\n{name}: {outcome.data.cleaning}")
    if not outcome.release:
        return
    manifest = outcome.release.manifest
    out, private = open_stores(config)
    board, titles = leaderboard(manifest), headline(manifest)
    rows = [
        [
            model,
            manifest.standing(model),
            *(f"{result.scores[key]:.2f}" if key in result.scores else "" for key in titles),
            "" if result.train_seconds is None else f"{result.train_seconds:.0f} s",
        ]
        for model, result in board.items()
    ]
    real = manifest.real.scores
    if real:
        rows.append(
            ["real data", "", *(f"{real[key]:.2f}" if key in real else "" for key in titles)]
        )
    show_table(["Model", "Status", *titles.values(), "Training"], rows)
    for model, result in board.items():
        if result.status == "withheld":
            say(f"{model} was withheld: {result.reason}")
    if outcome.unchanged:
        say(f"The data and settings have not changed since release {manifest.release}.")
    say(f"Private report: {private.link(outcome.release.key('report.html'))}")
    if manifest.best:
        say(f"Synthetic data: {out.link(f'{name}/{manifest.synthetic}')}")
        say(f"Open the report: {out.link(f'{name}/{manifest.report}')}")


def report_failures(outcomes: dict[str, Outcome], config: Config) -> int:
    """Print what failed, and return the exit status."""
    for name, outcome in outcomes.items():
        for label, job in outcome.jobs.items():
            if isinstance(job, Failure):
                fate = "failed" if job.exit_status else "was left out"
                complain(f"{name} × {label} {fate}: {job.reason}")
        if outcome.failure:
            source = "" if outcome.data else f"{config.datasets[name].source}: "
            complain(f"{name} failed: {source}{outcome.failure.reason}")
    return max(outcome.exit_status for outcome in outcomes.values())
