"""A release's two reports, from one template."""

import json
from typing import NamedTuple

from gan.data import Days
from schemas.records import Release
from tasks.evaluate.catalogue import CATALOGUE, headline
from tasks.evaluate.gate import leaderboard
from tasks.evaluate.load_tables import TABLE_1
from tasks.evaluate.risk import as_paths
from tasks.evaluate.samples import Real, Sample
from tasks.report import verdict
from tasks.report.gallery import paper_figures, path_figures, private_figures, public_figures
from tasks.report.templating import render
from tasks.storage.arrays import unpack
from tasks.storage.store import Store

DETAILED_MODELS = 4  # the leaders get charts; more would pass 3 MB


class Reports(NamedTuple):
    public: str
    private: str


def reports(release: Release, real: Real, private: Store) -> Reports:
    manifest = release.manifest
    board, unit = leaderboard(manifest), manifest.unit or "Price"
    detailed = [name for name in board if name in release.jobs][:DETAILED_MODELS]
    shared, secret = {}, {}
    for name in detailed:
        job = release.jobs[name]
        made = unpack(private.read(job.sample_key))
        if manifest.horizon_days:
            shared[name] = path_figures(job, as_paths(made), None, unit)
            secret[name] = path_figures(job, as_paths(made), real.train.values[-7:], unit)
        else:
            shared[name] = public_figures(real.train, real.like(made), job.losses, unit)
            secret[name] = shared[name] + private_figures(real.train, real.like(made), unit)
    common = {
        "manifest": manifest,
        "data": release.data,
        "board": board,
        "detailed": detailed,
        "verdict": verdict,
        "catalogue": CATALOGUE,
        "headline": headline(manifest),
        "grades": TABLE_1,
    }
    published = {name: figures for name, figures in shared.items() if board[name].synthetic}
    log = json.loads(private.read(release.data.key("cleaning.json")))
    return Reports(
        render("report.html", private=False, figures=published, **common),
        render("report.html", private=True, figures=secret, log=log, **common),
    )


def paper_plots(real: Days, samples: dict[str, Days]) -> str:
    figures = {
        name: paper_figures(Sample.of(real, False), Sample.of(made, False))
        for name, made in samples.items()
    }
    return render("plots.html", figures=figures)
