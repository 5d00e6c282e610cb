"""Adversarial losses: the critic's scores of real and fake days to (critic's, generator's) loss."""

import tensorflow as tf


def cross_entropy(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Binary cross-entropy on logits, in the non-saturating form for the generator."""
    critic = tf.reduce_mean(tf.nn.softplus(-real)) + tf.reduce_mean(tf.nn.softplus(fake))
    return critic, tf.reduce_mean(tf.nn.softplus(-fake))


def wasserstein(real: tf.Tensor, fake: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The load paper's Algorithm 1, lines 15 and 20, without the penalty."""
    return tf.reduce_mean(fake) - tf.reduce_mean(real), -tf.reduce_mean(fake)
