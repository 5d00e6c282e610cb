"""Whether synthetic data knows more about the training data than about the held-out data."""

from functools import partial

import numpy as np

from gan.data import Bools, Floats, Ints, means_by, run_starts, varied
from tasks.evaluate.copies import NEAR_COPY, Originals, closeness, shapes
from tasks.evaluate.neighbours import distances, nearest
from tasks.evaluate.samples import (
    RESAMPLES,
    Estimate,
    Estimates,
    Sample,
    area_under_curve,
    bootstrap,
)

MOST_REAL_DAYS = 4000
MOST_METERS = 1000


def copy_scores(train: Sample, made: Sample) -> Estimates:
    """Compare a sample of the synthetic days with every training day."""
    days = made.draw(np.random.default_rng(0))
    kinds = Originals.of(train.values).copies(days.values)
    scores = {kind: bootstrap(days.groups, partial(_share, found)) for kind, found in kinds.items()}
    if train.by_meter:
        scores["meter_copies"] = _meter_copies(_habits(train), _habits(made))
    return scores


def _share(found: Bools, weights: Floats) -> float:
    return float(np.average(found, weights=weights))


def nearness_scores(train: Sample, held_out: Sample, made: Sample) -> Estimates:
    """Each error is the spread that the score has when the real data is split anew at random."""
    rng = np.random.default_rng(0)
    low, high = train.bounds
    train, held_out, made = (
        part[np.flatnonzero(varied(part.values))] for part in (train, held_out, made)
    )
    if min(len(train), len(held_out), len(made)) < 2:
        return {}
    span = np.where(high > low, high - low, 1)
    share = min(1, MOST_REAL_DAYS / (len(train) + len(held_out)))
    sides = [part.draw(rng, max(2, round(share * len(part)))) for part in (train, held_out)]
    gaps = distances(
        made.draw(rng).values / span, np.vstack([side.values for side in sides]) / span
    )
    groups = np.concatenate([sides[0].groups, sides[0].units + sides[1].groups])
    scores = _nearness(gaps, groups, sides[0].units)
    if train.by_meter:
        habits = [rng.permutation(_habits(part))[:MOST_METERS] for part in (train, held_out, made)]
        gaps = distances(habits[2], np.vstack(habits[:2]))
        by_meter = _nearness(gaps, np.arange(gaps.shape[1]), len(habits[0]))
        scores |= {f"meter_{name}": score for name, score in by_meter.items()}
    return scores


def _nearness(gaps: Floats, groups: Ints, trained: int) -> Estimates:
    """`gaps` is (synthetic, real). Groups numbered below `trained` were trained on."""
    rng, count = np.random.default_rng(0), int(groups.max()) + 1
    order = np.argsort(groups, kind="stable")
    starts = run_starts(groups[order])
    to_group = np.minimum.reduceat(gaps.T[order], starts).astype(np.float32)
    size = min(trained, count - trained)

    def nearer(first: Ints, second: Ints) -> float:
        one, other = (to_group[side[:size]].min(axis=0) for side in (first, second))
        return float(np.mean((one < other) + (one == other) / 2))

    shuffles = [rng.permutation(count) for _ in range(RESAMPLES)]
    share = np.mean([nearer(each[each < trained], each[each >= trained]) for each in shuffles])
    chance = np.std([nearer(each, each[::-1]) for each in shuffles])
    exposure = -gaps.min(axis=0)

    def membership(numbers: Ints) -> float:
        return area_under_curve(exposure, (numbers[groups] < trained) * 1.0)(np.ones(len(groups)))

    return {
        "near_train": Estimate(float(share), float(chance)),
        "membership": Estimate(
            membership(np.arange(count)), float(np.std(list(map(membership, shuffles))))
        ),
    }


def _habits(sample: Sample) -> Floats:
    """A row for each meter: the shapes of its mean working day and weekend day, and its size."""
    cells = sample.groups * 2 + ~np.is_busday(sample.dates)
    means = means_by(cells, sample.values, sample.units * 2).reshape(sample.units, -1)
    size = np.log(np.abs(means).mean(axis=1).clip(1e-3)) / 4
    return np.column_stack([shapes(means), size]).astype(np.float32)


def _meter_copies(train: Floats, made: Floats) -> Estimate:
    """The share of training meters with a stand-in, of as many as could have one."""
    gaps, rows = nearest(made, train)
    count = min(len(train), len(made))
    share = len(set(rows[closeness(gaps, rows, train) < NEAR_COPY])) / count
    return Estimate(share, float(np.sqrt(share * (1 - share) / count)))
