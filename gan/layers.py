"""Layers with the maths and weight shapes of their Keras namesakes.

Tensors are (features, batch) or (channels, steps, batch). With the batch last, a shift in time
moves whole blocks of memory, and XLA's fastest CPU kernel takes the weight gradients. Convolutions
are written as matrix products, because XLA's own are very slow on a CPU inside a loop. `start`
is a layer's initial bias.
"""

import math
import zlib

import numpy as np
import tensorflow as tf

from gan.data import Floats
from gan.network import Initialiser, Pass

LEAK = 0.2
NORM_MOMENTUM = 0.99
NORM_EPSILON = 1e-3


def glorot(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    limit = math.sqrt(6 / (math.prod(shape[:-2]) * (shape[-2] + shape[-1])))
    return rng.uniform(-limit, limit, shape)


def zeros(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    return np.zeros(shape)


def ones(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    return np.ones(shape)


def _affine(
    run: Pass, name: str, *shape: int, start: Initialiser = zeros
) -> tuple[tf.Tensor, tf.Tensor]:
    weight = run.network.weight
    return weight(f"{name}.kernel", shape, glorot), weight(f"{name}.bias", shape[-1:], start)


def _product(kernel: tf.Tensor, x: tf.Tensor) -> tf.Tensor:
    """Take `x` (inputs, ...) through `kernel` (..., outputs) in one matrix product."""
    matrix = tf.transpose(tf.reshape(kernel, (x.shape[0], -1)))
    return tf.reshape(matrix @ tf.reshape(x, (x.shape[0], -1)), (-1, *x.shape[1:]))


def _along_channels(vector: tf.Tensor, x: tf.Tensor) -> tf.Tensor:
    return tf.reshape(vector, (-1,) + (1,) * (len(x.shape) - 1))


def _padded(x: tf.Tensor, before: int, after: int) -> tf.Tensor:
    return tf.pad(x, [(0, 0), (before, after), (0, 0)])


def dense(run: Pass, name: str, x: tf.Tensor, units: int, start: Initialiser = zeros) -> tf.Tensor:
    kernel, bias = _affine(run, name, x.shape[0], units, start=start)
    return _product(kernel, x) + _along_channels(bias, x)


def dense_sequence(run: Pass, name: str, x: tf.Tensor, channels: int, steps: int) -> tf.Tensor:
    """Dense, then Reshape to a sequence.

    All steps start with the same weights. Different ones imprint a pattern on the day that is too
    faint for the critic to remove, and plain in a fleet's smallest meters.
    """

    def alike(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        return np.repeat(glorot(rng, shape)[:, ::steps], steps, axis=1)

    kernel = run.network.weight(f"{name}.kernel", (x.shape[0], channels * steps), alike)
    bias = run.network.weight(f"{name}.bias", (channels * steps,), zeros)
    return tf.reshape(_product(kernel, x) + _along_channels(bias, x), (channels, steps, -1))


def conv(
    run: Pass, name: str, x: tf.Tensor, filters: int, upsample: int = 1, start: Initialiser = zeros
) -> tf.Tensor:
    """UpSampling1D(upsample), then Conv1D with kernel size 3 and "same" padding.

    Each tap's product is taken before the steps are repeated, which divides the work by `upsample`.
    """
    channels, steps, batch = x.shape
    kernel, bias = _affine(run, name, 3, channels, filters, start=start)
    taps = tf.split(_padded(_product(tf.transpose(kernel, (1, 0, 2)), x), 1, 1), 3)
    phases = []
    for phase in range(upsample):
        offsets = (1 + (phase + shift) // upsample for shift in (-1, 0, 1))
        phases.append(sum(tap[:, at : at + steps] for tap, at in zip(taps, offsets, strict=True)))
    woven = tf.reshape(tf.stack(phases, axis=2), (filters, steps * upsample, batch))
    return woven + _along_channels(bias, x)


def strided_conv(run: Pass, name: str, x: tf.Tensor, filters: int) -> tf.Tensor:
    """Conv1D with kernel size 3, stride 2 and "same" padding, on an even number of steps."""
    channels, steps, batch = x.shape
    kernel, bias = _affine(run, name, 3, channels, filters)
    even, odd = tf.unstack(tf.reshape(x, (channels, steps // 2, 2, batch)), axis=2)
    windows = tf.concat([even, odd, _padded(even[:, 1:], 0, 1)], axis=0)
    return _product(kernel, windows) + _along_channels(bias, x)


def leaky_relu(x: tf.Tensor) -> tf.Tensor:
    # As a product with a constant slope, so that a penalty's second derivative does not send
    # zeros back through the earlier layers.
    return x * tf.where(x > 0, 1.0, LEAK)


def dropout(run: Pass, name: str, x: tf.Tensor, rate: float) -> tf.Tensor:
    if not run.training:
        return x
    return x * tf.where(kept(run.key, name, x.shape, rate), 1 / (1 - rate), 0.0)


def kept(key: tf.Tensor, name: str, shape: tuple[int, ...], rate: float) -> tf.Tensor:
    """Return the dropout mask of the layer `name`: a hash of the key and each unit's position."""
    position = tf.reshape(tf.cast(tf.range(math.prod(shape)), tf.uint32), shape)
    return _mix(position + _mix(key ^ zlib.crc32(name.encode()))) >= round(rate * 2**32)


def _mix(word: tf.Tensor) -> tf.Tensor:
    """MurmurHash3's 32-bit finaliser, short of a last shift that leaves the top bits alone."""
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35):
        word = (word ^ tf.bitwise.right_shift(word, shift)) * factor
    return word


def batch_norm(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    weight, shape = run.network.weight, (x.shape[0],)
    scale, offset = weight(f"{name}.scale", shape, ones), weight(f"{name}.offset", shape, zeros)
    mean = weight(f"{name}.mean", shape, zeros, trainable=False)
    variance = weight(f"{name}.variance", shape, ones, trainable=False)
    if run.training:
        moments = tf.nn.moments(x, list(range(1, len(x.shape))))
        for moving, now in zip((mean, variance), moments, strict=True):
            moving.assign(moving * NORM_MOMENTUM + now * (1 - NORM_MOMENTUM))
        mean, variance = moments
    vectors = (_along_channels(vector, x) for vector in (mean, variance, offset, scale))
    return tf.nn.batch_normalization(x, *vectors, NORM_EPSILON)
