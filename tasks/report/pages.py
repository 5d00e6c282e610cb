"""A release's two reports, from one template."""

import json
from typing import NamedTuple

from schemas.records import Release
from tasks.arrays import unpack
from tasks.evaluate.catalogue import CATALOGUE, HEADLINE, TITLES
from tasks.evaluate.gate import leaderboard
from tasks.evaluate.load_tables import TABLE_1
from tasks.evaluate.samples import Real
from tasks.publish.store import Store
from tasks.report import verdict
from tasks.report.gallery import private_figures, public_figures
from tasks.report.templating import render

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
        made = real.like(unpack(private.read(job.sample_key)))
        shared[name] = public_figures(real.train, made, job.losses, unit)
        secret[name] = shared[name] + private_figures(real.train, made, unit)
    common = {
        "manifest": manifest,
        "data": release.data,
        "board": board,
        "detailed": detailed,
        "verdict": verdict,
        "catalogue": CATALOGUE,
        "headline": {name: TITLES[name] for name in HEADLINE if name in manifest.real.scores},
        "grades": TABLE_1,
    }
    published = {name: figures for name, figures in shared.items() if board[name].synthetic}
    log = json.loads(private.read(release.data.key("cleaning.json")))
    return Reports(
        render("report.html", private=False, figures=published, **common),
        render("report.html", private=True, figures=secret, log=log, **common),
    )
