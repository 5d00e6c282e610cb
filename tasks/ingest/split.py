"""Which fifth of a dataset no model may see.

Membership follows from a meter's id or a day's date alone, so it holds as the data grows.
"""

import hashlib

import numpy as np

from gan.data import Bools, Days

ONE_IN = 5
FEWEST_METERS = 5  # on either side, for a split by meter


def _lot(name: object) -> int:
    return int.from_bytes(hashlib.sha256(str(name).encode()).digest()[:8]) % ONE_IN


def held_out(days: Days, meter_ids: list[str]) -> Bools:
    """Whole meters of a fleet, or else one day in each run of five."""
    drawn = np.array([_lot(name) == 0 for name in meter_ids])
    alive = drawn[np.unique(days.series)]
    if min(alive.sum(), (~alive).sum()) >= FEWEST_METERS:
        return np.asarray(drawn[days.series])
    run, place = np.divmod(days.dates.astype(int), ONE_IN)
    runs, of_day = np.unique(run, return_inverse=True)
    return np.asarray(np.array([_lot(int(number)) for number in runs])[of_day] == place)
