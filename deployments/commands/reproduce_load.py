"""`wattloom reproduce load`."""

from pathlib import Path

from deployments.commands.experiment import experiment
from deployments.terminal import say, show_table
from schemas.records import Trained
from schemas.settings import Settings
from tasks.evaluate.load_tables import GRID, PAPER_MODELS, TABLE_1, TABLE_7

TITLES = [grades.title for grades in TABLE_1.values()]


def reproduce_load(files: list[Path], flags: list[Settings], *, grid: bool) -> int:
    jobs = len(GRID if grid else PAPER_MODELS)
    with experiment("flows.reproduce:reproduce_load", files, jobs, flags, grid=grid) as results:
        for file, outcome in results.outcomes.items():
            if outcome.data and outcome.trained:
                say(f"\n{file.name}: {outcome.data.cleaning}")
                (_show_grid if grid else _show_table_7)(outcome.trained)
    if not grid and any(outcome.jobs for outcome in results.outcomes.values()):
        say("The paper's Table 7, measured on its own four datasets, for which yours stand in:")
        rows = [
            [dataset, model, *(f"{figure:.4f}" for figure in figures)]
            for dataset, models in TABLE_7.items()
            for model, figures in models.items()
        ]
        show_table(["Dataset", "Model", *TITLES], rows)
    return results.status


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
