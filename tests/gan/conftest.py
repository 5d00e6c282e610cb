import numpy as np
import pytest

from gan.data import Days


@pytest.fixture(scope="session")
def make_days():
    """Return a maker of skewed days whose intervals are correlated through a level for the day."""

    def make(count=280, steps=24):
        rng = np.random.default_rng(0)
        shape = 1.5 + np.sin(np.linspace(0, 2 * np.pi, steps))
        values = shape * rng.lognormal(0, 0.3, (count, 1)) * rng.lognormal(0, 0.3, (count, steps))
        dates = np.datetime64("2024-01-01") + np.arange(count)
        return Days(values.astype(np.float32), dates, np.zeros(count, int))

    return make
