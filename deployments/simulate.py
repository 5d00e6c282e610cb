"""Simulated readings, for the demo, the tests and the benchmarks. None of it is real."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from gan.data import Bools, Floats


def _drift(rng: np.random.Generator, size: int, memory: float) -> Floats:
    """Noise of unit variance that forgets over about `memory` steps."""
    keep = np.exp(-1 / memory)
    return np.asarray(lfilter([np.sqrt(1 - keep**2)], [1, -keep], rng.normal(size=size)))


def _clock(days: int, step_minutes: int, start: str, timezone: str | None) -> pd.DatetimeIndex:
    end = pd.Timestamp(start) + pd.Timedelta(days=days)
    return pd.date_range(start, end, freq=f"{step_minutes}min", tz=timezone, inclusive="left")


def _routine(stamps: pd.DatetimeIndex) -> tuple[Floats, Bools]:
    """Each stamp's hour of the day, and whether it lies in a weekend."""
    return np.asarray(stamps.hour + stamps.minute / 60), np.asarray(stamps.day_of_week >= 5)


def _bump(hours: Floats, centre: float | Floats, width: float) -> Floats:
    return np.asarray(np.exp(-0.5 * ((hours - centre) / width) ** 2))


def simulate_load(
    days: int = 365,
    meters: int = 1,
    step_minutes: int = 60,
    *,
    seed: int = 0,
    start: str = "2024-01-01",
    timezone: str | None = "Europe/Berlin",
) -> pd.DataFrame:
    """Homes with morning and evening peaks, later weekends, and heating in shared cold spells."""
    rng = np.random.default_rng(seed)
    stamps = _clock(days, step_minutes, start, timezone)
    size, per_hour = len(stamps), 60 / step_minutes
    hours, weekend = _routine(stamps)
    winter = np.cos(2 * np.pi * (np.asarray(stamps.day_of_year) - 15) / 365)
    cold = np.maximum(winter + 0.5 * _drift(rng, size, 72 * per_hour) + 0.3, 0)
    loads = []
    for _ in range(meters):
        scale = rng.lognormal(0, 0.35)
        heating = rng.uniform(0, 0.5)
        early = rng.normal(0, 0.8)
        habits = 0.7 * _bump(hours, 7 + early + 2 * weekend, 1.2) + 1.3 * _bump(
            hours, 19 + early, 2
        )
        noise = np.exp(
            0.35 * _drift(rng, size, 2 * per_hour) + 0.15 * _drift(rng, size, 40 * per_hour)
        )
        cooking = rng.exponential(1.0, size) * (rng.random(size) < 0.12 * habits)
        loads.append((scale * ((0.25 + habits) * noise + cooking + heating * cold)).round(3))
    table = pd.DataFrame({"timestamp": stamps.take(np.tile(np.arange(size), meters))})
    if meters > 1:
        names = [f"simulated-{number:05}" for number in range(meters)]
        table["meter_id"] = pd.Categorical.from_codes(
            np.arange(meters).repeat(size), pd.Index(names)
        )
    return table.assign(load_kw=np.concatenate(loads))


def simulate_prices(
    days: int = 365,
    step_minutes: int = 60,
    *,
    seed: int = 0,
    start: str = "2024-01-01",
    inflation: float = 1,
) -> pd.DataFrame:
    """Prices with two daily peaks, cheap weekends, a wandering level and spikes. Over the whole
    span they rise `inflation` times.
    """
    rng = np.random.default_rng(seed)
    stamps = _clock(days, step_minutes, start, "Europe/Istanbul")
    size, per_hour = len(stamps), 60 / step_minutes
    hours, weekend = _routine(stamps)
    shape = 0.8 + (0.3 * _bump(hours, 9, 2) + 0.45 * _bump(hours, 19, 2.5)) * (1 - 0.5 * weekend)
    swings = 0.15 * _drift(rng, size, 240 * per_hour) + 0.08 * _drift(rng, size, 4 * per_hour)
    spikes = rng.exponential(0.6, size) * (rng.random(size) < 0.004)
    prices = 100 * inflation ** np.linspace(0, 1, size) * (shape * np.exp(swings) + spikes)
    return pd.DataFrame({"timestamp": stamps, "price": prices.round(2)})
