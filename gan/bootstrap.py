"""The baseline of price paths: each day is one of the last 28 days of its type."""

import numpy as np

from gan.calendar import day_types, weekdays
from gan.data import Days, Draw, Floats
from gan.family import Fitted, Progress, Sampler
from gan.market import RECENT_DAYS, price_limits
from gan.sampling import series_streams
from gan.table import Bootstrap, Training


def fit(row: Bootstrap, days: Days, training: Training, progress: Progress) -> Fitted:
    progress(1.0)
    return Fitted({})


def sampler(row: Bootstrap, fitted: Fitted) -> Sampler:
    country = str(fitted.settings.get("country", ""))

    def sample(draw: Draw) -> Floats:
        assert draw.history
        recent = draw.history[-RECENT_DAYS:]
        kinds = day_types(weekdays(recent.dates, country))
        alike = kinds == day_types(weekdays(draw.dates, country))[:, None]  # (days, recent days)
        alike |= ~alike.any(axis=1, keepdims=True)
        lots = np.array([stream.random(len(alike)) for stream in series_streams(draw)])
        places = (lots * alike.sum(axis=1)).astype(int)
        rows = np.argsort(~alike, axis=1, kind="stable")[np.arange(len(alike)), places]
        return np.asarray(recent.values[rows].clip(*price_limits(draw.history, fitted.settings)))

    return sample
