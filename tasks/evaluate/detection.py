"""How well gradient-boosted trees tell one sample of days from another."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from threadpoolctl import ThreadpoolController

from gan.data import Floats
from tasks.evaluate.samples import Estimate, Sample, area_under_curve, bootstrap

FOLDS = 5
THREADS = ThreadpoolController()


def _describe(days: Floats) -> Floats:
    """The values and ramps as they are, and the summaries that trees cannot form from them."""
    ramps = np.diff(days, axis=1)
    sizes = np.abs(ramps)
    summaries = [*np.quantile(days, [0, 0.5, 1], axis=1), days.mean(axis=1), days.std(axis=1)]
    summaries += [*np.quantile(sizes, [0.5, 1], axis=1), sizes.mean(axis=1)]
    return np.column_stack([days, ramps, *summaries])


def tree_auc(real: Sample, made: Sample) -> Estimate:
    """Cross-validated. A meter stays in one fold, or the trees would only learn who is who."""
    rows = _describe(np.vstack([real.values, made.values]))
    labels = np.repeat([0.0, 1.0], [len(real), len(made)])
    groups = np.concatenate([real.groups, real.units + made.groups])
    count = min(FOLDS, real.units, made.units)
    if real.by_meter:
        folds = list(StratifiedGroupKFold(count).split(rows, labels, groups))
    else:
        folds = list(StratifiedKFold(count).split(rows, labels))
    areas = []
    for learn, test in folds:
        trees = HistGradientBoostingClassifier(
            max_iter=30,
            learning_rate=0.2,
            max_bins=127,
            min_samples_leaf=min(20, max(2, len(learn) // 6)),
            early_stopping=False,
            random_state=0,
        )
        # On so little data threads gain nothing, and on a busy machine they spin for minutes.
        with THREADS.limit(limits=1, user_api="openmp"):
            scores = trees.fit(rows[learn], labels[learn]).decision_function(rows[test])
        if np.ptp(labels[test]):
            areas.append((area_under_curve(scores, labels[test]), test))

    def by_fold(weights: Floats) -> list[float]:
        return [area(weights[test]) for area, test in areas]

    value, error = bootstrap(groups, lambda weights: float(np.mean(by_fold(weights))))
    # Resampling holds the trees fixed; the folds show how much they vary themselves.
    return Estimate(value, float(np.hypot(error, np.std(by_fold(np.ones(len(rows)))) / count**0.5)))
