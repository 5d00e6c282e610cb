"""Score loom with one part at a time taken out.

    python -m benchmarks.ablation FILE... [--seeds N]

Each seed trains on a random half of the days, or of a fleet's meters, and scores against the rest.
"""

import argparse
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from gan.model import fit
from gan.table import MODELS, Training
from schemas.settings import Reading
from tasks.evaluate.realism import realism_scores
from tasks.evaluate.samples import Real
from tasks.evaluate.usefulness import usefulness_scores
from tasks.ingest.prepare import prepare
from tasks.ingest.read import read_readings
from tasks.train.scenarios import Scenarios

SHOWN = ["auc", "autocorrelation", "season", "forecast"]
NO_ECHO = {"the echo": lambda: patch("gan.loom.echo.nnls", lambda *_: (np.zeros(2),))}
PARTS = {
    "nothing": nullcontext,
    "drawn daily levels": lambda: patch("gan.loom.series.BLUR", 30),
    **NO_ECHO,
    "season": lambda: patch("gan.loom.rhythm.SEASON_PRIOR", 1e9),
    "fixed anchors": lambda: patch("gan.loom.frame.FIXED", ()),
    "dropout, noise, decay": lambda: patch.dict(
        MODELS, loom=replace(MODELS["loom"], dropout=0.0, noise=0.0, decay=0.0)
    ),
}
FLEET_PARTS = {
    "nothing": nullcontext,
    **NO_ECHO,
    "meters' own shapes": lambda: patch("gan.loom.character.SHAPES", 0),
}


def scores(prepared, seed):
    days, meters = prepared.days, prepared.shape.meters
    unit = days.series if meters else np.arange(len(days))
    held = np.random.default_rng(seed).permutation(unit.max() + 1)[unit] % 2 == 1
    real = Real.of(days[~held], days[held])
    model = fit("loom", days[~held], Training(seed=seed), lambda _: None)
    made = real.like(Scenarios(model, prepared.shape, seed).days(1))
    found = realism_scores(real, made) | usefulness_scores(real, made)
    return {name: found[name].value for name in SHOWN if name in found}


def made_by_loom(prepared):
    """Data of the same size that loom can fit exactly, so that all its error is one of sampling."""
    model = fit("loom", prepared.days, Training(), lambda _: None)
    days = Scenarios(model, prepared.shape, 99).days(1)
    known = np.isin(days.dates, prepared.days.dates) & (days.series < (prepared.shape.meters or 1))
    return replace(prepared, days=days[known])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    datasets = [prepare(read_readings(file, Reading())) for file in arguments.files]

    def means(datasets):
        rows = [scores(data, seed) for data in datasets for seed in range(arguments.seeds)]
        return pd.DataFrame(rows).mean()

    table = {"on its own output": means(map(made_by_loom, datasets))}
    for part, removed in (FLEET_PARTS if datasets[0].shape.meters else PARTS).items():
        with removed():
            table[f"without {part}"] = means(datasets)
    print(pd.DataFrame(table).T.round(3).to_string())


if __name__ == "__main__":
    main()
