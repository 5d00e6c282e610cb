"""Order, repeats and lengths of the rows of a table of readings."""

import numpy as np
import pandas as pd

from gan.data import Ints, run_starts
from schemas.errors import InputError

USUAL_STEPS = (60, 300, 600, 900, 1800, 3600)  # seconds
SHORTEST_STRETCH = 12 * 3600  # of another step, for it to be a change and not a few gaps
SAMPLE = 2_000_000
OTHER_SERIES = 2**39


def keys(table: pd.DataFrame) -> Ints:
    """One number that orders rows by meter and then by time, with 2**40 seconds for a meter."""
    found: Ints = np.left_shift(table["meter_id"].cat.codes.to_numpy(), 40, dtype=np.int64)
    found += np.asarray(table["timestamp"].array.view("i8"))
    return found


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    found = keys(table)
    return (
        table if (found[1:] >= found[:-1]).all() else table.iloc[np.argsort(found, kind="stable")]
    )


def tidy(table: pd.DataFrame, keep: str | None) -> pd.DataFrame:
    """Sort, and drop exact repeats, and conflicting ones where it is said which to keep."""
    table = in_order(table)
    repeat = (np.diff(keys(table)) == 0) & table["timestamp"].notna().to_numpy()[1:]
    if not repeat.any():
        return table
    if keep is None:
        values = table["value"].to_numpy()
        repeat &= values[1:] == values[:-1]
    return table[~(np.append(repeat, False) if keep == "last" else np.append(False, repeat))]


def lengths(table: pd.DataFrame, *, at_end: bool) -> Ints:
    """Each sorted row's interval in seconds: the step of the stretch that it lies in.

    Rows without a value count too, since they show the step.
    """
    distances = np.diff(keys(table))
    places = np.flatnonzero(distances) if not distances.all() else None
    distances = distances if places is None else distances[places]
    sample = distances[:: 1 + len(distances) // SAMPLE]
    if not len(sample := sample[sample < OTHER_SERIES]):
        raise InputError("the file has fewer than two readings")
    # Meters' clocks wander by a second or two.
    usual = int(
        pd.Series(np.where(sample > 270, (sample + 15) // 30 * 30, sample)).value_counts().index[0]
    )
    starts = run_starts(distances)
    steps, counts = distances[starts], np.diff(starts, append=len(distances))
    steady = np.isin(steps, USUAL_STEPS) & (steps * counts >= SHORTEST_STRETCH)
    if (steps[steady] == usual).all():
        return np.full(len(table), min(usual, 2**31 - 1), np.int32)
    series = table["meter_id"].cat.codes.to_numpy()
    # A distance is the length of the row before it, or of the one after it if stamps are ends.
    found, rows = (
        np.full(len(table), np.nan),
        np.arange(len(distances)) if places is None else places,
    )
    found[rows + at_end] = np.where(steady, steps, np.nan).repeat(counts)
    filled = pd.Series(found).groupby(series).ffill().groupby(series).bfill().fillna(usual)
    return filled.to_numpy(np.int32)


def on_grid(table: pd.DataFrame) -> pd.DataFrame:
    """Move stamps that miss their interval's edge by up to a minute, as 23:59 does."""
    seconds, step = np.asarray(table["timestamp"].array.view("i8")), table["seconds"].to_numpy()
    if not (seconds % 300).any():
        return table
    grid = np.minimum(step, 900)
    miss = (seconds + grid // 2) % grid - grid // 2
    shift = np.where((step >= 900) & (np.abs(miss) <= 60), miss, 0).astype("m8[s]")
    return table.assign(timestamp=table["timestamp"] - shift)
