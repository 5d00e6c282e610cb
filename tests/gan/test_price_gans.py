"""What defines each of the price paper's GANs, on networks that are not compiled."""

from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf

from gan import attention, layers, losses, penalties
from gan.network import Network, Pass
from gan.table import MODELS, PriceGan
from gan.trainer import Trainer

NAMES = [name for name, row in MODELS.items() if isinstance(row, PriceGan)]
NETWORKS = {(MODELS[name].generator, MODELS[name].critic): name for name in NAMES}
REAL = np.float32([2, 0.5, -1])
FAKE = np.float32([0.3, -2, 1])


def prepared(name, steps=24, count=40, **settings):
    """Return a trainer and one of its batches."""
    rng = np.random.default_rng(0)
    days = rng.standard_normal((count, steps), np.float32)
    classes = np.eye(3, dtype=np.float32)[np.arange(count) % 3]
    trainer = Trainer(replace(MODELS[name], **settings), days, classes, rng)
    return trainer, trainer.draw_epoch().at(0).at(0)


def jolt(network):
    """Gates and class tables start at zero, where they would not show."""
    rng = np.random.default_rng(1)
    for weight in network.trainable:
        weight.assign_add(rng.normal(0, 0.3, weight.shape).astype(np.float32))


def both(trainer, batch):
    return (trainer.generator, batch.noise), (trainer.critic, batch.real)


def kernels(network):
    return {name: array for name, array in network.arrays().items() if name.endswith(".kernel")}


def test_the_settings_are_those_of_the_paper():
    rows = [MODELS[name] for name in NAMES]
    assert len({replace(row, summary="") for row in rows}) == 12
    assert {(row.epochs, row.batch_size, row.scaling) for row in rows} == {(1000, 32, "quantile")}
    for optimiser, rate, names in [
        ("adam", 1e-4, ["sagan", "lsgan", "ralsgan", "dcgan"]),
        ("adam_short_memory", 1e-4, ["dragan", "wgan-gp"]),
        ("adam_no_momentum", 1e-4, ["biggan-deep", "transgan"]),
        ("rmsprop", 5e-5, ["wgan"]),
    ]:
        assert {(MODELS[n].optimiser, MODELS[n].learning_rate) for n in names} == {
            (optimiser, rate)
        }


@pytest.mark.parametrize("steps", [48, 96])
@pytest.mark.parametrize("name", NETWORKS.values())
def test_the_networks_take_finer_steps(name, steps):
    trainer, batch = prepared(name, steps)
    days = trainer.generator(batch.noise, classes=batch.classes)
    assert days.shape == (32, steps)
    assert trainer.critic(days, classes=batch.classes).shape == (32,)


@pytest.mark.parametrize(("count", "rounds", "seen"), [(181, 6, 181), (5, 1, 5), (3000, 32, 1024)])
def test_an_epoch_is_a_pass_over_the_days_up_to_a_cap(count, rounds, seen):
    trainer, _ = prepared("dragan", count=count)
    first, second = (trainer.draw_epoch().real for _ in range(2))
    assert first.shape == (rounds, 2, 32, 24)
    assert len(np.unique(first.reshape(-1, 24), axis=0)) == seen
    assert not np.array_equal(first, second)


def test_dcgan_normalises_by_the_batch_while_it_trains():
    trainer, batch = prepared("dcgan")
    assert kernels(trainer.generator)["conv.kernel"].shape[0] == 4  # transposed
    for network, x in both(trainer, batch):
        for training in False, True:
            alone, together = (network(part, training=training)[0] for part in (x[:8], x))
            assert np.allclose(alone, together, atol=1e-5) != training


def loss_of(name, real, fake):
    return np.array(getattr(losses, MODELS[name].loss)(real, fake))


def test_lsgan_aims_at_one_and_zero():
    critic = (np.mean((REAL - 1) ** 2) + np.mean(FAKE**2)) / 2
    expected = critic, np.mean((FAKE - 1) ** 2) / 2
    np.testing.assert_allclose(loss_of("lsgan", REAL, FAKE), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "cost"),
    [("ragan", lambda lead: np.log1p(np.exp(-lead))), ("ralsgan", lambda lead: (lead - 1) ** 2)],
)
def test_a_relativistic_loss_sees_only_the_lead_over_the_other_side(name, cost):
    leads = np.array([REAL - FAKE.mean(), REAL.mean() - FAKE])
    expected = [cost(sign * leads).mean(axis=1).sum() for sign in (1, -1)]
    for shift in 0, 5:
        np.testing.assert_allclose(loss_of(name, REAL + shift, FAKE + shift), expected, rtol=1e-5)


def test_wgan_clips_the_critic_alone():
    trainer, batch = prepared("wgan")
    tf.function(lambda: (trainer.critic_step(batch), trainer.generator_step(batch)))()
    assert max(np.abs(weight).max() for weight in trainer.critic.trainable) == np.float32(0.01)
    assert np.abs(kernels(trainer.generator)["conv.kernel"]).max() > 0.1


def probed(name, real, fake):
    """Return where the row's penalty looks at a critic of slope 3, and the penalty."""
    seen = []
    uniform = np.random.default_rng(0).random(real.shape, np.float32)
    uniform[0, 1] = 0

    def critic(days):
        seen.append(days)
        return 3 * days[:, 0]

    @tf.function(autograph=False)
    def probe():
        penalty = getattr(penalties, MODELS[name].penalty)
        value = penalty(critic, tf.constant(real), tf.constant(fake), uniform)
        return seen[-1], value

    return (part.numpy() for part in probe())


def test_wgan_gp_holds_the_slope_between_real_and_fake():
    points, penalty = probed("wgan-gp", *np.float32([np.ones((2000, 24)), np.zeros((2000, 24))]))
    assert penalty == pytest.approx(4)
    assert not np.ptp(points, axis=1).any()
    np.testing.assert_allclose(np.quantile(points, [0, 0.25, 1]), [0, 0.25, 1], atol=0.03)


def test_dragan_holds_the_slope_around_real_days():
    real = np.random.default_rng(1).normal(0, 4, (2000, 24)).astype(np.float32)
    points, penalty = probed("dragan", real, real + 100)
    assert penalty == pytest.approx(4)
    noise = points - real
    np.testing.assert_allclose(np.quantile(noise, [0.023, 0.5, 0.841]), [-4, 0, 2], atol=0.1)


def test_spectral_norm_reaches_a_largest_singular_value_of_one():
    rng = np.random.default_rng(0)
    run = Pass(Network(None, 24, rng), training=True, key=None)
    kernel = tf.constant(5 * rng.standard_normal((3, 4, 8), np.float32))
    for _ in range(60):
        normalised = layers.spectral_norm(run, "layer", kernel)
    assert np.linalg.norm(np.reshape(normalised, (12, 8)), 2) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("name", ["sagan", "ylgan", "biggan", "biggan-deep"])
def test_the_size_of_a_kernel_does_not_matter_and_attention_does(name):
    trainer, batch = prepared(name)
    for network, x in both(trainer, batch):
        jolt(network)
        before = network(x, classes=batch.classes)
        for key in kernels(network).keys() - {"out.kernel"}:
            network.weights[key].assign(7 * network.weights[key])
        np.testing.assert_allclose(network(x, classes=batch.classes), before, atol=1e-4)
        network.weights["attention.gate"].assign([5])
        assert not np.allclose(network(x, classes=batch.classes), before, atol=1e-3)


@pytest.mark.parametrize("heads", [attention.every_pair, attention.sparse_pairs])
def test_attention_is_a_softmax_over_the_pairs_of_each_head(heads):
    rng = np.random.default_rng(0)
    network = Network(None, 24, rng)
    x = rng.standard_normal((5, 6, 2), np.float32)
    ours = attention.attend(Pass(network, False, None), "layer", tf.constant(x), heads)
    inward, outward = network.arrays().values()
    query, key, value = np.einsum("co,csb->osb", inward, x).reshape(3, -1, len(heads(6)), 6, 2)
    odds = np.exp(np.einsum("dhqb,dhkb->bhqk", query, key) / len(query) ** 0.5) * heads(6)
    mixed = np.einsum("bhqk,dhkb->dhqb", odds / odds.sum(axis=-1, keepdims=True), value)
    expected = np.einsum("co,csb->osb", outward, mixed.reshape(-1, 6, 2))
    np.testing.assert_allclose(ours, expected, atol=1e-5)


def test_ylgan_is_sparse_and_yet_joins_all_steps(monkeypatch):
    for steps in 6, 24:
        pairs = attention.sparse_pairs(steps)
        assert (pairs.mean(axis=(1, 2)) <= 0.5).all()
        assert (pairs[1] @ pairs[0]).all()
        assert (pairs[3] @ pairs[2]).all()
    used = []
    monkeypatch.setattr(attention, "gated", lambda run, name, x, heads: used.append(heads) or x)
    prepared("ylgan")
    assert set(used) == {attention.sparse_pairs}


@pytest.mark.parametrize("name", ["biggan", "biggan-deep"])
def test_biggan_conditions_its_norms_and_projects_on_the_class(name):
    trainer, batch = prepared(name)
    types = [np.tile(np.float32(row), (32, 1)) for row in np.eye(3)]
    for network, x in both(trainer, batch):
        jolt(network)
        assert not np.allclose(network(x, classes=types[0]), network(x, classes=types[2]))
    for key, weight in trainer.generator.weights.items():
        if key.endswith(".classes"):
            weight.assign(0 * weight)
    np.testing.assert_array_equal(*(trainer.generator(batch.noise, classes=y) for y in types[:2]))
    first, second, blend = (
        trainer.critic(batch.real, classes=y) for y in (*types[:2], (types[0] + types[1]) / 2)
    )
    np.testing.assert_allclose(blend, (first + second) / 2, atol=1e-5)


def test_biggan_deep_has_bottlenecks_and_pays_for_filters_that_overlap():
    (trainer, batch), (plain, _) = (
        prepared("biggan-deep", orthogonal_weight=weight) for weight in (0.5, None)
    )
    for network in trainer.generator, trainer.critic:
        shapes = [array.shape for key, array in kernels(network).items() if "block" in key]
        assert shapes == [(16, 4), (3, 4, 4), (3, 4, 4), (4, 16)]
    extra = float(trainer.generator_loss(batch) - plain.generator_loss(batch))
    assert extra == pytest.approx(0.5 * float(penalties.orthogonal(plain.generator.weights)))
    assert MODELS["biggan-deep"].orthogonal_weight
    for kernel, cost in ([[3.0, 0], [0, 2]], 0), ([[1.0, 2], [0, 0]], 8):
        assert penalties.orthogonal({"layer.kernel": tf.constant(kernel)}) == cost


def test_transgan_has_no_convolution_and_mixes_steps_by_attention():
    trainer, batch = prepared("transgan")
    for network, x in both(trainer, batch):
        assert {array.ndim for array in kernels(network).values()} == {2}
        before = network(x)
        weight = network.weights["encoder.attention.out.kernel"]
        weight.assign(0 * weight)
        assert not np.allclose(network(x), before, atol=1e-3)
