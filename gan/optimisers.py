"""Optimisers. Each returns a rule from the gradient of all weights, as one vector, to their step.

One vector compiles to a few kernels, where separate weights take a few each.
"""

import math
from collections.abc import Callable

import tensorflow as tf

Rule = Callable[[tf.Tensor], tf.Tensor]


class Descent:
    """Moves `weights` down a loss by the rule that `optimiser(size, rate)` returns.

    With `clip`, no weight ends a step further than that from zero.
    """

    def __init__(
        self,
        weights: list[tf.Variable],
        optimiser: Callable[[int, float], Rule],
        rate: float,
        clip: float | None = None,
    ) -> None:
        self._clip = clip
        self._weights = weights
        self._sizes = [math.prod(weight.shape) for weight in weights]
        self._rule = optimiser(sum(self._sizes), rate)

    def step(self, loss: tf.Tensor) -> None:
        parts = [tf.reshape(part, [-1]) for part in tf.gradients(loss, self._weights)]
        steps = tf.split(self._rule(tf.concat(parts, axis=0)), self._sizes)
        for weight, step in zip(self._weights, steps, strict=True):
            moved = weight - tf.reshape(step, weight.shape)
            weight.assign(tf.clip_by_value(moved, -self._clip, self._clip) if self._clip else moved)


def adam(
    size: int, rate: float, beta1: float = 0.5, beta2: float = 0.999, epsilon: float = 1e-7
) -> Rule:
    """Adam as Keras has it, with the bias correction folded into the rate."""
    count, mean, square = (tf.Variable(tf.zeros(shape)) for shape in ((), size, size))

    def rule(gradient: tf.Tensor) -> tf.Tensor:
        count.assign_add(1.0)
        mean.assign_add((gradient - mean) * (1 - beta1))
        square.assign_add((tf.square(gradient) - square) * (1 - beta2))
        corrected = rate * tf.sqrt(1 - beta2**count) / (1 - beta1**count)
        return corrected * mean / (tf.sqrt(square) + epsilon)

    return rule


def adam_no_momentum(size: int, rate: float) -> Rule:
    return adam(size, rate, beta1=0.0)


def adam_short_memory(size: int, rate: float) -> Rule:
    return adam(size, rate, beta1=0.0, beta2=0.9)


def rmsprop(size: int, rate: float, rho: float = 0.9, epsilon: float = 1e-14) -> Rule:
    """RMSprop as Keras has it, but for an `epsilon` below a clipped critic's squared gradients."""
    square = tf.Variable(tf.zeros(size))

    def rule(gradient: tf.Tensor) -> tf.Tensor:
        square.assign_add((tf.square(gradient) - square) * (1 - rho))
        return rate * gradient * tf.math.rsqrt(square + epsilon)

    return rule
