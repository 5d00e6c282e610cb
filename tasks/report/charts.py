"""Charts of aggregates, which are fit for the public report."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from gan.data import Floats
from tasks.report.figure import OTHER, REAL, SYNTHETIC, Pair, chart, hours_axis, sides


def _band(days: Floats) -> list[Floats]:
    """Means of the values ranked 5-15% and 85-95%. A plain quantile would be one real reading."""
    ranked, count = np.sort(days, axis=0), len(days)
    return [
        ranked[count * start // 20 : count * (start + 2) // 20].mean(axis=0) for start in (1, 17)
    ]


@chart
def daily_band(axes: Axes, pair: Pair, unit: str) -> None:
    hours = hours_axis(axes, pair[0].shape[1], unit)
    for days, colour, label in sides(pair):
        low, high = _band(days)
        axes.fill_between(hours, low, high, color=colour, alpha=0.16, linewidth=0)
        axes.plot(hours, days.mean(axis=0), color=colour, label=label)


@chart
def histogram(axes: Axes, pair: Pair, unit: str) -> None:
    edges = MaxNLocator(20).tick_values(*np.quantile(pair[0], [0.02, 0.98]))
    for values, colour, label in sides(pair):
        shares = np.histogram(values, edges)[0] / values.size * 100
        axes.stairs(shares, edges, color=colour, label=label, linewidth=1.5)
    axes.set(xlabel=unit, ylabel="% of values")


@chart
def autocorrelation(axes: Axes, pair: Pair) -> None:
    for curve, colour, label in sides(pair):
        axes.plot(np.linspace(0, 7, len(curve)), curve, color=colour, label=label, linewidth=1.2)
    axes.set(xlabel="Lag in days", ylabel="Correlation")


@chart
def levels(axes: Axes, pair: Pair, names: str) -> None:
    for curve, colour, label in sides(pair):
        axes.plot(curve, "o-", color=colour, label=label, markersize=4)
    axes.set_xticks(range(len(pair[0])), names.split())
    axes.set(ylabel="Standard deviations from the mean", xlim=(-0.4, len(pair[0]) - 0.6))


@chart
def loss_curves(axes: Axes, losses: dict[str, list[float]]) -> None:
    for (name, curve), colour in zip(losses.items(), (REAL, SYNTHETIC, OTHER), strict=False):
        epochs = np.arange(1, len(curve) + 1)
        shown = slice(None, None, max(1, len(curve) // 300))
        axes.plot(epochs[shown], curve[shown], color=colour, label=name.capitalize(), linewidth=1)
    axes.set(xlabel="Epoch", ylabel="Loss")
