"""What a set of price paths means for someone who must buy or sell power."""

import numpy as np

from gan.data import Bools, Days, Floats
from gan.market import RECENT_DAYS

PEAK_HOURS = (8, 20)  # on Monday to Friday
SPIKE_DEVIATIONS = 3


def tail_risk(outcomes: Floats, confidence: float) -> tuple[float, float]:
    """The value at risk and the expected shortfall, where high outcomes are the bad ones."""
    limit = float(np.quantile(outcomes, confidence))
    return limit, float(outcomes[outcomes >= limit].mean())


def spells(marked: Bools, step_hours: float) -> tuple[float, float]:
    """Runs of marked steps in (paths, steps): how many a path has, and their mean hours."""
    starts = np.count_nonzero(np.diff(marked.astype(np.int8), prepend=0) == 1)
    return starts / len(marked), float(marked.sum() * step_hours / max(starts, 1))


def as_paths(sample: Days) -> Floats:
    return sample.values.reshape(len(sample.starts), -1, sample.values.shape[1])


def risk_figures(sample: Days, history: Days, floor: float, cap: float) -> dict[str, float]:
    paths = as_paths(sample).astype(float)
    baseload = paths.mean(axis=(1, 2))
    step_hours = 24 / paths.shape[2]
    figures = {"baseload": baseload.mean(), "floor": floor}
    for percent in (95, 99):
        for side, sign in (("high", 1), ("low", -1)):
            limit, shortfall = tail_risk(sign * baseload, percent / 100)
            figures |= {
                f"var_{percent}_{side}": sign * limit,
                f"es_{percent}_{side}": sign * shortfall,
            }
    hours = np.arange(paths.shape[2]) * step_hours
    peak = np.outer(
        np.is_busday(sample.dates[: paths.shape[1]]),
        (hours >= PEAK_HOURS[0]) & (hours < PEAK_HOURS[1]),
    )
    if peak.any():
        spread = paths[:, peak].mean(axis=1) - paths[:, ~peak].mean(axis=1)
        figures |= dict(
            zip(
                ("spread_low", "spread", "spread_high"),
                np.quantile(spread, [0.05, 0.5, 0.95]),
                strict=True,
            )
        )
    recent = history.values[-RECENT_DAYS:]
    flat = paths.reshape(len(paths), -1)
    figures["spike_price"] = recent.mean() + SPIKE_DEVIATIONS * recent.std()
    figures["spikes"], figures["spike_hours"] = spells(flat > figures["spike_price"], step_hours)
    if np.isfinite(cap):
        figures["cap"] = cap
        figures["cap_spells"], figures["cap_spell_hours"] = spells(
            flat >= np.float32(cap), step_hours
        )
    return {name: round(float(value), 4) for name, value in figures.items()}
