"""From times as a file states them to instants in the dataset's zone."""

import numpy as np
import pandas as pd

from gan.data import Bools, Floats, Ints
from schemas.errors import InputError
from tasks.ingest.clock import DAY_SECONDS
from tasks.ingest.layout.timestamps import Times


def instants(
    times: Times, channels: Ints, values: Floats, timezone: str | None
) -> tuple[pd.DatetimeIndex, Bools]:
    """Return them, and which rows are mere fillers for time that the clock skips."""
    zone = timezone or times.zone
    written_in = times.zone or timezone
    stamps = pd.DatetimeIndex(times.stamps, copy=False)
    no_fillers = np.zeros(len(values), bool)
    if times.in_utc:
        return stamps.tz_localize("UTC").tz_convert(zone), no_fillers
    if times.elapsed is not None:
        return _periods(stamps, times.elapsed, channels, values, written_in), no_fillers
    if not written_in:
        return stamps, no_fillers
    local = (_localise_ends if times.stamp == "end" else _localise)(stamps, channels, written_in)
    skipped = pd.isna(local) & pd.notna(stamps)
    if (measured := skipped & (np.nan_to_num(values) != 0)).any():
        raise InputError(
            f"{stamps[measured][0]} does not exist in {written_in}, whose clocks skip it; if the "
            "meter ignores summer time, leave out --timezone or give a fixed zone such as Etc/GMT-1"
        )
    return local.tz_convert(zone), skipped


def _localise(wall: pd.DatetimeIndex, channels: Ints, zone: str) -> pd.DatetimeIndex:
    return wall.tz_localize(zone, _first_pass(wall, channels, zone), nonexistent="NaT")


def _first_pass(wall: pd.DatetimeIndex, channels: Ints, zone: str) -> Bools:
    """Mark all rows but a repeated hour's second pass, which their order tells from its first."""
    known = wall.dropna()
    newest_first = (known[1:] < known[:-1]).sum() > (known[1:] > known[:-1]).sum()
    unclear = np.flatnonzero(pd.isna(wall.tz_localize(zone, "NaT", "NaT")) & pd.notna(wall))
    repeats = pd.DataFrame({"channel": channels[unclear], "wall": wall[unclear]})
    groups = repeats.groupby(["channel", "wall"])
    seen = groups.cumcount(ascending=not newest_first)
    first = np.ones(len(wall), dtype=bool)
    first[unclear] = seen < groups["wall"].transform("size") / 2
    return first


def _localise_ends(wall: pd.DatetimeIndex, channels: Ints, zone: str) -> pd.DatetimeIndex:
    """The interval that ends as the clocks change is stamped by the new clock in some files, and
    by the old one in others. Take the one that leaves more intervals apart.
    """
    second = pd.Timedelta(seconds=1).as_unit("s")
    by_new_clock = _localise(wall, channels, zone)
    by_old_clock = _localise(wall - second, channels, zone) + second

    def apart(ends: pd.DatetimeIndex) -> int:
        return len(pd.DataFrame({"channel": channels, "end": ends}).dropna().drop_duplicates())

    if by_new_clock.equals(by_old_clock):
        return by_new_clock
    return max(by_new_clock, by_old_clock, key=apart)


def _periods(
    days: pd.DatetimeIndex, elapsed: Ints, channels: Ints, values: Floats, zone: str | None
) -> pd.DatetimeIndex:
    """Periods count time since midnight, unless a day of 23 or 25 hours ends with the 24th."""
    with_value = pd.Series(np.where(np.isnan(values), 0, elapsed))
    reached = with_value.groupby(days).transform("max").to_numpy()
    after = elapsed.astype("m8[s]")
    if zone is None:
        if (reached >= DAY_SECONDS).any():
            raise InputError("a day has 25 hours, so the clocks change; pass --timezone")
        return days + after

    def placed(wall: pd.DatetimeIndex, first_pass: Bools | None = None) -> pd.DatetimeIndex:
        summer = np.ones(len(wall), bool) if first_pass is None else first_pass
        return wall.tz_localize(zone, summer, "shift_forward").as_unit("s")

    midnights = placed(days)
    length = np.asarray((placed(days + np.timedelta64(1, "D")) - midnights).total_seconds())
    skips_an_hour = (length < DAY_SECONDS) & (reached >= length)
    repeats_an_hour = (length > DAY_SECONDS) & (reached < DAY_SECONDS)
    on_clock = placed(days + after, _first_pass(days + after, channels, zone))
    return pd.DatetimeIndex((midnights + after).where(~(skips_an_hour | repeats_an_hour), on_clock))
