"""`wattloom reproduce price`."""

from pathlib import Path

from deployments.commands.experiment import experiment
from deployments.terminal import say, show_table
from gan.data import Days
from schemas.errors import InputError
from schemas.records import Data, Trained
from schemas.settings import Settings
from tasks.evaluate.price_paper import describe, transformed
from tasks.evaluate.price_tables import COLUMNS, SCENARIOS, TABLE_2, TABLE_3
from tasks.storage.arrays import unpack
from tasks.storage.store import open_store


def reproduce_price(file: Path, flags: list[Settings], plots: Path | None) -> int:
    if plots and not plots.parent.is_dir():
        raise InputError(f"{plots.parent}: no such folder")
    with experiment("flows.reproduce:reproduce_price", [file], len(TABLE_3), flags) as results:
        outcome = results.outcomes[file]
        if outcome.data and outcome.trained:
            say(f"\n{file.name}: {outcome.data.cleaning}\n")
            _show(outcome.data, outcome.trained, plots)
    return results.status


def _show(data: Data, jobs: dict[str, Trained], plots: Path | None) -> None:
    private = open_store(data.private)
    real = unpack(private.read(data.key("train.npz")))
    _show_table_2(real)
    say(f"Table 3, over {SCENARIOS} scenarios. The paper's figures are for its own series.")
    header = ["Model", *COLUMNS.values(), "Minutes", "Skewness", "Kurtosis", "ACF error"]
    show_table(header, [row for name, job in jobs.items() for row in _rows(name, job)])
    if plots:
        from tasks.report.pages import paper_plots

        samples = {name: unpack(private.read(job.sample_key)) for name, job in jobs.items()}
        plots.write_text(paper_plots(real, samples), encoding="utf-8")
        say(f"Open the plots: {plots}")


def _show_table_2(real: Days) -> None:
    rows = []
    series = real.values, transformed(real, real.values)
    for (name, printed), values in zip(TABLE_2.items(), series, strict=True):
        for label, figures in ((name, describe(values)), ("  in the paper", printed)):
            rows.append([label, *(f"{figure:z.3f}" for figure in figures)])
    say("Table 2")
    show_table(["", "Mean", "STD", "Min", "Max"], rows)


def _rows(name: str, job: Trained) -> list[list[str]]:
    def shown(figures: tuple[float, ...]) -> list[str]:
        return [f"{figure:.{3 if place in (4, 5) else 2}f}" for place, figure in enumerate(figures)]

    ours = shown((*(job.scores[key] for key in COLUMNS), job.train_seconds / 60))
    rows = [[name, *ours, *map(job.shown, ("normal_skewness", "normal_kurtosis", "acf_error"))]]
    return rows + ([["  in the paper", *shown(TABLE_3[name])]] if name in TABLE_3 else [])
