"""Penalties on the critic. `uniform` is noise between 0 and 1, shaped like the days."""

from collections.abc import Callable

import tensorflow as tf

Critic = Callable[[tf.Tensor], tf.Tensor]

# The square root has no derivative at zero.
NORM_GUARD = 1e-12


def interpolated_gradient(
    critic: Critic, real: tf.Tensor, fake: tf.Tensor, uniform: tf.Tensor
) -> tf.Tensor:
    """The load paper's equation 8, at one point between each real day and a fake one."""
    share = uniform[:, :1]
    return _slope_from_one(critic, share * real + (1 - share) * fake)


def _slope_from_one(critic: Critic, days: tf.Tensor) -> tf.Tensor:
    (slope,) = tf.gradients(critic(days), days)
    norm = tf.sqrt(tf.reduce_sum(tf.square(slope), axis=1) + NORM_GUARD)
    return tf.reduce_mean(tf.square(norm - 1))
