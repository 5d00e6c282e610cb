"""Seeding and batching that keep a series independent of the others in its draw."""

from collections.abc import Callable, Iterator

import numpy as np

from gan.data import Draw, Floats

BATCH_DAYS = 512


def seeded(*numbers: int) -> np.random.Generator:
    """Return the random stream that belongs to these integers, which may be negative."""
    return np.random.default_rng(np.array([int(n) % 2**64 for n in numbers], np.uint64))


def series_streams(draw: Draw) -> Iterator[np.random.Generator]:
    """Yield each series' own stream. The first date counts, so two months do not come out alike."""
    start = int(draw.dates[0].astype("datetime64[D]").astype(int)) if len(draw.dates) else 0
    for scenario, meter in zip(draw.scenarios, draw.meters, strict=True):
        yield seeded(draw.seed, scenario, meter, start)


def independent_days(
    draw: Draw,
    latent_size: int,
    steps: int,
    generate: Callable[[Floats], Floats],
    labels: Floats | None = None,
) -> Floats:
    """Answer a draw with `generate`, which maps normal noise (days, latent) to (days, steps).

    `labels` (dates, columns) follow the noise of each date as further columns.
    Every batch has one shape, since the rounding of a matrix product depends on its shape.
    """
    series, days = len(draw.scenarios), len(draw.dates)
    total = series * days
    noise = np.zeros((total + -total % BATCH_DAYS, latent_size), np.float32)
    for index, stream in enumerate(series_streams(draw)):
        stream.standard_normal(dtype=np.float32, out=noise[index * days : (index + 1) * days])
    if labels is not None:
        noise = np.hstack([noise, np.resize(labels, (len(noise), labels.shape[1]))])
    values = np.empty((len(noise), steps), np.float32)
    for start in range(0, total, BATCH_DAYS):
        values[start : start + BATCH_DAYS] = generate(noise[start : start + BATCH_DAYS])
    return values[:total].reshape(series, days, steps)
