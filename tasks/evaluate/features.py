"""What is measured of a sample of days before two samples are compared."""

import numpy as np
from scipy import fft

from gan.calendar import months, weekdays
from gan.data import Floats, Ints, means_by
from tasks.evaluate.samples import Sample


def _by_series(sample: Sample, values: Floats) -> Floats:
    """For each day, the mean of `values` (days,) over its meter, or over all for one series."""
    if not sample.by_meter:
        return np.full(len(values), values.mean())
    return means_by(sample.groups, values)[sample.groups]


def _standardiser(sample: Sample) -> tuple[Floats, Floats]:
    """Each day's centre and scale, as columns, so that a fleet's sizes do not hide its shapes."""
    centre = _by_series(sample, sample.values.mean(axis=1))[:, None]
    scale = np.sqrt(_by_series(sample, np.square(sample.values - centre).mean(axis=1)))[:, None]
    return centre, np.where(scale > 0, scale, np.inf)


def autocorrelation(sample: Sample) -> Floats:
    """From lag zero to one week, pairing the sample's values with earlier ones; NaN if none."""
    centre, scale = _standardiser(sample)
    steps = sample.values.shape[1]
    window = (
        np.hstack([sample.week_before.reshape(len(sample), -1), sample.values]) - centre
    ) / scale
    known = ~np.isnan(window)
    window = np.where(known, window, 0).astype(np.float32)

    def lagged_sums(now: Floats, before: Floats) -> Floats:
        now = np.pad(now[:, -steps:], [(0, 0), (7 * steps, 0)])
        spectrum = (fft.rfft(now) * fft.rfft(before).conj()).sum(axis=0, dtype=complex)
        return np.asarray(fft.irfft(spectrum)[: 7 * steps + 1])

    present, squares = known.astype(np.float32), np.square(window)
    power = lagged_sums(squares, present) * lagged_sums(present, squares)
    return np.asarray(lagged_sums(window, window) / np.sqrt(np.where(power > 1, power, np.nan)))


def ramps(sample: Sample) -> Floats:
    return np.diff(sample.values, axis=1).ravel()


def midnight_ramps(sample: Sample) -> Floats:
    jumps: Floats = sample.values[:, 0] - sample.week_before[:, -1, -1]
    return jumps[~np.isnan(jumps)]


def daily_energy(sample: Sample) -> Floats:
    return np.asarray(sample.values.mean(axis=1))


def peak_size(sample: Sample) -> Floats:
    return np.asarray(sample.values.max(axis=1))


def peak_hour(sample: Sample) -> Floats:
    return np.asarray(sample.values.argmax(axis=1) * 24 / sample.values.shape[1])


def load_factor(sample: Sample) -> Floats:
    sizes = np.abs(sample.values)
    return np.asarray(sizes.mean(axis=1) / sizes.max(axis=1).clip(1e-30))


def _level_by(sample: Sample, classes: Ints, count: int) -> Floats:
    centre, scale = _standardiser(sample)
    levels = ((sample.values - centre) / scale).mean(axis=1)
    days = np.bincount(classes, minlength=count)
    return np.bincount(classes, levels, count) / np.where(days, days, np.nan)


def weekday_levels(sample: Sample) -> Floats:
    """Monday to Sunday, in standard deviations from the mean."""
    return _level_by(sample, weekdays(sample.dates, None), 7)


def month_levels(sample: Sample) -> Floats:
    return _level_by(sample, months(sample.dates), 12)


def meter_levels(sample: Sample) -> Floats:
    return means_by(sample.groups, daily_energy(sample))
