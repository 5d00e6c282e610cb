"""How like the held-out days a sample is."""

from collections import defaultdict

import numpy as np
from scipy import stats

from gan.data import Floats
from tasks.evaluate import features
from tasks.evaluate.detection import tree_auc
from tasks.evaluate.neighbours import nearest
from tasks.evaluate.samples import Estimate, Estimates, Real, Sample, over_repeats

REPEATS = 8
COVERAGE_NEIGHBOURS = 5
AUC_DAYS = 400  # a smaller held-out part meets several samples, to steady its AUC
DISTRIBUTIONS = (
    features.ramps,
    features.midnight_ramps,
    features.daily_energy,
    features.peak_size,
    features.peak_hour,
    features.load_factor,
)
CURVES = {
    "autocorrelation": features.autocorrelation,
    "weekday": features.weekday_levels,
    "season": features.month_levels,
}


def realism_scores(real: Real, made: Sample) -> Estimates:
    """Compare the held-out days with repeated, equally large samples of `made`."""
    rng = np.random.default_rng(0)
    held = real.held_out.draw(rng, min(len(made), len(real.held_out.draw(rng))), made.units)
    samples = [made.draw(rng, len(held), held.units) for _ in range(REPEATS)]
    low, high = real.train.bounds
    target = _measure(held, low, high)
    gaps = defaultdict(list)
    for sample in samples:
        gaps["coverage"].append(coverage(held.values, sample.values))
        for name, measured in _measure(sample, low, high).items():
            compare = curve_gap if name in CURVES or not np.ndim(measured) else distribution_gap
            gaps[name].append(compare(target[name], measured))
    areas = [tree_auc(held, sample) for sample in samples[: np.clip(AUC_DAYS // len(held), 1, 3)]]
    scores = {name: over_repeats(gap) for name, gap in gaps.items() if np.isfinite(gap).all()}
    return {"auc": Estimate(*np.mean(areas, axis=0))} | scores


def _measure(sample: Sample, low: Floats, high: Floats) -> dict[str, Floats]:
    # One stray day would decide the higher moments, and show through them.
    values = sample.values.clip(low, high).ravel().astype(float)
    standard = (values - values.mean()) / (values.std() or 1)
    return {
        **{name: curve(sample) for name, curve in CURVES.items()},
        **{feature.__name__: feature(sample) for feature in DISTRIBUTIONS},
        "skewness": np.mean(standard * standard * standard),
        "kurtosis": np.mean(np.square(standard * standard)),
        "zeros": np.mean(sample.values == 0),
        **({"meter_spread": features.meter_levels(sample)} if sample.by_meter else {}),
    }


def distribution_gap(one: Floats, other: Floats) -> float:
    """The Kolmogorov-Smirnov distance, from 0 to 1; NaN if either is empty."""
    if not (len(one) and len(other)):
        return np.nan
    return float(stats.ks_2samp(one, other, method="asymp").statistic)


def curve_gap(one: Floats, other: Floats) -> float:
    """The mean absolute difference where both are known; NaN if that is nowhere."""
    gaps = np.atleast_1d(np.abs(one - other))
    return float(gaps[~np.isnan(gaps)].mean()) if not np.isnan(gaps).all() else np.nan


def coverage(real: Floats, made: Floats) -> float:
    """The share of real days with a synthetic one as near as their fifth nearest real one."""
    real, made = real.astype(float), made.astype(float)
    return float(np.mean(nearest(real, made)[0] <= nearest(real, real, COVERAGE_NEIGHBOURS + 1)[0]))
