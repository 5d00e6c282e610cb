"""Put cheats and honest data through the gate.

    python -m benchmarks.gate FILE... [--seeds N]

Each seed deals the days, or a fleet's meters, anew: a fifth is held out, a fifth plays a perfect
generator, and the rest is trained on.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.cheats import CHEATS
from gan.model import fit
from gan.table import Training
from schemas.settings import Reading
from tasks.evaluate.gate import judge
from tasks.evaluate.samples import Real
from tasks.evaluate.score import gate_baseline, gate_scores
from tasks.ingest.prepare import prepare
from tasks.ingest.read import read_readings
from tasks.train.scenarios import Scenarios


def trial(prepared, seed, *, cheats):
    """Yield each candidate's name and verdict."""
    rng, days = np.random.default_rng(seed), prepared.days
    unit = days.series if prepared.shape.meters else np.arange(len(days))
    lot = rng.permutation(unit.max() + 1)[unit] % 5
    train = days[lot > 1]
    real = Real.of(train, days[lot == 0])
    model = fit("copula", train, Training(seed=seed), lambda _: None)
    honest = Scenarios(model, prepared.shape, seed).days(1)
    # Two meters can share a feed, and a day of the twin is not from outside training.
    seen = {day.tobytes() for day in train.values if np.ptp(day)}
    unseen = days[lot == 1]
    unseen = unseen[np.array([day.tobytes() not in seen for day in unseen.values])]
    candidates = {"copula": honest, "unseen_real_days": unseen}
    candidates |= {cheat.__name__: cheat(train, honest, rng) for cheat in cheats}
    reference = gate_baseline(real)
    for name, candidate in candidates.items():
        yield name, judge(gate_scores(real, real.like(candidate)), reference, privacy=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for file in arguments.files:
        prepared = prepare(read_readings(file, Reading()))
        withheld = Counter()
        for seed in range(arguments.seeds):
            for name, verdict in trial(prepared, seed, cheats=CHEATS):
                withheld[name] += bool(verdict.reason)
                if bool(verdict.reason) == (name in ("copula", "unseen_real_days")):
                    print(f"  wrong for {name}, seed {seed}: {verdict.reason or verdict.limits}")
        counts = ", ".join(f"{name} {count}" for name, count in withheld.items())
        print(f"{file.name}, withheld of {arguments.seeds}: {counts}", flush=True)


if __name__ == "__main__":
    main()
