"""Penalties added to a loss. `uniform` is noise between 0 and 1, shaped like the days."""

from collections.abc import Callable

import tensorflow as tf

Critic = Callable[[tf.Tensor], tf.Tensor]

# The square root has no derivative at zero.
NORM_GUARD = 1e-12
# DRAGAN's noise, as a share of the real batch's standard deviation.
PERTURBATION = 0.5
# The normal score of 0 is infinite.
LEAST_UNIFORM = 2.0**-25


def interpolated_gradient(
    critic: Critic, real: tf.Tensor, fake: tf.Tensor, uniform: tf.Tensor
) -> tf.Tensor:
    """The load paper's equation 8, at one point between each real day and a fake one."""
    share = uniform[:, :1]
    return _slope_from_one(critic, share * real + (1 - share) * fake)


def perturbed_gradient(
    critic: Critic, real: tf.Tensor, fake: tf.Tensor, uniform: tf.Tensor
) -> tf.Tensor:
    """DRAGAN's, at each real day plus normal noise."""
    noise = tf.math.ndtri(tf.maximum(uniform, LEAST_UNIFORM))
    return _slope_from_one(critic, real + PERTURBATION * tf.math.reduce_std(real) * noise)


def orthogonal(weights: dict[str, tf.Variable]) -> tf.Tensor:
    """BigGAN's regulariser: the squared products of each kernel's different filters."""
    total = 0.0
    for name, weight in weights.items():
        if name.endswith(".kernel"):
            filters = tf.reshape(weight, (-1, weight.shape[-1]))
            products = tf.transpose(filters) @ filters
            total += tf.reduce_sum(tf.square(products * (1 - tf.eye(weight.shape[-1]))))
    return total


def _slope_from_one(critic: Critic, days: tf.Tensor) -> tf.Tensor:
    (slope,) = tf.gradients(critic(days), days)
    norm = tf.sqrt(tf.reduce_sum(tf.square(slope), axis=1) + NORM_GUARD)
    return tf.reduce_mean(tf.square(norm - 1))
