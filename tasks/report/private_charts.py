"""Charts that show real days one by one. They belong in the private report alone."""

import numpy as np
from matplotlib.axes import Axes
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from tasks.report.figure import Pair, chart, hours_axis, sides

EMBEDDED_DAYS = 200


@chart
def traces(axes: Axes, pair: Pair, unit: str) -> None:
    for days, colour, label in sides(pair):
        hours = np.linspace(0, 24 * len(days), days.size, endpoint=False)
        axes.plot(hours, days.ravel(), color=colour, label=label, linewidth=1)
    axes.set(xlabel="Hours", ylabel=unit, xticks=range(0, 24 * len(pair[0]) + 1, 24))


@chart
def day_pair(axes: Axes, pair: Pair, unit: str) -> None:
    hours = hours_axis(axes, len(pair[0]), unit)
    for day, colour, label in sides(pair):
        axes.plot(hours, day, color=colour, label=label)


@chart
def embedding(axes: Axes, pair: Pair, *, linear: bool) -> None:
    size = min(*map(len, pair), EMBEDDED_DAYS)
    days = np.vstack([side[:size] for side in pair])
    perplexity = min(30, size - 1)
    method = (
        PCA(2) if linear else TSNE(perplexity=perplexity, max_iter=350, angle=0.8, random_state=0)
    )
    points = method.fit_transform(days) if np.ptp(days, axis=0).any() else days[:, :2]
    for part, colour, label in sides(np.split(points, 2)):
        axes.plot(
            *part.T, ".", color=colour, label=label, markersize=7, alpha=0.6, markeredgewidth=0
        )
    axes.set(xticks=[], yticks=[], xmargin=0.03)
