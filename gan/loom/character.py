"""What lasts about a meter. A single series is a fleet of one."""

import numpy as np

from gan.calendar import is_free
from gan.data import Days, Floats, Ints, means_by
from gan.loom.warp import Warp

SHAPES = 20
LEAST_SPREAD = 0.02
FINEST_DECIMALS = 6
# The columns of a character. The weights of its shapes follow them.
SIZE, CENTRE, SPREAD, RESOLUTION, ZEROS, ROUGHNESS = range(6)
LOW, HIGH, CEILING, SENSITIVITY, UNREST = range(6, 11)
TRAITS = 11


def sizes(days: Days) -> Floats:
    """Each meter's mean magnitude, in which a wild day counts as an ordinary high one."""
    daily = np.abs(days.values).mean(axis=1)
    usual = np.array(
        [np.quantile(part[part > 0], 0.8) for part in np.split(daily, days.starts[1:])]
    )
    return means_by(days.series, np.minimum(daily, 3 * usual[days.series])).astype(np.float32)


def resolution(days: Floats) -> float:
    """The coarsest step of which nearly all readings are multiples."""
    values = np.unique(np.abs(days[:: 1 + days.size // 20_000]).astype(float))
    values = values[values > 0]
    for decimals in range(FINEST_DECIMALS + 1):
        units = values * 10**decimals
        whole = np.abs(units - units.round()) <= 2e-7 * units
        if whole.sum() >= 0.97 * len(values) > 0:
            counts = units[whole].round().astype(np.int64)
            # Filled gaps and averaged hours lie between the steps, so some may miss.
            steps = np.unique([1, *np.gcd(counts[1:], counts[:-1])[:200]])
            return float(
                max(step for step in steps if np.mean(counts % step == 0) >= 0.9) / 10**decimals
            )
    return 0.1**FINEST_DECIMALS


def measure(days: Days, size: Floats, warp: Warp) -> tuple[Floats, Floats]:
    """Return the meters' traits, and their days in the network's space."""
    scores = warp.forward(days.values / size[days.series, None])
    traits = np.zeros((len(size), TRAITS), np.float32)
    parts = (np.split(table, days.starts[1:]) for table in (days.values, scores))
    for own, values, warped in zip(traits, *parts, strict=True):
        spread = max(warped.std(), LEAST_SPREAD)
        own[[CENTRE, SPREAD]] = warped.mean(), np.log(spread)
        warped -= own[CENTRE]
        warped /= np.exp(own[SPREAD])
        own[RESOLUTION] = np.log(resolution(values))
        own[ZEROS] = np.mean(values == 0)
        own[ROUGHNESS] = np.log(np.abs(np.diff(warped)) + 0.02).mean()
        own[[LOW, HIGH]] = np.quantile(warped, [0.02, 0.98])
        own[CEILING] = np.log(
            np.sort(np.abs(values).max(axis=1))[-3:].mean() / np.abs(values).mean()
        )
    traits[:, SIZE] = np.log(size)
    return traits, scores


def habits(rest: Floats, series: Ints, weekdays: Ints) -> tuple[Floats, Floats]:
    """Return the main ways in which meters' working and free days differ from the fleet's,
    (shapes, 2, steps), and each meter's weights on them.
    """
    meters = series.max() + 1
    own = means_by(series * 2 + is_free(weekdays), rest, meters * 2).reshape(meters, -1)
    # With few meters, more shapes would each be one meter's own.
    basis = np.linalg.svd(own, full_matrices=False)[2][: min(SHAPES, meters // 5)]
    return basis.reshape(len(basis), 2, rest.shape[1]).astype(np.float32), own @ basis.T
