"""The compiled loop that generates days, step by step, for a batch of series."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
import tensorflow as tf

from gan.data import Draw, Floats
from gan.device import grow_gpu_memory
from gan.family import Fitted, within
from gan.loom import inputs, mixture
from gan.loom.inputs import Day

# Every call has one shape, since the rounding of a matrix product depends on its shape.
BATCH, BLOCK_DAYS = 64, 16
MOST_THREADS = 8
Loop = tuple[tf.Tensor, tf.Tensor, tf.TensorArray]


def in_batches(draw: Draw, steps: int, answer: Callable[[Draw], Floats]) -> Floats:
    """Answer a draw in full batches, side by side."""
    count = len(draw.scenarios)
    values = np.empty((count, len(draw.dates), steps), np.float32)

    def fill(start: int) -> None:
        places = np.arange(start, start + BATCH).clip(max=count - 1)
        values[start : start + BATCH] = answer(draw[places])[: count - start]

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        list(pool.map(fill, range(0, count, BATCH)))
    return values


class Weaver:
    def __init__(self, fitted: Fitted) -> None:
        grow_gpu_memory()
        self._weights = {
            name: tf.constant(array) for name, array in within("network/", fitted.arrays).items()
        }
        self._scaling, self.steps = (
            fitted.arrays["scaling"][..., None],
            int(fitted.settings["steps"]),
        )
        self._clock = fitted.arrays["clock"]
        self._block = tf.function(self._days, jit_compile=True, autograph=False)
        self._compiled = False
        self._compiling = threading.Lock()

    def weave(self, days: Day, last: Floats, streams: list[np.random.Generator]) -> Floats:
        """The parts of `days` have a leading axis of days. Returns (batch, days, steps)."""
        total = len(days.level)
        uniform = np.empty((BATCH, total, self.steps, 2), np.float32)
        for stream, own in zip(streams, uniform, strict=True):
            stream.random(out=own, dtype=np.float32)
        values = np.empty((total, self.steps, BATCH), np.float32)
        for start in range(0, total, BLOCK_DAYS):
            block, count = (
                np.arange(start, start + BLOCK_DAYS).clip(max=total - 1),
                min(BLOCK_DAYS, total - start),
            )
            # Threads that arrive together would each compile it.
            with nullcontext() if self._compiled else self._compiling:
                made = self._block(
                    Day(*(part[block] for part in days)),
                    last,
                    uniform[:, block],
                    np.array(count, np.int32),
                )
                self._compiled = True
            values[start : start + count] = made.numpy()[:count]
            last = values[start + count - 1, -1]
        return values.transpose(2, 0, 1)

    def _days(self, days: Day, last: tf.Tensor, uniform: tf.Tensor, count: tf.Tensor) -> tf.Tensor:
        uniform = tf.transpose(uniform, (1, 2, 3, 0))

        def one(index: tf.Tensor, last: tf.Tensor, made: tf.TensorArray) -> Loop:
            values = self._day(Day(*(part[index] for part in days)), last, uniform[index])
            return index + 1, values[-1], made.write(index, values)

        made = tf.TensorArray(tf.float32, BLOCK_DAYS, element_shape=[self.steps, BATCH])
        return tf.while_loop(lambda index, *_: index < count, one, (0, last, made))[2].stack()

    def _day(self, day: Day, last: tf.Tensor, uniform: tf.Tensor) -> tf.Tensor:
        outlook, start = inputs.begin(day, last)
        clock = tf.constant(self._clock)

        def one(step: tf.Tensor, now: inputs.SoFar, made: tf.TensorArray) -> Loop:
            features, anchors = inputs.read(outlook, now, step)
            features = (features - self._scaling[0]) * self._scaling[1]
            features = tf.concat([features, tf.tile(clock[step][:, None], [1, BATCH])], 0)
            value = mixture.draw(mixture.predict(self._weights, features, anchors), uniform[step])
            value = tf.clip_by_value(value, day.marks[0], day.marks[2])
            return step + 1, inputs.advance(outlook, now, step, value), made.write(step, value)

        made = tf.TensorArray(tf.float32, self.steps, element_shape=[BATCH])
        return tf.while_loop(lambda step, *_: step < self.steps, one, (0, start, made))[2].stack()
