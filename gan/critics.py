"""Critics: days (steps, batch) to a score (batch,). A loss that needs a sigmoid applies it."""

import tensorflow as tf

from gan import layers
from gan.network import Pass

DROPOUT = 0.3


def dense_wide(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """The load paper's Table 2."""
    return _dense(run, days, (256, 128))


def dense_narrow(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """The load paper's Table 3."""
    return _dense(run, days, (128, 64))


def convolutional(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """The load paper's Table 4."""
    x = days[None]
    for index, filters in enumerate((64, 128), 1):
        x = layers.leaky_relu(layers.strided_conv(run, f"conv{index}", x, filters))
        x = layers.dropout(run, f"dropout{index}", x, DROPOUT)
    return layers.dense(run, "out", tf.reshape(x, (-1, x.shape[-1])), 1)[0]


def _dense(run: Pass, x: tf.Tensor, widths: tuple[int, ...]) -> tf.Tensor:
    for index, units in enumerate(widths, 1):
        x = layers.leaky_relu(layers.dense(run, f"dense{index}", x, units))
        x = layers.dropout(run, f"dropout{index}", x, DROPOUT)
    return layers.dense(run, "out", x, 1)[0]
