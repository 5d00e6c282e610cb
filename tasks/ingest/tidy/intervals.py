"""From stamped values to means over intervals of a known start and length."""

import numpy as np
import pandas as pd

from gan.data import Ints, run_starts
from schemas.errors import InputError
from schemas.settings import Kind, Reading
from schemas.tables import validate_readings
from tasks.ingest.clock import HOUR_SECONDS, QUARTER_SECONDS, off_grid
from tasks.ingest.tidy import order, registers

USUAL_STEPS = (60, 300, 600, 900, 1800, 3600)  # seconds
SHORTEST_STRETCH = 12 * HOUR_SECONDS  # of another step, for it to be a change and not a few gaps
LONGEST_YEARS = 50
SAMPLE = 2_000_000


def interval_means(
    table: pd.DataFrame, options: Reading, kind: Kind, is_energy: bool, *, at_end: bool
) -> pd.DataFrame:
    """Validate each channel's rows, and give each its start, its length and its mean."""
    table = _with_lengths(order.in_order(table), at_end=at_end)
    gaps = table["value"].isna()
    table = _on_grid(table[~gaps] if gaps.any() else table)
    table = order.without_repeats(table, options.duplicates)
    validate_readings(table)
    if options.cumulative:
        if not is_energy:
            raise InputError("a register counts energy, so its --unit is Wh, kWh or MWh")
        table = registers.differences(table)
    elif kind == "load" and options.cumulative is None:
        registers.refuse_register(table)
    if len(table) < 2:
        raise _too_few()
    _refuse_stray_dates(table["timestamp"].min().year, table["timestamp"].max().year)
    if at_end:
        table["timestamp"] -= table["seconds"].to_numpy().astype("m8[s]")
    if is_energy:
        table["value"] *= HOUR_SECONDS / table["seconds"]
    return table


def refuse_unmarked_ends(first: pd.Timestamp, last: pd.Timestamp, step: int) -> None:
    since_midnight = [stamp.hour * HOUR_SECONDS + stamp.minute * 60 for stamp in (first, last)]
    if since_midnight == [step, 0]:
        raise InputError(
            "the times run from one step past midnight to midnight, as the ends of intervals do; "
            "pass --stamp end, or --stamp start"
        )


def _refuse_stray_dates(first_year: int, last_year: int) -> None:
    if last_year - first_year > LONGEST_YEARS:
        raise InputError(
            f"the dates run from {first_year} to {last_year}, and the limit is {LONGEST_YEARS} "
            "years; look for a stray date"
        )


def _too_few() -> InputError:
    return InputError("the file has fewer than two readings")


def _with_lengths(table: pd.DataFrame, *, at_end: bool) -> pd.DataFrame:
    """Add each sorted row's interval in seconds: the step of the stretch that it lies in.

    Rows without a value count too, since they show the step.
    """
    all_distances = order.distances(table)
    distances = all_distances if all_distances.all() else all_distances[all_distances != 0]
    usual = _usual_step(distances)
    if usual is None:  # faults in the rows are the likelier cause
        validate_readings(table.assign(seconds=np.int32(1))[table["value"].notna()])
        raise _too_few()
    starts = run_starts(distances)
    steps = distances[starts]
    counts = np.diff(starts, append=len(distances))
    steady = np.isin(steps, USUAL_STEPS) & (steps * counts >= SHORTEST_STRETCH)
    if (steps[steady] == usual).all():
        return table.assign(seconds=np.int32(min(usual, np.iinfo(np.int32).max)))
    # A distance is the length of the row before it, or of the one after it if stamps are ends.
    lengths = np.full(len(table), np.nan)
    lengths[np.flatnonzero(all_distances) + at_end] = np.where(steady, steps, np.nan).repeat(counts)
    channels = order.meter_codes(table)
    filled = pd.Series(lengths).groupby(channels).ffill().groupby(channels).bfill().fillna(usual)
    return table.assign(seconds=filled.to_numpy(np.int32))


def _usual_step(distances: Ints) -> int | None:
    sample = distances[:: 1 + len(distances) // SAMPLE]
    sample = sample[sample < order.OTHER_METER]
    # Meters' clocks wander by a second or two, so steps of minutes are taken to the half minute.
    rounded = np.where(sample > 270, (sample + 15) // 30 * 30, sample)
    return int(pd.Series(rounded).value_counts().index[0]) if len(sample) else None


def _on_grid(table: pd.DataFrame) -> pd.DataFrame:
    """Move stamps that miss their interval's edge by up to a minute, as 23:59 does."""
    seconds = order.epoch_seconds(table)
    if not off_grid(seconds, 300).any():
        return table
    half = QUARTER_SECONDS // 2
    miss = (seconds + half) % QUARTER_SECONDS - half
    near = (table["seconds"].to_numpy() >= QUARTER_SECONDS) & (np.abs(miss) <= 60)
    return table.assign(timestamp=table["timestamp"] - np.where(near, miss, 0).astype("m8[s]"))
