"""The order of a table of readings: by meter, and then by time."""

import numpy as np
import pandas as pd

from gan.data import Ints

METER_BITS = 40  # in a key, each meter has 2**40 seconds to itself
OTHER_METER = 1 << (METER_BITS - 1)  # keys at least this far apart are of different meters


def epoch_seconds(table: pd.DataFrame) -> Ints:
    return np.asarray(table["timestamp"].array.view("i8"))


def keys_of(meters: Ints, seconds: Ints) -> Ints:
    """One number for each row, which sorts as the rows should."""
    keys: Ints = np.left_shift(meters, METER_BITS, dtype=np.int64)
    keys += seconds
    return keys


def keys(table: pd.DataFrame) -> Ints:
    return keys_of(table["meter_id"].cat.codes.to_numpy(), epoch_seconds(table))


def distances(table: pd.DataFrame) -> Ints:
    """The seconds from each row to the next, or OTHER_METER and more."""
    return np.diff(keys(table))


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    order = keys(table)
    if (order[1:] >= order[:-1]).all():
        return table
    return table.iloc[np.argsort(order, kind="stable")]


def without_repeats(table: pd.DataFrame, keep: str | None) -> pd.DataFrame:
    """Sort, and drop exact repeats, and conflicting ones where it is said which to keep."""
    table = in_order(table)
    repeat = (distances(table) == 0) & table["timestamp"].notna().to_numpy()[1:]
    if not repeat.any():
        return table
    if keep is None:
        values = table["value"].to_numpy()
        repeat &= values[1:] == values[:-1]
    return table[~(np.append(repeat, False) if keep == "last" else np.append(False, repeat))]
