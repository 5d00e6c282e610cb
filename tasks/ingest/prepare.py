"""From readings to whole local days, as in section 3.1.5 of the load paper."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gan.data import Bools, Dates, Days, Floats, Ints, run_starts
from schemas.errors import InputError
from schemas.manifest import Shape
from schemas.records import TREATMENTS, Cleaning
from tasks.ingest.clock import DAY_MINUTES, timeline, wall_seconds
from tasks.ingest.readings import Readings

STEPS_MINUTES = (15, 30, 60)
MOST_MISSING_MINUTES = 120
FEWEST_DAYS, FEWEST_VARIED_DAYS = 50, 25
MOST_VALUES = 500_000_000
MOST_DECIMALS = 6
LIFELESS = 0.95
LOG_ENTRIES = 200


@dataclass(frozen=True)
class Prepared:
    days: Days
    meter_ids: list[str]  # by series number
    shape: Shape
    cleaning: Cleaning
    log: list[dict[str, str]]  # names real meters

    def shortfall(self) -> str | None:
        """Why the days are not enough to train on, if they are not."""
        if len(self.days) < FEWEST_DAYS:
            return f"too short to train on, which takes {FEWEST_DAYS}: {self.cleaning}"
        if np.count_nonzero(np.ptp(self.days.values, axis=1)) < FEWEST_VARIED_DAYS:
            return (
                f"fewer than {FEWEST_VARIED_DAYS} days have values that change, which is too few "
                "to learn from without giving those days away"
            )
        return None

    def require_enough(self) -> None:
        if reason := self.shortfall():
            raise InputError(reason)


def prepare(readings: Readings) -> Prepared:
    step = _model_step(readings)
    codes = readings.table["meter_id"].cat.codes.to_numpy(np.int32)
    starts = run_starts(codes)
    ids = list(readings.table["meter_id"].cat.categories[codes[starts]])
    grid = _grid(
        readings,
        np.arange(len(ids), dtype=np.int32).repeat(np.diff(starts, append=len(codes))),
        step,
    )
    span = np.arange(grid.dates.min(), grid.dates.max() + 1)
    visits = _visits(span, step, readings.timezone)
    day = (grid.dates - span[0]).astype(int)
    absent = np.isnan(grid.values)
    missing = (absent & (visits > 0)[day]).sum(axis=1) * step
    usable, empty = missing <= MOST_MISSING_MINUTES, absent.all(axis=1)
    decimals = _decimals(grid.values)
    _interpolate(grid.values, usable & absent.any(axis=1), decimals)
    dead, stuck = (
        _lifeless(grid, usable)
        if readings.columns.meter and not readings.columns.scenario
        else (np.zeros(len(ids), bool),) * 2
    )
    aside = (dead | stuck)[grid.series]
    treatment = np.select([aside, empty, ~usable, missing > 0], [4, 3, 2, 1])
    usable, counts = treatment <= 1, np.bincount(treatment, minlength=5)
    meters = readings.meters - np.count_nonzero(dead | stuck)
    cleaning = Cleaning(
        whole=counts[0],
        filled=counts[1],
        dropped_gaps=counts[2],
        dropped_empty=counts[3],
        set_aside=counts[4],
        dead_meters=dead.sum(),
        stuck_meters=stuck.sum(),
        clock_changes=(usable & (visits != 1).any(axis=1)[day]).sum(),
    )
    shape = Shape(
        kind=readings.columns.kind,
        unit="kW" if readings.columns.kind == "load" else readings.columns.unit,
        timezone=readings.timezone,
        step_minutes=step,
        first_day=span[0].item(),
        last_day=span[-1].item(),
        meters=max(1, meters) if readings.meters > 1 else None,
        decimals=decimals,
    )
    # By name, so that the order of a file's rows makes no difference.
    series = np.argsort(np.argsort(ids)).astype(np.int32)[grid.series]
    rows = np.flatnonzero(usable)[np.argsort(series[usable], kind="stable")]
    days = Days(grid.values.astype(np.float32)[rows], grid.dates[rows], series[rows])
    return Prepared(days, sorted(ids), shape, cleaning, _log(grid, treatment, ids))


def _lifeless(grid: Days, usable: Bools) -> tuple[Bools, Bools]:
    """Mark the dead meters, whose days are nearly all zero, and the stuck, nearly all flat."""
    top = grid.values.max(axis=1)
    flat = usable & (top == grid.values.min(axis=1))
    days, flats, zeros = (
        np.bincount(grid.series, marked) for marked in (usable, flat, flat & (top == 0))
    )
    lifeless = (days > 0) & (flats >= LIFELESS * days)
    return lifeless & (zeros * 2 > flats), lifeless & (zeros * 2 <= flats)


def _log(grid: Days, actions: Ints, ids: list[str]) -> list[dict[str, str]]:
    """The longest stretches of days that were not whole. `actions` index `TREATMENTS`."""
    starts = run_starts(actions + len(TREATMENTS) * grid.series)
    stretches = np.column_stack([starts, np.append(starts[1:], len(actions)) - 1])[
        actions[starts] > 0
    ]
    longest = np.argsort(stretches[:, 0] - stretches[:, 1], kind="stable")[:LOG_ENTRIES]
    return [
        {
            "meter": ids[grid.series[first]],
            "first": str(grid.dates[first]),
            "last": str(grid.dates[last]),
            "action": TREATMENTS[actions[first]],
        }
        for first, last in stretches[np.sort(longest)]
    ]


def _model_step(readings: Readings) -> int:
    """Where the step changes, a price holds for all parts of its interval. Load does not, and
    only averaging it invents nothing.
    """
    seconds = int(
        readings.table["seconds"].min()
        if readings.columns.kind == "price"
        else readings.table["seconds"].max()
    )
    if seconds < STEPS_MINUTES[0] * 60:
        return STEPS_MINUTES[0]
    if seconds / 60 not in STEPS_MINUTES:
        raise InputError(
            f"the readings are {seconds / 60:g} minutes apart; the step must be 60, 30 or 15 "
            "minutes, or finer"
        )
    return seconds // 60


def _grid(readings: Readings, series: Ints, step: int) -> Days:
    """Average readings into a row for each day of each meter's span, with NaN where too few."""
    wall, values = wall_seconds(readings.table["timestamp"]), readings.table["value"].to_numpy()
    lengths, width = readings.table["seconds"].to_numpy(), DAY_MINUTES // step
    mixed = lengths.min() != lengths.max()
    own = math.gcd(*(pd.unique(lengths) if mixed else lengths[:1]), step * 60)
    if own >= 900 and (off_grid := wall % own != 0).any():
        raise InputError(
            f"{np.count_nonzero(off_grid):,} timestamps are off the local {own // 60}-minute "
            f"grid, the first at {readings.table['timestamp'][off_grid].min()}"
        )
    if lengths.max() > own:
        # A reading that spans several intervals, or straddles two, is shared out in pieces.
        pieces = lengths // own
        within = np.arange(pieces.sum()) - (pieces.cumsum() - pieces).repeat(pieces)
        wall, values, series = (
            wall.repeat(pieces) + within * own,
            values.repeat(pieces),
            series.repeat(pieces),
        )
    slots = wall // (step * 60)
    starts = run_starts(series)
    first = np.minimum.reduceat(slots, starts) // width
    lengths = np.maximum.reduceat(slots, starts) // width - first + 1
    if (size := int(lengths.sum()) * width) > MOST_VALUES:
        raise InputError(f"the meters span {size:,} intervals, and the limit is {MOST_VALUES:,}")
    shift = np.cumsum(lengths) - lengths - first  # from a day's number to its row
    slots += (shift * width)[series]
    means = _means(slots, values, size, step * 60 / own / 2)
    owner = np.arange(len(starts), dtype=np.int32).repeat(lengths)
    return Days(
        means.reshape(-1, width), (np.arange(len(owner)) - shift[owner]).astype("M8[D]"), owner
    )


def _means(slots: Ints, values: Floats, size: int, fewest: float) -> Floats:
    if fewest <= 1 and (slots[1:] > slots[:-1]).all():
        means = np.full(size, np.nan)
        means[slots] = values
        return means
    counts = np.bincount(slots, minlength=size)
    return np.bincount(slots, values, minlength=size) / np.where(counts < fewest, np.nan, counts)


def _visits(span: Dates, step: int, zone: str | None) -> Ints:
    """How often the clock passes through each interval: 0 or 2 at a clock change."""
    width = DAY_MINUTES // step
    return np.bincount(timeline(span, step, zone)[1], minlength=len(span) * width).reshape(
        -1, width
    )


def _interpolate(values: Floats, rows: Bools, decimals: int) -> None:
    filled = pd.DataFrame(values[rows].T).interpolate(limit_direction="both")
    values[rows] = filled.to_numpy().T.round(decimals)


def _decimals(values: Floats) -> int:
    """The decimals that nearly all readings need."""
    sample = values[:: max(1, len(values) // 2000)].ravel()
    sample = sample[np.isfinite(sample) & (sample != 0)]
    for decimals in range(MOST_DECIMALS):
        exact = np.isclose(sample, sample.round(decimals), rtol=2e-7, atol=0)
        if exact.sum() >= 0.995 * len(sample):
            return decimals
    return MOST_DECIMALS
