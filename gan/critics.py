"""Critics: days (steps, batch) to a score (batch,). A loss that needs a sigmoid applies it."""

from dataclasses import replace

import tensorflow as tf

from gan import attention, blocks, layers
from gan.blocks import HOURS, WIDTH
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
    return _score(run, x)


def strided(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """DCGAN's without batch norm, so that each day's score is its own."""
    return _score(run, layers.leaky_relu(_strided(run, days)))


def strided_normalised(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """DCGAN's: strided convolutions with batch norm."""
    return _score(run, layers.leaky_relu(layers.batch_norm(run, "norm", _strided(run, days))))


def attentive(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """SAGAN's: strided convolutions with spectral norm and self-attention."""
    return _attentive(replace(run, spectral=True), days, attention.every_pair)


def locally_attentive(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """YLGAN's: SAGAN's with sparse attention."""
    return _attentive(replace(run, spectral=True), days, attention.sparse_pairs)


def residual(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """BigGAN's: a residual block, and a projection on the day's class."""
    return _big(replace(run, spectral=True), days, blocks.residual_down)


def bottleneck(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """BigGAN-deep's: BigGAN's with a bottleneck block."""
    return _big(replace(run, spectral=True), days, blocks.bottleneck_down)


def transformer(run: Pass, days: tf.Tensor) -> tf.Tensor:
    """TransGAN's: a transformer on patches of four hours."""
    x = layers.dense(run, "patches", layers.folded(days, HOURS // 4), WIDTH)
    return _score(run, blocks.encoder(run, "encoder", x))


def _strided(run: Pass, days: tf.Tensor) -> tf.Tensor:
    x = layers.leaky_relu(layers.strided_conv(run, "conv1", layers.folded(days, HOURS), WIDTH))
    return layers.strided_conv(run, "conv2", x, WIDTH)


def _attentive(run: Pass, days: tf.Tensor, heads: attention.Heads) -> tf.Tensor:
    x = layers.leaky_relu(_strided(run, days))
    return _score(run, attention.gated(run, "attention", x, heads))


def _big(run: Pass, days: tf.Tensor, block: blocks.Block) -> tf.Tensor:
    x = block(run, "block", layers.dense(run, "patches", layers.folded(days, HOURS // 2), WIDTH))
    features = _flat(layers.leaky_relu(attention.gated(run, "attention", x, attention.every_pair)))
    embedding = layers.linear(run, "embedding", run.classes, features.shape[0])
    return _score(run, features) + tf.reduce_sum(embedding * features, axis=0)


def _flat(x: tf.Tensor) -> tf.Tensor:
    return tf.reshape(x, (-1, x.shape[-1]))


def _score(run: Pass, x: tf.Tensor) -> tf.Tensor:
    return layers.dense(run, "out", _flat(x), 1)[0]


def _dense(run: Pass, x: tf.Tensor, widths: tuple[int, ...]) -> tf.Tensor:
    for index, units in enumerate(widths, 1):
        x = layers.leaky_relu(layers.dense(run, f"dense{index}", x, units))
        x = layers.dropout(run, f"dropout{index}", x, DROPOUT)
    return _score(run, x)
