"""The echo: how much of its last days' shapes a series repeats."""

import numpy as np
from scipy.optimize import nnls

from gan.calendar import is_free
from gan.data import Floats, Ints
from gan.loom.steps import recollect
from gan.loom.survey import Survey


def fit_echo(found: Survey, rows: Ints, expected: Floats) -> tuple[Floats, Floats]:
    """Return the weights of the two memories, and the echo on `rows`, whose days are `expected`."""
    memories = _memories(found, rows).swapaxes(1, 2)
    rest = found.scores[rows] - expected
    shapes = rest - rest.mean(axis=1, keepdims=True)
    weights = nnls(memories.reshape(-1, 2), shapes.ravel())[0].astype(np.float32)
    return weights, memories @ weights


def _memories(found: Survey, rows: Ints) -> Floats:
    """(rows, 2, steps). A series at a time, since a large fleet's would not fit in memory."""
    days = found.days
    edges = np.append(days.starts, len(days))
    memories = np.empty((len(rows), 2, days.values.shape[1]), np.float32)
    owners = days.series[rows]
    for series in np.unique(owners):
        own = slice(*edges[series : series + 2])
        setting = found.setting.of(own)
        expected = found.world.frame.expected(setting).astype(np.float32)
        every = recollect(
            found.scores[own], expected, is_free(setting.weekdays), days.dates[own].astype(int)
        )
        wanted = owners == series
        memories[wanted] = every[rows[wanted] - own.start]
    return memories
