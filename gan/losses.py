"""Adversarial losses: the critic's scores of real and fake days to (critic's, generator's) loss."""

import tensorflow as tf


def cross_entropy(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Binary cross-entropy on logits, in the non-saturating form for the generator."""
    critic = tf.reduce_mean(tf.nn.softplus(-real)) + tf.reduce_mean(tf.nn.softplus(fake))
    return critic, tf.reduce_mean(tf.nn.softplus(-fake))


def wasserstein(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The load paper's Algorithm 1, lines 15 and 20, without the penalty."""
    return tf.reduce_mean(fake) - tf.reduce_mean(real), -tf.reduce_mean(fake)


def least_squares(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """With the targets 1 for real days and 0 for fake ones; the generator aims at 1."""
    return (_distance(real, 1) + _distance(fake, 0)) / 2, _distance(fake, 1) / 2


def relativistic_cross_entropy(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Jolicoeur-Martineau's RaSGAN. The generator's loss is the critic's with the roles swapped."""
    real, fake = _relative(real, fake)
    return cross_entropy(real, fake)[0], cross_entropy(fake, real)[0]


def relativistic_least_squares(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Jolicoeur-Martineau's RaLSGAN."""
    real, fake = _relative(real, fake)
    return _distance(real, 1) + _distance(fake, -1), _distance(fake, 1) + _distance(real, -1)


def _relative(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    return real - tf.reduce_mean(fake), fake - tf.reduce_mean(real)


def _distance(scores: tf.Tensor, target: float) -> tf.Tensor:
    return tf.reduce_mean(tf.square(scores - target))
