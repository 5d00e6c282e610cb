"""The limits within which a market's prices move."""

import numpy as np

from gan.data import Days, Floats
from gan.family import Settings

RECENT_DAYS = 28
CAP_HOURS = 6  # a highest price that recurs this often is taken for a cap


def standing_cap(recent: Floats) -> Floats:
    """The cap that windows (..., days, steps) of prices show, or infinity."""
    top = recent.max(axis=(-1, -2))
    hours = (recent == top[..., None, None]).sum(axis=(-1, -2)) * 24 / recent.shape[-1]
    days = (recent.max(axis=-1) == top[..., None]).sum(axis=-1)
    return np.where((hours >= CAP_HOURS) & (days > 1), top, np.inf)


def price_limits(history: Days, settings: Settings) -> tuple[float, float]:
    """The floor and the cap: as set, or else as the history shows them."""
    floor = 0.0 if history.values.min() >= 0 else -np.inf
    cap = float(standing_cap(history.values[-RECENT_DAYS:]))
    return float(settings.get("floor", floor)), float(settings.get("cap", cap))
