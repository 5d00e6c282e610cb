"""Zones, clock changes, and the wall-clock grid of a local day."""

import zoneinfo

import numpy as np
import pandas as pd

from gan.data import Dates, Floats, Ints
from schemas.errors import InputError

DAY_MINUTES = 24 * 60
# Where several zones fit a file's offsets, these have the most common rules.
COMMON_ZONES = (
    "Europe/Berlin",
    "Europe/London",
    "Europe/Athens",
    "America/New_York",
    "America/Chicago",
    "America/Denver",
    "America/Los_Angeles",
    "Australia/Sydney",
)


def zone_of(utc: Dates, offsets: Floats) -> str:
    """Name a zone that has these UTC offsets, in seconds, at these instants."""
    if np.ptp(offsets) == 0:
        hours, minutes = divmod(int(abs(offsets[0])) // 60, 60)
        return f"{'-' if offsets[0] < 0 else '+'}{hours:02}:{minutes:02}" if offsets[0] else "UTC"
    order = np.argsort(utc)
    utc, offsets = utc[order], offsets[order]
    changes = np.flatnonzero(np.diff(offsets))[:100]
    telling = np.concatenate([changes, changes + 1, np.linspace(0, len(utc) - 1, 200, dtype=int)])
    instants = pd.DatetimeIndex(utc[telling], tz="UTC")
    wall = utc[telling] + offsets[telling].astype("m8[s]")
    for zone in (*COMMON_ZONES, *sorted(zoneinfo.available_timezones())):
        if (instants.tz_convert(zone).tz_localize(None) == wall).all():
            return zone
    raise InputError("the UTC offsets of the timestamps fit no one zone; pass --timezone")


def localise(wall: pd.DatetimeIndex, series: Ints, zone: str) -> pd.DatetimeIndex:
    """Place wall-clock times in a zone. Rows of a repeated hour are told apart by their order."""
    summer = np.ones(len(wall), dtype=bool)
    unclear = np.flatnonzero(pd.isna(wall.tz_localize(zone, "NaT", "NaT")) & pd.notna(wall))
    repeats = pd.DataFrame({"series": series[unclear], "wall": wall[unclear]})
    known = wall.dropna()
    newest_first = (known[1:] < known[:-1]).sum() > (known[1:] > known[:-1]).sum()
    groups = repeats.groupby(["series", "wall"])
    seen = groups.cumcount(ascending=not newest_first)
    summer[unclear] = seen < groups["wall"].transform("size") / 2
    return wall.tz_localize(zone, ambiguous=summer, nonexistent="NaT")


def wall_seconds(stamps: pd.Series | pd.DatetimeIndex) -> Ints:
    """Seconds since 1970 on the local clock."""
    return np.asarray(pd.DatetimeIndex(stamps).tz_localize(None), dtype="M8[s]").view(np.int64)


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
