"""Readings averaged into a row for each local day, at a step that the models know."""

import math

import numpy as np
import pandas as pd

from gan.data import Days, Floats, Ints, run_starts
from schemas.errors import InputError
from tasks.ingest.clock import DAY_MINUTES, QUARTER_SECONDS, off_grid, wall_seconds
from tasks.ingest.readings import Readings
from tasks.ingest.tidy.order import meter_codes

STEPS_MINUTES = (15, 30, 60)
MOST_VALUES = 500_000_000


def model_step(readings: Readings) -> int:
    """In minutes. Where the step changes, a price holds for all parts of its interval. Load does
    not, and only averaging it invents nothing.
    """
    lengths = readings.table["seconds"]
    seconds = int(lengths.min() if readings.columns.kind == "price" else lengths.max())
    minutes = max(seconds / 60, STEPS_MINUTES[0])
    if minutes not in STEPS_MINUTES:
        raise InputError(
            f"the readings are {minutes:g} minutes apart; the step must be 60, 30 or 15 "
            "minutes, or finer"
        )
    return int(minutes)


def day_grid(table: pd.DataFrame, step: int) -> tuple[Days, list[str]]:
    """Return each day of each meter's span, with NaN where readings are too few, and the ids of
    the series.
    """
    codes = meter_codes(table)
    ids = list(table["meter_id"].cat.categories[codes[run_starts(codes)]])
    wall, values, codes, piece = _pieces(table, codes, step)
    starts = run_starts(codes)
    width = DAY_MINUTES // step
    slots = wall // (step * 60)
    first_day = np.minimum.reduceat(slots, starts) // width
    days = np.maximum.reduceat(slots, starts) // width - first_day + 1
    if (size := int(days.sum()) * width) > MOST_VALUES:
        raise InputError(f"the meters span {size:,} intervals, and the limit is {MOST_VALUES:,}")
    shift = np.cumsum(days) - days - first_day  # from a day's number to its row
    for of_meter, rows in zip(np.split(slots, starts[1:]), shift, strict=True):
        of_meter += rows * width
    means = _means(slots, values, size, fewest=step * 60 / piece / 2)
    series = np.arange(len(starts), dtype=np.int32).repeat(days)
    dates = (np.arange(len(series)) - shift[series]).astype("M8[D]")
    return Days(means.reshape(-1, width), dates, series), ids


def _pieces(table: pd.DataFrame, codes: Ints, step: int) -> tuple[Ints, Floats, Ints, int]:
    """Cut readings that span several intervals, or straddle two, into pieces of one length.

    Return each piece's wall-clock second, value and meter code, and that length in seconds.
    """
    wall = wall_seconds(table["timestamp"])
    values = table["value"].to_numpy()
    lengths = table["seconds"].to_numpy()
    piece = math.gcd(*lengths[run_starts(lengths)], step * 60)
    if piece >= QUARTER_SECONDS and (astray := off_grid(wall, piece)).any():
        raise InputError(
            f"{np.count_nonzero(astray):,} timestamps are off the local {piece // 60}-minute "
            f"grid, the first at {table['timestamp'][astray].min()}"
        )
    if lengths.max() == piece:
        return wall, values, codes, piece
    counts = lengths // piece
    within = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    return wall.repeat(counts) + within * piece, values.repeat(counts), codes.repeat(counts), piece


def _means(slots: Ints, values: Floats, size: int, fewest: float) -> Floats:
    if fewest <= 1 and (slots[1:] > slots[:-1]).all():
        means = np.full(size, np.nan)
        means[slots] = values
        return means
    counts = np.bincount(slots, minlength=size)
    return np.bincount(slots, values, minlength=size) / np.where(counts < fewest, np.nan, counts)
