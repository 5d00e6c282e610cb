"""Signs of a broken generator: output that is flat, collapsed or out of range."""

import numpy as np

from gan.data import Floats
from gan.market import RECENT_DAYS
from tasks.evaluate.neighbours import nearest
from tasks.evaluate.samples import Estimates, Sample, over_repeats

REPEATS = 4
SAMPLE_DAYS = 500


def soundness_scores(train: Sample, made: Sample) -> Estimates:
    """Each but the last is the synthetic over the real amount of one kind of variation."""
    rng = np.random.default_rng(0)
    size = min(len(train), len(made), SAMPLE_DAYS)
    low, high = train.bounds
    ratios = []
    for _ in range(REPEATS):
        ours, theirs = (
            _variation(part.draw(rng, size).values.clip(low.min(), high.max()))
            for part in (made, train)
        )
        ratios.append(np.divide(ours, theirs, out=(ours > 0) * 1.0, where=theirs > 0))
    names = ("within_day", "between_days", "variety")
    scores = {
        name: over_repeats(list(ratio))
        for name, ratio in zip(names, np.transpose(ratios), strict=True)
    }
    # Against the raw range, since honest data has the extremes that models leave out.
    low, high = train.values.min(), train.values.max()
    margin = (high - low) / 2
    floor = low - margin if low < 0 else 0
    outside = ~((made.values >= floor) & (made.values <= high + margin))
    parts = np.array_split(outside, REPEATS)
    return scores | {"out_of_range": over_repeats([float(part.mean()) for part in parts])}


def path_soundness(history: Sample, paths: Sample) -> Estimates:
    """Paths should vary as the last weeks did. Prices are public, so they may repeat days."""
    recent = soundness_scores(history[-RECENT_DAYS:], paths)
    kept = {name: recent[name] for name in ("within_day", "between_days")}
    return kept | {"out_of_range": soundness_scores(history, paths)["out_of_range"]}


def _variation(days: Floats) -> Floats:
    days = days.astype(float)
    between = np.abs(days - np.median(days, axis=0)).mean()
    return np.array([days.std(axis=1).mean(), between, nearest(days, days, 2)[0].mean()])
