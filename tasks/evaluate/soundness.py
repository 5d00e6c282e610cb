"""Signs of a broken generator: output that is flat, collapsed or out of range."""

import numpy as np

from gan.data import Floats
from gan.scaling import robust_bounds
from tasks.evaluate.neighbours import nearest
from tasks.evaluate.samples import Estimates, Sample, over_repeats

REPEATS = 4
SAMPLE_DAYS = 500


def soundness_scores(train: Sample, made: Sample) -> Estimates:
    """Each but the last is the synthetic over the real amount of one kind of variation."""
    rng, size = np.random.default_rng(0), min(len(train), len(made), SAMPLE_DAYS)
    low, high = robust_bounds(train.values)
    ratios = []
    for _ in range(REPEATS):
        ours, theirs = (
            _variation(part.draw(rng, size).values.clip(low.min(), high.max()))
            for part in (made, train)
        )
        ratios.append(np.divide(ours, theirs, out=np.ones(len(ours)), where=theirs > 0))
    names = ("within_day", "between_days", "variety")
    scores = {
        name: over_repeats(list(ratio))
        for name, ratio in zip(names, np.transpose(ratios), strict=True)
    }
    margin = (high.max() - low.min()) / 2
    floor = low.min() - margin if train.values.min() < 0 else 0
    outside = ~((made.values >= floor) & (made.values <= high.max() + margin))
    parts = np.array_split(outside, REPEATS)
    return scores | {"out_of_range": over_repeats([float(part.mean()) for part in parts])}


def _variation(days: Floats) -> Floats:
    days = days.astype(float)
    between = np.abs(days - np.median(days, axis=0)).mean()
    return np.array([days.std(axis=1).mean(), between, nearest(days, days, 2)[0].mean()])
