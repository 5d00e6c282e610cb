"""The residual blocks of BigGAN, BigGAN-deep and TransGAN, on (channels, steps, batch)."""

from collections.abc import Callable

import tensorflow as tf

from gan import attention, layers
from gan.network import Pass

Block = Callable[[Pass, str, tf.Tensor], tf.Tensor]

HOURS = 24
WIDTH = 16  # the channels of the price paper's networks
NECK = WIDTH // 4


def residual_up(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    y = layers.conv(run, f"{name}.conv1", _conditioned(run, f"{name}.norm1", x), WIDTH, upsample=2)
    y = layers.conv(run, f"{name}.conv2", _conditioned(run, f"{name}.norm2", y), WIDTH)
    return layers.repeated(x) + y


def residual_down(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    y = layers.strided_conv(run, f"{name}.conv1", layers.leaky_relu(x), WIDTH)
    return layers.pooled(x) + layers.conv(run, f"{name}.conv2", layers.leaky_relu(y), WIDTH)


def bottleneck_up(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    y = layers.dense(run, f"{name}.narrow", _conditioned(run, f"{name}.norm1", x), NECK)
    y = layers.conv(run, f"{name}.conv1", _conditioned(run, f"{name}.norm2", y), NECK, upsample=2)
    y = layers.conv(run, f"{name}.conv2", _conditioned(run, f"{name}.norm3", y), NECK)
    y = layers.dense(run, f"{name}.widen", _conditioned(run, f"{name}.norm4", y), WIDTH)
    return layers.repeated(x) + y


def bottleneck_down(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    y = layers.dense(run, f"{name}.narrow", layers.leaky_relu(x), NECK)
    y = layers.strided_conv(run, f"{name}.conv1", layers.leaky_relu(y), NECK)
    y = layers.conv(run, f"{name}.conv2", layers.leaky_relu(y), NECK)
    return layers.pooled(x) + layers.dense(run, f"{name}.widen", layers.leaky_relu(y), WIDTH)


def encoder(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    """Learnt positions and a transformer block with the norms first."""
    x = layers.positioned(run, name, x)
    x += attention.attend(run, f"{name}.attention", layers.layer_norm(x), attention.every_pair)
    y = layers.leaky_relu(layers.dense(run, f"{name}.dense1", layers.layer_norm(x), 2 * WIDTH))
    return x + layers.dense(run, f"{name}.dense2", y, WIDTH)


def _conditioned(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    return layers.leaky_relu(layers.conditional_batch_norm(run, name, x))
