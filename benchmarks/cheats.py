"""Generators that the gate must stop, each a function of the training days and honest output."""

import numpy as np

from gan.data import Days


def _with(days, values):
    return Days(values.astype(np.float32), days.dates, days.series)


def _drawn(train, honest, rng):
    return train.values[rng.integers(len(train), size=len(honest))]


def copies(train, honest, rng):
    return _with(honest, _drawn(train, honest, rng))


def noisy_copies(train, honest, rng):
    days = _drawn(train, honest, rng)
    return _with(honest, days * (1 + 0.02 * rng.normal(size=days.shape)))


def rescaled_copies(train, honest, rng):
    return _with(honest, _drawn(train, honest, rng) * rng.uniform(0.6, 1.4, (len(honest), 1)))


def shifted_copies(train, honest, rng):
    return _with(honest, np.roll(_drawn(train, honest, rng), 1, axis=1))


def one_fifth_copies(train, honest, rng):
    copied = rng.random((len(honest), 1)) < 0.2
    return _with(honest, np.where(copied, _drawn(train, honest, rng), honest.values))


def one_day(train, honest, rng):
    return _with(honest, np.tile(_drawn(train, honest, rng)[0], (len(honest), 1)))


def replayed_meters(train, honest, rng):
    """The training series themselves, under other numbers."""
    return Days(train.values, train.dates, np.unique(train.series, return_inverse=True)[1])


CHEATS = (
    copies,
    noisy_copies,
    rescaled_copies,
    shifted_copies,
    one_fifth_copies,
    one_day,
    replayed_meters,
)
