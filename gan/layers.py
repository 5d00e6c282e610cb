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


def normal(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    return rng.standard_normal(shape)


def _affine(
    run: Pass, name: str, *shape: int, start: Initialiser = zeros
) -> tuple[tf.Tensor, tf.Tensor]:
    return _kernel(run, name, *shape), run.network.weight(f"{name}.bias", shape[-1:], start)


def _kernel(run: Pass, name: str, *shape: int) -> tf.Tensor:
    kernel = run.network.weight(f"{name}.kernel", shape, glorot)
    return spectral_norm(run, name, kernel) if run.spectral else kernel


def spectral_norm(run: Pass, name: str, kernel: tf.Tensor) -> tf.Tensor:
    """Divide by the largest singular value, which each training pass refines by one iteration."""
    matrix = tf.reshape(kernel, (-1, kernel.shape[-1]))
    direction = run.network.weight(
        f"{name}.direction", (1, matrix.shape[1]), normal, trainable=False
    )
    left = tf.stop_gradient(tf.reduce_sum(matrix * direction, axis=1, keepdims=True))
    right = tf.reduce_sum(matrix * tf.nn.l2_normalize(left), axis=0, keepdims=True)
    inverse = tf.math.rsqrt(tf.reduce_sum(tf.square(right)))
    if run.training:
        direction.assign(right * inverse)
    return kernel * inverse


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


def linear(run: Pass, name: str, x: tf.Tensor, units: int) -> tf.Tensor:
    """Dense with no bias."""
    return _product(_kernel(run, name, x.shape[0], units), x)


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


def transposed_conv(run: Pass, name: str, x: tf.Tensor, filters: int) -> tf.Tensor:
    """Conv1DTranspose with kernel size 4, stride 2 and "same" padding; inputs before outputs."""
    channels, steps, batch = x.shape
    kernel, bias = _affine(run, name, 4, channels, filters)
    taps = tf.split(_product(tf.transpose(kernel, (1, 0, 2)), x), 4)
    even = taps[1] + _padded(taps[3][:, :-1], 1, 0)
    odd = taps[2] + _padded(taps[0][:, 1:], 0, 1)
    woven = tf.reshape(tf.stack([even, odd], axis=2), (filters, 2 * steps, batch))
    return woven + _along_channels(bias, x)


def strided_conv(run: Pass, name: str, x: tf.Tensor, filters: int) -> tf.Tensor:
    """Conv1D with kernel size 3, stride 2 and "same" padding, on an even number of steps."""
    channels, steps, batch = x.shape
    kernel, bias = _affine(run, name, 3, channels, filters)
    even, odd = tf.unstack(tf.reshape(x, (channels, steps // 2, 2, batch)), axis=2)
    windows = tf.concat([even, odd, _padded(even[:, 1:], 0, 1)], axis=0)
    return _product(kernel, windows) + _along_channels(bias, x)


def repeated(x: tf.Tensor) -> tf.Tensor:
    """UpSampling1D(2)."""
    return tf.reshape(tf.stack([x, x], axis=2), (x.shape[0], -1, x.shape[2]))


def pooled(x: tf.Tensor) -> tf.Tensor:
    """AveragePooling1D(2)."""
    return tf.reduce_mean(tf.reshape(x, (x.shape[0], -1, 2, x.shape[2])), axis=2)


def folded(days: tf.Tensor, steps: int) -> tf.Tensor:
    """Cut days (intervals, batch) into `steps` runs, each with its intervals as channels."""
    return tf.transpose(tf.reshape(days, (steps, -1, days.shape[1])), (1, 0, 2))


def unfolded(x: tf.Tensor) -> tf.Tensor:
    """The reverse of `folded`."""
    return tf.reshape(tf.transpose(x, (1, 0, 2)), (-1, x.shape[2]))


def positioned(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    """Add a learnt vector to each step."""
    return x + run.network.weight(f"{name}.position", (*x.shape[:2], 1), zeros)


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
    scale = weight(f"{name}.scale", shape, ones)
    offset = weight(f"{name}.offset", shape, zeros)
    return _normalised(run, name, x, _along_channels(scale, x), _along_channels(offset, x))


def conditional_batch_norm(run: Pass, name: str, x: tf.Tensor) -> tf.Tensor:
    """Batch norm whose scale and offset belong to each day's class."""
    assert run.classes is not None
    table = run.network.weight(f"{name}.classes", (run.classes.shape[0], 2 * x.shape[0]), zeros)
    gain, offset = tf.split(_product(table, run.classes)[:, None], 2)
    return _normalised(run, name, x, 1 + gain, offset)


def _normalised(
    run: Pass, name: str, x: tf.Tensor, scale: tf.Tensor, offset: tf.Tensor
) -> tf.Tensor:
    weight, shape = run.network.weight, (x.shape[0],)
    mean = weight(f"{name}.mean", shape, zeros, trainable=False)
    variance = weight(f"{name}.variance", shape, ones, trainable=False)
    if run.training:
        moments = tf.nn.moments(x, list(range(1, len(x.shape))))
        for moving, now in zip((mean, variance), moments, strict=True):
            moving.assign(moving * NORM_MOMENTUM + now * (1 - NORM_MOMENTUM))
        mean, variance = moments
    mean = _along_channels(mean, x)
    variance = _along_channels(variance, x)
    return tf.nn.batch_normalization(x, mean, variance, offset, scale, NORM_EPSILON)


def layer_norm(x: tf.Tensor) -> tf.Tensor:
    """Over the channels, with no scale or offset: the dense layer that follows has both."""
    mean, variance = tf.nn.moments(x, [0], keepdims=True)
    return (x - mean) * tf.math.rsqrt(variance + NORM_EPSILON)
