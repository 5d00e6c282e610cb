"""The price paper's scores (section 4.3), over all values pooled."""

import numpy as np
from scipy import stats

from gan import scaling
from gan.data import Days, Floats
from tasks.evaluate.features import autocorrelation
from tasks.evaluate.realism import curve_gap, distribution_gap
from tasks.evaluate.samples import Sample

CONFIDENCE = 0.95
MOST_DAYS = 20_000


def ace(real: Floats, synthetic: Floats) -> float:
    """The average coverage error: real values in the synthetic 95% interval, less 0.95."""
    low, high = np.quantile(synthetic, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(np.mean((low <= real) & (real <= high)) - CONFIDENCE)


def describe(values: Floats) -> list[float]:
    """A row of Table 2."""
    values = values.astype(float)
    return [
        float(figure) for figure in (values.mean(), values.std(ddof=1), values.min(), values.max())
    ]


def transformed(real: Days, values: Floats) -> Floats:
    """By the quantile transform of section 4.1, fitted to the real days."""
    return scaling.quantile.forward(scaling.quantile.fit(real, True), values)


def price_scores(real: Days, synthetic: Days) -> dict[str, float]:
    """Skewness and kurtosis are of transformed values, as in Figure 3; KS is the same for both."""
    synthetic = synthetic[:MOST_DAYS]
    normal = transformed(real, synthetic.values).ravel().astype(float)
    curves = [autocorrelation(Sample.of(days, by_meter=False))[1:] for days in (real, synthetic)]
    scores = {
        **dict(zip(("mean", "std", "min", "max"), describe(synthetic.values), strict=True)),
        "normal_skewness": stats.skew(normal) if np.ptp(normal) else 0,
        "normal_kurtosis": stats.kurtosis(normal) if np.ptp(normal) else 0,
        "ks": distribution_gap(real.values.ravel(), synthetic.values.ravel()),
        "ace": ace(real.values, synthetic.values),
        "acf_error": curve_gap(*curves),
    }
    return {name: round(float(value), 4) for name, value in scores.items() if np.isfinite(value)}
