"""How well paths foretold the prices that followed."""

import numpy as np

from gan.data import Floats
from schemas.manifest import Scores
from schemas.records import Week


def crps(paths: Floats, real: Floats) -> Floats:
    """The continuous ranked probability score of samples along the first axis, without the bias
    of a finite sample (Gneiting and Raftery 2007, equation 21).
    """
    count = len(paths)
    weights = (2 * np.arange(count) - count + 1) / (count * (count - 1))
    return np.asarray(
        np.abs(paths - real).mean(axis=0) - np.tensordot(weights, np.sort(paths, axis=0), 1)
    )


def judge_week(origin: np.datetime64, paths: Floats, real: Floats) -> Week:
    """`paths` is (paths, days, steps), on the days that `real` has."""
    paths, real = paths.astype(float), real.astype(float)
    low, high = np.quantile(paths, [0.05, 0.95], axis=0)
    means = np.quantile(paths.mean(axis=(1, 2)), [0.05, 0.5, 0.95])
    return Week(
        origin=origin.item(),
        crps=crps(paths, real).mean(),
        coverage=np.mean((low <= real) & (real <= high)),
        low=means[0],
        median=means[1],
        high=means[2],
        real=real.mean(),
    )


def backtest_scores(weeks: list[Week]) -> Scores:
    """A VaR breach is a week whose mean lies beyond the paths' 95% quantile on that side."""
    by_week: dict[str, list[float]] = {
        "crps": [week.crps for week in weeks],
        "coverage_90": [week.coverage for week in weeks],
        "weekly_coverage_90": [week.low <= week.real <= week.high for week in weeks],
        "var_95_breaches_high": [week.real > week.high for week in weeks],
        "var_95_breaches_low": [week.real < week.low for week in weeks],
    }
    return Scores(
        scores={name: round(float(np.mean(values)), 4) for name, values in by_week.items()}
        | {"weeks": len(weeks)},
        errors={
            name: round(float(np.std(values) / len(values) ** 0.5), 4)
            for name, values in by_week.items()
        },
    )
