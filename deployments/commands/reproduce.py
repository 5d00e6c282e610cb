"""`wattloom reproduce`."""

import tempfile
from pathlib import Path
from typing import Any

from deployments.commands.run import report_failures, require_file
from deployments.launch import launch
from deployments.terminal import complain, progress_bars, say, show_table
from schemas.errors import InputError
from schemas.records import Outcome, Trained
from schemas.settings import Config, Dataset, Settings, default_name
from tasks.evaluate.load_tables import GRID, PAPER_MODELS, TABLE_1, TABLE_7

TITLES = [grades.title for grades in TABLE_1.values()]


def _experiment(
    flow: str, files: list[Path], jobs: int, flags: list[Settings], **parameters: Any
) -> tuple[dict[Path, Outcome], int]:
    """Run a flow on files, with a private store that is thrown away."""
    for file in files:
        require_file(file)
    named = {default_name(file, "load"): file for file in files}
    if len(named) < len(files):
        raise InputError("two files have the same name")
    datasets = {name: Dataset(source=str(file)) for name, file in named.items()}
    with tempfile.TemporaryDirectory(prefix="wattloom-") as private, progress_bars() as move:
        config = Config(private=private, datasets=datasets).resolved(*flags)
        outcomes = launch(
            flow,
            config,
            jobs * len(files),
            lambda name, *job: move(named[name].name, *job),
            **parameters,
        )
        for log in [*Path(private).rglob("job.log"), *Path(private).rglob("last-error.txt")]:
            complain(log.read_text(errors="replace"))
    return {file: outcomes[name] for name, file in named.items()}, report_failures(outcomes, config)


def reproduce_load(files: list[Path], flags: list[Settings], *, grid: bool) -> int:
    jobs = len(GRID if grid else PAPER_MODELS)
    outcomes, status = _experiment("flows.reproduce:reproduce_load", files, jobs, flags, grid=grid)
    for file, outcome in outcomes.items():
        trained = {label: job for label, job in outcome.jobs.items() if isinstance(job, Trained)}
        if outcome.data and trained:
            say(f"\n{file.name}: {outcome.data.cleaning}")
            (_show_grid if grid else _show_table_7)(trained)
    if not grid and any(outcome.jobs for outcome in outcomes.values()):
        say("The paper's Table 7, measured on its own four datasets, for which yours stand in:")
        rows = [
            [dataset, model, *(f"{figure:.4f}" for figure in figures)]
            for dataset, models in TABLE_7.items()
            for model, figures in models.items()
        ]
        show_table(["Dataset", "Model", *TITLES], rows)
    return status


def _figures(job: Trained) -> list[str]:
    return [f"{job.scores[key]:.4f}" for key in TABLE_1]


def _show_table_7(jobs: dict[str, Trained]) -> None:
    rows = []
    for model, job in jobs.items():
        rows.append([model, *_figures(job), f"{job.train_seconds:.0f} s"])
        if model in PAPER_MODELS:
            columns = zip(*(models[model] for models in TABLE_7.values()), strict=True)
            rows.append(["  in the paper", *(f"{min(of):.3f}–{max(of):.3f}" for of in columns)])
    real = next(iter(jobs.values())).scores["rmse_real"]
    rows.append(["real against real", *(f"{real:.4f}" if key == "rmse" else "" for key in TABLE_1)])
    show_table(["Model", *TITLES, "Training"], rows)


def _show_grid(jobs: dict[str, Trained]) -> None:
    ranked = sorted(jobs, key=lambda label: jobs[label].scores["wasserstein"])
    rows = [[*label.split("/"), *_figures(jobs[label])] for label in ranked]
    show_table(["Latent", "Batch", "Critic steps", "Lambda", *TITLES], rows)
    say("The paper chose latent 16, batch 128, 10 critic steps and lambda 2.")
