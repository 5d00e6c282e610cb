"""How the sum of a group of meters peaks."""

import numpy as np

from gan.data import Floats, Ints
from tasks.evaluate.samples import Estimate, Estimates, Real, Sample

GROUP_SIZES = (10, 100)
DRAWS = 60
MOST_METERS = 300
LEAST_PRESENT = 0.8  # of a group's meters, for a day to count
LONGEST_DAYS = 366


def coincidence_scores(real: Real, made: Sample) -> Estimates:
    """The synthetic over the real peak-to-mean ratio. `made` holds meters of one scenario."""
    everyone = Sample.of(real.train.pool, by_meter=True)
    scores = {}
    for size in GROUP_SIZES:
        reference = real.held_out if real.held_out.units >= size else everyone
        if min(reference.units, made.units) >= size:
            ours = peak_ratios(made, size)
            theirs = peak_ratios(reference, size)
            if len(ours) and len(theirs):
                middle = float(np.median(theirs))
                scores[f"peak_of_{size}"] = Estimate(
                    float(np.median(ours)) / middle, ours.std() / middle
                )
    return scores


def peak_ratios(fleet: Sample, size: int) -> Floats:
    """The peak of the sum over its mean in the last year, for random groups of meters."""
    rng = np.random.default_rng(0)
    fleet = fleet.of_units(rng.permutation(fleet.units)[:MOST_METERS])
    age: Ints = (fleet.dates.max() - fleet.dates).astype(int)
    recent = age < LONGEST_DAYS
    present = np.zeros((fleet.units, age[recent].max() + 1), np.float32)
    table = np.zeros((*present.shape, fleet.values.shape[1]), np.float32)
    present[fleet.groups[recent], age[recent]] = 1
    table[fleet.groups[recent], age[recent]] = fleet.values[recent]
    members = rng.permuted(np.tile(np.arange(fleet.units) < size, (DRAWS, 1)), axis=1)
    ratios = []
    for total, count in zip(np.tensordot(members, table, 1), members @ present, strict=True):
        full = count >= max(1, LEAST_PRESENT * count.max())
        if full.any() and (mean := total[full] / count[full, None]).mean() > 0:
            ratios.append(mean.max() / mean.mean())
    return np.array(ratios)
