"""The load paper's networks and Algorithm 1 on stock Keras: the reference for speed and maths."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf
from keras import layers


def _leaky() -> keras.Layer:
    return layers.LeakyReLU(0.2)


def dense_generator(latent_size: int, steps: int, *, deep: bool) -> keras.Sequential:
    stack = [keras.Input((latent_size,))]
    for units in (128, 256):
        stack += [layers.Dense(units), _leaky(), layers.BatchNormalization()]
    if deep:
        stack += [layers.Dense(128), _leaky()]
    return keras.Sequential([*stack, layers.Dense(steps, activation="sigmoid")])


def dense_critic(steps: int, widths: tuple[int, ...]) -> keras.Sequential:
    stack = [keras.Input((steps,))]
    for units in widths:
        stack += [layers.Dense(units), _leaky(), layers.Dropout(0.3)]
    return keras.Sequential([*stack, layers.Dense(1)])


def conv_generator(latent_size: int, steps: int) -> keras.Sequential:
    stack = [keras.Input((latent_size,)), layers.Dense(steps // 4 * 64), _leaky()]
    stack += [layers.Reshape((steps // 4, 64))]
    for filters in (64, 32):
        stack += [layers.UpSampling1D(2), layers.Conv1D(filters, 3, padding="same"), _leaky()]
    stack += [layers.Conv1D(1, 3, padding="same", activation="sigmoid"), layers.Reshape((steps,))]
    return keras.Sequential(stack)


def conv_critic(steps: int) -> keras.Sequential:
    stack = [keras.Input((steps,)), layers.Reshape((steps, 1))]
    for filters in (64, 128):
        stack += [layers.Conv1D(filters, 3, 2, padding="same"), _leaky(), layers.Dropout(0.3)]
    return keras.Sequential([*stack, layers.Flatten(), layers.Dense(1)])


def adam() -> keras.Optimizer:
    return keras.optimizers.Adam(2e-4, beta_1=0.5)


def gradient_penalty(
    critic: keras.Model, real: tf.Tensor, fake: tf.Tensor, share: tf.Tensor
) -> tf.Tensor:
    between = share * real + (1 - share) * fake
    with tf.GradientTape() as tape:
        tape.watch(between)
        scores = critic(between, training=True)
    norm = tf.sqrt(tf.reduce_sum(tf.square(tape.gradient(scores, between)), axis=1) + 1e-12)
    return tf.reduce_mean(tf.square(norm - 1))


def train_conv_wgan_gp(days: np.ndarray, epochs: int, progress: Callable[[float], None]) -> None:
    """Train at the settings of Table 5 on days (days, steps) scaled to between 0 and 1."""
    batch, latent_size, critic_steps, penalty_weight = 128, 16, 10, 2.0
    generator = conv_generator(latent_size, days.shape[1])
    critic = conv_critic(days.shape[1])
    generator_adam, critic_adam = adam(), adam()

    @tf.function
    def critic_step(real: tf.Tensor) -> tf.Tensor:
        fake = generator(tf.random.normal((batch, latent_size)), training=True)
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(critic(fake, training=True) - critic(real, training=True))
            share = tf.random.uniform((batch, 1))
            loss += penalty_weight * gradient_penalty(critic, real, fake, share)
        weights = critic.trainable_variables
        critic_adam.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))
        return loss

    @tf.function
    def generator_step() -> tf.Tensor:
        with tf.GradientTape() as tape:
            fake = generator(tf.random.normal((batch, latent_size)), training=True)
            loss = -tf.reduce_mean(critic(fake, training=True))
        weights = generator.trainable_variables
        generator_adam.apply_gradients(zip(tape.gradient(loss, weights), weights, strict=True))
        return loss

    rng = np.random.default_rng(0)
    for epoch in range(1, epochs + 1):
        for _ in range(critic_steps):
            critic_step(days[rng.integers(len(days), size=batch)])
        float(generator_step())
        progress(epoch / epochs)
