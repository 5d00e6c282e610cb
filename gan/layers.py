"""Layers with the maths, weight shapes and initial values of their Keras namesakes.

Convolutions are written as matrix products, because XLA's own are very slow on a CPU inside a
loop. Sequences are (steps, batch, channels), so that a shift in time moves whole blocks of memory.
"""

import math
import zlib

import numpy as np
import tensorflow as tf

from gan.data import Floats
from gan.network import Pass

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


def _affine(run: Pass, name: str, *shape: int) -> tuple[tf.Tensor, tf.Tensor]:
    weight = run.network.weight
    return weight(f"{name}.kernel", shape, glorot), weight(f"{name}.bias", shape[-1:], zeros)


def _product(x: tf.Tensor, matrix: tf.Tensor) -> tf.Tensor:
    """Multiply the last axis of `x` by `matrix`, as one two-dimensional product."""
    rows = tf.reshape(x, (-1, x.shape[-1]))
    return tf.reshape(rows @ matrix, (*x.shape[:-1], matrix.shape[-1]))


def dense(run: Pass, name: str, x: tf.Tensor, units: int) -> tf.Tensor:
    kernel, bias = _affine(run, name, x.shape[-1], units)
    return _product(x, kernel) + bias


def conv(run: Pass, name: str, x: tf.Tensor, filters: int, stride: int = 1) -> tf.Tensor:
    """Conv1D with kernel size 3 and "same" padding."""
    steps, _, channels = x.shape
    kernel, bias = _affine(run, name, 3, channels, filters)
    padded = tf.pad(x, [(2 - stride, 1), (0, 0), (0, 0)])
    windows = tf.concat([padded[tap : tap + steps : stride] for tap in range(3)], axis=-1)
    return _product(windows, tf.reshape(kernel, (-1, filters))) + bias


def upsampled_conv(run: Pass, name: str, x: tf.Tensor, filters: int) -> tf.Tensor:
    return conv(run, name, tf.repeat(x, 2, axis=0), filters)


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
    weight, shape = run.network.weight, (x.shape[-1],)
    scale, offset = weight(f"{name}.scale", shape, ones), weight(f"{name}.offset", shape, zeros)
    mean = weight(f"{name}.mean", shape, zeros, trainable=False)
    variance = weight(f"{name}.variance", shape, ones, trainable=False)
    if run.training:
        moments = tf.nn.moments(x, list(range(len(x.shape) - 1)))
        for moving, now in zip((mean, variance), moments, strict=True):
            moving.assign(moving * NORM_MOMENTUM + now * (1 - NORM_MOMENTUM))
        mean, variance = moments
    return tf.nn.batch_normalization(x, mean, variance, offset, scale, NORM_EPSILON)
