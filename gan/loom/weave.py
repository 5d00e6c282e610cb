"""Generate series from a trained network, in batches and side by side."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gan.data import Bools, Draw, Floats, Ints
from gan.family import Fitted, within
from gan.loom import steps
from gan.loom.steps import LANES, LAST, Network, Plan, new_walk

BATCH_VALUES = 200_000  # so that a batch's arrays stay in the processor's cache
MOST_THREADS = 8


def plan_days(
    expected: Floats, level: Floats, facts: list[Floats], marks: Floats, free: Bools
) -> Plan:
    """From arrays that broadcast against `level`, with a last axis of their own but for `free`."""

    def full(part: Floats) -> Floats:
        return np.broadcast_to(part, (*level.shape, part.shape[-1]))

    every_fact = np.concatenate([level[..., None], *map(full, facts)], -1)
    free = np.array(np.broadcast_to(free, level.shape), order="C")
    return Plan(_packed(full(expected)), _packed(every_fact), _packed(full(marks)), free)


def lanes(count: int) -> Ints:
    """The numbers below `count` in rows of LANES; the last one fills up its row."""
    return np.arange(count + -count % LANES).clip(max=count - 1).reshape(-1, LANES)


def in_batches(draw: Draw, width: int, answer: Callable[[Draw], Floats]) -> Floats:
    count = len(draw.scenarios)
    values = np.empty((count, len(draw.dates), width), np.float32)
    size = LANES * max(1, BATCH_VALUES // (LANES * len(draw.dates) * width))

    def fill(start: int) -> None:
        values[start : start + size] = answer(draw[start : start + size])

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        list(pool.map(fill, range(0, count, size)))
    return values


class Weaver:
    def __init__(self, fitted: Fitted) -> None:
        self.steps, self._network = int(fitted.settings["steps"]), _folded(fitted)

    def weave(self, plan: Plan, last: float, streams: list[np.random.Generator]) -> Floats:
        """The plan has a leading axis of series, and so has the result (series, days, steps)."""
        values = np.empty(plan.expected.shape, np.float32)
        uniform = np.empty((*values.shape, 2), np.float32)
        for one, stream in enumerate(streams):
            stream.random(out=uniform[one], dtype=np.float32)
        for series in lanes(len(values)):
            walk = new_walk(plan)
            walk.told[LAST] = last
            steps.weave(self._network, walk, plan, series, uniform, values)
        return values


def _folded(fitted: Fitted) -> Network:
    """The first layer takes in the features' scaling, and what the clock adds at each step."""
    weights = within("network/", fitted.arrays)
    centres, factors = fitted.arrays["scaling"]
    by_feature, by_clock = np.hsplit(weights["first"], [len(factors)])
    first = by_feature * factors
    bias = weights["first_bias"] - first @ centres[:, None] + by_clock @ fitted.arrays["clock"].T
    parts = weights | {"first": first, "first_bias": bias, "echo": fitted.arrays["echo"]}
    return Network._make(_packed(parts[name]) for name in Network._fields)


def _packed(array: Floats) -> Floats:
    """Numba would compile anew for any other type or layout."""
    return np.array(array, np.float32, order="C")
