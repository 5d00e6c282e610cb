"""Train on half of each file through `wattloom run`, and score against the other half.

    python -m benchmarks.realism FILE... [--judge SCRIPT]

Prints means over three splits. A judge is a second, independent scorer, called as
`SCRIPT split FILE FOLDER --seed N` and `SCRIPT score FOLDER SYNTHETIC`; it then makes the splits.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.support import WATTLOOM, measure

MODELS = ("loom", "copula")
SEEDS = range(3)


def split(file, folder, seed):
    table = pd.read_parquet(file) if file.suffix == ".parquet" else pd.read_csv(file)
    units = pd.factorize(table.get("meter_id", table["timestamp"].astype(str).str[:10]))[0]
    held = np.random.default_rng(seed).permutation(units.max() + 1)[units] % 2 == 1
    folder.mkdir()
    table[~held].to_csv(folder / "train.csv", index=False)
    table[held].to_csv(folder / "holdout.csv", index=False)


def score_file(file, work, judge):
    config = f"model = {list(MODELS)}\n"
    for seed in SEEDS:
        if judge:
            measure(sys.executable, judge, "split", file, work / str(seed), "--seed", seed)
        else:
            split(file, work / str(seed), seed)
        config += f'[datasets.{seed}]\nsource = "{seed}/train.csv"\n'
    (work / "wattloom.toml").write_text(config)
    measure(WATTLOOM, "run", cwd=work)
    for seed in SEEDS:
        folder, out = work / str(seed), work / "synthetic" / str(seed)
        for model, result in json.loads((out / "latest.json").read_text())["models"].items():
            row = {"file": file.stem, "model": model, "published": "synthetic" in result}
            if row["published"]:
                row |= _scores(folder, out / result["synthetic"], judge)
            yield row


def _scores(folder, synthetic, judge):
    from schemas.settings import Reading
    from tasks.evaluate.files import evaluate_files

    own = evaluate_files(folder / "train.csv", synthetic, folder / "holdout.csv", Reading()).scores
    row = {
        name: own.scores[name] for name in ("auc", "near_train", "forecast") if name in own.scores
    }
    row["auc error"] = own.errors["auc"]
    if judge:
        made, real = (
            json.loads(measure(sys.executable, judge, "score", folder, file).output)
            for file in (synthetic, folder / "holdout.csv")
        )
        row |= {f"judge {name}": made[name] for name in ("auc", "near_train", "copies", "w")}
        row["holdout w"] = real["w"]
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--judge", type=Path)
    arguments = parser.parse_args()
    for file in arguments.files:
        with tempfile.TemporaryDirectory() as work:
            rows = pd.DataFrame(score_file(file.resolve(), Path(work), arguments.judge))
        print(rows.groupby(["file", "model"]).mean().round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
