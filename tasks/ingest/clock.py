"""The wall-clock grid of a local day."""

import numpy as np
import pandas as pd

from gan.data import Bools, Dates, Ints

DAY_MINUTES = 24 * 60
QUARTER_SECONDS = 15 * 60
HOUR_SECONDS = 60 * 60
DAY_SECONDS = 24 * HOUR_SECONDS
# From the periods in a day, with or without the hour that autumn adds, to those in 24 hours.
DAY_PERIODS = {hours * each: 24 * each for each in (1, 2, 4, 6, 12) for hours in (24, 25)}


def wall_seconds(stamps: pd.Series | pd.DatetimeIndex) -> Ints:
    """Seconds since 1970 on the local clock."""
    return np.asarray(pd.DatetimeIndex(stamps).tz_localize(None), dtype="M8[s]").view(np.int64)


def off_grid(seconds: Ints, step: int) -> Bools:
    """Mark what is no multiple of `step`, without an array of remainders as large as `seconds`."""
    return np.remainder(seconds, step, out=np.empty(len(seconds), bool), casting="unsafe")


def timeline(dates: Dates, step_minutes: int, zone: str | None) -> tuple[pd.DatetimeIndex, Ints]:
    """Return each real interval of consecutive days, and its place in their wall-clock grid.

    An hour that the clock skips has no interval, and one that it repeats has two.
    """
    margin = np.timedelta64(2, "D")
    stamps = pd.date_range(dates[0] - margin, dates[-1] + margin, freq="15min", unit="us")
    if zone:
        stamps = stamps.tz_localize("UTC").tz_convert(zone)
    minutes = (wall_seconds(stamps) - dates[0].astype("M8[s]").astype(np.int64)) // 60
    wanted = (minutes >= 0) & (minutes < len(dates) * DAY_MINUTES) & (minutes % step_minutes == 0)
    return stamps[wanted], minutes[wanted] // step_minutes
