"""The limits within which a market's prices move."""

import numpy as np

from gan.data import Days, Floats
from gan.family import Settings

RECENT_DAYS = 28
CAP_DAYS = 182  # a cap that the recent days have hardly reached may still show in these
CAP_HOURS = 6  # a highest price that recurs this often is taken for a cap
DEEPEST = 2  # times the lowest negative price so far


def _pile(prices: Floats) -> Floats:
    top = prices.max(axis=(-1, -2))
    hours = (prices == top[..., None, None]).sum(axis=(-1, -2)) * 24 / prices.shape[-1]
    days = (prices.max(axis=-1) == top[..., None]).sum(axis=-1)
    return np.where((hours >= CAP_HOURS) & (days > 1), top, np.inf)


def standing_cap(prices: Floats) -> Floats:
    """The cap that windows (..., days, steps) of prices show, or infinity."""
    return np.minimum(_pile(prices[..., -RECENT_DAYS:, :]), _pile(prices))


def price_limits(history: Days, settings: Settings) -> tuple[float, float]:
    """The floor and the cap: as set, or else as the history shows them."""
    floor = DEEPEST * min(0.0, float(history.values.min()))
    cap = float(standing_cap(history.values[-CAP_DAYS:]))
    return float(settings.get("floor", floor)), float(settings.get("cap", cap))
