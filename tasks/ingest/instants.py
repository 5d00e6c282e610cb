"""From times as a file states them to the starts of intervals in the dataset's zone."""

import numpy as np
import pandas as pd

from gan.data import Bools, Floats, Ints
from schemas.errors import InputError
from schemas.settings import Reading
from tasks.ingest.clock import localise
from tasks.ingest.times import Times


def instants(
    times: Times, series: Ints, values: Floats, options: Reading
) -> tuple[pd.DatetimeIndex, str | None, Bools]:
    """Return them, their zone, and which rows are mere fillers for time that the clock skips."""
    zone = options.timezone or times.zone
    stamps, fillers = pd.DatetimeIndex(times.stamps), np.zeros(len(values), bool)
    if times.in_utc:
        return stamps.tz_localize("UTC").tz_convert(zone), zone, fillers
    if times.elapsed is not None:
        return _periods(stamps, times.elapsed, values, times.zone or zone), zone, fillers
    if not (written := times.zone or zone):
        return stamps, None, fillers
    local = localise(stamps, series, written)
    if options.stamp == "end" or (options.stamp is None and times.at_end):
        local = _ends(stamps, local, series, written)
    skipped = np.asarray(pd.isna(local) & pd.notna(stamps))
    if (real := skipped & (np.nan_to_num(values) != 0)).any():
        raise InputError(
            f"{stamps[real][0]} does not exist in {written}, whose clocks skip it; if the meter "
            "ignores summer time, leave out --timezone or give a fixed zone such as Etc/GMT-1"
        )
    return local.tz_convert(zone), zone, skipped


def _ends(
    stamps: pd.DatetimeIndex, local: pd.DatetimeIndex, series: Ints, zone: str
) -> pd.DatetimeIndex:
    """The interval that ends as the clocks change is stamped by the new clock in some files, and
    by the old one in others. Take the reading that leaves more intervals apart.
    """
    second = pd.Timedelta(seconds=1).as_unit("s")
    by_old_clock = localise(stamps - second, series, zone) + second

    def apart(ends: pd.DatetimeIndex) -> int:
        return len(pd.DataFrame({"series": series, "end": ends}).dropna().drop_duplicates())

    differ = not local.equals(by_old_clock)
    return by_old_clock if differ and apart(by_old_clock) > apart(local) else local


def _periods(
    days: pd.DatetimeIndex, elapsed: Ints, values: Floats, zone: str | None
) -> pd.DatetimeIndex:
    """Periods count time since midnight, unless a 23-hour day reaches the last by skipping one."""
    reached = (
        pd.Series(np.where(np.isnan(values), 0, elapsed)).groupby(days).transform("max").to_numpy()
    )
    after = elapsed.astype("m8[s]")
    if zone is None:
        if (reached >= 86400).any():
            raise InputError("a day has 25 hours, so the clocks change; pass --timezone")
        return days + after
    midnights, next_ones = (
        day.tz_localize(zone, np.ones(len(days), bool), "shift_forward").as_unit("s")
        for day in (days, days + np.timedelta64(1, "D"))
    )
    length = np.asarray((next_ones - midnights).total_seconds())
    by_clock = (length < 86400) & (reached >= length) | (length > 86400) & (reached < 86400)
    on_clock = (
        (days + after).tz_localize(zone, np.ones(len(days), bool), "shift_forward").as_unit("s")
    )
    return pd.DatetimeIndex((midnights + after).where(~by_clock, on_clock))
