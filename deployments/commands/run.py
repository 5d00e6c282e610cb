"""`wattloom run`."""

import os
from pathlib import Path

from deployments.launch import launch
from deployments.terminal import complain, progress_bars, say, show_table
from gan.table import DEFAULT_MODELS
from schemas.config import PATHS, Config
from schemas.errors import InputError, naming
from schemas.records import Failure, Outcome
from schemas.settings import Dataset, Kind, Reading, default_name
from tasks.evaluate.catalogue import headline
from tasks.evaluate.gate import leaderboard
from tasks.storage.pair import check_stores, open_stores

LARGEST_PRICE_FILE = 64 << 20  # more than 50 years of quarter hours


def choose_datasets(
    config: Config, file: Path | None, name: str | None, reading: Reading
) -> Config:
    """Narrow the config to FILE, or to the dataset that --name picks."""
    if file:
        require_file(file)
        name = name or default_name(file, _kind(file, reading))
        return config.only({name: Dataset(source=str(file), keep_history=False)})
    if not config.datasets:
        raise InputError("nothing to run: name a FILE, or list datasets in wattloom.toml")
    if not name:
        return config
    for key in (name, name.removesuffix(PATHS)):
        if key in config.datasets:
            return config.only({key: config.datasets[key]})
    raise InputError(f'no dataset "{name}" in the config, only {", ".join(config.datasets)}')


def _kind(file: Path, reading: Reading) -> Kind:
    """A file gives its name to a dataset only once it has been read as prices."""
    if reading.kind == "load" or not file.is_file() or file.stat().st_size > LARGEST_PRICE_FILE:
        return "load"
    from tasks.ingest.read import read_readings

    with naming(file):
        return read_readings(file, reading).columns.kind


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
    return report_failures(outcomes, {name: one.source for name, one in config.datasets.items()})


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
        elif result.status == "skipped" and outcome.unchanged:
            say(f"{model} was left out: {result.reason}")
    if manifest.best and manifest.privacy_gate and not outcome.release.data.held_out_meters:
        say("Synthetic data of so few sites still shows their habits. Share it with that in mind.")
    if outcome.unchanged:
        say(f"The data and settings have not changed since release {manifest.release}.")
    say(f"Private report: {private.link(outcome.release.key('report.html'))}")
    if manifest.best:
        say(f"Synthetic data: {out.link(f'{name}/{manifest.synthetic}')}")
        say(f"Open the report: {out.link(f'{name}/{manifest.report}')}")


def report_failures(outcomes: dict[str, Outcome], sources: dict[str, str]) -> int:
    """Print what failed, and return the exit status."""
    for name, outcome in outcomes.items():
        for label, job in outcome.jobs.items():
            if isinstance(job, Failure):
                fate = "failed" if job.exit_status else "was left out"
                complain(f"{name} × {label} {fate}: {job.reason}")
        if outcome.failure:
            source = f"{sources[name]}: " if name in sources and not outcome.data else ""
            complain(f"{name} failed: {source}{outcome.failure.reason}")
    return max(outcome.exit_status for outcome in outcomes.values())
