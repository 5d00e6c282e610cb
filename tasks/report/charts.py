"""The charts of real against synthetic days."""

import numpy as np
from matplotlib.axes import Axes
from sklearn.manifold import TSNE

from gan.data import Floats
from tasks.report.figure import OTHER, REAL, SYNTHETIC, chart

EMBEDDED_DAYS = 250


def _sides(real: Floats, synthetic: Floats) -> list[tuple[Floats, str, str]]:
    return [(real, REAL, "Real"), (synthetic, SYNTHETIC, "Synthetic")]


@chart
def daily_band(axes: Axes, real: Floats, synthetic: Floats, unit: str) -> None:
    hours = np.linspace(0, 24, real.shape[1], endpoint=False)
    for days, colour, label in _sides(real, synthetic):
        low, high = np.quantile(days, [0.1, 0.9], axis=0)
        axes.fill_between(hours, low, high, color=colour, alpha=0.16, linewidth=0)
        axes.plot(hours, days.mean(axis=0), color=colour, label=label)
    axes.set(xlabel="Hour of the day", ylabel=unit, xticks=range(0, 25, 6))


@chart
def histogram(axes: Axes, real: Floats, synthetic: Floats, unit: str) -> None:
    edges = np.histogram_bin_edges(np.quantile(real, [0.02, 0.98]), 20)
    for values, colour, label in _sides(real, synthetic):
        shares = np.histogram(values, edges)[0] / values.size * 100
        axes.stairs(shares, edges, color=colour, label=label, linewidth=1.5)
    axes.set(xlabel=unit, ylabel="% of values")


@chart
def tsne(axes: Axes, real: Floats, synthetic: Floats) -> None:
    size = min(len(real), len(synthetic), EMBEDDED_DAYS)
    days = np.vstack([real[:size], synthetic[:size]])
    points = TSNE(max_iter=400, random_state=0, angle=0.8).fit_transform(days)
    for part, colour, label in _sides(points[:size], points[size:]):
        axes.plot(*part.T, ".", color=colour, label=label, markersize=4, alpha=0.6)
    axes.set(xticks=[], yticks=[], xmargin=0.03)


@chart
def loss_curves(axes: Axes, losses: dict[str, list[float]]) -> None:
    for (name, curve), colour in zip(losses.items(), (REAL, SYNTHETIC, OTHER), strict=False):
        axes.plot(
            range(1, len(curve) + 1), curve, color=colour, label=name.capitalize(), linewidth=1
        )
    axes.set(xlabel="Epoch", ylabel="Loss")
