"""The order of a table of readings: by meter, and then by time."""

import numpy as np
import pandas as pd

from gan.data import Ints, run_starts

METER_BITS = 40  # in a key, each meter has 2**40 seconds to itself
OTHER_METER = 1 << METER_BITS


def epoch_seconds(table: pd.DataFrame) -> Ints:
    return np.asarray(table["timestamp"].array.view("i8"))


def keys_of(meters: Ints, seconds: Ints) -> Ints:
    """One number for each row, which sorts as the rows should."""
    keys: Ints = np.left_shift(meters, METER_BITS, dtype=np.int64)
    keys += seconds
    return keys


def meter_codes(table: pd.DataFrame) -> Ints:
    return np.asarray(pd.Categorical(table["meter_id"], copy=False).codes)


def keys(table: pd.DataFrame) -> Ints:
    return keys_of(meter_codes(table), epoch_seconds(table))


def distances(table: pd.DataFrame) -> Ints:
    """The seconds from each sorted row to the next, or OTHER_METER after a meter's last."""
    apart = np.diff(epoch_seconds(table))
    apart[run_starts(meter_codes(table))[1:] - 1] = OTHER_METER
    return apart


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    meters, seconds = meter_codes(table), epoch_seconds(table)
    back = np.flatnonzero(seconds[1:] < seconds[:-1])
    if (meters[1:] >= meters[:-1]).all() and (meters[back + 1] > meters[back]).all():
        return table
    return table.iloc[np.argsort(keys(table), kind="stable")]


def without_repeats(table: pd.DataFrame, keep: str | None) -> pd.DataFrame:
    """Sort, and drop exact repeats, and conflicting ones where it is said which to keep."""
    table = in_order(table)
    meters, seconds = meter_codes(table), epoch_seconds(table)
    repeat = (seconds[1:] == seconds[:-1]) & (meters[1:] == meters[:-1])
    if not repeat.any():
        return table
    repeat &= table["timestamp"].notna().to_numpy()[1:]
    if keep is None:
        values = table["value"].to_numpy()
        repeat &= values[1:] == values[:-1]
    return table[~(np.append(repeat, False) if keep == "last" else np.append(False, repeat))]
