"""The compiled walk through days, step by step. It reads real days and its own output alike.

Values are float32, in the warped, standardised space. The work is done for LANES days at once, as
the last axis of each array, and no lane has an effect on another. The machine code on disk follows
changes to this file alone, so all that the walk calls stands here.
"""

from typing import NamedTuple

import numpy as np

from gan.data import Bools, Floats, Ints
from gan.loom.compiling import compiled

f32 = np.float32

LANES = 32

# What the network is told. These carry over from step to step:
LAST, BLIND, LOW, HIGH, RECENT = range(5)
CHANGES, SIZES, LAGS = 5, 8, 3  # where the last changes start, newest first, and their sizes
# These are worked out before each step, and then come those of the whole day:
DERIVED, ANOMALY, FACTS = 11, 24, 25

EXACT = 4  # the first anchors are hit exactly: a repeat, zero, the floor and the cap
FIXED_ANCHORS = 11  # where those start that stay put
FLOOR, ZERO, CAP, FIXED_MARKS = range(4)
SMALL = f32(0.02)  # changes below this are all alike to the logarithms
CUT = f32(0.0005)  # of each tail
LEAST_LOG_SCALE, MOST_LOG_SCALE = -7, 1
# Three memories of past days' shapes: of the last days, of working days, and of free days.
FADING = np.array([0.35, 0.93, 0.93], f32)  # what is left after a day
DOUBT = np.array([0.5, 2, 2], f32)  # as if so many ordinary days had been seen as well


class Plan(NamedTuple):
    """What is known of days before they start. Each part has the leading axes (series, days)."""

    expected: Floats  # (..., steps)
    facts: Floats  # (..., facts); the first is roughly what the day's mean will be
    marks: Floats  # (..., marks)
    free: Bools  # not a working day


class Network(NamedTuple):
    """The weights of `mixture.predict`. Matrices are (outputs, inputs), and biases columns."""

    first: Floats
    first_bias: Floats  # a column for each step, with what the clock adds
    second: Floats
    second_bias: Floats
    out: Floats
    out_bias: Floats
    echo: Floats  # the weights of the two memories


class Walk(NamedTuple):
    """A day in progress."""

    expected: Floats  # (steps, LANES), with the echo
    echo: Floats  # (steps, LANES)
    marks: Floats  # (marks, LANES)
    told: Floats  # (features, LANES)
    anchors: Floats  # (anchors, LANES): values that the next one is often near or equal to
    surprise: Floats  # (LANES,), summed over the day
    roughness: Floats  # the same


def new_walk(plan: Plan) -> Walk:
    steps, facts, marks = (part.shape[-1] for part in plan[:3])
    features = -(-(FACTS + facts) // 4) * 4  # as `_layer` takes them
    rows = steps, steps, marks, features, FIXED_ANCHORS + marks - FIXED_MARKS
    return Walk._make(
        [*(np.zeros((count, LANES), f32) for count in rows), *np.zeros((2, LANES), f32)]
    )


@compiled
def _size(change: f32) -> f32:
    return f32(np.log(f32(1) + abs(change) / SMALL))


@compiled
def _begin(walk: Walk, plan: Plan, series: Ints, row: int) -> None:
    """Start a day. The walk has its echo, and as LAST the value before midnight, or NaN."""
    told, steps = walk.told, len(walk.expected)
    for lane, one in enumerate(series):
        total = f32(0)
        for step in range(steps):
            total += plan.expected[one, row, step]
            walk.expected[step, lane] = plan.expected[one, row, step] + walk.echo[step, lane]
        told[ANOMALY, lane] = plan.facts[one, row, 0] - total / f32(steps)
        for fact in range(plan.facts.shape[2]):
            told[FACTS + fact, lane] = plan.facts[one, row, fact]
        for mark in range(len(walk.marks)):
            walk.marks[mark, lane] = plan.marks[one, row, mark]
        for mark in range(FIXED_MARKS, len(walk.marks)):
            walk.anchors[FIXED_ANCHORS + mark - FIXED_MARKS, lane] = walk.marks[mark, lane]

        blind = np.isnan(told[LAST, lane])
        last = walk.expected[-1, lane] + told[ANOMALY, lane] if blind else told[LAST, lane]
        for feature in range(DERIVED):
            told[feature, lane] = 0
        told[LAST, lane] = told[LOW, lane] = told[HIGH, lane] = last
        told[BLIND, lane] = blind
        walk.surprise[lane] = walk.roughness[lane] = 0


@compiled
def _read(walk: Walk, step: int) -> None:
    """Fill in the features and the anchors of a step."""
    told, marks, steps, seen = walk.told, walk.marks, len(walk.expected), f32(step)
    for lane in range(LANES):
        last, low, zero = told[LAST, lane], told[LOW, lane], marks[ZERO, lane]
        expected = walk.expected[step, lane]
        curve = expected + told[ANOMALY, lane]  # the expected day at today's level
        ramp = expected - walk.expected[step - 1, lane]
        derived = (
            _size(last - low),
            _size(last - zero),
            _size(last - told[HIGH, lane]),
            last - curve + ramp,
            walk.surprise[lane] / (seen + f32(2)),
            walk.surprise[lane] / (f32(1.25 * steps) - seen),
            walk.roughness[lane] / (seen + f32(1)),
            curve,
            expected,
            ramp,
            walk.expected[step + 1 - steps, lane] - expected,
            walk.echo[step, lane],
            walk.echo[step, lane] - walk.echo[step - 1, lane],
        )
        for place in range(ANOMALY - DERIVED):
            told[DERIVED + place, lane] = derived[place]
        anchors = (
            *(last, zero, marks[FLOOR, lane], marks[CAP, lane]),
            *(last, last, last + ramp, last - told[CHANGES, lane], low, curve, expected),
        )
        for place in range(FIXED_ANCHORS):
            walk.anchors[place, lane] = anchors[place]


@compiled
def _advance(walk: Walk, step: int, values: Floats) -> None:
    told, pace = walk.told, f32(6 / len(walk.expected))
    for lane in range(LANES):
        value = values[lane]
        surprise = value - walk.expected[step, lane] - told[ANOMALY, lane]
        walk.surprise[lane] += surprise
        told[RECENT, lane] += (surprise - told[RECENT, lane]) * pace  # of the last few hours
        if step == 0:  # from here on nothing tells of the day before, which is often missing
            told[BLIND, lane] = 0
            told[LOW, lane] = told[HIGH, lane] = value
        else:
            for lag in range(LAGS - 1, 0, -1):
                told[CHANGES + lag, lane] = told[CHANGES + lag - 1, lane]
                told[SIZES + lag, lane] = told[SIZES + lag - 1, lane]
            told[CHANGES, lane] = value - told[LAST, lane]
            told[SIZES, lane] = _size(told[CHANGES, lane])
            told[LOW, lane] = min(told[LOW, lane], value)
            told[HIGH, lane] = max(told[HIGH, lane], value)
            walk.roughness[lane] += told[SIZES, lane] - f32(2)
        told[LAST, lane] = value


@compiled
def _fade(memory: Floats) -> None:
    for kind in range(len(memory)):
        for place in range(memory.shape[1]):
            memory[kind, place] *= FADING[kind]


@compiled
def _remember(memory: Floats, values: Floats, expected: Floats, free: bool) -> None:
    """`memory` is (3, steps + 1): faded sums of what days did beyond their expected shape, and
    the days' weight. Levels stay out of it, since they would feed back and drift.
    """
    _fade(memory)
    level = f32((values.sum() - expected.sum()) / len(values))
    for kind in (0, 1 + free):
        for step in range(len(values)):
            memory[kind, step] += values[step] - expected[step] - level
        memory[kind, -1] += f32(1)


@compiled
def _recall(memory: Floats, free: bool, found: Floats) -> None:
    """Fill `found` (2, steps) with the shape of the last days, and of days of this kind."""
    for place, kind in enumerate((0, 1 + free)):
        weight = memory[kind, -1] + DOUBT[kind]
        for step in range(found.shape[1]):
            found[place, step] = memory[kind, step] / weight


@compiled
def recollect(values: Floats, expected: Floats, free: Bools, dates: Ints) -> Floats:
    """Return (days, 2, steps): what a real series recalls before each of its days."""
    days, steps = values.shape
    memory, found = np.zeros((len(FADING), steps + 1), f32), np.empty((days, 2, steps), f32)
    for row in range(days):
        for _ in range(dates[row] - dates[max(row - 1, 0)] - 1):
            _fade(memory)
        _recall(memory, free[row], found[row])
        _remember(memory, values[row], expected[row], free[row])
    return found


@compiled
def observe(walk: Walk, plan: Plan, series: Ints, values: Floats, seen: Floats) -> None:
    """Walk through real `values` (steps, LANES), each the one day of a series of the plan.

    `seen` (steps, features and anchors, LANES) gets what the network is told before each.
    """
    _begin(walk, plan, series, 0)
    for step in range(len(values)):
        _read(walk, step)
        for lane in range(LANES):
            for feature in range(len(walk.told)):
                seen[step, feature, lane] = walk.told[feature, lane]
            for anchor in range(len(walk.anchors)):
                seen[step, len(walk.told) + anchor, lane] = walk.anchors[anchor, lane]
        _advance(walk, step, values[step])


@compiled
def _layer(matrix: Floats, bias: Floats, column: int, x: Floats, total: Floats) -> None:
    for j in range(len(matrix)):
        for lane in range(LANES):
            total[j, lane] = bias[j, column]
    # Four inputs at a time, which saves trips to `total`.
    for k in range(0, matrix.shape[1], 4):
        for j in range(len(matrix)):
            a, b, c, d = matrix[j, k], matrix[j, k + 1], matrix[j, k + 2], matrix[j, k + 3]
            for lane in range(LANES):
                part = total[j, lane] + a * x[k, lane] + b * x[k + 1, lane]
                total[j, lane] = part + c * x[k + 2, lane] + d * x[k + 3, lane]


@compiled
def _bend(x: f32) -> f32:
    return f32(x * min(max(x / f32(4) + f32(0.5), f32(0)), f32(1)))


@compiled
def _predict(network: Network, step: int, told: Floats, hidden: Floats, out: Floats) -> None:
    first, second = hidden[0], hidden[1]
    _layer(network.first, network.first_bias, step, told, first)
    for j in range(len(first)):
        for lane in range(LANES):
            first[j, lane] = _bend(first[j, lane])
    _layer(network.second, network.second_bias, 0, first, second)
    for j in range(len(second)):
        for lane in range(LANES):
            second[j, lane] = first[j, lane] + _bend(second[j, lane])
    _layer(network.out, network.out_bias, 0, second, out)


@compiled
def _rough_exp(x: f32) -> f32:
    """For x below zero, within 0.0003. Unlike a call of `exp`, it runs on all lanes at once."""
    x = max(x, f32(-24)) / f32(32)
    return f32((f32(1) + x + x * x / f32(2)) ** 32)


@compiled
def _draw(walk: Walk, out: Floats, uniform: Floats, values: Floats) -> None:
    """`uniform` is (2, LANES): one number picks a component, and the other the place in it."""
    count, top = len(walk.anchors), out[0].copy()
    for component in range(count):
        for lane in range(LANES):
            top[lane] = max(top[lane], out[component, lane])
    total, chosen = np.zeros(LANES, f32), np.zeros(LANES, np.int32)
    for component in range(count):
        for lane in range(LANES):
            total[lane] += _rough_exp(out[component, lane] - top[lane])
            out[component, lane] = total[lane]
    for component in range(count - 1):
        for lane in range(LANES):
            chosen[lane] += out[component, lane] < uniform[0, lane] * total[lane]
    for lane in range(LANES):
        component = chosen[lane]
        value = walk.anchors[component, lane]
        if component >= EXACT:
            shift = out[count - EXACT + component, lane]
            log_scale = out[2 * (count - EXACT) + component, lane]
            scale = np.exp(min(max(log_scale, f32(LEAST_LOG_SCALE)), f32(MOST_LOG_SCALE)))
            place = uniform[1, lane] * (f32(1) - f32(2) * CUT) + CUT
            value += shift * np.sqrt(scale) + scale * np.log(place / (f32(1) - place))
        values[lane] = min(max(value, walk.marks[FLOOR, lane]), walk.marks[CAP, lane])


@compiled
def weave(
    network: Network, walk: Walk, plan: Plan, series: Ints, uniform: Floats, made: Floats
) -> None:
    """Fill some `series` of `made` (series, days, steps), from `uniform` (..., 2) alike."""
    days, steps = made.shape[1:]
    memory, recalled = np.zeros((LANES, len(FADING), steps + 1), f32), np.empty((2, steps), f32)
    hidden, out = (
        np.empty((2, len(network.second), LANES), f32),
        np.empty((len(network.out), LANES), f32),
    )
    lots, values = np.empty((2, LANES), f32), np.empty(LANES, f32)
    for row in range(days):
        for lane, one in enumerate(series):
            _recall(memory[lane], plan.free[one, row], recalled)
            for step in range(steps):
                walk.echo[step, lane] = network.echo[0] * recalled[0, step]
                walk.echo[step, lane] += network.echo[1] * recalled[1, step]
        _begin(walk, plan, series, row)
        for step in range(steps):
            for lane, one in enumerate(series):
                lots[0, lane], lots[1, lane] = (
                    uniform[one, row, step, 0],
                    uniform[one, row, step, 1],
                )
            _read(walk, step)
            _predict(network, step, walk.told, hidden, out)
            _draw(walk, out, lots, values)
            _advance(walk, step, values)
            for lane, one in enumerate(series):
                made[one, row, step] = values[lane]
        for lane, one in enumerate(series):
            _remember(memory[lane], made[one, row], plan.expected[one, row], plan.free[one, row])
