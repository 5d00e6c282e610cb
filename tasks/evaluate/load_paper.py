"""The load paper's scores (section 2.4) and its grades (Table 1).

Each takes days as (days, steps a day), scaled so that each real interval spans 0 to 1.
"""

import numpy as np
from scipy.spatial.distance import jensenshannon
from scipy.stats import wasserstein_distance
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

from gan.data import Floats

MOST_DAYS = 20_000  # of each side; a random part stands for more
MOST_CLASSIFIED_DAYS = 4_000
HISTOGRAM_BINS = 50


def wasserstein(real: Floats, synthetic: Floats) -> float:
    """Equation 5 for each interval of the day, averaged."""
    pairs = zip(real.T, synthetic.T, strict=True)
    return float(np.mean([wasserstein_distance(*pair) for pair in pairs]))


def mean_difference(real: Floats, synthetic: Floats) -> float:
    return float(np.abs(real.mean(axis=0) - synthetic.mean(axis=0)).mean())


def std_difference(real: Floats, synthetic: Floats) -> float:
    return float(np.abs(real.std(axis=0) - synthetic.std(axis=0)).mean())


def logistic_accuracy(real: Floats, synthetic: Floats) -> float:
    """Five-fold accuracy on equally many days of each; 0.5 is a coin toss."""
    size = min(len(real), len(synthetic), MOST_CLASSIFIED_DAYS)
    rows = np.vstack([real[:size], synthetic[:size]])
    labels = np.repeat([0, 1], size)
    return float(cross_val_score(LogisticRegression(max_iter=1000), rows, labels, cv=5).mean())


def jensen_shannon(real: Floats, synthetic: Floats) -> float:
    """The divergence in bits, from 0 to 1, between histograms of all values."""
    counts = (
        np.histogram(days.clip(0, 1), HISTOGRAM_BINS, (0, 1))[0] for days in (real, synthetic)
    )
    return float(jensenshannon(*counts, base=2) ** 2)


def _errors(real: Floats, synthetic: Floats) -> Floats:
    size = min(len(real), len(synthetic))
    return real[:size] - synthetic[:size]


def rmse(real: Floats, synthetic: Floats) -> float:
    """Equation 6, over days paired in their order."""
    return float(np.sqrt(np.square(_errors(real, synthetic)).mean()))


def mae(real: Floats, synthetic: Floats) -> float:
    return float(np.abs(_errors(real, synthetic)).mean())


def paper_scores(
    real: Floats, synthetic: Floats, bounds: tuple[Floats, Floats] | None = None
) -> dict[str, float]:
    """Score days given in their own unit, within `bounds` or else the real days' raw range."""
    rng = np.random.default_rng(0)
    if bounds:
        real, synthetic = real.clip(*bounds), synthetic.clip(*bounds)
    low, span = real.min(axis=0), np.ptp(real, axis=0)
    real, synthetic = (
        (days[rng.permutation(len(days))[:MOST_DAYS]].astype(float) - low) / np.where(span, span, 1)
        for days in (real, synthetic)
    )
    measures = (
        wasserstein,
        mean_difference,
        std_difference,
        logistic_accuracy,
        jensen_shannon,
        rmse,
        mae,
    )
    scores = {measure.__name__: measure(real, synthetic) for measure in measures}
    scores["rmse_real"] = rmse(real, np.roll(real, 1, axis=0))
    return {name: round(value, 4) for name, value in scores.items()}
