"""The networks, losses and optimiser against stock Keras, given the same weights and masks."""

from functools import partial

import keras
import numpy as np
import pytest
import tensorflow as tf

from benchmarks import stock_keras as stock
from gan import layers, optimisers
from gan.network import Network
from gan.optimisers import Descent
from gan.table import MODELS
from gan.trainer import Batch, Trainer

BATCH = 8
KEYS = tf.constant([11, 12, 13], tf.uint32)


def stock_networks(name, steps):
    if name.startswith("conv1d"):
        return stock.conv_generator(16, steps), stock.conv_critic(steps)
    deep = name == "dense-wgan-gp"
    widths = (128, 64) if deep else (256, 128)
    return stock.dense_generator(16, steps, deep=deep), stock.dense_critic(steps, widths)


def in_keras_order(network, arrays):
    """Keras flattens a sequence step by step, where Wattloom goes channel by channel."""

    def reorder(array, axis, channels):
        order = np.arange(array.shape[axis]).reshape(channels, -1).T.ravel()
        return np.take(array, order, axis)

    arrays = [np.asarray(array) for array in arrays]
    if "conv1.kernel" in network.weights:
        if "dense.kernel" in network.weights:
            arrays[:2] = (reorder(array, -1, 64) for array in arrays[:2])
        else:
            arrays[-2] = reorder(arrays[-2], 0, 128)
    return arrays


def with_masks(critic, key):
    """Return the Keras critic with Wattloom's masks for `key` in place of its own."""

    def call(x, training):
        dropouts = 0
        for layer in critic.layers:
            if isinstance(layer, keras.layers.Dropout):
                dropouts += 1
                mask = layers.kept(key, f"dropout{dropouts}", x.shape[::-1], layer.rate)
                x = tf.where(tf.transpose(mask), x / (1 - layer.rate), 0)
            else:
                x = layer(x, training=training)
        return x

    return call


def stock_losses(row, generator, critic, batch):
    fake = generator(batch.noise, training=True)
    on_real = with_masks(critic, KEYS[0])
    on_fake = with_masks(critic, KEYS[1])
    real_scores = on_real(batch.real, True)
    fake_scores = on_fake(fake, True)
    if row.loss == "cross_entropy":
        entropy = keras.losses.BinaryCrossentropy()
        real_odds = tf.sigmoid(real_scores)
        fake_odds = tf.sigmoid(fake_scores)
        ones = tf.ones(BATCH)
        return entropy(ones, real_odds) + entropy(0 * ones, fake_odds), entropy(ones, fake_odds)
    share = batch.uniform[:, :1]
    penalty = stock.gradient_penalty(with_masks(critic, KEYS[2]), batch.real, fake, share)
    return tf.reduce_mean(fake_scores - real_scores) + 2 * penalty, -tf.reduce_mean(fake_scores)


def assert_close(ours, theirs):
    for mine, reference in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, reference, atol=1e-4 * np.abs(reference).max() + 1e-7)


@pytest.mark.parametrize(
    ("name", "steps"),
    [("vanilla-gan", 24), ("dense-wgan-gp", 24), ("conv1d-gan", 48), ("conv1d-wgan-gp", 24)],
)
def test_outputs_losses_and_gradients_are_those_of_keras(name, steps):
    rng = np.random.default_rng(0)
    classes = np.zeros((BATCH, 3), np.float32)
    trainer = Trainer(MODELS[name], rng.random((BATCH, steps), np.float32), classes, rng)
    generator, critic = stock_networks(name, steps)
    for ours, theirs in (trainer.generator, generator), (trainer.critic, critic):
        for weight in ours.weights.values():
            # Biases start at zero, where a misplaced one would not show.
            weight.assign_add(rng.normal(0, 0.03, weight.shape).astype(np.float32))
        theirs.set_weights(in_keras_order(ours, ours.arrays().values()))
    real, uniform = tf.constant(rng.random((2, BATCH, steps), np.float32))
    noise = tf.constant(rng.standard_normal((BATCH, 16), np.float32))
    batch = Batch(real, noise, uniform, KEYS, classes)

    assert_close([trainer.generator(batch.noise)], [generator(batch.noise)])
    assert_close([trainer.critic(real)], [critic(real)[:, 0]])

    @partial(tf.function, jit_compile=True, autograph=False)
    def compiled(batch):
        losses = trainer.critic_loss(batch), trainer.generator_loss(batch)
        networks = trainer.critic, trainer.generator
        return [
            (loss, tf.gradients(loss, network.trainable))
            for loss, network in zip(losses, networks, strict=True)
        ]

    with tf.GradientTape(persistent=True) as tape:
        expected = stock_losses(MODELS[name], generator, critic, batch)
    pairs = (trainer.critic, critic), (trainer.generator, generator)
    for (ours, theirs), (loss, gradients), want in zip(
        pairs, compiled(batch), expected, strict=True
    ):
        assert_close([loss], [want])
        wanted = tape.gradient(want, theirs.trainable_variables)
        assert_close(in_keras_order(ours, gradients), wanted)

    # Wattloom's generator ran once for each loss, so its moving averages have moved twice.
    generator(batch.noise, training=True)
    assert_close([trainer.generator(batch.noise)], [generator(batch.noise)])


@pytest.mark.parametrize(
    ("name", "make_reference"),
    [
        ("adam", stock.adam),
        ("adam_no_momentum", partial(keras.optimizers.Adam, 2e-4, 0.0)),
        ("adam_short_memory", partial(keras.optimizers.Adam, 2e-4, 0.0, 0.9)),
        ("rmsprop", partial(keras.optimizers.RMSprop, 2e-4, epsilon=1e-14)),
    ],
)
def test_an_optimiser_takes_the_steps_of_keras(name, make_reference):
    starts = [np.float32([[1, -2], [3, 0.5]]), np.float32([0.01])]
    ours, theirs = ([tf.Variable(start) for start in starts] for _ in range(2))
    descent = Descent(ours, getattr(optimisers, name), 2e-4)
    reference = make_reference()
    step = tf.function(lambda: descent.step(sum(tf.reduce_sum(weight**2) for weight in ours)))
    for _ in range(20):
        step()
        reference.apply_gradients([(2 * weight, weight) for weight in theirs])
    for mine, want, start in zip(ours, theirs, starts, strict=True):
        np.testing.assert_allclose(mine - start, want - start, rtol=1e-3)


def test_the_transposed_convolution_is_that_of_keras():
    def body(run, x):
        return layers.unfolded(layers.transposed_conv(run, "conv", layers.folded(x, 6), 3))

    rng = np.random.default_rng(0)
    ours = Network(body, 24, rng).build(12)
    x = rng.standard_normal((BATCH, 12), np.float32)
    kernel, bias = ours.arrays().values()
    theirs = keras.layers.Conv1DTranspose(3, 4, strides=2, padding="same")
    theirs.build((BATCH, 6, 2))
    theirs.set_weights([kernel.transpose(0, 2, 1), bias])
    assert_close([ours(x)], [tf.reshape(theirs(x.reshape(BATCH, 6, 2)), (BATCH, -1))])


def test_dropout_masks_have_the_rate_and_are_unrelated():
    cases = [(0, "dropout1"), (1, "dropout1"), (0, "dropout2")]
    masks = [layers.kept(tf.constant(key, tf.uint32), name, (200_000,), 0.3) for key, name in cases]
    masks += [np.roll(masks[0], shift) for shift in (1, 2, 128, 768)]
    np.testing.assert_allclose(np.mean(masks, axis=1), 0.7, atol=0.005)
    np.testing.assert_allclose(np.corrcoef(masks), np.eye(len(masks)), atol=0.01)
