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
from tasks.evaluate.coincidence import coincidence_scores
from tasks.evaluate.realism import realism_scores
from tasks.evaluate.samples import Real
from tasks.ingest.prepare import prepare
from tasks.ingest.read import read_readings
from tasks.train.scenarios import Scenarios

SHOWN = ["auc", "autocorrelation", "daily_energy", "season", "peak_of_100"]
PARTS = {
    "nothing": nullcontext,
    "drawn daily levels": lambda: patch("gan.loom.series.BLUR", 30),
    "season": lambda: patch("gan.loom.rhythm.SEASON_PRIOR", 1e9),
    "fixed anchors": lambda: patch("gan.loom.frame.FIXED", ()),
    "dropout, noise, decay": lambda: patch.dict(
        MODELS, loom=replace(MODELS["loom"], dropout=0.0, noise=0.0, decay=0.0)
    ),
}
FLEET_PARTS = {
    "nothing": nullcontext,
    "meters' own shapes": lambda: patch("gan.loom.character.SHAPES", 0),
}


def scores(prepared, seed):
    days, meters = prepared.days, prepared.shape.meters
    unit = days.series if meters else np.arange(len(days))
    held = np.random.default_rng(seed).permutation(unit.max() + 1)[unit] % 2 == 1
    real = Real.of(days[~held], days[held])
    model = fit("loom", days[~held], Training(seed=seed), lambda _: None)
    made = real.like(Scenarios(model, prepared.shape, seed).days(1))
    found = realism_scores(real, made) | (coincidence_scores(real, made) if meters else {})
    return {name: found[name].value for name in SHOWN if name in found}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    datasets = [prepare(read_readings(file, Reading())) for file in arguments.files]
    table = {}
    for part, removed in (FLEET_PARTS if datasets[0].shape.meters else PARTS).items():
        with removed():
            rows = [scores(data, seed) for data in datasets for seed in range(arguments.seeds)]
        table[f"without {part}"] = pd.DataFrame(rows).mean()
    print(pd.DataFrame(table).T.round(3).to_string())


if __name__ == "__main__":
    main()
