"""Charts of price paths and of their backtest."""

import numpy as np
from matplotlib.axes import Axes

from gan.data import Floats
from schemas.records import Week
from tasks.report.figure import REAL, SYNTHETIC, chart, wide_chart

MOST_POINTS = 1400


@wide_chart
def fan(axes: Axes, paths: Floats, history: Floats | None, unit: str) -> None:
    """`paths` is (paths, days, steps). A long horizon is shown by daily means."""
    if paths[0].size > MOST_POINTS:
        paths = paths.mean(axis=2, keepdims=True)
        history = None if history is None else history.mean(axis=1, keepdims=True)
    days = np.arange(paths[0].size) / paths.shape[2]
    bands = np.quantile(paths.reshape(len(paths), -1), [0.05, 0.25, 0.5, 0.75, 0.95], axis=0)
    for band, alpha, label in ((0, 0.18, "90%"), (1, 0.35, "50%")):
        axes.fill_between(
            days,
            bands[band],
            bands[-1 - band],
            color=SYNTHETIC,
            alpha=alpha,
            linewidth=0,
            label=label,
        )
    axes.plot(days, bands[2], color="#a8540c", linewidth=0.9, label="Median")
    if history is not None:
        past = np.arange(-history.size, 0) / paths.shape[2]
        axes.plot(past, history.ravel(), color=REAL, linewidth=0.9, label="Real")
    axes.set(xlabel="Days from the start", ylabel=unit)


@chart
def baseload(axes: Axes, means: Floats, risk: dict[str, float], unit: str) -> None:
    counts, edges = np.histogram(means, 30)
    axes.stairs(counts / len(means) * 100, edges, color=SYNTHETIC, fill=True, alpha=0.6)
    axes.axvline(risk["var_95_low"], color=REAL, linestyle="--", linewidth=1, label="95% VaR")
    axes.axvline(risk["var_95_high"], color=REAL, linestyle="--", linewidth=1)
    axes.set(xlabel=unit, ylabel="% of paths")


@chart
def past_weeks(axes: Axes, weeks: list[Week], unit: str) -> None:
    places = np.arange(len(weeks)) + 1
    low, high = ([getattr(week, side) for week in weeks] for side in ("low", "high"))
    axes.vlines(places, low, high, color=SYNTHETIC, alpha=0.55, linewidth=5, label="90% band")
    axes.plot(places, [week.real for week in weeks], "o", color=REAL, markersize=3.5, label="Real")
    axes.set(xlabel=f"Week, from {weeks[0].origin}", ylabel=unit, xlim=(0, len(weeks) + 1))
