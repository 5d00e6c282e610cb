"""Optimisers: given weights and a learning rate, each returns a function that applies gradients."""

from collections.abc import Callable

import tensorflow as tf

Update = Callable[[list[tf.Tensor]], None]


def adam(
    weights: list[tf.Variable],
    rate: float,
    beta1: float = 0.5,
    beta2: float = 0.999,
    epsilon: float = 1e-7,
) -> Update:
    """Adam as Keras has it, with the bias correction folded into the rate."""
    count = tf.Variable(0.0)
    means = [tf.Variable(tf.zeros_like(weight)) for weight in weights]
    squares = [tf.Variable(tf.zeros_like(weight)) for weight in weights]

    def update(gradients: list[tf.Tensor]) -> None:
        count.assign_add(1.0)
        corrected = rate * tf.sqrt(1 - beta2**count) / (1 - beta1**count)
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean.assign_add((gradient - mean) * (1 - beta1))
            square.assign_add((tf.square(gradient) - square) * (1 - beta2))
            weight.assign_sub(corrected * mean / (tf.sqrt(square) + epsilon))

    return update
